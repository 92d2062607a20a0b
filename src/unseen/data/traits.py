"""How unlike species are: by their traits, or by distances that are given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unseen.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Traits:
    """A row for each trait, with a value for each name. NaN is missing.

    Numbers are in units of their range, and categories are whole codes, so that either kind of
    difference is its size held to 1.
    """

    names: Sequence[str]
    values: Floats
    widest = 1.0

    def between(self, kept: Ints) -> Floats:
        """Gower's (1971) distance: the mean difference in the traits known for both species."""
        values = self.values[:, kept]
        total, gap = np.zeros((2, kept.size, kept.size))
        for trait in values:
            np.abs(np.subtract.outer(trait, trait, out=gap), out=gap)
            total += np.fmax(np.minimum(gap, 1, out=gap), 0, out=gap)
        known = np.isfinite(values).astype(np.float32)
        with np.errstate(invalid="ignore"):
            return np.asarray(total / (known.T @ known))


@dataclass(frozen=True, eq=False)
class Distances:
    names: Sequence[str]
    values: Floats

    @property
    def widest(self) -> float:
        return float(np.nanmax(self.values, initial=1))

    def between(self, kept: Ints) -> Floats:
        return self.values[np.ix_(kept, kept)]
