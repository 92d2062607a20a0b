"""A sum of many quantities under unknown dependence, all at once.

The convolution bound of Blanchet, Lam, Liu and Wang (arXiv 2007.09320): drop the top mass b_i of
each quantity, average its quantile function over the next w of mass, and add. Whenever
w + Σ b_i ≤ 1 - p, the result is at or above the p-quantile of the sum. Every choice is a bound,
so searching only some of them costs tightness and never truth.
"""

from collections.abc import Sequence

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.bounds.arithmetic import edges
from unseen.bounds.cells import EPS, Cells, quietly, up

WIDTHS = 32  # values of w that are tried
PLACES = 1000  # at most this many values of each b_i are tried


@quietly
def sum_edges(parts: Sequence[Cells]) -> Cells:
    """Bounds on each step of the sum, with NaN where there is none."""
    left = -_right_edge([-low[::-1] for low, _ in parts])[::-1]
    return left, _right_edge([high for _, high in parts])


def _right_edge(rights: Sequence[Floats]) -> Floats:
    n = rights[0].size
    totals = [_Totals(right) for right in rights]
    by_mass = np.full(n, np.nan)  # the bound that leaves this many steps above it
    by_mass[1:] = 0
    for total in totals:  # with nothing dropped, every width can be afforded
        by_mass[1:] = up(by_mass[1:] + total.average(0, np.arange(1, n)))
    stride = -(-n // PLACES)
    for width in np.unique(np.ceil(n * (np.arange(1, WIDTHS) / WIDTHS) ** 1.5).astype(int)):
        dropped = np.arange(0, n - width, stride)
        best = totals[0].average(dropped, width)
        for total in totals[1:]:
            best = up(edges.unknown(np.add, best, total.average(dropped, width), np.fmin))
        by_mass[width + dropped] = np.fmin(by_mass[width + dropped], best)
    return by_mass[::-1]


class _Totals:
    """Running totals of an edge, from which no average comes out too low."""

    def __init__(self, right: Floats) -> None:
        self.sums = np.concatenate([[0], right.cumsum()])
        self.errors = 2 * (right.size + 2) * EPS * np.concatenate([[0], abs(right).cumsum()])

    def average(self, dropped: Ints | int, width: Ints | int) -> Floats:
        end = self.sums.size - 1 - dropped
        total = self.sums[end] - self.sums[end - width] + self.errors[end]
        return up(total / width)
