"""A question's table, narrowed for a terminal. CSV and JSON keep every column."""

from collections.abc import Sequence
from dataclasses import replace

from unseen.results import Cell, Result, show

Columns = dict[str, Sequence[Cell]]

# Where one of these is the same in every row, it is said once, above the table.
LABELS = {
    "q": "q = {}",
    "sample": "{}",
    "unit": "in {}",
    "own_unit": "own unit {}",
    "split": "split {}",
    "trials": "trials {}",
    "method": "method {}",
}


def as_text(result: Result) -> str:
    if not {"sample", "quantity", "method"} <= result.columns.keys():
        return result.to_text()
    columns = dict(result.columns)
    title, remarks = _take_title(columns), _take_labels(columns)
    if result.level:
        remarks.append(f"{100 * result.level:g}% intervals")
    columns.pop("next", None)  # it is the row below
    if "hidden" in columns:
        columns.pop("extra_ratio", None)  # it follows from that
    for name in list(columns):
        if {f"{name}_low", f"{name}_high"} <= columns.keys():
            limits = columns.pop(f"{name}_low"), columns.pop(f"{name}_high")
            columns[name] = list(map(_with_interval, columns[name], *limits))
    return f"{title} ({', '.join(remarks)})\n{replace(result, columns=columns).to_text()}"


def _take_title(columns: Columns) -> str:
    """Say what the values are, and remove the columns that then add nothing."""
    columns["quantity"] = [str(name).replace("_", " ") for name in columns["quantity"]]
    title = str(columns.pop("quantity")[0]) if _constant(columns, "quantity") else "estimates"
    if title == "seen at least":
        title = f"species seen at least {columns.pop('times')[0]} times"
    if title not in ("estimates", "effective species", "difference"):
        columns.pop("q", None)
    if set(columns.get("point", ())) == {"limit"}:
        del columns["point"], columns["size"]
        title += " with endless sampling"
    return title.capitalize()


def _take_labels(columns: Columns) -> list[str]:
    kept = "sample" if "other" in columns else None  # a pair's two names stay together
    return [
        phrase.format(show(columns.pop(name)[0]))
        for name, phrase in LABELS.items()
        if name != kept and _constant(columns, name)
    ]


def _constant(columns: Columns, name: str) -> bool:
    return len(set(columns.get(name, ()))) == 1


def _with_interval(value: Cell, low: Cell, high: Cell) -> str | None:
    if value is None or value != value:
        return None
    return f"{show(value)} ({show(low)} to {show(high)})"
