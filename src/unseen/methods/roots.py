"""Searches along one axis, vectorised: for roots, and for a peak."""

from collections.abc import Callable

import numpy as np

from unseen.arrays import Floats


def crossing(rising: Callable[[Floats], Floats], low: Floats, high: Floats, steps: int) -> Floats:
    """Where each entry of a rising function meets 0: by halving, then along the last chord.

    Where it does not within the bracket, the nearer end.
    """
    for _ in range(steps):
        middle = (low + high) / 2
        above = rising(middle) > 0
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    under, over = np.maximum(-rising(low), 0), np.maximum(rising(high), 0)
    return np.asarray(low + (high - low) * under / np.maximum(under + over, 1e-300))


def reached(grid: Floats, curve: Floats, targets: Floats) -> Floats:
    """Where a tabulated curve first reaches each target; infinite if it never does.

    The grids are coarse and the curves bend, so a chord would always answer late. Each step is
    instead a cubic, whose slope at a node is the harmonic mean of the chords' on either side;
    that keeps it monotone (Fritsch and Butland 1984).
    """
    rising = np.maximum.accumulate(curve)
    rises, steps = np.diff(rising).clip(1e-100), np.diff(grid)
    chords = (steps / rises).clip(1e-100)  # of the inverse curve
    inner = 2 / (1 / chords[:-1] + 1 / chords[1:])
    slopes = np.r_[chords[0], inner, chords[-1]]
    at = rising.searchsorted(targets).clip(1, grid.size - 1) - 1
    t = ((targets - rising[at]) / rises[at]).clip(0, 1)
    first, last = slopes[at] / chords[at] - 1, slopes[at + 1] / chords[at] - 1
    part = t + t * (1 - t) * ((1 - t) * first - t * last)
    return np.where(targets > rising[-1], np.inf, grid[at] + part * steps[at])


def best_between(low: float, high: float, score: Callable[[Floats], Floats]) -> float:
    """Where a vectorised score is highest, ends included, to a billionth of the range."""
    steps = np.linspace(0, 1, 33)
    for _ in range(7):
        grid = low + (high - low) * steps
        at = int(score(grid).argmax())
        low, high = grid[max(at - 1, 0)], grid[min(at + 1, grid.size - 1)]
    return float(grid[at])
