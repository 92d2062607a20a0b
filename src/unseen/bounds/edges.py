"""One edge of f(X, Y), where f increases in both arguments. The caller rounds outward.

A left edge is found from ascending left edges, with `best` = fmax. A right edge is its mirror
image: descending right edges, with fmin. Every candidate is a bound, so a NaN may be skipped.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import as_strided

from unseen.arrays import Floats
from unseen.bounds.cells import EPS, Cells, down

CACHED = 2**15  # pairs in a block of a convolution
POINTS_A_STEP = 8  # a lattice must be this much finer than nearly every step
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


def sum_on_lattice(a: Cells, b: Cells) -> Cells | None:
    """Both edges of an independent sum in n log n time, or None if a lattice is too coarse."""
    left = _left_on_lattice(a[0], b[0])
    right = None if left is None else _left_on_lattice(-a[1][::-1], -b[1][::-1])
    return None if left is None or right is None else (left, -right[::-1])


def _left_on_lattice(a: Floats, b: Floats) -> Floats | None:
    """Round down to a lattice, and count the pairs at each point by Fourier transform."""
    n, size = a.size, 1 << (64 * a.size).bit_length()
    a, b = a[np.isfinite(a)], b[np.isfinite(b)]
    if not (a.size and b.size and 1e-200 < (extent := np.ptp(a) + np.ptp(b)) < 1e200):
        return None
    spacing = extent / (size - 4)
    first, second = (
        np.fft.rfft(np.bincount(((edge - edge[0]) / spacing).astype(int)), size) for edge in (a, b)
    )
    pairs = np.fft.irfft(first * second).round().cumsum()  # whole numbers, far above the noise
    ranks = np.arange(n) * n - (n * n - a.size * b.size)  # the unbounded pairs come first
    places = pairs.searchsorted(ranks, "right")
    if np.count_nonzero(np.diff(places) < POINTS_A_STEP) > n // 50:
        return None
    edge = down(a[0] + b[0] + places * spacing, 8 * EPS * (abs(a[0]) + abs(b[0]) + extent))
    return np.where(ranks < 0, -np.inf, edge)


def _blocks(n: int) -> Iterator[slice]:
    height = max(8, CACHED // max(n, 1))
    return (slice(start, min(start + height, n)) for start in range(0, n, height))
