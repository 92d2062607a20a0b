"""Tests between groups, from one value a site. None rests on equal variances."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from unseen.arrays import Floats, Ints

# On real tables with random labels, Welch's t-test erred in up to 24% of tries where a group with
# fewer sites than this met one over twice its size; and his F in 23% where a group had under half.
FEW = 10


class Effect(NamedTuple):
    """An estimate whose error, over `se`, follows Student's t. With no replicates, `se` is NaN."""

    value: float
    se: float = math.nan
    df: float = math.nan

    def limits(self, level: float, among: int = 1) -> tuple[float, float]:
        """Those of `among` effects hold all together at this level (Šidák 1967)."""
        margin = self.se * float(stdtrit(self.df, (1 + level ** (1 / among)) / 2))
        return self.value - margin, self.value + margin

    def p(self, among: int = 1) -> float:
        """Two-sided, and as 1 - (1 - p)^among."""
        alone = 2 * float(stdtr(self.df, -abs(self.value) / self.se))
        return 1.0 if alone >= 1 else -math.expm1(among * math.log1p(-alone))


def _varies(variance: float, y: Floats) -> bool:
    return bool(variance > 1e-20 * (y @ y) / y.size)


def mean(y: Floats) -> Effect:
    if y.size < 2:
        return Effect(float(y.mean()) if y.size else math.nan)
    return Effect(float(y.mean()), math.sqrt(y.var(ddof=1) / y.size), y.size - 1)


def welch(first: Floats, second: Floats) -> Effect:
    """The difference of the means, with Satterthwaite's degrees of freedom (Welch 1947)."""
    a, b = mean(first), mean(second)
    if not _varies(variance := a.se**2 + b.se**2, np.append(first, second)):
        return Effect(a.value - b.value)
    return Effect(a.value - b.value, variance**0.5, variance**2 / (a.se**4 / a.df + b.se**4 / b.df))


def is_lopsided(first: int, second: int) -> bool:
    """Whether, of groups of these sizes, a small one's variance would decide Welch's test."""
    return 1 < min(first, second) < min(FEW, max(first, second) / 2)


def cautious(first: Floats, second: Floats) -> Effect:
    """Welch's test or Student's, whichever has the larger p. A few sites may agree by chance."""
    found, df = welch(first, second), first.size + second.size - 2
    squares = sum(y.var() * y.size for y in (first, second))
    pooled = Effect(found.value, math.sqrt(squares / df * (1 / first.size + 1 / second.size)), df)
    return found if math.isnan(found.se) else max(found, pooled, key=Effect.p)


def welch_anova(groups: Sequence[Floats]) -> tuple[float, float, float]:
    """F, the degrees of freedom of its denominator, and p (Welch 1951)."""
    means, errors, dfs = np.array([mean(y) for y in groups]).T
    if not _varies(errors.min() ** 2, means):
        return math.nan, math.nan, math.nan
    k, weights = len(groups), errors**-2
    shares = weights / weights.sum()
    doubt = ((1 - shares) ** 2 / dfs).sum() / (k * k - 1)
    f = weights @ (means - shares @ means) ** 2 / (k - 1) / (1 + 2 * (k - 2) * doubt)
    return float(f), float(1 / (3 * doubt)), float(fdtrc(k - 1, 1 / (3 * doubt), f))


def block_means(y: Floats, block: Ints) -> Floats:
    """One for each block that is present, in order of their numbers."""
    _, at, sizes = np.unique(block, return_inverse=True, return_counts=True)
    return np.bincount(at, y) / sizes


def crossed(x: Floats, block: Ints) -> Ints:
    """The places of the sites whose block has several values of x."""
    kinds = np.unique(np.c_[block, x], axis=0)[:, 0].astype(np.int64)
    return np.flatnonzero(np.bincount(kinds)[block] > 1)


def slope(y: Floats, x: Floats, block: Ints) -> Effect:
    """By least squares, with an intercept for each block. For pairs, it is the paired t-test.

    The variance is Σ w e², with w = x²/((Σx²)²(1 - h)) for centred x, residuals e and leverages h
    (HC2; MacKinnon and White 1985). Its degrees of freedom are (Σ w_i M_ii)² / Σ w_i w_j M_ij²,
    where M makes the residuals (Bell and McCaffrey 2002).
    """
    _, block, sizes = np.unique(block, return_inverse=True, return_counts=True)
    dx, dy = (v - block_means(v, block)[block] for v in (x, y))
    if not (spread := math.sqrt(dx @ dx)):
        return Effect(math.nan)
    dx /= spread
    value, leverage = float(dx @ dy), 1 / sizes[block] + dx**2
    # A site that alone decides the slope leaves no residual by which to judge it.
    if (leverage[abs(dx) > 1e-9] > 1 - 1e-9).any():
        return Effect(value / spread)
    w = dx**2 / (1 - leverage).clip(1e-9)
    if not _varies(variance := w @ (dy - value * dx) ** 2, y):
        return Effect(value / spread)
    within = (np.bincount(block, w) / sizes) ** 2 + 2 * np.bincount(block, w * dx) ** 2 / sizes
    squares = w**2 @ (1 - 2 * leverage) + within.sum() + (w @ dx**2) ** 2
    return Effect(value / spread, math.sqrt(variance) / spread, float(1 / squares))
