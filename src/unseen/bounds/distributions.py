"""Boxes from named distributions. Any parameter may be an interval, given as (low, high).

At a fixed level each family's quantile is monotone in each parameter, so its extremes lie at
corners. Both the level and the value are moved outward by more than the error of computing it.
"""

import itertools
import math
import operator
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import special

from unseen.arrays import Floats
from unseen.bounds.cells import EPS, Cells, Span, down, exact_span, quietly, up
from unseen.bounds.checks import HUGE, STEPS, as_count, as_parameter
from unseen.bounds.inverse import beta_quantile, gamma_quantile, search, verified
from unseen.bounds.pbox import ANYWHERE, PBox, from_curves, nudged
from unseen.errors import InputError

Parameter: TypeAlias = float | Sequence[float] | PBox
Corners: TypeAlias = Sequence[Sequence[float]]

PLAIN_ERROR = 16 * EPS  # of a few arithmetic operations, or of the normal quantile
SPECIAL_ERROR = 1e-11  # of logarithms and inverse special functions
SCIPY_ERROR = 1e-8  # of any SciPy distribution, some of which integrate numerically
TINY = 1e-150
POSITIVE = (0.0, math.inf)
SHAPES = (1e-3, 1e9)  # the special functions are reliable in this range


class Error(NamedTuple):
    """A quantile function's relative errors. That in the value counts any location added in."""

    in_level: float
    in_value: float
    location: float = 0.0


SPECIAL = Error(SPECIAL_ERROR, SPECIAL_ERROR)
STEPWISE = Error(SCIPY_ERROR, 0)  # the values are exact, but not where one passes to the next


def uniform(low: Parameter, high: Parameter, *, steps: int = STEPS) -> PBox:
    least, most = corners = _ordered(low=low, high=high)
    return _family(
        lambda u, a, b: a + u * (b - a),
        corners,
        steps,
        support=(least[0], most[1]),
        mean=_average(corners),
        error=Error(0, PLAIN_ERROR, max(-least[0], most[1])),
    )


def triangular(low: Parameter, mode: Parameter, high: Parameter, *, steps: int = STEPS) -> PBox:
    def quantile(u: Floats, a: float, m: float, b: float) -> Floats:
        rising = a + np.sqrt(u * (m - a)) * math.sqrt(b - a)
        falling = b - np.sqrt((1 - u) * (b - m)) * math.sqrt(b - a)
        return np.where(u * (b - a) <= m - a, rising, falling)

    least, most = corners = _ordered(low=low, mode=mode, high=high)
    support, error = (least[0], most[2]), Error(0, PLAIN_ERROR, max(-least[0], most[2]))
    return _family(quantile, corners, steps, support, _average(corners), error)


def loguniform(low: Parameter, high: Parameter, *, steps: int = STEPS) -> PBox:
    """Uniform on a logarithmic scale."""
    least, most = corners = _ordered(TINY, low=low, high=high)
    support = least[0], most[1]
    return _family(lambda u, a, b: a * (b / a) ** u, corners, steps, support)


def normal(mean: Parameter, sd: Parameter, *, steps: int = STEPS) -> PBox:
    centre = as_parameter("mean", mean)
    corners = _corners(centre, as_parameter("sd", sd, 0))
    error = Error(PLAIN_ERROR, PLAIN_ERROR, max(map(abs, centre)))
    return _family(_normal, corners, steps, ANYWHERE, centre, error)


def lognormal(meanlog: Parameter, sdlog: Parameter, *, steps: int = STEPS) -> PBox:
    """The exponential of a normal quantity with this mean and standard deviation."""
    corners = _corners(
        as_parameter("meanlog", meanlog, -700, 700), as_parameter("sdlog", sdlog, 0, 100)
    )
    mean = _mean_at(corners, lambda m, s: np.exp(m + s * s / 2))
    return _family(lambda u, m, s: np.exp(_normal(u, m, s)), corners, steps, POSITIVE, mean)


def exponential(mean: Parameter, *, steps: int = STEPS) -> PBox:
    return weibull(1, as_parameter("mean", mean, TINY), steps=steps)


def weibull(shape: Parameter, scale: Parameter = 1, *, steps: int = STEPS) -> PBox:
    shapes, scales = as_parameter("shape", shape, *SHAPES), as_parameter("scale", scale, TINY)
    corners = _corners(shapes, scales)
    # The mean is not monotone in the shape, so the corners do not bound it.
    is_fixed = shapes[0] == shapes[1]
    mean = _mean_at(corners, lambda k, s: s * special.gamma(1 + 1 / k)) if is_fixed else ANYWHERE
    return _family(lambda u, k, s: s * (-np.log1p(-u)) ** (1 / k), corners, steps, POSITIVE, mean)


def gamma(shape: Parameter, scale: Parameter = 1, *, steps: int = STEPS) -> PBox:
    corners = _corners(as_parameter("shape", shape, *SHAPES), as_parameter("scale", scale, TINY))
    mean = _mean_at(corners, operator.mul)
    return _family(lambda u, k, s: s * gamma_quantile(u, k), corners, steps, POSITIVE, mean)


def beta(a: Parameter, b: Parameter, *, steps: int = STEPS) -> PBox:
    corners = _corners(as_parameter("a", a, *SHAPES), as_parameter("b", b, *SHAPES))
    mean = _mean_at(corners, lambda a, b: a / (a + b))
    return _family(beta_quantile, corners, steps, (0, 1), mean)


