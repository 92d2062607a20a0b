"""Tables as people read them, in a terminal or a notebook. CSV and JSON keep every column."""

import html
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

Cell: TypeAlias = str | int | float | bool | None
Row: TypeAlias = dict[str, Any]
Columns: TypeAlias = Mapping[str, Sequence[Cell]]
Draft: TypeAlias = dict[str, Sequence[Cell]]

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


@dataclass(frozen=True)
class Table:
    """Cells as text, with the lines that go above and below. `worded` columns are not numbers."""

    caption: list[str]
    columns: dict[str, list[str]]
    worded: set[str]
    footnotes: list[str]

    @classmethod
    def of(
        cls,
        given: Columns,
        level: float | None,
        species: str,
        limit: int | None,
    ) -> "Table":
        """Empty columns are left out, and the rows' notes are numbered."""
        kept, rows = dict(given), len(next(iter(given.values()), ()))
        caption = (
            [_narrow(kept, level, species)]
            if {"sample", "quantity", "method"} <= kept.keys()
            else []
        )
        columns = {
            name: [show(cell) for cell in cells[:limit]]
            for name, cells in kept.items()
            if any(cell not in (None, "") and cell == cell for cell in cells) or name == "value"
        }
        worded = {name for name in columns if any(isinstance(cell, str) for cell in kept[name])}
        notes = dict.fromkeys(filter(None, columns.get("note", ())))
        marks = {note: f"[{number}]" for number, note in enumerate(notes, 1)}
        if "note" in columns:
            columns["note"] = [marks.get(note, "") for note in columns["note"]]
        footnotes = [f"{mark} {note}" for note, mark in marks.items()]
        if limit is not None and rows > limit:
            footnotes.insert(0, f"... and {rows - limit:,} more rows")
        return cls(caption, columns, worded, footnotes)

    def text(self) -> str:
        padded = []
        for name, cells in self.columns.items():
            width, pad = (
                max(map(len, [name, *cells])),
                str.ljust if name in self.worded else str.rjust,
            )
            padded.append([pad(cell, width) for cell in [name, *cells]])
        lines = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
        return "\n".join([*self.caption, *lines, *self.footnotes])

    def html(self, notes: Iterable[str]) -> str:
        def tagged(tag: str, texts: Iterable[str]) -> str:
            return "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts)

        rows = [tagged("th", self.columns)]
        rows += [tagged("td", row) for row in zip(*self.columns.values(), strict=True)]
        table = tagged("caption", self.caption) + "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table>{table}</table>{tagged('p', [*self.footnotes, *notes])}"


def _narrow(columns: Draft, level: float | None, species: str) -> str:
    """Take what all the rows share into a caption, and fold each column's limits into it."""
    title = _take_title(columns, species)
    if set(columns["sample"]) == {"sample"}:  # it was given no name
        del columns["sample"]
    if title == "Richness" and set(columns["method"]) == {"mixture"}:
        _rename(columns, {"observed": "observed", "low": "at_least", "value": "at_100x_effort"})
        del columns["high"]
    remarks = _take_labels(columns)
    if level:
        remarks.append(f"{100 * level:g}% intervals")
    columns.pop("next", None)  # it is the row below
    if "hidden" in columns:
        columns.pop("extra_ratio", None)  # it follows from that
    for name in list(columns):
        if {f"{name}_low", f"{name}_high"} <= columns.keys():
            limits = columns.pop(f"{name}_low"), columns.pop(f"{name}_high")
            columns[name] = list(map(_with_interval, columns[name], *limits))
    return f"{title} ({', '.join(remarks)})" if remarks else title


def _take_title(columns: Draft, species: str) -> str:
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
    if title == "extra effort" and _constant(columns, "unit") and _constant(columns, "target"):
        title = f"extra {columns.pop('unit')[0]} needed"
        _rename(columns, {"goal": f"target_{columns.pop('target')[0]}"})
    title = title.capitalize().replace("Species", species[0].upper() + species[1:])
    return printable(title.replace("species", species))


def _rename(columns: Draft, names: dict[str, str]) -> None:
    """Give these columns plainer headings, and put them first after the sample."""
    first = {"sample": columns.pop("sample")} if "sample" in columns else {}
    first |= {new: columns.pop(old) for old, new in names.items() if old in columns}
    rest = dict(columns)
    columns.clear()
    columns.update(first | rest)


def _take_labels(columns: Draft) -> list[str]:
    kept = "sample" if "other" in columns else None  # a pair's two names stay together
    return [
        phrase.format(show(columns.pop(name)[0]))
        for name, phrase in LABELS.items()
        if name != kept and _constant(columns, name)
    ]


def _constant(columns: Draft, name: str) -> bool:
    return len(set(columns.get(name, ()))) == 1


def _with_interval(value: Cell, low: Cell, high: Cell) -> str | None:
    if value is None or value != value:
        return None
    return f"{show(value)} ({show(low)} to {show(high)})"
