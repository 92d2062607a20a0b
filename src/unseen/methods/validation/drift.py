"""Whether the species change along the order of the units.

The default method's own sign of drift also answers to units that only get richer. This exact test
tells the two apart.
"""

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.numerics.cooccurrence import presences

SHUFFLES = 999
ENOUGH = 30  # shuffles as extreme as the data, after which the answer is plain
CELLS = 4_000_000  # in one batch of shuffles


def drift_p_value(sample: Sample, rng: np.random.Generator) -> float:
    """The chance that units in a random order would sort the species into early and late so well.

    The statistic is Σ (sum of a species' centred places)² / its count. A unit's place is the
    presences before it, so that units which merely get richer move no species. Whole units are
    shuffled, which keeps the test exact however they differ; it stops early (Besag and Clifford
    1991) once the chance is plainly large.
    """
    from scipy.sparse import csr_array

    (species, unit), units = presences(sample), sample.effort
    counts = np.bincount(species)
    table = csr_array((counts[species] ** -0.5, (species, unit)), (counts.size, units))
    table = table[counts > 1]
    richness = np.bincount(unit, minlength=units)

    def statistic(orders: Ints) -> Floats:
        sizes = richness[orders]
        places = np.empty(orders.shape)
        np.put_along_axis(places, orders, sizes.cumsum(axis=1) - (sizes + species.size) / 2, axis=1)
        return np.asarray((np.asarray(table @ places.T) ** 2).sum(axis=0))

    order = np.arange(units)
    observed = statistic(order[None])[0] * (1 - 1e-9)  # ties count against drift
    batch = int(np.clip(CELLS // max(units, counts.size), 1, 100))
    extreme = np.empty(0, bool)
    while extreme.size < SHUFFLES and extreme.sum() < ENOUGH:
        orders = rng.permuted(np.tile(order, (min(batch, SHUFFLES - extreme.size), 1)), axis=1)
        extreme = np.r_[extreme, statistic(orders) >= observed]
    if extreme.sum() >= ENOUGH:
        return float(ENOUGH / (np.flatnonzero(extreme)[ENOUGH - 1] + 1))
    return float((extreme.sum() + 1) / (SHUFFLES + 1))