def poisson(mean: Parameter, *, steps: int = STEPS) -> PBox:
    rate = as_parameter("mean", mean, 0, SHAPES[1])
    top = math.ceil(rate[1] + 50 * math.sqrt(rate[1]) + 50)

    def quantile(u: Floats, rate: float) -> Floats:
        found = search(lambda k: special.gammaincc(k + 1, rate), u, -1, top)
        return np.where((u == 1) & (rate > 0), np.inf, found)

    return _family(quantile, _corners(rate), steps, POSITIVE, rate, STEPWISE)


def binomial(trials: int, p: Parameter, *, steps: int = STEPS) -> PBox:
    n, chance = as_count("trials", trials, int(SHAPES[1])), as_parameter("p", p, 0, 1)

    def quantile(u: Floats, p: float) -> Floats:
        found = search(lambda k: special.betaincc(k + 1, n - k, p), u, -1, n)
        return np.where((u == 1) & (p > 0), float(n), found)

    mean = exact_span(operator.mul, (n, n), chance)
    return _family(quantile, _corners(chance), steps, (0, n), mean, STEPWISE)


@quietly
def from_scipy(distribution: Any, *, steps: int = STEPS) -> PBox:
    """Any frozen SciPy distribution of one variable, whose `cdf` is trusted to 8 digits."""
    inverse: Any = getattr(distribution, "ppf", None) or getattr(distribution, "icdf", None)
    try:
        low, high = map(float, distribution.support())
        is_discrete = hasattr(distribution, "pmf") and distribution.pmf(inverse(0.5)) > 0
    except (AttributeError, TypeError) as error:
        raise InputError(
            "Expected one frozen SciPy distribution, such as scipy.stats.gumbel_r(3, 2)."
        ) from error
    if not low <= high:
        raise InputError("SciPy gives no quantiles for this distribution. Check its parameters.")

    def quantile(u: Floats) -> Floats:
        found = inverse(u)
        if not is_discrete:  # between its values, a discrete distribution's cdf may be anything
            found = verified(distribution.cdf, u, found, SCIPY_ERROR / 10)
        return np.where(u == 0, low, np.where(u == 1, high, found))

    points = quantile(np.array([1e-5, 1e-3, 0.25, 0.5, 0.75, 1 - 1e-3, 1 - 1e-5]))
    median, spread = points[3], points[4] - points[2]
    errors = STEPWISE if is_discrete else Error(SCIPY_ERROR, 1e-13, abs(median) + spread)
    box = _family(quantile, [()], steps, (low, high), ANYWHERE, errors)
    # Some of SciPy's formulas give a finite mean where there is none, so the tails must be light.
    reach = abs(points - median)
    if not (reach[[0, -1]] <= 30 * reach[[1, -2]]).all():
        return box
    with warnings.catch_warnings(record=True) as doubts:  # as when an integral does not converge
        warnings.simplefilter("always")
        mean = float(distribution.mean())
    if doubts or not (math.isfinite(mean) and box.mean().low <= mean <= box.mean().high):
        return box
    slack = 100 * SCIPY_ERROR * (abs(mean - median) + spread) + PLAIN_ERROR * abs(mean)
    return replace(box, known_mean=(mean - slack, mean + slack))


def _family(
    quantile: Callable[..., Any],
    corners: Corners,
    steps: int,
    support: Span,
    mean: Span = ANYWHERE,
    error: Error = SPECIAL,
) -> PBox:
    @quietly
    def curves(levels: Floats) -> Cells:
        below, above = nudged(levels, error.in_level)
        below = np.where(levels == 1, 1, below)  # some inverses fail a hair short of 1
        low = reduce(np.minimum, (quantile(below, *corner) for corner in corners))
        high = reduce(np.maximum, (quantile(above, *corner) for corner in corners))
        if error.in_value:
            low = down(low, error.in_value * (abs(low) + error.location) + 1e-300)
            high = up(high, error.in_value * (abs(high) + error.location) + 1e-300)
        return np.clip(low, *support), np.clip(high, *support)

    @quietly
    def member(levels: Floats) -> Any:
        return np.clip(quantile(levels, *np.mean(corners, axis=0)), *support)

    return from_curves(curves, steps, mean, member)


def _normal(u: Floats, mean: float, sd: float) -> Floats:
    return mean + sd * special.ndtri(u) if sd else np.full_like(u, mean)


def _corners(*parameters: Span) -> Corners:
    return list(itertools.product(*map(set, parameters)))


def _ordered(least: float = -HUGE, **parameters: Parameter) -> Corners:
    """The lowest and the highest choice of parameters that are in ascending order."""
    lows, highs = zip(*(as_parameter(*given, least) for given in parameters.items()), strict=True)
    lowest = list(itertools.accumulate(lows, max))
    highest = list(itertools.accumulate(highs[::-1], min))[::-1]
    if any(low > high for low, high in zip(lowest, highest, strict=True)):
        raise InputError(f"The parameters are out of order. Give {' ≤ '.join(parameters)}.")
    return lowest, highest


def _average(corners: Corners) -> Span:
    count = len(corners[0])
    total = reduce(lambda a, b: exact_span(operator.add, a, b), zip(*corners, strict=True))
    return exact_span(operator.truediv, total, (count, count))


@quietly
def _mean_at(corners: Corners, mean: Callable[..., Any]) -> Span:
    means = [mean(*corner) for corner in corners]
    low, high = min(means), max(means)
    return float(down(low, SPECIAL_ERROR * low)), float(up(high, SPECIAL_ERROR * high))
