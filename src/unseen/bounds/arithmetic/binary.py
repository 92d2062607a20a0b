"""Two boxes under each kind of dependence."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from unseen.arrays import Floats
from unseen.bounds import cells
from unseen.bounds.arithmetic import edges
from unseen.bounds.arithmetic.dependence import REVERSED
from unseen.bounds.cells import Cells, Span, down, exact_span, quietly, up
from unseen.bounds.pbox import ANYWHERE, PBox, within

EDGES = {"unknown": edges.unknown, "positive": edges.positive, "negative": edges.negative}


@dataclass(frozen=True)
class Operation:
    """One operation on numbers, on intervals and, if it has to round, for `exact_span`."""

    on_numbers: np.ufunc
    on_cells: Callable[[Cells, Cells], Cells]
    exactly: Callable[[Any, Any], Any] | None = None


ADD = Operation(np.add, cells.add, operator.add)
MULTIPLY = Operation(np.multiply, cells.multiply, operator.mul)
MINIMUM = Operation(np.minimum, cells.minimum)
MAXIMUM = Operation(np.maximum, cells.maximum)


@quietly
def combine(operation: Operation, x: PBox, y: PBox, dependence: str) -> PBox:
    steps = max(x.steps, y.steps)
    a, b = x.edges(steps), y.edges(steps)
    # Whatever goes with an interval, its value may be anywhere: dependence makes no difference.
    if x.is_interval or y.is_interval or dependence in ("perfect", "opposite"):
        b = _mirrored(b) if dependence == "opposite" else b
        left, right = map(np.sort, operation.on_cells(a, b))
    else:
        if dependence == "independent":
            left, right = _independent(operation, a, b)
        elif operation is MULTIPLY:
            left = -_product_right(_negated(a), b, REVERSED[dependence])[::-1]
            right = _product_right(a, b, dependence)
        else:
            left = _left(operation.on_numbers, a[0], b[0], dependence)
            right = _right(operation.on_numbers, a[1], b[1], dependence)
        if operation.exactly:
            left, right = down(left), up(right)
    span = exact_span(operation.exactly, x.range, y.range) if operation.exactly else ANYWHERE
    return within((left, right), span, _mean(operation, x, y, dependence))


def _mean(operation: Operation, x: PBox, y: PBox, dependence: str) -> Span:
    """Means add under any dependence, and multiply under independence."""
    factors = dependence == "independent" or x.low == x.high or y.low == y.high
    if operation.exactly and (operation is ADD or factors):
        means = x.mean(), y.mean()
        if operation is ADD or np.isfinite(means).all():
            return exact_span(operation.exactly, *means)
    return ANYWHERE


def _left(f: np.ufunc, a: Floats, b: Floats, dependence: str) -> Floats:
    return EDGES[dependence](f, a, b, np.fmax)


def _right(f: np.ufunc, a: Floats, b: Floats, dependence: str) -> Floats:
    return EDGES[dependence](f, a[::-1].copy(), b[::-1], np.fmin)[::-1]


def _independent(operation: Operation, a: Cells, b: Cells) -> Cells:
    f, n = operation.on_numbers, a[0].size
    if operation is MULTIPLY and (min(a[0][0], b[0][0]) < 0 or min(a[1][0], b[1][0]) == 0):
        return edges.independent(lambda rows: _products(a[0][rows], a[1][rows], b), n)
    return edges.independent(lambda rows: (f.outer(a[0][rows], b[0]), f.outer(a[1][rows], b[1])), n)


def _products(low: Floats, high: Floats, b: Cells) -> Cells:
    """`cells.multiply` on every pair of steps, without its rounding, which is done once after."""
    least, most = np.empty((2, low.size, b[0].size))
    a = low[:, None], high[:, None]
    for rows in (slice(at, at + 16) for at in range(0, low.size, 16)):  # to stay in the cache
        corners = [x[rows] * y for x in a for y in b]
        for pick, end in ((np.fmin, least[rows]), (np.fmax, most[rows])):
            pick(pick(corners[0], corners[1]), pick(corners[2], corners[3]), out=end)
            end[np.isnan(end)] = 0  # zero times an unbounded step
    return least, most


def _product_right(a: Cells, b: Cells, dependence: str) -> Floats:
    """The right edge of a product, for any signs.

    It exceeds t ≥ 0 only where the positive parts or the negative parts do, so those two masses
    add. It is below -t at least as often as either pair of unlike parts makes it so.
    """
    n = a[0].size
    minus_a, minus_b = _negated(a), _negated(b)
    above = np.concatenate(
        [np.zeros(n), _like(a[1], b[1], dependence), _like(minus_a[1], minus_b[1], dependence)]
    )
    unlike = REVERSED[dependence]
    below = np.fmax(_unlike(a[0], minus_b[0], unlike), _unlike(minus_a[0], b[0], unlike))[::-1]
    return np.where(below > 0, -below, np.sort(above)[-n:])


def _like(a: Floats, b: Floats, dependence: str) -> Floats:
    """The top of the right edge of a product of positive parts. Below it the edge is zero."""
    start = max(a.searchsorted(0, "right"), b.searchsorted(0, "right"))
    if dependence == "unknown" or start == a.size:
        return _right(np.multiply, a[start:], b[start:], "unknown")
    edge = _right(np.multiply, np.maximum(a, 0), np.maximum(b, 0), dependence)
    return np.fmin(edge[start:], np.inf)


def _unlike(a: Floats, b: Floats, dependence: str) -> Floats:
    """The left edge of a product of positive parts."""
    n, i, j = a.size, a.searchsorted(0, "right"), b.searchsorted(0, "right")
    if dependence != "unknown":
        return _left(np.multiply, np.maximum(a, 0), np.maximum(b, 0), dependence)
    edge = np.zeros(n)
    if i + j < n:
        edge[i + j :] = _left(np.multiply, a[i : n - j], b[j : n - i], dependence)
    return edge


def _mirrored(a: Cells) -> Cells:
    return a[0][::-1], a[1][::-1]


def _negated(a: Cells) -> Cells:
    return _mirrored(cells.negative(a))
