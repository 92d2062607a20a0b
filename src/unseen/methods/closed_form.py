"""What the closed-form richness estimators share: their standard errors and intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.arrays import Bools, Floats
from unseen.methods.base import Confidence, Estimate, Method
from unseen.methods.histograms import Histograms
from unseen.sample import Sample

Sums: TypeAlias = NDArray[Any]  # complex while the gradient is taken

NEGLIGIBLE = 50  # a species with a higher count had no chance of being missed
NO_REPEATS = "Nothing was seen twice, so the data set no upper limit on what is unseen."
NONE_UNSEEN = (
    "The formula adds no unseen species; the interval allows for those seen having been missed."
)


def censored_below(sample: Sample, count: int) -> str | None:
    if sample.censored and sample.censored_above < count:
        return f"This method needs the counts up to {count}, which are censored."
    return None


def log_normal(excess: Floats, variance: Floats, confidence: Confidence) -> tuple[Floats, Floats]:
    """Chao's (1987) interval for a positive quantity, such as the number of unseen species."""
    factor = np.exp(confidence.z * np.sqrt(np.log1p(variance / excess.clip(1e-100) ** 2)))
    return excess / factor, excess * factor


def linearised(formula: Callable[[Sums], Sums], sums: Floats) -> tuple[Floats, Floats]:
    """A formula's value, at least 0, and its gradient, which an imaginary step gives exactly."""
    with np.errstate(divide="ignore", invalid="ignore"):  # in the branches that are not taken
        stepped = formula(sums[:, None] + 1e-40j * np.eye(len(sums))[..., None])
    value = stepped[0].real
    return np.where(value < 1e-60, 0, value), stepped.imag * 1e40


@dataclass(frozen=True)
class ClosedForm(Method):
    """S + u, where u depends on sums Σ f_x t(x) over the `terms` t.

    The variance is the delta method's, with the frequencies multinomial among all S + u species:
    u + Σ f_x d_x² - (Σ f_x d_x - u)² / (S + u), where d_x = ∂u/∂f_x. The interval is log-normal.
    """

    @property
    def highest(self) -> int:
        """The highest count that the formula needs."""
        return 2

    def terms(self, h: Histograms) -> Sequence[Floats | Bools]:
        return [h.counts == times for times in range(1, self.highest + 1)]

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        raise NotImplementedError

    def keeps_small_term(self, h: Histograms) -> Bools | bool:
        return True

    def objection(self, sample: Sample) -> str | None:
        return super().objection(sample) or censored_below(sample, self.highest)

    def richness(self, samples: Sequence[Sample], confidence: Confidence) -> Estimate:
        h = Histograms.of(samples, up_to=max(self.highest, NEGLIGIBLE))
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
        notes = np.select([np.isnan(value), alone, none], [3, 2, 1]).tolist()
        words = ("", NONE_UNSEEN, NO_REPEATS, "Every rare species is a singleton: try Chao's.")
        return Estimate.of(
            value,
            h.species + low,
            np.where(alone, np.inf, high),
            [words[note] for note in notes],
            se=np.sqrt(variance),
        )


def _observed_richness_rule(h: Histograms) -> tuple[Floats, Floats]:
    """The share missed and the variance of S, if a species seen x times is missed with e^-x."""
    missed = np.exp(-h.counts)
    variance = (
        h.frequencies @ (missed - missed**2) - (h.frequencies @ (h.counts * missed)) ** 2 / h.size
    )
    return h.frequencies @ missed / h.species, variance.clip(0)
