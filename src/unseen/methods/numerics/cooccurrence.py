"""Which species occur together in the units."""

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample

MAX_KINDS = 4000  # distinct counts, or species in units, whose pairs are all taken
MAX_CELLS = 2 * 10**7  # species × units


def has_units(sample: Sample) -> bool:
    """Whether it is known which species each unit holds."""
    return bool(sample.units and sample.detail and sample.detail.unit is not None)


def is_ordered(sample: Sample) -> bool:
    """Whether the place of every unit in the order is known."""
    return (
        has_order(sample) and sample.design is not None and len(sample.design.names) == sample.units
    )


def has_order(sample: Sample) -> bool:
    """Whether it is known which of the listed units came first. Further ones were empty."""
    position = sample.design.position if sample.design else None
    return has_units(sample) and position is not None and bool(position[0] < position[-1])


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
