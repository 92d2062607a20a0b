"""A formula on every combination of its variables' steps, so that each takes one value at a time.

This is how a variable that appears twice stays itself. The grid is coarser the more axes it has.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from unseen.bounds import cells
from unseen.bounds.cells import Cells, quietly
from unseen.bounds.dependence import Dependence
from unseen.bounds.formula import Node
from unseen.bounds.pbox import PBox, from_cells

MAX_CELLS = 2**18
MAX_WORK = 2**22  # cells times the size of the formula
MAX_PIECES = 4096
UNARY = {"exp": cells.exp, "log": cells.log, "sqrt": cells.sqrt, "abs": cells.absolute}
BINARY = {
    "sum": cells.add,
    "product": cells.multiply,
    "power": cells.power,
    "min": cells.minimum,
    "max": cells.maximum,
}


def on_grid(node: Node, variables: Mapping[str, PBox], dependence: Dependence) -> PBox | None:
    """Bounds on the formula, or None if it has too many variables for a grid."""
    boxes = {name: variables[name] for name in node.uses}
    spread = [name for name, box in boxes.items() if not box.is_interval]
    linked = [name for name in spread if name in dependence.linked]
    # Each of these groups has an axis of equally likely steps. Other variables count as ranges.
    groups = [[name] for name in spread if name not in linked]
    if len(linked) == 1 or (linked and dependence.kind == "perfect"):
        groups.append(linked)
    axis = {name: at for at, group in enumerate(groups) for name in group}
    # A repeated variable with wide steps has them cut into pieces, along an axis of its own.
    cut = [n for n, box in boxes.items() if node.uses[n] > 1 and box.low < box.high]
    cut = [name for name in cut if name not in axis or boxes[name].is_imprecise]
    rank = len(groups) + len(cut)
    budget = min(MAX_CELLS, MAX_WORK // node.size)
    if not 1 < 2**rank <= budget:
        return None
    steps = max(box.steps for box in boxes.values())
    length = min(steps, int(budget ** (1 / rank)))
    if len(groups) == 1:
        length = steps
    pieces = int((budget / length ** len(groups)) ** (1 / max(len(cut), 1)))

    def along(at: int) -> list[int]:
        return [-1 if other == at else 1 for other in range(rank)]

    values: dict[str, Cells] = {}
    for name, box in boxes.items():
        low, high = (
            e[:: dependence.direction(name)] for e in box.edges(length if name in axis else 1)
        )
        values[name] = low.reshape(along(axis.get(name, 0))), high.reshape(along(axis.get(name, 0)))
    for at, name in enumerate(cut, len(groups)):
        marks = np.linspace(0, 1, min(max(pieces, 1), MAX_PIECES) + 1)
        values[name] = _cut(
            values[name], (marks[:-1].reshape(along(at)), marks[1:].reshape(along(at)))
        )
    low, high = np.broadcast_arrays(*_evaluate(node, values), np.empty([1] * rank))[:2]
    across = tuple(range(len(groups), rank))
    return from_cells((low.min(axis=across), high.max(axis=across)), steps if groups else 1)


@quietly
def _cut(whole: Cells, marks: Cells) -> Cells:
    low, high = whole
    width = high - low
    first, last = (np.minimum(low + width * mark, high) for mark in marks)
    is_finite = np.isfinite(width)
    return np.where(is_finite, first, low), np.where(is_finite & (marks[1] < 1), last, high)


def _evaluate(node: Node, values: Mapping[str, Cells]) -> Cells:
    if not node.operands:
        return values[node.name] if node.name else _point(node.number)
    operands = (_evaluate(operand, values) for operand in node.operands)
    if node.kind in UNARY:
        return UNARY[node.kind](next(operands))
    if node.weights:
        operands = (_weigh(node.kind, *pair) for pair in zip(operands, node.weights, strict=True))
    return reduce(BINARY[node.kind], operands)


def _weigh(kind: str, operand: Cells, weight: int) -> Cells:
    if kind == "product":
        return cells.raised(operand, weight)
    if abs(weight) == 1:
        return operand if weight == 1 else cells.negative(operand)
    return cells.multiply(operand, _point(weight))


def _point(number: float) -> Cells:
    return np.array(number, float), np.array(number, float)
