"""Sites with their named species: random parts of each, and the histograms of several together."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.histograms import Histograms

MOST_EFFORT = 10**9 - 1  # of NumPy's hypergeometric draws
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
    _own: dict[tuple[int, int], tuple[Table, Table]] = field(default_factory=dict)

    @classmethod
    def of(cls, sample: Sample, rank: Ints) -> "Site":
        """`rank` is each species' place in the alphabet."""
        assert sample.detail
        species, counts = sample.detail.totals()
        order = np.lexsort((rank[species], counts))
        whole = Table(species[order], counts[None, order].astype(np.int64), sample.effort)
        return cls(sample, whole)

    def parts(self, effort: int, replicates: int, seed: int) -> tuple[Table, Table]:
        """Random parts of this effort (at the site's own, just itself), and each less a fifth."""
        if effort < self.whole.effort:
            return self._drawn(effort, replicates, seed)
        if (replicates, seed) not in self._own:
            self._own[replicates, seed] = self.whole, self._drawn(effort, replicates, seed)[1]
        return self._own[replicates, seed]

    def _drawn(self, effort: int, replicates: int, seed: int) -> tuple[Table, Table]:
        name = zlib.crc32(self.sample.name.encode(errors="replace"))
        rng, n, detail = np.random.default_rng([seed, name]), self.whole.effort, self.sample.detail
        less = effort - max(round(LEFT_OUT * effort), 1)
        [counts] = self.whole.counts
        if self.sample.units is None:
            kept = _subsamples(counts, effort, replicates, rng)
            if effort == n:
                rest = kept - _subsamples(counts, n - less, replicates, rng)
            else:
                rest = kept - np.vstack([_subsamples(row, effort - less, 1, rng) for row in kept])
        elif detail and detail.unit is not None:  # whole units go, with all that they hold
            order = detail.species.argsort(stable=True)
            found, starts = np.unique(detail.species[order], return_index=True)
            turn = rng.permuted(np.tile(np.arange(n), (replicates, 1)), axis=1)[
                :, detail.unit[order]
            ]
            places = found.searchsorted(self.whole.species)
            kept, rest = (
                np.add.reduceat(turn < m, starts, 1, int)[:, places] for m in (effort, less)
            )
        else:
            kept = rng.hypergeometric(counts, n - counts, effort, (replicates, counts.size))
            rest = rng.hypergeometric(kept, effort - kept, less)
        return Table(self.whole.species, kept, effort), Table(self.whole.species, rest, less)


def _subsamples(counts: Ints, size: int, times: int, rng: np.random.Generator) -> Ints:
    if size == counts.sum():
        return np.tile(counts, (times, 1))
    if counts.sum() < 20 * counts.size:  # listing the individuals is then the faster way
        return rng.multivariate_hypergeometric(counts, size, times, method="count")
    return rng.multivariate_hypergeometric(counts, size, times)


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
