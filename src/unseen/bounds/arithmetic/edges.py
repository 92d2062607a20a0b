"""One edge of f(X, Y), where f increases in both arguments. The caller rounds outward.

A left edge is found from ascending left edges, with `best` = fmax. A right edge is its mirror
image: descending right edges, with fmin. Every candidate is a bound, so a NaN may be skipped.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import as_strided

from unseen.arrays import Floats
from unseen.bounds.cells import Cells

CACHED = 2**15  # pairs in a block of a convolution
SORTED = 2**20  # pairs that are sorted at once


def unknown(f: np.ufunc, a: Floats, b: Floats, best: np.ufunc) -> Floats:
    """edge[k] = best f(a[i], b[k - i]): Williamson and Downs (1990), after Makarov (1981)."""
    n = a.size
    padded = np.concatenate([b[::-1], np.full(n, np.nan)])
    partners = as_strided(padded, (n, n), padded.strides * 2, writeable=False)[::-1]
    edge = np.empty(n)
    for rows in _blocks(n):
        best.reduce(f(a[: rows.stop], partners[rows, : rows.stop]), axis=1, out=edge[rows])
    return edge


def positive(f: np.ufunc, a: Floats, b: Floats, best: np.ufunc) -> Floats:
    """The same where the copula is at least uv: step k is reached if (n-i)(n-j) ≥ n(n-k)."""
    n = a.size
    beyond = np.arange(n, 0, -1.0)
    by_steps_beyond = np.concatenate([[np.nan], b[::-1], [np.nan]])
    edge = np.empty(n)
    for rows in _blocks(n):
        needed = np.ceil(n * beyond[rows, None] / beyond[: rows.stop]).astype(np.intp)
        partners = by_steps_beyond.take(needed, mode="clip")
        best.reduce(f(a[: rows.stop], partners), axis=1, out=edge[rows])
    return edge


def negative(f: np.ufunc, a: Floats, b: Floats, best: np.ufunc) -> Floats:
    """The same where the copula is at most uv.

    f falls short of t only if both f(X, b[0]) and f(a[0], Y) do, which is at most as likely as
    if they were independent.
    """
    n = a.size
    sign = 1 if best is np.fmax else -1
    alone = [np.fmax.accumulate(np.fmax(sign * e, -np.inf)) for e in (f(a, b[0]), f(a[0], b))]
    values = np.sort(np.concatenate(alone))
    short = alone[0].searchsorted(values) * alone[1].searchsorted(values)
    reached = values[short.searchsorted(n * np.arange(n), "right") - 1]
    edge: Floats = best(unknown(f, a, b, best), sign * reached)
    return edge


def independent(pairs: Callable[[slice], Cells], n: int) -> Cells:
    """Both edges, from the n × n equally likely intervals that `pairs` gives by rows.

    Past a million pairs each block is sorted and thinned outward, at a cost of a quarter step.
    """
    height = max(1, SORTED // n)
    starts = range(0, n, height)
    thin = max(1, n // (4 * len(starts))) if len(starts) > 1 else n
    lows, highs = [], []
    for start in starts:
        low, high = (ends.ravel() for ends in pairs(slice(start, start + height)))
        low.sort()
        high.sort()
        lows.append(low[::thin].copy())
        highs.append(high[::-thin].copy())
    # Each value kept stands for at most `thin` pairs, none of them further out than itself.
    ranks = np.arange(n) * n // thin
    return np.sort(np.concatenate(lows))[ranks], np.sort(np.concatenate(highs))[::-1][ranks][::-1]


def _blocks(n: int) -> Iterator[slice]:
    height = max(8, CACHED // max(n, 1))
    return (slice(start, min(start + height, n)) for start in range(0, n, height))
