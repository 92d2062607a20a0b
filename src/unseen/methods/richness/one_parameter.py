"""Estimates from the species and the individuals alone, under a model with one parameter."""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammainc

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.methods.base import NO_REPEATS, Confidence, Estimate, Method
from unseen.methods.numerics.margins import log_normal
from unseen.methods.numerics.roots import crossing
from unseen.methods.prediction.log_series import fisher_alpha


class OneParameter(Method):
    for_incidence = False

    def solve(self, species: Floats, size: Floats) -> tuple[Floats, Floats, Floats]:
        """The least that the quantity can be, its estimated excess over that, and the variance."""
        raise NotImplementedError

    def richness(self, samples: Sequence[Sample], confidence: Confidence) -> Estimate:
        species, size = np.array([(sample.species, sample.size) for sample in samples], float).T
        alone = species == size
        least, excess, variance = self.solve(species, size + alone)
        found = least + np.array([excess, *log_normal(excess, variance, confidence)])
        return Estimate.of(*found, se=np.sqrt(variance)).without(alone, NO_REPEATS)


class EqualAbundances(OneParameter):
    """The N of S = N(1 - e^(-n/N)), with variance N / (e^(n/N) - 1 - n/N)."""

    name = "homogeneous-mle"
    citation = "Darroch (1958)"

    def solve(self, species: Floats, size: Floats) -> tuple[Floats, Floats, Floats]:
        def repeats(log_rate: Floats) -> Floats:
            """1 - S/n at the rate n/N, in a form that keeps its digits at low rates."""
            rate = np.exp(log_rate)
            return np.asarray(-np.expm1(-rate) - gammainc(2, rate) / rate)

        seen = (size - species) / size
        low, high = np.log([seen, size / species])
        r = np.exp(crossing(lambda log_rate: repeats(log_rate) - seen, low, high, 24))
        unseen = size / r * np.exp(-r)
        return species, unseen, unseen / gammainc(2, r)


class FisherAlpha(OneParameter):
    """The α of S = α ln(1 + n/α), with variance α / (ln(1 + n/α) - n/(n + α)).

    It is an index of diversity, not a number of species, so `all` gives it no row.
    """

    name = "fisher-alpha"
    citation = "Fisher, Corbet and Williams (1943)"
    listed = False

    def solve(self, species: Floats, size: Floats) -> tuple[Floats, Floats, Floats]:
        alpha = fisher_alpha(species, size)
        information = np.log1p(size / alpha) - size / (size + alpha)
        return 0 * alpha, alpha, alpha / information.clip(1e-30)
