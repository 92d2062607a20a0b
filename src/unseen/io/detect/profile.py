"""What the values of columns show, whatever their names say."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtr

from unseen.arrays import Bools, Floats
from unseen.io.numbers import PRESENT


@dataclass(frozen=True)
class Profile:
    """Each property has an entry for each column of `cells`, in which a missing value is NaN."""

    cells: Floats

    @classmethod
    def of(cls, cells: Floats) -> "Profile":
        """Where more is missing than is 0, missing is how the table writes 0."""
        is_absent = np.isnan(cells) & (np.isnan(cells).sum() > (cells == 0).sum())
        return cls(np.where(is_absent & np.isfinite(cells).any(axis=0), 0, cells))

    @cached_property
    def known(self) -> Floats:
        return self._of(np.isfinite(self.cells))

    @cached_property
    def values(self) -> Floats:
        """With 0 for what is missing, and 1 for a mark of presence."""
        finite = np.where(np.isfinite(self.cells), self.cells, 0).clip(-1e18, 1e18)
        return np.where(finite == PRESENT, 1, finite)

    @cached_property
    def found(self) -> Floats:
        return self._of(self.values != 0)

    @cached_property
    def zeros(self) -> Floats:
        """The share of the known values that are 0."""
        return np.asarray(1 - self.found / self.known.clip(1))

    @cached_property
    def full(self) -> Bools:
        return np.asarray(self.zeros == 0)

    @cached_property
    def mean(self) -> Floats:
        return np.asarray(self._of(self.values) / self.known.clip(1))

    @cached_property
    def variance(self) -> Floats:
        squares = (self.values - self.mean) ** 2 * np.isfinite(self.cells)
        return np.asarray(self._of(squares) / (self.known - 1).clip(1))

    @cached_property
    def spread(self) -> Floats:
        """The coefficient of variation."""
        spread: Floats = np.sqrt(self.variance) / np.abs(self.mean).clip(1e-12)
        return spread

    @cached_property
    def fractional(self) -> Bools:
        """A stray fraction is a slip, or half a pair."""
        return self._often(self.values % 1 != 0, 0.3)

    @cached_property
    def negative(self) -> Bools:
        return self._often(self.values < 0, 0.1)

    @cached_property
    def too_even(self) -> Floats:
        """Evidence, up to 4, that whole values vary less than any counts do: less than Poisson."""
        freedom = (self.known - 1).clip(1)
        chance = chdtr(freedom, freedom * self.variance / self.mean.clip(1e-12))
        even: Floats = (-np.log(chance.clip(1e-9)) - 2).clip(0, 4) * (self.known > 2)
        return even

    @cached_property
    def patterned(self) -> Bools:
        """Whether the values come in runs or count up, as years, ids and replicates do."""
        values = self.values
        steps, both = np.diff(values, axis=0), (values[1:] != 0) & (values[:-1] != 0)
        pairs = self._of(both).clip(1)
        ordered = np.sort(values, axis=0)
        # Neighbours in a shuffled column are alike as often as any two of its values.
        first = np.where(np.diff(ordered, axis=0, prepend=np.nan) != 0, self._rows, 0)
        alike = 2 * self._of((self._rows - np.maximum.accumulate(first)) * (ordered != 0))
        by_chance = alike / (self.found * (self.found - 1)).clip(1)
        runs = (self._of(both & (steps == 0)) / pairs > by_chance + 0.35) & (pairs >= 7)
        counts_up = self._of(steps == 1) > np.maximum(0.6 * len(steps), 3)
        # A list of counts may have been sorted.
        in_order = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
        skewed = self.mean > 1.25 * ordered[len(ordered) // 2]
        patterned: Bools = (runs | counts_up) & ~(skewed & (in_order | (self.spread > 1.5)))
        return patterned

    @cached_property
    def rises(self) -> Bools:
        """Whether the values rise steadily, as ids with gaps do, and counts if sorted by."""
        steps = np.diff(self.values, axis=0)
        rises: Bools = (steps >= 0).all(axis=0) & (self._of(steps > 0) >= 5) & self.full
        return rises

    @cached_property
    def balanced(self) -> Bools:
        """Whether a few values come about equally often, as the levels of a design do."""
        balanced = np.zeros(self.cells.shape[1], bool)
        for at in np.flatnonzero(self.full & (self.known >= 12)):
            times = np.unique(self.values[:, at], return_counts=True)[1]
            balanced[at] = times.size > 1 and times.min() >= max(3, 0.6 * times.max())
        return balanced

    @cached_property
    def tailed(self) -> Bools:
        """Whether many of the values are 1 and a few are much more, as in a column of counts."""
        ones, twos, threes = (self._of(self.values == n) for n in (1, 2, 3))
        tailed: Bools = (ones >= 0.1 * self.found) & (ones > twos) & (twos >= 0.7 * threes)
        tailed &= (self.values.max(axis=0, initial=0) > 3) & ~self.fractional
        return tailed

    def _often(self, cells: Bools, share: float) -> Bools:
        return (self._of(cells) > share * self.found) & (self._of(cells) >= self.found.clip(1, 2))

    @property
    def _rows(self) -> Floats:
        return np.arange(len(self.cells), dtype=float)[:, None]

    @staticmethod
    def _of(cells: Floats | Bools) -> Floats:
        sums: Floats = cells.sum(axis=0, dtype=float)
        return sums
