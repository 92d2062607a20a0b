"""A short stand-in for a long histogram, so that cost does not grow with the distinct counts."""

import numpy as np

from unseen.arrays import Floats, Ints

LONG = 1000  # distinct counts; a shorter histogram is left as it is
NODES = 10  # to an octave of counts
NEAR_END = 256  # counts this near to 0, or to the effort, are left too


def condensed(counts: Floats, frequencies: Floats, effort: float) -> tuple[Floats, Floats]:
    """Counts and frequencies that give the same Σ f_x g(x), to about 12 digits, for a smooth g.

    Each crowded octave of the counts, from either end of their range, is replaced by its Gaussian
    quadrature: a few real counts with the same first 20 moments. That suits e^-ax, log Γ(x) and
    the chance that a subsample misses x, but not a g that steps or needs whole counts.
    """
    if counts.size <= LONG:
        return counts, frequencies
    distance = np.minimum(counts, effort - counts).clip(1)
    octave = np.frexp(distance)[1] * np.sign(effort - 2 * counts)
    sizes = np.diff(np.flatnonzero(np.diff(octave, prepend=np.nan, append=np.nan)))
    crowded = (sizes > 3 * NODES) & (distance[sizes.cumsum() - 1] >= NEAR_END)
    if not crowded.any():
        return counts, frequencies
    replaced = crowded.repeat(sizes)
    nodes, shares, totals = _gauss(counts[replaced], frequencies[replaced], sizes[crowded])
    # On this grain the weights add up exactly, so that the species seen stay a whole number.
    running, grain = shares.cumsum(axis=1), np.spacing(2 * frequencies.sum())
    weights = np.diff((running / running[:, -1:] * totals / grain).round() * grain, prepend=0)
    counts = np.append(counts[~replaced], nodes)
    order = counts.argsort()
    return counts[order], np.append(frequencies[~replaced], weights)[order]


def _gauss(x: Floats, f: Floats, sizes: Ints) -> tuple[Floats, Floats, Floats]:
    """Each run's nodes, their shares and its total, by the method of Golub and Welsch (1969)."""
    starts = sizes.cumsum() - sizes
    least, total = x[starts], np.add.reduceat(f, starts)
    x = x - least.repeat(sizes)
    jacobi = np.zeros((sizes.size, NODES + 1, NODES + 1))
    before, now = np.zeros(x.size), np.sqrt(f / total.repeat(sizes))
    for k in range(NODES):
        following = x * now - jacobi[:, k, k - 1].repeat(sizes) * before
        jacobi[:, k, k] = np.add.reduceat(following * now, starts)
        following -= jacobi[:, k, k].repeat(sizes) * now
        jacobi[:, k + 1, k] = np.sqrt(np.add.reduceat(following**2, starts))
        before, now = now, following / jacobi[:, k + 1, k].repeat(sizes)
    nodes, vectors = np.linalg.eigh(jacobi[:, :-1, :-1])
    return least[:, None] + nodes, vectors[:, 0] ** 2, total[:, None]
