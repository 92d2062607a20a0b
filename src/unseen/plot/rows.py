"""A result's rows, sorted into panels and series and named in the user's words."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.plot.text import short
from unseen.prose.wording import percent
from unseen.results import Result, Row, show

ORDERS = {0: "richness", 1: "Shannon", 2: "Simpson"}


def survey_of(result: Result) -> Survey:
    """The samples that the rows are about, which after `where` are fewer than were asked."""
    assert isinstance(result.source, Survey)
    return Survey(result.source[name] for name in dict.fromkeys(result["sample"]))


def counted_as(sample: Sample) -> str:
    return "times seen" if sample.units is None else f"{sample.terms.units} occupied"


def column(rows: Iterable[Row], name: str) -> Floats:
    return np.array([row.get(name) for row in rows], float)


def distinct(rows: Iterable[Row], name: str) -> int:
    return len({cell for row in rows if (cell := row.get(name)) == cell and cell is not None})


def grouped(rows: Sequence[Row], *names: str) -> dict[str, list[Row]]:
    """The rows by whichever of these columns vary, under a title. It is "" if none does."""
    varying = [name for name in names if distinct(rows, name) > 1]
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(title(row, *varying), []).append(row)
    return groups


def title(row: Row, *names: str) -> str:
    return ", ".join(_worded(name, row.get(name)) for name in names)


def _worded(name: str, cell: Any) -> str:
    match name:
        case "q":
            return f"q = {cell:g}" + (f" ({ORDERS[cell]})" if cell in ORDERS else "")
        case "coverage" | "hidden":
            return f"{percent(cell)} {name}"
        case "size":
            return f"size {show(cell)}"
    return str(cell)


def reason(rows: Iterable[Row]) -> str:
    """Why these rows have no estimate."""
    return next((short(row["note"], 200) for row in rows if row.get("note")), "No estimate.")


def interval_name(level: float | None, kind: str = "") -> str:
    return " ".join(filter(None, [percent(level) if level else "", kind, "interval"]))
