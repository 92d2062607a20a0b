"""What the singletons say of all that a sample missed."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincinv

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.errors import option
from unseen.methods.base import NO_REPEATS, ONE_DRAW, Confidence, Estimate, Method, remembered
from unseen.methods.histograms import Histograms


class Missed(NamedTuple):
    """What each sample missed, if its unseen species are equally common (Chao and Jost 2012)."""

    species: Floats  # f0 = (n-1)/n × f1²/(2 f2), or (n-1)/n × f1(f1-1)/2 with no doubletons
    chance: Floats  # that one more draw holds a given one of them: f1 / (n f0 + f1)
    share: Floats  # one minus the coverage; one draw alone covers nothing


@remembered
def missed(h: Histograms) -> Missed:
    f1, f2, n = h.f(1), h.f(2), h.effort
    f0 = (1 - 1 / n.clip(1)) * np.where(f2 > 0, f1**2 / f2.clip(1), f1 * (f1 - 1).clip(0)) / 2
    chance = np.divide(f1, n * f0 + f1, out=np.ones(len(h)), where=f1 > 0)
    return Missed(f0, chance, np.where(n > 1, f0 * chance * n / h.size.clip(1), 1))


class GoodTuring(Method):
    """1 - f1/n, with Esty's (1983) variance."""

    name = "good-turing"
    citation = "Good (1953)"
    counts_needed = 2

    def coverage(self, sample: Sample, size: Floats, confidence: Confidence) -> Estimate:
        deficit = np.full(size.shape, sample.f(1) / sample.size)
        found = from_deficit(deficit, esty_variance(sample), 1 / sample.size, sample, confidence)
        reason = f"This method answers only for the sample itself; try {option('method', 'chao')}."
        return found.without(size != sample.effort, reason)


def esty_variance(sample: Sample) -> float:
    """Of f1/n about the share that this very sample misses: (f1 + 2 f2 - f1²/n) / n²."""
    f1, n = sample.f(1), sample.size
    return (f1 + 2 * sample.f(2) - f1**2 / n) / n**2


def from_deficit(
    deficit: Floats,
    variance: Floats | float,
    grain: Floats | float,
    sample: Sample,
    confidence: Confidence,
) -> Estimate:
    """Coverage, with a gamma interval on whichever is less: the share missed or the share covered.

    The outer limit allows for one more singleton, of share `grain` (Fay and Feuer 1997), so a
    sample that has none still has an interval.
    """

    def quantile(mean: Floats, spread: Floats | float, tail: float) -> Floats:
        scale = np.maximum(spread / mean.clip(1e-100), 1e-12 * mean + 1e-100)
        return np.asarray(gammaincinv((mean / scale).clip(1e-9), tail) * scale)

    deficit = deficit.clip(0, 1)
    if sample.effort == 1:
        return Estimate.of(1 - deficit, 0, 1, ONE_DRAW)
    less, covered = np.minimum(deficit, 1 - deficit), deficit <= 0.5
    grain = np.where(covered, grain, 2 * grain)  # a doubleton takes two singletons' place
    least = quantile(less, variance, confidence.tails[0])
    most = quantile(less + grain, variance + grain**2, confidence.tails[1]).clip(max=1)
    low, high = np.where(covered, [1 - most, 1 - least], [least, most])
    alone = sample.f(1) == sample.species
    found = Estimate.of(1 - deficit, 0 if alone else low, high, NO_REPEATS if alone else "")
    return found.stretched()  # at a low level, the middle of a skewed gamma lies below its mean
