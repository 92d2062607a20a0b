"""Quantiles from distribution functions, by bisection."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from unseen.arrays import Bools, Floats, Ints
from unseen.bounds.cells import EPS, quietly


def first(reached: Callable[[Ints], Bools], low: Ints, high: Ints) -> Ints:
    """For each entry, the least whole number above `low`, up to `high`, that is `reached`.

    It ends on neighbours, one each side of the root, so that a caller can round outward.
    """
    while (unsettled := low + 1 < high).any():
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        is_past = reached(middle)
        low = np.where(unsettled & ~is_past, middle, low)
        high = np.where(unsettled & is_past, middle, high)
    return high


def search(cdf: Callable[[Ints], Any], levels: Floats, short: int, enough: int) -> Ints:
    """The least whole number above `short`, up to `enough`, where `cdf` reaches each level."""

    def reached(numbers: Ints) -> Bools:
        distinct, places = np.unique(numbers, return_inverse=True)
        return np.asarray(cdf(distinct)[places] >= levels)

    return first(reached, np.full(levels.shape, short), np.full(levels.shape, enough))


@quietly
def verified(cdf: Callable[[Floats], Any], levels: Floats, guess: Any, error: float) -> Floats:
    """Quantiles as guessed, or bisected where `cdf` is off the level by more than `error`.

    Inverses fail more often than distribution functions do: SciPy's betaincinv(1000, 1e9, p) can
    miss p altogether. The result is NaN where `cdf` fails too.
    """
    found = np.array(guess, dtype=float)
    slack = error * np.minimum(levels, 1 - levels) + 2 * EPS * levels
    margin = 64 * EPS * abs(found) + 1e-305
    fits = (cdf(found - margin) <= levels + slack) & (cdf(found + margin) >= levels - slack)
    wrong = ~fits & (levels > 0) & (levels < 1)
    if wrong.any():
        top = int(np.array(np.inf).view(np.int64))
        better = _double(search(lambda ranks: cdf(_double(ranks)), levels[wrong], -top, top))
        found[wrong] = np.where(np.isnan(cdf(np.nextafter(better, -np.inf))), np.nan, better)
    return found


def beta_quantile(u: Floats, a: float, b: float) -> Floats:
    guess = special.betaincinv(a, b, u)
    return verified(lambda x: special.betainc(a, b, np.clip(x, 0, 1)), u, guess, 1e-12)


def gamma_quantile(u: Floats, shape: float) -> Floats:
    guess = special.gammaincinv(shape, u)
    return verified(lambda x: special.gammainc(shape, np.maximum(x, 0)), u, guess, 1e-12)


def _double(ranks: Ints) -> Floats:
    """The doubles in ascending order, numbered from zero."""
    values: Floats = np.sign(ranks) * abs(ranks).view(np.float64)
    return values
