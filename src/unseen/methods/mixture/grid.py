"""The grid of rates, and the chance of each count at each rate.

A species' rate r is its expected count in the sample. For incidence, it is in a unit with chance
1 - e^(-r/T), so that in both kinds of data it is missed with chance e^-r.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, binom, gammainc

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample

# Even steps in asinh(log r) are finest near r = 1, where the data say most.
_STEP = 0.06
_NODES = np.arange(-48, 31) * _STEP
LOG_RATES: Floats = 2 * np.sinh(_NODES)
RATES: Floats = np.exp(LOG_RATES)
MISSED: Floats = np.exp(-RATES)

# Bin b holds the counts above EDGES[b], up to EDGES[b + 1]. Commoner species say next to nothing
# about the unseen ones, and are left out.
EDGES = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 15, 21, 30, 44, 66, 100])
LAST_COUNT = int(EDGES[-1])
SHARP = 12


def spacing(log_rates: Floats) -> Floats:
    """The distance between the grid's log rates, near these."""
    return _STEP * np.sqrt(4 + log_rates**2)


def at_least(times: ArrayLike, rates: Floats, ratio: ArrayLike, units: int | None) -> Floats:
    """The chance of a count of `times` or more, in `ratio` times the sample's effort."""
    k, t = np.asarray(times, dtype=float), np.asarray(ratio, dtype=float)
    if units is None:
        return np.asarray(gammainc(k, rates * t))
    spare = np.round(t * units, 9) - k + 1
    return np.where(spare > 0, betainc(k, spare.clip(1e-9), -np.expm1(-rates / units)), 0)


def between(
    first: ArrayLike, last: ArrayLike, rates: Floats, ratio: ArrayLike, units: int | None
) -> Floats:
    """The chance of a count from `first` to `last`, both included."""
    above = at_least(np.add(last, 1), rates, ratio, units)
    return (at_least(first, rates, ratio, units) - above).clip(0)


def exactly(counts: Floats | Ints, rates: Floats, units: int | None) -> Floats:
    """The chance of each count in the sample itself, as counts × rates."""
    return between(counts[:, None], counts[:, None], rates, 1, units)


def binomial(trials: int, chance: float) -> tuple[Floats, Floats]:
    """The successes and their chances; past 30 trials, only their mean."""
    if trials > 30 or chance == 1:
        return np.array([trials * chance]), np.ones(1)
    k = np.arange(trials + 1.0)
    return k, binom(trials, k) * chance**k * (1 - chance) ** (trials - k)


def discovered(ratio: Floats | float) -> Floats:
    """The chance, at each rate, of being missed so far and found in `ratio` times the effort."""
    return np.asarray(MISSED * -np.expm1(-RATES * ratio))


def yields(units: int | None) -> Floats:
    """The individuals, or presences, that a species of each rate is expected to give."""
    return RATES if units is None else -units * np.expm1(-RATES / units)


@lru_cache(maxsize=256)
def bins(units: int | None, first: int, last: int) -> tuple[Floats, Floats]:
    """The edges, cut down to the counts that were recorded, and each bin's chance at each rate."""
    edges = EDGES.clip(first - 1, last).astype(float)
    return edges, between(edges[:-1, None] + 1, edges[1:, None], RATES, 1, units)


def binned(sample: Sample, edges: Floats | Ints) -> Floats:
    """The species whose counts lie in each bin."""
    upto = np.append(0, sample.frequencies.cumsum())[sample.counts.searchsorted(edges, "right")]
    return np.diff(upto).astype(float)


def tabulate(kernel: Callable[[Floats], Floats], count: int) -> Floats:
    """A function of the rate on the grid, when it turns as sharply as the chance of `count` does.

    Past a count of SHARP it could slip between the nodes, so each takes the mean around it.
    """
    if count <= SHARP:
        return kernel(RATES)
    parts = min(math.ceil(math.sqrt(count)), 300)
    offsets = np.arange(1 - parts, parts) / parts
    shares = (1 - abs(offsets)) / parts
    total = sum(
        share * kernel(np.exp(2 * np.sinh(_NODES + offset * _STEP)))
        for offset, share in zip(offsets, shares, strict=True)
    )
    return np.asarray(total)
