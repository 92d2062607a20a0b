"""A Darwin Core Archive: zipped text files, whose columns and dialect are in meta.xml."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from unseen.data.spelling import spaced
from unseen.errors import InputError, option
from unseen.io.containers.cell_grid import Grid, Row
from unseen.io.containers.delimited import SEPARATORS, Dialect
from unseen.io.containers.source import Source
from unseen.io.format_protocol import Format
from unseen.io.options import Options, all_but


def recognises(source: Source, options: Options) -> bool:
    return _descriptor(source) is not None and "mimetype" not in source.members  # as in .ods


def _descriptor(source: Source) -> str | None:
    return next((m for m in source.members if posixpath.basename(m) == "meta.xml"), None)


def read(source: Source, options: Options) -> Grid:
    from xml.etree import ElementTree

    descriptor = _descriptor(source) or ""
    text = source.member(descriptor).head
    try:
        if b"<!ENTITY" in text:
            raise ValueError("meta.xml defines entities")
        tables = list(ElementTree.fromstring(text))
        table = next((t for t in tables if t.get("rowType", "").endswith("/Occurrence")), None)
        if table is None:
            raise InputError(f"{source.name} holds no occurrences, and so nothing to count.")
        folder = posixpath.dirname(descriptor)
        files = [
            source.member(posixpath.join(folder, (location.text or "").strip()))
            for location in table.findall("{*}files/{*}location")
        ]
        grid = _as_grid(files, table, options)
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise source.damaged(error) from error
    if table is not tables[0] and (options.unit or options.incidence) and not options.units:
        grid.note(
            f"Events with no occurrences are not counted. To add them, give {option('units')}."
        )
    return grid


def _as_grid(files: list[Source], table: Any, options: Options) -> Grid:
    def attribute(name: str, default: str) -> str:
        return str(table.get(name, default)).replace("\\t", "\t")

    dialect = Dialect(attribute("fieldsTerminatedBy", ","), attribute("fieldsEnclosedBy", '"'))
    skip = int(attribute("ignoreHeaderLines", "0"))
    if (
        dialect.separator not in list(SEPARATORS)
        or dialect.quote not in ("", '"', "'")
        or not files
    ):
        raise ValueError("meta.xml names no file, or an unknown dialect")
    fields = {
        re.split("[/#]", field.get("term", ""))[-1]: (
            int(field.get("index", -1)),
            field.get("default", ""),
        )
        for field in table.findall("{*}field")
    }
    for link in table.findall("{*}coreid"):  # in an extension, the link to the event
        fields.setdefault("eventID", (int(link.get("index", -1)), ""))
    fields.setdefault("occurrenceID", (-1, ""))
    for file in files:
        file.given_encoding = options.encoding or attribute("encoding", "utf-8")

    def rows() -> Iterator[Row]:
        for file in files:
            for line, cells in dialect.rows(file.lines(), file.name):
                if line > skip and cells:
                    yield (
                        line,
                        [
                            (0 <= at < len(cells) and cells[at]) or default
                            for at, default in fields.values()
                        ],
                    )

    sample = [list(map(spaced, cells)) for _, cells in islice(rows(), 1000)]
    grid = Grid(files[0].name, list(fields), sample, rows, decimal=".")
    if not all(file.is_small for file in files):
        from unseen.io.reduce.duckdb_engine import count_text

        grid.engine = partial(count_text, files[0], dialect, grid, options)
    return grid


FORMAT = Format("a Darwin Core Archive", recognises, read, all_but("sheet", "header", "decimal"))
