"""A Darwin Core Archive: text files, whose columns and dialect are in meta.xml."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import PurePath
from typing import Any

from unseen.errors import InputError
from unseen.io.containers import delimited
from unseen.io.containers.cell_grid import Grid, Row
from unseen.io.containers.delimited import SEPARATORS, Dialect
from unseen.io.containers.source import Source
from unseen.io.format_protocol import Format
from unseen.io.formats.field import tables
from unseen.io.options import Options, all_but

RECORDS = ("Occurrence", "SimpleDarwinRecord", "DarwinCore")
EMPTY_EVENTS = "Any event with no occurrences is an empty unit, unless it is the parent of others."


def root(source: Source) -> PurePath | None:
    path = PurePath(source.name)
    is_descriptor = path.name == "meta.xml" and source.is_readable and b"archive" in source.head
    return path.parent if is_descriptor else None


def loose_root(source: Source) -> PurePath | None:
    """Publishers keep an archive's tables under their usual names, with no meta.xml."""
    path = PurePath(source.name)
    is_main = _named("occurrences?", [path.name]) and source.is_readable
    return path.parent if is_main and b"eventID" in source.head[:9999] else None


def loose_files(names: list[str]) -> list[str]:
    others = _named("events?|e?mof|(?:extended)?measurementorfacts?|multimedia|verbatim", names)
    return others and [*others, *_named("occurrences?", names)]


def _named(stem: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if re.fullmatch(rf"(?:{stem})\.(?:csv|tsv|txt)", name.lower())]


def recognises(source: Source, options: Options) -> bool:
    return bool(root(source) or (source.companions and loose_root(source)))


def _read_loose(source: Source, options: Options) -> Grid:
    grid = delimited.read(source, options)
    for name in _named("events?", source.companions)[:1]:
        events = delimited.read(source.beside(name), options)
        if "eventID" in grid.headings and "eventID" in events.headings:
            links = grid.headings.index("eventID"), events.headings.index("eventID")
            return _joined(grid, events, links, True, source, options)
    return grid


def read(source: Source, options: Options) -> Grid:
    from xml.etree import ElementTree

    if not root(source):
        return _read_loose(source, options)
    try:
        if b"<!ENTITY" in source.head:
            raise ValueError("it defines entities")
        archive = ElementTree.fromstring(source.head.lstrip())
        core, *extensions = [*archive.findall("{*}core"), *archive.findall("{*}extension")]
        table = next((t for t in (core, *extensions) if _local(t, "rowType") in RECORDS), None)
        if table is None:
            raise InputError(f"{source.name} describes no occurrences, and so nothing to count.")
        grid = _as_grid(source, table, options)
        if table is core:
            return grid
        links, of_events = (_link(table), _link(core)), _local(core, "rowType") == "Event"
        return _joined(grid, _as_grid(source, core, options), links, of_events, source, options)
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise source.damaged(error) from error


def _local(element: Any, attribute: str) -> str:
    return re.split("[/#:]", element.get(attribute, "").strip())[-1]


def _link(table: Any) -> int:
    """The column by which the rows of an extension name one of the core."""
    links = table.findall("{*}id") + table.findall("{*}coreid")
    return int(links[0].get("index", ""))


def _as_grid(source: Source, table: Any, options: Options) -> Grid:
    def attribute(name: str, default: str) -> str:
        return str(table.get(name, default)).replace("\\t", "\t")

    dialect = Dialect(attribute("fieldsTerminatedBy", ","), attribute("fieldsEnclosedBy", '"'))
    skip = int(attribute("ignoreHeaderLines", "0"))
    files = [source.beside(place.text or "") for place in table.findall("{*}files/{*}location")]
    if (
        not files
        or dialect.separator not in list(SEPARATORS)
        or dialect.quote not in ("", '"', "'")
    ):
        raise ValueError("it names no file, or an unknown dialect")
    fields = {_local(field, "term"): field for field in table.findall("{*}field")}
    terms = {int(f.get("index")): term for term, f in fields.items() if f.get("index")}
    last = max([0, *terms, *(int(link.get("index", 0)) for link in table)])
    if last > 10_000:
        raise ValueError(f"it speaks of column {last:,}")

    def part(file: Source) -> Grid:
        def rows() -> Iterator[Row]:
            for line, cells in dialect.rows(file.lines(), file.name):
                if line > skip and cells:
                    yield line, cells

        file.given_encoding = options.encoding or attribute("encoding", "utf-8")
        first = tables.first_rows(rows())
        width = max([last + 1, *map(len, first)])
        sample = [cells + [""] * (width - len(cells)) for cells in first]
        headings = [terms.get(at, f"column {at + 1}") for at in range(width)]
        grid = Grid(file.name, headings, sample, rows, decimal=".")
        if not file.is_small:
            from unseen.io.reduce.duckdb_engine import count_text

            grid.engine = partial(count_text, source.scratch, (file, dialect), grid, options)
        return grid

    grid = tables.stacked(list(map(part, files)), source.scratch, options)
    defaults = {term: f.get("default") for term, f in fields.items() if f.get("default")}
    if _local(table, "rowType") in RECORDS and "occurrenceID" not in fields:
        defaults["occurrenceID"] = ""  # by which the grid is known
    if not defaults:
        return grid
    return tables.widened(
        grid, [*defaults], {(): [*defaults.values()]}, (), source.scratch, options
    )


def _joined(
    grid: Grid,
    other: Grid,
    links: tuple[int, int],
    of_events: bool,
    source: Source,
    options: Options,
) -> Grid:
    """Each occurrence with the columns of its event, or of its taxon."""
    rows = {
        cells[links[1]].strip(): dict(zip(other.headings, cells, strict=True))
        for _, cells in other.rows()
    }
    headings = [heading for heading in other.headings if not heading.startswith("column ")]
    also = []
    if of_events:
        headings.append("eventID")
        for name, row in rows.items():
            row["eventID"] = row.get("eventID") or name
        parents = _inherit(list(rows.values()))
        if options.asks_for_units:
            also = [(name,) for name, row in rows.items() if row["eventID"] not in parents]
            grid.note(EMPTY_EVENTS)
    described: dict[tuple[str, ...], list[str]]
    described = {(name,): [row[heading] for heading in headings] for name, row in rows.items()}
    return tables.widened(grid, headings, described, links[:1], source.scratch, options, also)


def _inherit(events: list[dict[str, str]]) -> set[str]:
    """Fill each event's blanks from its nearest ancestor, and give the events that are parents."""
    by_id = {event["eventID"]: dict(event) for event in events}
    for event in events:
        ancestor: dict[str, str] | None = event
        for _ in range(10):  # deeper than any survey, and the end of any loop
            if ancestor := ancestor and by_id.get(ancestor.get("parentEventID", "")):
                event |= {term: cell for term, cell in ancestor.items() if not event[term]}
    return {event.get("parentEventID", "") for event in events}


FORMAT = Format("a Darwin Core Archive", recognises, read, all_but("sheet", "header", "decimal"))
