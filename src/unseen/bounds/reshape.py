"""Boxes from other boxes: truncation, envelope, intersection and mixture."""

from collections.abc import Sequence

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.bounds.cells import EPS, Cells
from unseen.bounds.checks import STEPS, as_data, as_number, as_range
from unseen.bounds.inverse import first
from unseen.bounds.pbox import Operand, PBox, as_box, as_boxes, from_curves, interval, nudged
from unseen.errors import InputError

MARKS = 2**62  # levels between 0 and 1 at which a cut may fall


def truncate(x: Operand, low: float = -np.inf, high: float = np.inf) -> PBox:
    """The distribution given that the value lies from `low` to `high`.

    To move the mass outside onto the ends instead, use minimum and maximum.
    """
    box, (low, high) = as_box(x), as_range(low, high)

    def reached(marks: Ints) -> Bools:
        left, right = box.at(marks / MARKS)
        return np.array([right[0] >= low, left[1] >= low, right[2] > high, left[3] > high])

    # The least and most mass that can lie below `low`, and up to `high`.
    marks = first(reached, np.zeros(4, np.int64), np.full(4, MARKS))
    short, enough = (marks - 1) / MARKS, marks / MARKS
    if box.low > high or box.high < low or enough[3] - short[0] < 1e-14:
        raise InputError(
            f"Next to none of the mass lies from {low:g} to {high:g}. Widen the range."
        )
    if box.is_interval:
        return interval(max(low, box.low), min(high, box.high), steps=box.steps)

    def curves(u: Floats) -> Cells:
        below = nudged((1 - u) * short[0] + u * short[2])[0]
        above = nudged((1 - u) * enough[1] + u * enough[3])[1]
        return np.clip(box.at(below)[0], low, high), np.clip(box.at(above)[1], low, high)

    return from_curves(curves, box.steps)


def winsorize(x: Operand, lower: float, upper: float) -> PBox:
    """The distribution with its tails moved in onto two of its own quantiles."""
    box, levels = as_box(x), (as_number("lower", lower, 0, 1), as_number("upper", upper, 0, 1))
    if levels[0] >= levels[1]:
        raise InputError(f"The levels {lower} and {upper} leave nothing. Give the lower one first.")
    return from_curves(lambda u: box.at(np.clip(u, *levels)), box.steps)


def envelope(*operands: Operand) -> PBox:
    """The narrowest box that holds them all: for when at least one of them is right."""
    boxes, (lefts, rights) = _stacked(operands)
    lows, highs = zip(*(box.mean() for box in boxes), strict=True)
    return PBox(lefts.min(axis=0), rights.max(axis=0), (min(lows), max(highs)))


def intersection(*operands: Operand) -> PBox:
    """The distributions that are in every box: for when all of them are right."""
    boxes, (lefts, rights) = _stacked(operands)
    lows, highs = zip(*(box.mean() for box in boxes), strict=True)
    left, right = lefts.max(axis=0), rights.min(axis=0)
    if (left <= right).all():
        box = PBox(left, right, (max(lows), min(highs)))
        if box.mean().low <= box.mean().high:
            return box
    raise InputError("The boxes contradict each other. If only one need be right, use envelope.")


def mixture(
    *operands: Operand, weights: Sequence[float] | None = None, steps: int | None = None
) -> PBox:
    """A quantity that follows each box with a probability in proportion to its weight."""
    boxes = as_boxes(operands)
    shares = np.ones(len(boxes)) if weights is None else as_data("weights", weights)
    if shares.size != len(boxes) or shares.min() < 0 or not shares.any():
        raise InputError(f"Give {len(boxes)} weights, none negative and not all zero.")
    boxes, shares = [box for box, s in zip(boxes, shares, strict=True) if s], shares[shares > 0]
    shares = shares / shares.max()
    shares /= shares.sum()
    sizes = [box.steps for box in boxes]
    masses = np.repeat(shares / sizes, sizes)
    slack = 2 * (masses.size + 4) * EPS

    def pooled(edges: list[Floats]) -> Cells:
        values = np.concatenate(edges)
        order = values.argsort()
        return values[order], masses[order].cumsum()

    left, left_levels = pooled([box.left for box in boxes])
    right, right_levels = pooled([box.right for box in boxes])

    def curves(levels: Floats) -> Cells:
        return (
            left.take(left_levels.searchsorted(levels - slack), mode="clip"),
            right.take(right_levels.searchsorted(levels + slack), mode="clip"),
        )

    lows, highs = np.array([box.mean() for box in boxes]).T
    with np.errstate(over="ignore"):
        mean = shares @ (lows - slack * abs(lows)), shares @ (highs + slack * abs(highs))
    if steps is None:
        steps = max((box.steps for box in boxes if not box.is_interval), default=STEPS)
    return from_curves(curves, steps, (float(mean[0]), float(mean[1])))


def _stacked(operands: Sequence[Operand]) -> tuple[list[PBox], Cells]:
    boxes = as_boxes(operands)
    steps = max(box.steps for box in boxes)
    lefts, rights = np.stack([box.edges(steps) for box in boxes], axis=1)
    return boxes, (lefts, rights)
