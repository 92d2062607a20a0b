"""The parts of a page, and the page as HTML."""

import base64
import hashlib
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, TypeAlias

import jinja2
from markupsafe import Markup
from matplotlib.figure import Figure as Canvas

from unseen.bounds import Model
from unseen.plot import painter_of
from unseen.plot.sheet import Sheet
from unseen.prose.summary import Answer
from unseen.results import Cell, Result, printable, show
from unseen.version import __version__

Entry: TypeAlias = Cell | tuple[str, float]  # a cell, or its text and the number that it sorts by

MOST_ROWS = 1000  # on the page; the download has them all
PRINTED_ROWS = 60
POINTS = 72  # to the inch, the unit of an SVG file
TEMPLATES = files("unseen.pages") / "templates"


@dataclass(frozen=True)
class Figure:
    """`tips` are places in the drawing's own units, each with what is shown on pointing at it."""

    name: str
    caption: str
    svg: Markup
    tips: list[tuple[float, float, str]]

    @classmethod
    def of(cls, name: str, subject: Result | Model, caption: str) -> "Figure":
        sheet = Sheet(Canvas(layout="constrained", dpi=POINTS), narrow=True)
        sheet.paint(painter_of(subject), subject)
        svg = sheet.render("svg", salt=name).decode()
        tips = []
        for ax, x, y, text in sheet.tips:
            across, up = ax.transData.transform((x, y)).tolist()
            if ax.bbox.padded(1).contains(across, up):
                lines = "\n".join(map(printable, text.split("\n")))
                tips.append((round(across, 1), round(sheet.figure.bbox.height - up, 1), lines))
        return cls(name, caption, Markup(_inline(svg)), tips)


def _inline(svg: str) -> str:
    """Without the prologue, the ids that figures would share, or digits too fine to see.

    Matplotlib has escaped the text, so no name can match these patterns, which start at a tag.
    """
    svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
    svg = re.sub(r"<path [^>]*>", lambda tag: re.sub(r"(\.\d\d)\d+|\n", r"\1", tag[0]), svg)
    return re.sub(r">\n\s*<", "><", svg)


@dataclass(frozen=True)
class Table:
    """What is read on the page, and in `csv` the full result behind it."""

    name: str
    caption: str
    headings: list[str]
    rows: list[list[tuple[str, str | None]]]
    numeric: list[bool]
    total: int
    csv: str

    @classmethod
    def of(
        cls, name: str, caption: str, rows: Sequence[Mapping[str, Entry]], result: Result
    ) -> "Table":
        """Columns with nothing in them are left out."""
        shown = rows[:MOST_ROWS]
        named = dict.fromkeys(heading for row in shown for heading in row)
        headings = [h for h in named if any(_cell(row.get(h))[0] not in ("", "-") for row in shown)]
        cells = [[_cell(row.get(heading)) for heading in headings] for row in shown]
        numeric = [any(key is not None for _, key in column) for column in zip(*cells, strict=True)]
        return cls(name, caption, headings, cells, numeric, len(rows), result.to_csv())


def _cell(entry: Entry) -> tuple[str, str | None]:
    """The text, and any number to sort by, as JavaScript reads it."""
    text, key = entry if isinstance(entry, tuple) else (show(entry), entry)
    if not isinstance(key, int | float) or math.isnan(key):
        return text, None
    return text, f"{key:.10g}".replace("inf", "Infinity")


@dataclass(frozen=True)
class Notes:
    """Remarks in small print."""

    items: Sequence[str]

    @classmethod
    def of(cls, notes: Iterable[str | None], most: int = 12) -> "Notes":
        items = [note for note in dict.fromkeys(notes) if note]
        if len(items) > most:
            items[most - 1 :] = [f"{len(items) - most + 1:,} more notes are left out here."]
        return cls(items)


@dataclass(frozen=True)
class Section:
    """A plain string among the parts is a paragraph."""

    heading: str
    parts: Sequence[str | Figure | Table | Notes]


@dataclass(frozen=True)
class Page:
    title: str
    answers: Sequence[Answer]
    sections: Sequence[Section]
    methods: str
    references: Sequence[str]


def render(page: Page, title: str, spell: Callable[[str], str]) -> str:
    def readable(value: Any) -> Any:
        return printable(spell(value)) if type(value) is str else value

    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=readable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["a"] = lambda part, kind: type(part).__name__ == kind
    template, style, script = (
        (TEMPLATES / f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    return environment.from_string(template).render(
        page=page,
        title=title,
        version=__version__,
        printed_rows=PRINTED_ROWS,
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
