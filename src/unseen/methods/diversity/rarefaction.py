"""Rarefaction: what a random part of the sample holds, exactly, at any size.

A species with count x has a hypergeometric count among m of the n individuals or units. Sizes run
from 0 to the sample's effort; between whole sizes the answers are linear.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.base import Confidence, Estimate
from unseen.methods.diversity.good_turing import missed
from unseen.methods.histograms import Histograms
from unseen.methods.numerics.censoring import allow_for_tail, for_sums, spread_tail

BLOCK = 64  # sizes at a time, which bounds the working memory


def accumulation(sample: Sample, size: Floats, confidence: Confidence, times: int = 1) -> Estimate:
    """The species seen at least `times` times in a subsample (Hurlbert 1971), Σ f_x g(x).

    The column `se` is unconditional (Colwell et al. 2012), Σ f_x g(x)² - (Σ f_x g(x))² / S with
    Chao's S: it describes a fresh sample of this size, and so does not vanish at the full sample.
    """

    def kernel(counts: Floats) -> Floats:
        return between(size, lambda m: seen(counts[:, None], m, sample.effort, times))

    counts, frequencies = for_sums(sample) if times == 1 else spread_tail(sample)
    found = kernel(counts)
    value = frequencies @ found
    unseen = missed(Histograms.of([sample], up_to=2)).species[0]
    mean = value / (sample.species + unseen)
    se = np.sqrt(frequencies @ (found - mean) ** 2 + unseen * mean**2)
    plain = Estimate.of(value, value - confidence.z * se, value + confidence.z * se, se=se)
    return allow_for_tail(plain, sample, kernel).within(*limits(sample, size, times))


def limits(sample: Sample, size: Floats, times: int = 1) -> tuple[Floats, Floats]:
    """The fewest and the most species that a sample of each size can hold so many times."""
    if sample.units is not None:
        return np.zeros(size.shape), np.full(size.shape, np.inf)
    return size.clip(max=1) * (times == 1), size / times


def coverage(sample: Sample, size: Floats, confidence: Confidence) -> Estimate:
    """The coverage of a subsample, 1 - Σ f_x (x/n) C(n-x, m) / C(n-1, m) (Chao and Jost 2012).

    It is unbiased up to one short of the sample, where it is Good and Turing's; at the full sample
    it is Chao and Jost's estimate. The column `se` is the jackknife's.
    """
    n = sample.effort

    def kernel(counts: Floats) -> Floats:
        return -uncovered(counts, size.clip(max=n - 1), n) / sample.size

    counts, frequencies = for_sums(sample)
    here = kernel(counts)
    last = sample.f(1) / sample.size - missed(Histograms.of([sample], up_to=2)).share[0]
    value = (1 + frequencies @ here + last * (size - n + 1).clip(0)).clip(0, 1)
    step, weight = here - kernel(counts - 1), frequencies * counts
    se = np.sqrt(weight @ (step - weight @ step / sample.size) ** 2)
    plain = Estimate.of(value, value - confidence.z * se, value + confidence.z * se, se=se)
    return allow_for_tail(plain, sample, kernel).within(0, 1)


def uncovered(counts: Floats, size: Floats, n: float) -> Floats:
    """Each count, times the chance that m of the other n - 1 draws miss that species."""
    x = counts[:, None]
    return x * between(size, lambda m: np.exp(log_missed((x - 1).clip(0), m, n - 1)))


def between(size: Floats, at_whole: Callable[[Floats], Floats]) -> Floats:
    """Interpolate a function of whole sizes, which are its last axis."""
    below, part = np.divmod(size, 1)
    whole = np.unique(np.append(below, np.ceil(size)))
    blocks = [at_whole(whole[at : at + BLOCK]) for at in range(0, whole.size or 1, BLOCK)]
    table, at = np.concatenate(blocks, axis=-1), whole.searchsorted(below)
    values = table[..., at]
    if (cut := part > 0).any():
        values[..., cut] += part[cut] * (table[..., at[cut] + 1] - values[..., cut])
    return values


def seen(x: Floats | Ints, m: Floats, n: float, times: int = 1) -> Floats:
    """The chance that m of the n draws hold at least `times` of a species' x."""
    chance: Floats = -np.expm1(log_missed(x, m, n))
    if times == 1:
        return chance
    x, m = np.broadcast_arrays(x, m)
    possible = np.minimum(x, m) >= times
    unsure = possible & (x * m / n < times + 10 * times**0.5 + 40)
    x, m, left, log_ways = x[unsure], m[unsure], chance[unsure], 0.0
    for k in range(1, times if x.size else 1):
        log_ways += np.log((x - k + 1) / k * (m - k + 1) / (n - k + 1))
        left -= np.exp(log_ways + log_missed(x - k, m - k, n - k))
    chance[unsure] = left.clip(0)
    return chance * possible


def log_missed(x: ArrayLike, m: ArrayLike, n: ArrayLike) -> Floats:
    """log [C(n-x, m) / C(n, m)], the chance that m of the n draws miss a species' x.

    Stirling's series for the four factorials, with the large terms cancelled by hand: their plain
    differences lose every digit by n = 10^12.
    """
    x, m, a = np.asarray(x, float), np.asarray(m, float), np.asarray(n, float) + 1
    rest = a - x - m
    c, ax, am = rest.clip(1), (a - x).clip(1), (a - m).clip(1)
    main = (c - 0.5) * np.log1p(x * m / (a * c)) - x * np.log1p(m / am) - m * np.log1p(x / ax)
    small = (_stirling(ax) - _stirling(c)) + (_stirling(am) - _stirling(a))
    return np.where(rest < 1, -np.inf, np.where(x * m == 0, 0, main + small))


def _stirling(z: Floats) -> Floats:
    """log Γ(z) less Stirling's formula."""
    w, low = 1 / z**2, z < 30
    error = np.asarray((1 / 12 - w * (1 / 360 - w * (1 / 1260 - w / 1680))) / z)
    if (z := np.asarray(z)[low]).size:
        error[low] = gammaln(z) - (z - 0.5) * np.log(z) + z - np.log(2 * np.pi) / 2
    return error
