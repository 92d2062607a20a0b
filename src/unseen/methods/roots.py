"""Many roots at once."""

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
    """Where a tabulated curve first reaches each target; infinite if it never does."""
    rising = np.maximum.accumulate(curve)
    after = rising.searchsorted(targets).clip(1, grid.size - 1)
    rise = (rising[after] - rising[after - 1]).clip(1e-100)
    part = ((targets - rising[after - 1]) / rise).clip(0, 1)
    return np.where(targets > rising[-1], np.inf, grid[after - 1] + part * np.diff(grid)[after - 1])
