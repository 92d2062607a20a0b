"""A censored tail, of which only the mean count is known: filled in, and allowed for."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.methods.base import Estimate, remembered
from unseen.methods.histograms import Histograms
from unseen.methods.numerics.quadrature import condensed
from unseen.methods.numerics.roots import crossing

Kernel = Callable[[Floats], Floats]  # counts to a table of counts × sizes

CENSORED = "The censored counts matter at this size: the interval allows for all they could be."


@remembered
def spread_tail(sample: Sample) -> tuple[Floats, Floats]:
    """Counts and frequencies, with a censored tail spread as the half-lognormal of that mean."""
    counts, frequencies = sample.counts.astype(float), sample.frequencies.astype(float)
    if not sample.censored:
        return counts, frequencies
    grid, mean = _tail(sample)
    height = np.log(grid / grid[0]) ** 2
    width = np.diff(np.log(np.append(grid, 2 * grid[-1])))

    def weights(tilt: Floats) -> Floats:
        return np.asarray(softmax(np.sinh(tilt)[..., None] * height + np.log(width), axis=-1))

    most = np.array(40.0)
    tilt = crossing(lambda t: weights(t) @ grid - mean, -most, most, 30, grid.size)
    return np.append(counts, grid), np.append(frequencies, sample.censored * weights(tilt))


@remembered
def for_sums(sample: Sample) -> tuple[Floats, Floats]:
    """The same, `condensed` for a sum over species of something smooth in the count."""
    return condensed(*spread_tail(sample), sample.effort)


@remembered
def filled_in(sample: Sample, *, smooth: bool = False) -> Histograms:
    """The sample as one row, with any censored tail spread out; `smooth` if only `for_sums`."""
    counts, frequencies = for_sums(sample) if smooth else spread_tail(sample)
    return replace(Histograms.of([sample], up_to=0), counts=counts, frequencies=frequencies[None])


def allow_for_tail(estimate: Estimate, sample: Sample, kernel: Kernel) -> Estimate:
    """Widen the interval of a sum over species to hold for any counts in the censored tail.

    Only their mean is known, so the sum is most extreme when they take just two values.
    """
    if not sample.censored:
        return estimate
    grid, mean = _tail(sample)
    terms = sample.censored * kernel(grid)
    assumed = spread_tail(sample)[1][-grid.size :] @ terms / sample.censored
    under, over = grid <= mean, grid >= mean
    share = ((mean - grid[under, None]) / (grid[over] - grid[under, None]).clip(1))[..., None]
    sums = (1 - share) * terms[under, None] + share * terms[over] - assumed
    down, up = sums.min(axis=(0, 1)).clip(max=0), sums.max(axis=(0, 1)).clip(0)
    wide = replace(estimate, low=estimate.low + down, high=estimate.high + up)
    return wide.with_note(up - down > 1e-4 * abs(estimate.value), CENSORED)


def _tail(sample: Sample) -> tuple[Floats, float]:
    """A grid of the counts that a censored species can have, and their mean."""
    total, least = sample.size - int(sample.counts @ sample.frequencies), sample.censored_above + 1
    most = min(total - least * (sample.censored - 1), sample.effort)
    mean = min(total / sample.censored, most)
    grid = np.append(np.geomspace(least, most, 32).round(), [np.floor(mean), np.ceil(mean)])
    return np.unique(grid), mean
