"""A rooted tree, as the run of tips that lies under each branch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from unseen.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Tree:
    """Branch b leads to the `tips` from `first[b]` up to `end[b]`. Parents precede their children.

    Nothing here walks the tree, so its depth costs nothing. A length that was not given is NaN.
    """

    tips: Sequence[str]
    first: Ints
    end: Ints
    lengths: Floats

    def pruned(self, kept: Ints) -> "Tree":
        """The tips at these places, which ascend, with each unbranched chain as one branch.

        The first branch is then the stem, from the old root to the tips' common ancestor.
        """
        first, end = kept.searchsorted(self.first), kept.searchsorted(self.end)
        live = first < end
        first, end = first[live], end[live]
        starts = np.flatnonzero(np.diff(first, prepend=-1) | np.diff(end, prepend=-1))
        tips = [self.tips[at] for at in kept.tolist()]
        return Tree(tips, first[starts], end[starts], np.add.reduceat(self.lengths[live], starts))

    def with_stem(self, length: float) -> "Tree":
        return replace(self, lengths=np.r_[length, self.lengths[1:]])

    def with_root_moved(self, back: float) -> "Tree":
        """With a longer stem; or for a negative distance, cut across that far from the root."""
        cut = replace(self, lengths=(self.depths + back).clip(0, self.lengths))
        return cut.with_stem(max(self.lengths[0] + back, 0))

    @property
    def depths(self) -> Floats:
        """From the root to the far end of each branch."""
        closed = np.bincount(self.end, self.lengths).cumsum()
        return np.asarray(self.lengths.cumsum() - closed[self.first])

    @property
    def terminal(self) -> Ints:
        """In a pruned tree, the branch that leads to each tip alone."""
        return np.flatnonzero(self.end - self.first == 1)

    def sums(self, amounts: Floats) -> Floats:
        """From a column for each tip to a column for each branch: the total under it."""
        running = np.pad(amounts, [(0, 0), (1, 0)]).cumsum(axis=1)
        totals: Floats = running[:, self.end]
        totals -= running[:, self.first]
        return totals
