"""Checks on the numbers that boxes are made from, and the place of a mistake."""

import math
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from numbers import Integral
from typing import Any

import numpy as np

from unseen.arrays import Floats
from unseen.bounds.cells import Span
from unseen.errors import InputError, LimitError, OptionError, UnseenError

STEPS = 1000
HUGE = 1e150  # parameters stay below this, so that their products are finite
MAX_STEPS = 20_000  # an operation on two boxes visits steps² pairs


@contextmanager
def prefixed(place: object) -> Iterator[None]:
    """Start the message of any error raised inside with where it arose."""
    try:
        yield
    except UnseenError as error:
        raise type(error)(f"{place!s:.200}: {error}" if place else str(error)) from None


def as_count(name: str, given: Any, most: int, least: int = 1) -> int:
    if isinstance(given, float) and given.is_integer():
        given = int(given)
    if isinstance(given, bool) or not isinstance(given, Integral) or int(given) < least:
        raise OptionError(
            f"{name} is {reprlib.repr(given)}. Give a whole number of {least} or more."
        )
    if int(given) > most:
        raise LimitError(f"{name} is above the limit. Give at most {most:,}.")
    return int(given)


def as_steps(given: Any) -> int:
    return as_count("steps", given, MAX_STEPS)


def as_floats(name: str, given: Any, least: float = -math.inf, most: float = math.inf) -> Floats:
    """A number or an array of them. Text is refused, lest "1.000" be read as one."""
    numbers = np.array(math.nan)
    with suppress(TypeError, ValueError, OverflowError):
        raw = np.asarray(given)
        is_text = raw.dtype.kind == "O" and any(isinstance(x, str) for x in raw.flat)
        if raw.dtype.kind in "iufO" and not is_text:
            numbers = raw.astype(float)
    if np.isnan(numbers).any():
        raise InputError(f"{name} is {reprlib.repr(given)}. Give numbers, such as 0.25 or 1e7.")
    if ((numbers < least) | (most < numbers)).any():
        limits = f"of {least:g} or more" if most == math.inf else f"from {least:g} to {most:g}"
        raise InputError(f"{name} is {reprlib.repr(given)}. Give numbers {limits}.")
    return numbers


def as_number(name: str, given: Any, least: float = -math.inf, most: float = math.inf) -> float:
    number = as_floats(name, given, least, most)
    if number.ndim:
        raise InputError(f"{name} is {reprlib.repr(given)}. Give one number.")
    return float(number)


def as_data(name: str, given: Any) -> Floats:
    data = as_floats(name, given)
    if data.ndim != 1 or not data.size or not np.isfinite(data).all():
        raise InputError(f"{name} is {reprlib.repr(given)}. Give a list of finite numbers.")
    return data


def as_range(low: Any, high: Any) -> Span:
    """Two ends in order, either of which may be infinite."""
    low, high = as_number("low", low), as_number("high", high)
    if low > high:
        raise InputError(f"low is {low:g}, which is above high, {high:g}. Swap them.")
    if low == math.inf or high == -math.inf:
        raise InputError(f"No number lies from {low:g} to {high:g}. Give a finite end.")
    return low, high


def as_parameter(name: str, given: Any, least: float = -HUGE, most: float = HUGE) -> Span:
    """A number, or an interval: a pair, or anything with `low` and `high`."""
    if hasattr(given, "low") and hasattr(given, "high"):
        given = given.low, given.high
    ends = as_floats(name, given, max(least, -HUGE), min(most, HUGE))
    if ends.shape not in ((), (2,)) or ends.flat[0] > ends.flat[-1]:
        raise InputError(f"{name} is {reprlib.repr(given)}. Give a number, or [low, high].")
    return float(ends.flat[0]), float(ends.flat[-1])
