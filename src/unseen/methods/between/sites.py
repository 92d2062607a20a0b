"""Sites with their named species: random parts of each, and the histograms of several together."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.base import remembered
from unseen.methods.histograms import Histograms
from unseen.methods.numerics.cooccurrence import has_units

MOST_EFFORT = 10**9 - 1  # of NumPy's hypergeometric draws
SHUFFLED = 150_000  # individuals in all the replicates, up to which shuffling them is faster
LEFT_OUT = 0.2  # the share of the effort that a replicate leaves out


@dataclass(frozen=True)
class Table:
    """A site's counts, a column a species and a row a random part of `effort`."""

    species: Ints
    counts: Ints
    effort: int


@dataclass(frozen=True, eq=False)
class Site:
    """`whole` has one row, in an order that the input's order does not change."""

    sample: Sample
    whole: Table

    @classmethod
    def of(cls, sample: Sample, rank: Ints) -> "Site":
        """`rank` is each species' place in the alphabet."""
        assert sample.detail
        species, counts = sample.detail.totals()
        order = np.lexsort((rank[species], counts))
        whole = Table(species[order], counts[None, order].astype(np.int64), sample.effort)
        return cls(sample, whole)

    @remembered
    def own_parts(self, replicates: int, seed: int) -> tuple[Table, Table]:
        return self.parts(self.whole.effort, replicates, seed)

    def parts(self, effort: int, replicates: int, seed: int) -> tuple[Table, Table]:
        """Random parts of this effort (at the site's own, just itself), and each less a fifth."""
        less = effort - max(round(LEFT_OUT * effort), 1)
        [counts], n = self.whole.counts, self.whole.effort
        if has_units(self.sample) or (self.sample.units is None and n * replicates <= SHUFFLED):
            turn, starts = _turns(self, replicates, seed), counts.cumsum() - counts
            kept, rest = (np.add.reduceat(turn < m, starts, 1, int) for m in (effort, less))
        elif self.sample.units is None:
            draw = self.rng(seed).multivariate_hypergeometric
            if effort == n:
                kept, rest = counts[None], draw(counts, less, replicates)
            else:
                kept = draw(counts, effort, replicates)
                rest = np.array([draw(row, less) for row in kept])
        else:
            rng = self.rng(seed)
            kept = rng.hypergeometric(counts, n - counts, effort, (replicates, counts.size))
            rest = rng.hypergeometric(kept, effort - kept, less)
        used = (
            self.whole if effort == n else Table(self.whole.species, kept.astype(np.int32), effort)
        )
        return used, Table(self.whole.species, rest.astype(np.int32), less)

    def rng(self, seed: int) -> np.random.Generator:
        """Its own, so that its draws do not depend on the sites that it is compared with."""
        return np.random.default_rng([seed, zlib.crc32(self.sample.name.encode(errors="replace"))])


@remembered
def _turns(site: Site, replicates: int, seed: int) -> Ints:
    """In each of some random orders, when each record comes. Those of a unit come together."""
    n, detail = site.whole.effort, site.sample.detail
    places = np.arange(n, dtype=np.min_scalar_type(n))
    turn: Ints = site.rng(seed).permuted(np.tile(places, (replicates, 1)), axis=1)
    if not (detail and detail.unit is not None and site.sample.units):
        return turn
    order = site.whole.species.argsort()
    column = order[site.whole.species.searchsorted(detail.species, sorter=order)]
    return turn[:, detail.unit[column.argsort(stable=True)]]


def pooled(tables: Sequence[Table], incidence: bool) -> Histograms:
    """The sites' counts added up, species by species."""
    species = np.unique(np.concatenate([table.species for table in tables]))
    counts = np.zeros((max(len(table.counts) for table in tables), species.size), np.int64)
    for table in tables:
        counts[:, species.searchsorted(table.species)] += table.counts
    return tabulated(counts, sum(table.effort for table in tables), incidence)


def apart(tables: Sequence[Table], incidence: bool) -> Histograms:
    """The same, had the sites no species in common: each of their cells is a species."""
    rows = max(len(table.counts) for table in tables)
    cells = np.hstack([np.broadcast_to(t.counts, (rows, t.species.size)) for t in tables])
    return tabulated(cells, sum(table.effort for table in tables), incidence)


def tabulated(counts: Ints, effort: int, incidence: bool) -> Histograms:
    """A histogram for each row."""
    rows = len(counts)
    if counts.max() < counts.size:
        used = np.bincount(counts.ravel()) > 0
        distinct, place = used.nonzero()[0], (used.cumsum() - 1)[counts]
    else:
        distinct, place = np.unique(counts, return_inverse=True)
    cells = place + distinct.size * np.arange(rows)[:, None]
    table = np.bincount(cells.ravel(), None, rows * distinct.size).reshape(rows, -1)
    values, kept = distinct[distinct > 0].astype(float), table[:, distinct > 0].astype(float)
    efforts, kinds = np.full(rows, float(effort)), np.full(rows, incidence)
    return Histograms(values, kept, kept.sum(axis=1), kept @ values, efforts, kinds)


def typical(h: Histograms) -> Sample:
    """A sample whose histogram is the rows' mean, to whole species."""
    mean: Floats = h.frequencies.mean(axis=0)
    frequencies = np.diff(mean.cumsum().round(), prepend=0).astype(np.int64)
    return Sample.of_histogram(
        h.counts[frequencies > 0].astype(np.int64),
        frequencies[frequencies > 0],
        units=int(h.effort[0]) if h.incidence[0] else None,
        unfiltered=True,
    )
