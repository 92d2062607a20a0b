"""What rests on which species occur together in the units."""

import math

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.numerics.resample import missed_on_resampling

MAX_KINDS = 4000  # distinct counts, or species in units, whose pairs are all taken
MAX_CELLS = 2 * 10**7  # species × units


def has_units(sample: Sample) -> bool:
    """Whether it is known which species each unit holds."""
    return bool(sample.units and sample.detail and sample.detail.unit is not None)


def presences(sample: Sample) -> tuple[Ints, Ints]:
    """The species, numbered from 0, and the unit of each presence, in a sample that has units."""
    assert sample.detail
    assert sample.detail.unit is not None
    return np.unique(sample.detail.species, return_inverse=True)[1], sample.detail.unit


def pair_counts(sample: Sample) -> tuple[Floats, Floats] | None:
    """The histogram, over ordered pairs of species, of the draws that hold either of the two."""
    if sample.units is None and not sample.censored and sample.counts.size <= MAX_KINDS:
        x, f = sample.counts * 1.0, sample.frequencies * 1.0
        either = np.append(np.add.outer(x, x), x)
        distinct, at = np.unique(either, return_inverse=True)
        return distinct, np.bincount(at, np.append(np.outer(f, f) - np.diag(f), f)).astype(float)
    cells = sample.species * sample.effort
    if not has_units(sample) or sample.species > MAX_KINDS or cells > MAX_CELLS:
        return None
    table = np.zeros((sample.species, sample.effort), np.float32)
    table[presences(sample)] = 1
    own = table.sum(axis=1)
    pairs = np.bincount((own[:, None] + own - table @ table.T).astype(np.int64).ravel())
    return np.flatnonzero(pairs).astype(float), pairs[pairs > 0].astype(float)


def jackknife_se(sample: Sample) -> float:
    """√((T-1) × the variance of the units' own singletons) (Heltshe and Forrester 1983)."""
    if not has_units(sample):
        return np.nan
    species, unit = presences(sample)
    _, own = np.unique(unit[np.bincount(species)[species] == 1], return_counts=True)
    return math.sqrt((1 - 1 / sample.effort) * (own @ own - own.sum() ** 2 / sample.effort))


def bootstrap_se(sample: Sample) -> float:
    """The spread of the species in T units drawn with replacement (Smith and van Belle 1984)."""
    if sample.units is None or not (pairs := pair_counts(sample)):
        return np.nan
    missed = sample.frequencies @ missed_on_resampling(sample.counts, sample.effort)
    both = pairs[1] @ missed_on_resampling(pairs[0], sample.effort)
    return math.sqrt(max(float(both - missed**2), 0))
