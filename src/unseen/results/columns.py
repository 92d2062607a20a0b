"""What a table holds, and how one cell reads."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

Cell: TypeAlias = str | int | float | bool | None
Row: TypeAlias = dict[str, Any]
Columns: TypeAlias = Mapping[str, Sequence[Cell]]


def show(cell: Cell) -> str:
    """A cell as people read it: four significant figures, or the whole number if it has more."""
    if cell is None or cell != cell:
        return "-"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, str):
        return printable(cell)
    if abs(cell) >= 1e15:
        return f"{cell:.4g}"
    if abs(cell) >= 1000:
        return f"{cell:,.0f}"
    if 0.999 < cell < 1:  # a coverage just short of 1 must not read as complete
        return f"{cell:.{2 - math.floor(math.log10(1 - cell))}f}".rstrip("0")
    return f"{cell:.4g}"


def printable(text: str) -> str:
    """Text with control characters spelled out, so that names cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
