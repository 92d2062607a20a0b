"""Estimates from the species and the individuals alone, under a model with one parameter."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import gammainc

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.methods.base import NO_REPEATS, Confidence, Estimate, Method, Undefined, each
from unseen.methods.numerics.margins import log_normal
from unseen.methods.numerics.roots import crossing
from unseen.methods.prediction.log_series import fisher_alpha


class OneParameter(Method):
    for_incidence = False

    def solve(self, species: float, size: float) -> tuple[float, float, float]:
        """The least that the quantity can be, its estimated excess over that, and the variance."""
        raise NotImplementedError

    def richness(self, samples: Sequence[Sample], confidence: Confidence) -> Estimate:
        def estimate(sample: Sample) -> Estimate:
            if sample.species == sample.size:
                raise Undefined(NO_REPEATS)
            least, excess, variance = self.solve(sample.species, sample.size)
            low, high = log_normal(np.array(excess), np.array(variance), confidence)
            return Estimate.of(least + excess, least + low, least + high, se=variance**0.5)

        return each(samples, estimate)


class EqualAbundances(OneParameter):
    """The N of S = N(1 - e^(-n/N)), with variance N / (e^(n/N) - 1 - n/N)."""

    name = "homogeneous-mle"
    citation = "Darroch (1958)"

    def solve(self, species: float, size: float) -> tuple[float, float, float]:
        def repeats(log_rate: Floats) -> Floats:
            """1 - S/n at the rate n/N, in a form that keeps its digits at low rates."""
            rate = np.exp(log_rate)
            return np.asarray(-np.expm1(-rate) - gammainc(2, rate) / rate)

        seen = (size - species) / size
        low, high = np.log([seen, size / species])
        r = math.exp(crossing(lambda log_rate: repeats(log_rate) - seen, low, high, 24))
        unseen = size / r * math.exp(-r)
        return species, unseen, unseen / float(gammainc(2, r))


class FisherAlpha(OneParameter):
    """The α of S = α ln(1 + n/α), with variance α / (ln(1 + n/α) - n/(n + α)).

    It is an index of diversity, not a number of species, so `all` gives it no row.
    """

    name = "fisher-alpha"
    citation = "Fisher, Corbet and Williams (1943)"
    listed = False

    def solve(self, species: float, size: float) -> tuple[float, float, float]:
        alpha = fisher_alpha(species, size)
        return 0, alpha, alpha / max(math.log1p(size / alpha) - size / (size + alpha), 1e-30)
