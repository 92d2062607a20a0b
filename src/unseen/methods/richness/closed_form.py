"""What the closed-form richness estimators share: their standard errors and intervals."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.arrays import Bools, Floats
from unseen.data.sample import Sample
from unseen.methods.base import NO_REPEATS, Confidence, Estimate, Method
from unseen.methods.histograms import Histograms
from unseen.methods.numerics.margins import log_normal

Sums: TypeAlias = NDArray[Any]  # complex while the gradient is taken

NEGLIGIBLE = 50  # a species with a higher count had no chance of being missed
ALL_SINGLE = "Every rare species is a singleton: try Chao's."
NONE_UNSEEN = (
    "The formula adds no unseen species; the interval allows for those seen having been missed."
)


def linearised(formula: Callable[[Sums], Sums], sums: Floats) -> tuple[Floats, Floats]:
    """A formula's value, at least 0, and its gradient, which an imaginary step gives exactly."""
    with np.errstate(divide="ignore", invalid="ignore"):  # in the branches that are not taken
        stepped = formula(sums[:, None] + 1e-40j * np.eye(len(sums))[..., None])
    value = stepped[0].real
    return np.where(value < 1e-60, 0, value), stepped.imag * 1e40


class ClosedForm(Method):
    """S + u, where u depends on sums Σ f_x t(x) over the `terms` t.

    The variance is the delta method's, with the frequencies multinomial among all S + u species:
    u + Σ f_x d_x² - (Σ f_x d_x - u)² / (S + u), where d_x = ∂u/∂f_x. The interval is log-normal.
    """

    @property
    def counts_needed(self) -> int:
        return 2

    def terms(self, h: Histograms) -> Sequence[Floats | Bools]:
        return [h.counts == times for times in range(1, self.counts_needed + 1)]

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        raise NotImplementedError

    def keeps_small_term(self, h: Histograms) -> Bools | bool:
        return True

    def se_units(self, sample: Sample) -> float:
        """The standard error from varying the units, for an estimator that has one."""
        return np.nan

    def richness(self, samples: Sequence[Sample], confidence: Confidence) -> Estimate:
        h = Histograms.of(samples, up_to=max(self.counts_needed, NEGLIGIBLE))
        terms = np.array([np.broadcast_to(t, h.frequencies.shape) for t in self.terms(h)], float)
        sums = np.einsum("tbx,bx->tb", terms, h.frequencies)
        unseen, gradient = linearised(lambda stepped: self.unseen(stepped, h), sums)
        unseen = np.where(h.effort > 1, unseen, 0)
        slope = np.einsum("tbx,tb->bx", terms, gradient)
        small = ((h.frequencies * slope).sum(axis=1) - unseen) ** 2 / (h.species + unseen)
        variance = (
            unseen + (h.frequencies * slope**2).sum(axis=1) - self.keeps_small_term(h) * small
        )
        none = unseen < 1e-25
        missed, scatter = _observed_richness_rule(h)
        variance = np.where(none, scatter, variance).clip(0)
        low, high = log_normal(unseen, variance, confidence)
        high = np.where(
            none, (h.species + confidence.z * scatter**0.5) / (1 - missed), h.species + high
        )
        value, alone = h.species + unseen, h.f(1) == h.species
        notes = np.select([np.isnan(value), alone, none], [ALL_SINGLE, NO_REPEATS, NONE_UNSEEN], "")
        high = np.where(alone, np.inf, high)
        found = Estimate.of(value, h.species + low, high, notes.tolist(), se=np.sqrt(variance))
        if not np.isnan(errors := np.array([self.se_units(s) for s in samples])).all():
            found.more["se_units"] = errors
        return found


def _observed_richness_rule(h: Histograms) -> tuple[Floats, Floats]:
    """The share missed and the variance of S, if a species seen x times is missed with e^-x."""
    missed = np.exp(-h.counts)
    variance = (
        h.frequencies @ (missed - missed**2) - (h.frequencies @ (h.counts * missed)) ** 2 / h.size
    )
    return h.frequencies @ missed / h.species, variance.clip(0)
