"""Arithmetic on boxes. Each operand is a quantity of its own, even if the same box is given twice.

`dependence` is one of:

- unknown: any at all.
- independent.
- perfect, opposite: one quantity rises as the other rises, or falls.
- positive, negative: large values go with large ones at least, or at most, as often as under
  independence. For more than two quantities, positive means that this holds for any two increasing
  functions of them (they are associated).
"""

import operator
from collections.abc import Sequence
from functools import reduce

import numpy as np

from unseen.bounds import cells
from unseen.bounds.cells import exact_span
from unseen.bounds.many import sum_edges
from unseen.bounds.pairs import (
    ADD,
    MAXIMUM,
    MINIMUM,
    MULTIPLY,
    REVERSED,
    Operation,
    combine,
    within,
)
from unseen.bounds.pbox import Operand, PBox, as_box, as_boxes, from_cells, from_curves
from unseen.errors import OptionError, option

MAX_REFINED = 8000  # steps


def add(*operands: Operand, dependence: str = "unknown", pairwise: bool = False) -> PBox:
    """The sum. Many terms are bounded all at once, which is tighter, unless `pairwise` is set."""
    return fold(ADD, operands, dependence, pairwise)


def multiply(*operands: Operand, dependence: str = "unknown", pairwise: bool = False) -> PBox:
    """The product. Many factors are bounded all at once unless `pairwise` is set."""
    return fold(MULTIPLY, operands, dependence, pairwise)


def minimum(*operands: Operand, dependence: str = "unknown") -> PBox:
    return fold(MINIMUM, operands, dependence)


def maximum(*operands: Operand, dependence: str = "unknown") -> PBox:
    return fold(MAXIMUM, operands, dependence)


def subtract(x: Operand, y: Operand, *, dependence: str = "unknown") -> PBox:
    return combine(ADD, as_box(x), -as_box(y), REVERSED[checked(dependence)])


def divide(x: Operand, y: Operand, *, dependence: str = "unknown") -> PBox:
    """The quotient. The divisor may approach zero from one side, but not span it."""
    x, y = as_box(x), as_box(y)
    inverse = from_cells(cells.reciprocal(y.edges()))
    quotient = combine(MULTIPLY, x, inverse, REVERSED[checked(dependence)])
    known_mean = quotient.known_mean
    if 0 in y.range:
        return quotient
    if y.low == y.high:
        known_mean = exact_span(operator.truediv, x.mean(), y.range)
    return within(quotient.edges(), exact_span(operator.truediv, x.range, y.range), known_mean)


def power(x: Operand, y: Operand, *, dependence: str = "unknown") -> PBox:
    """x to the power y. A base that may be negative needs a fixed, whole exponent."""
    x, y, dependence = as_box(x), as_box(y), checked(dependence)
    if y.low == y.high:
        return x if y.low == 1 else from_cells(cells.raised(x.edges(), y.low))
    return exp(combine(MULTIPLY, from_cells(cells.log_of_base(x.edges())), y, dependence))


def exp(x: Operand) -> PBox:
    return from_cells(cells.exp(as_box(x).edges()))


def log(x: Operand) -> PBox:
    """The natural logarithm."""
    return from_cells(cells.log(as_box(x).edges()))


def sqrt(x: Operand) -> PBox:
    return from_cells(cells.sqrt(as_box(x).edges()))


def fold(
    operation: Operation, operands: Sequence[Operand], dependence: str, pairwise: bool = False
) -> PBox:
    """An associative operation on any number of operands."""
    checked(dependence)
    boxes = as_boxes(operands)
    # Intervals go last: they are indifferent to dependence, and a negative one would reverse it.
    spread = [box for box in boxes if not box.is_interval]
    if len(spread) > 2:
        spread = [_many(operation, spread, dependence, pairwise)]
    return _in_turn(operation, spread + [box for box in boxes if box.is_interval], dependence)


def checked(dependence: str) -> str:
    if not isinstance(dependence, str) or dependence not in REVERSED:
        raise OptionError(
            f"{option('dependence', dependence)} is not known. Choose from: {', '.join(REVERSED)}."
        )
    return dependence


def _in_turn(operation: Operation, boxes: Sequence[PBox], dependence: str) -> PBox:
    return reduce(lambda x, y: combine(operation, x, y, dependence), boxes)


def _many(operation: Operation, boxes: list[PBox], dependence: str, pairwise: bool) -> PBox:
    if dependence in ("opposite", "negative"):
        raise OptionError(
            f"{option('dependence', dependence)} relates two quantities, not {len(boxes)}. "
            "Combine them two at a time."
        )
    steps = max(box.steps for box in boxes)
    # A partial product need not rise with its factors unless they are all positive.
    rises = operation is not MULTIPLY or all(box.low >= 0 for box in boxes)
    if dependence == "independent":
        # Each unbounded tail would take a whole step from the result, so these are worked finer.
        unbounded = sum(
            box.curves is not None and not np.isfinite(box.range).all() for box in boxes
        )
        if unbounded > 2 and rises and operation.exactly and steps < MAX_REFINED:
            boxes = [_finer(box, min(4 * steps, MAX_REFINED)) for box in boxes]
        result = _in_turn(operation, boxes, dependence)
        return PBox(*result.edges(steps), result.known_mean)
    if dependence == "perfect" and not rises:
        return from_cells(reduce(operation.on_cells, (box.edges(steps) for box in boxes)))
    if operation is MULTIPLY and not rises:
        return _signed_product(boxes, pairwise)
    result = _in_turn(operation, boxes, dependence)
    if pairwise or dependence == "perfect" or operation in (MINIMUM, MAXIMUM):
        return result
    parts = [box.edges(steps) for box in boxes]
    if operation is ADD:
        left, right = sum_edges(parts)
    else:
        left, right = cells.exp(sum_edges([cells.log_of_base(part) for part in parts]))
    tighter = np.fmax(left, result.left), np.fmin(right, result.right)
    return within(tighter, result.range, result.known_mean)


def _finer(box: PBox, steps: int) -> PBox:
    return from_curves(box.curves, steps, box.known_mean) if box.curves else box


def _signed_product(boxes: list[PBox], pairwise: bool) -> PBox:
    """The factors of one sign each all at once, and then those that span zero in turn."""
    spanning = [box for box in boxes if box.low < 0 < box.high]
    signed = [box for box in boxes if box not in spanning]
    size = multiply(1, *(-box if box.low < 0 else box for box in signed), pairwise=pairwise)
    is_negative = sum(box.low < 0 for box in signed) % 2
    return _in_turn(MULTIPLY, [-size if is_negative else size, *spanning], "unknown")
