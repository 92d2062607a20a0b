"""How real sampling departs from independent draws: by clumps, uneven units and drift."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from unseen.arrays import Bools, Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.diversity.rarefaction import log_missed
from unseen.methods.mixture import grid
from unseen.methods.mixture.laplace import fewness
from unseen.methods.mixture.posterior import Posterior
from unseen.methods.mixture.prior import Prior
from unseen.methods.numerics.cooccurrence import has_order, has_units, presences

BLOCKS = 32  # of consecutive units, in the test for drift
CLUMPS = 8  # visits that a column of field counts is taken to pool
FLAT = grid.spacing(grid.LOG_RATES)  # a log-series, which finds log(1 + t) species
SLOPE = grid.MISSED * grid.RATES  # the rate of discovery now, for each sample's worth of effort


@dataclass(frozen=True)
class Departure:
    """The defaults are those of independent draws.

    Attributes:
        boost: The share by which the unseen species outnumber those that the counts imply.
        turnover: The share of the species seen repeatedly that were met on one occasion.
        trend: A factor on all discovery, from the late units' species over the early ones'.
        variance: Of the log of a prediction, at any effort.
        patchiness: The squared variation, beyond chance, of `occasions` in their rare species.
        drift: The chance that the species change along the order of the units.
    """

    boost: float = 0
    turnover: float = 0
    trend: float = 1
    variance: float = 0
    patchiness: float = 0
    occasions: int = 1
    drift: float = 0

    @classmethod
    def of(cls, sample: Sample, prior: Prior) -> "Departure":
        if sample.units is not None:
            uneven = cls(patchiness=_patchiness(sample, prior), occasions=sample.units)
            return _drifting(uneven, sample, prior) if has_order(sample) else uneven
        if sample.sampling == "independent":
            return cls()
        return cls(prior.clump_boost, prior.clump_turnover, 1, 0, prior.clump_patchiness, CLUMPS)

    def unseen(self, posterior: Posterior, seen: float, prior: Prior) -> Posterior:
        """The intensity of the species still unseen: trend × (boosted g + a log-series).

        Both allowances act on the share of the `seen` species that recur, and no curve gets
        steeper than the straight line from the origin.
        """
        if not self.boost and not self.turnover and self.trend == 1:
            return posterior
        slope = float(SLOPE @ posterior.mean)
        recurring = max(seen - slope, 0)
        boost, added = 1 + self.boost * recurring / seen, self.turnover * recurring
        trend = min(self.trend, max(seen, slope) / (boost * slope + added))
        raised = posterior.scaled(np.full(posterior.weights.size, boost * trend))
        doubt = np.tile(prior.turnover_error * trend * added * FLAT, (len(raised.spread), 1, 1))
        return replace(
            raised,
            species=raised.species + trend * added * FLAT,
            spread=np.hstack([raised.spread, doubt]),
            size_spread=np.pad(raised.size_spread, [(0, 0), (0, 1)]),
        )

    def error(self, ratio: Floats | None = None) -> Floats:
        """The variance that it adds to the log of a rate, or of a count in `ratio` more effort."""
        further = np.zeros(1) if ratio is None else 1 / (ratio * self.occasions).clip(1)
        return self.variance + np.log1p(self.patchiness * (1 / self.occasions + further))


def _patchiness(sample: Sample, prior: Prior) -> float:
    own = prior.patchiness / (1 - prior.own_patchiness)  # where unknown, the figure that is typical
    if has_units(sample) and sample.effort > 1:
        species, unit = presences(sample)
        rare = np.bincount(species)[species] == sample.min_count
        yields, mean = np.unique(unit[rare], return_counts=True)[1], rare.sum() / sample.effort
        if mean:
            variance = (yields @ yields - sample.effort * mean**2) / (sample.effort - 1)
            own = max(variance - mean, 0) / mean**2
    return prior.patchiness + prior.own_patchiness * own


def _drifting(uneven: Departure, sample: Sample, prior: Prior) -> Departure:
    """Each allowance for drift is made in proportion to the chance that there is any."""
    assert sample.design
    assert sample.design.position is not None
    (species, unit), position = presences(sample), sample.design.position
    # Units that tie share the middle of their places, so that their listing cannot matter.
    place = (position.searchsorted(position) + position.searchsorted(position, "right") - 1) / 2
    block = np.unique(place * min(place.size, BLOCKS) // place.size, return_inverse=True)[1]
    signal = prior.drift_signal * math.log2(max((block[-1] + 1) / 2.5, 1))
    z = drift_z(species, block[unit], np.bincount(block))
    drift = float(expit(math.log(prior.drift_odds) + signal * (z - signal / 2)))

    def lacking(half: Bools) -> float:
        """The log of the species that these units lack, over what as many at random would."""
        seen = np.unique(species[half[unit]]).size
        usual = np.exp(log_missed(sample.counts, half.sum(), half.size)) @ sample.frequencies
        return math.log((sample.species - seen + prior.trend_doubt) / (usual + prior.trend_doubt))

    # What the first half lacks came late, and what the second half lacks came early.
    middle, [few] = (place.size - 1) / 2, fewness([sample]).tolist()
    change = drift * (lacking(place < middle) - lacking(place > middle))
    return replace(
        uneven,
        boost=drift * prior.drift_boost * few,
        trend=math.exp(prior.trend * change),
        variance=drift * prior.drift_error**2 * few + (prior.trend_error * change) ** 2,
        drift=drift,
    )


def drift_z(species: Ints, block: Ints, sizes: Ints) -> float:
    """How much more alike near blocks are than far ones, in standard deviations over all orders.

    Each presence has a species and a block, of `sizes` units. It is Mantel's (1967) statistic with
    its exact variance. Each species counts for one in all.
    """
    counts, n = np.bincount(species), sizes.size
    if n < 4:
        return 0
    table = np.bincount(species * n + block, minlength=counts.size * n).reshape(-1, n)
    residuals = (table - np.outer(counts, sizes / sizes.sum())) / np.sqrt(np.outer(counts, sizes))
    apart = ~np.eye(n, dtype=bool)
    alike, near = (
        (matrix - matrix[apart].mean()) * apart
        for matrix in (residuals.T @ residuals, -abs(np.arange(n)[:, None] - np.arange(n)))
    )
    cells = np.array([(matrix**2).sum() for matrix in (alike, near)])
    rows = np.array([(matrix.sum(axis=1) ** 2).sum() for matrix in (alike, near)])
    disjoint = (2 * cells - 4 * rows).prod() / (n - 3)
    variance = (2 * cells.prod() + (4 * (rows - cells).prod() + disjoint) / (n - 2)) / (n * (n - 1))
    return float((alike * near).sum() / math.sqrt(variance)) if variance > 1e-12 else 0
