"""Many histograms side by side, so that one formula serves a sample, its replicates or a survey."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unseen.arrays import Bools, Floats
from unseen.data.sample import Sample


@dataclass(frozen=True, eq=False)
class Histograms:
    """In row b, `frequencies[b, i]` species have the count `counts[i]`.

    A sum over species is `frequencies @ g(counts)`. The other arrays have one entry a row, and
    mean what they do in `Sample`; `species` includes any that no column holds.
    """

    counts: Floats
    frequencies: Floats
    species: Floats
    size: Floats
    effort: Floats
    incidence: Bools

    @classmethod
    def of(cls, samples: Sequence[Sample], up_to: int | None = None) -> "Histograms":
        """One row a sample, with no columns for a censored tail or for counts above `up_to`."""
        counts = np.concatenate([s.counts for s in samples])
        frequencies = np.concatenate([s.frequencies for s in samples])
        row = np.repeat(np.arange(len(samples)), [s.counts.size for s in samples])
        species = np.bincount(row, frequencies, len(samples)) + [s.censored for s in samples]
        if up_to is not None:
            kept = counts <= up_to
            counts, frequencies, row = counts[kept], frequencies[kept], row[kept]
        distinct = np.unique(counts)
        table = np.zeros((len(samples), distinct.size))
        table[row, distinct.searchsorted(counts)] = frequencies
        return cls(
            distinct.astype(float),
            table,
            species.astype(float),
            np.array([s.size for s in samples], dtype=float),
            np.array([s.effort for s in samples], dtype=float),
            np.array([s.units is not None for s in samples]),
        )

    def __len__(self) -> int:
        return self.species.size

    def f(self, times: int) -> Floats:
        """How many species have exactly this count: a whole number in each row."""
        found: Floats = self.frequencies[:, self.counts == times].sum(axis=1).round().clip(0)
        return found

    @cached_property
    def unseen(self) -> Floats:
        """Chao's f0 = (n-1)/n × f1²/(2 f2), or (n-1)/n × f1(f1-1)/2 with no doubletons."""
        f1, f2 = self.f(1), self.f(2)
        pairs = np.where(f2 > 0, f1**2 / f2.clip(1), f1 * (f1 - 1).clip(0))
        return np.asarray((1 - 1 / self.effort.clip(1)) * pairs / 2)

    @cached_property
    def unseen_chance(self) -> Floats:
        """The chance that one more draw holds a given unseen species: f1 / (n f0 + f1)."""
        f1 = self.f(1)
        return np.divide(f1, self.effort * self.unseen + f1, out=np.ones(len(self)), where=f1 > 0)

    @cached_property
    def deficit(self) -> Floats:
        """One minus the coverage of Chao and Jost (2012). One draw alone covers nothing."""
        expected = self.unseen * self.unseen_chance * self.effort / self.size.clip(1)
        return np.where(self.effort > 1, expected, 1)
