"""A sum of independent quantities, all at once, by Fourier transform.

Each edge is rounded outward onto a lattice of values, on which the chances convolve. That takes
n log n time, and loses a lattice point for each term where sorting all pairs loses a whole step.
"""

from collections.abc import Sequence

import numpy as np

from unseen.arrays import Floats
from unseen.bounds.cells import EPS, Cells, down, quietly

FEWEST_POINTS = 2**17
NOISE = 5e-10  # for each term; more than the error of a running total of the transform's output


def sum_edges(terms: Sequence[Cells], steps: int) -> tuple[Cells, bool]:
    """Bounds on each step of the sum, and whether the lattice was fine enough to stand alone."""
    left, left_is_fine = _left_edge([low for low, _ in terms], steps)
    mirrored, right_is_fine = _left_edge([-high[::-1] for _, high in terms], steps)
    return (left, -mirrored[::-1]), left_is_fine and right_is_fine


@quietly
def _left_edge(lefts: Sequence[Floats], steps: int) -> tuple[Floats, bool]:
    finite = [left[np.isfinite(left)] for left in lefts]
    extent = sum(np.ptp(values) if values.size else np.inf for values in finite)
    magnitude = extent + sum(abs(values[:1]).sum() for values in finite)
    if not (extent > 1e-200 and magnitude < 1e200):
        return np.full(steps, -np.inf), False
    size = max(FEWEST_POINTS, 1 << (64 * steps).bit_length())
    spacing = extent / (size - 4)
    spectrum = np.ones(size // 2 + 1, complex)
    for values, left in zip(finite, lefts, strict=True):
        counts = np.bincount(((values - values[0]) / spacing).astype(int))
        spectrum *= np.fft.rfft(counts / left.size, size)
    unbounded = 1 - spectrum[0].real + NOISE * len(lefts)
    levels = np.arange(steps) / steps
    places = (unbounded + np.fft.irfft(spectrum).cumsum()).searchsorted(levels, "right")
    start = sum(values[0] for values in finite)
    edge = down(start + places * spacing, (8 + len(lefts)) * EPS * magnitude)
    # Heavy tails stretch the lattice, until many steps in the middle fall on a few points.
    crowded = np.diff(places) < (8 if len(lefts) == 2 else 2)
    return np.where(levels < unbounded, -np.inf, edge), bool(crowded.mean() <= 0.02)
