"""Workbooks: xlsx, xls, xlsb and ods."""

import re
from typing import Any

from unseen.errors import AmbiguousInputError, InputError, LimitError, OptionError, option
from unseen.read import headings
from unseen.read.grid import Grid, as_text
from unseen.read.header import find_table
from unseen.read.options import Options
from unseen.read.source import Source
from unseen.read.wording import either, listed, quoted

OPTIONS = None
CELL = rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"'
MAX_CELLS = 100_000_000  # in the rectangle that holds a sheet's values


def recognises(source: Source) -> bool:
    telling = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
    return source.start.startswith(b"\xd0\xcf\x11\xe0") or not telling.isdisjoint(source.members)


def read(source: Source, options: Options) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    errors = _scan(source)
    try:
        with source.file.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        every = book.sheet_names
        wanted = every if options.sheet is None else [_choose(every, options.sheet)]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in wanted
        }
    except BaseException as error:
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise source.damaged(error) from error
        raise
    for name, cells in sheets.items():
        for row, column in errors.get(name, ()):
            if row < len(cells) and column < len(cells[row]):
                cells[row][column] = "#ERROR!"
    filled = [name for name, cells in sheets.items() if cells]
    usable = [name for name in filled if _has_data(source, name, sheets[name], options)] or filled
    if not usable:
        raise InputError(f"{source.name} is empty. Give a sheet of counts or records.")
    if len(usable) > 1:
        raise AmbiguousInputError(
            f"{source.name} has several sheets of data. Give {either('sheet', usable)}."
        )
    grid = _as_grid(source, usable[0], sheets[usable[0]], options)
    if len(every) > 1:
        others = [name for name in every if name != usable[0]]
        grid.note(f"Read the sheet {quoted(usable[0])}, and not {listed(others)}.")
    return grid


def _choose(sheets: list[str], wish: str | int) -> str:
    for name in sheets:
        if name.strip().lower() == str(wish).strip().lower():
            return name
    if str(wish) in map(str, range(1, len(sheets) + 1)):
        return sheets[int(wish) - 1]
    raise OptionError(f"{option('sheet', wish)} names no sheet. Give {either('sheet', sheets)}.")


def _as_grid(source: Source, name: str, cells: list[list[Any]], options: Options) -> Grid:
    def text(cell: Any) -> str:
        # A stored 1.234 is no thousand; the zero says so.
        return f"{cell}0" if isinstance(cell, float) and str(cell)[-4:-3] == "." else as_text(cell)

    left = next(
        (at for at, column in enumerate(zip(*cells, strict=False)) if any(c != "" for c in column)),
        0,
    )
    rows = [list(map(text, row[left:])) for row in cells]
    grid = find_table(f"{source.name}, sheet {quoted(name)}", lambda: enumerate(rows, 1), options)
    grid.hints += f" {name}"
    return grid


def _has_data(source: Source, name: str, cells: list[list[Any]], options: Options) -> bool:
    """Notes, keys and lists of names are no data: they have no counts, and nothing recurs."""
    try:
        grid = _as_grid(source, name, cells, options)
    except AmbiguousInputError:
        return any(isinstance(cell, int | float) for row in cells[1:] for cell in row)
    except InputError:
        return False
    if any(row[at] for row in grid.sample for at in grid.numeric):
        return True
    species = headings.find(grid.headings, headings.SPECIES)
    return bool(species) and len(set(grid.column(species or ""))) < len(grid.sample)


def _scan(source: Source) -> dict[str, list[tuple[int, int]]]:
    """The cells of each xlsx sheet that hold errors, which would otherwise read as blanks.

    Also refuses a stray cell in a far corner, for which the whole rectangle would be allocated.
    """
    errors = {}
    for name, member in _xlsx_sheets(source).items():
        found, rows, columns, rest = [], 0, 0, b""
        with source.member(member).open() as stream:
            while more := stream.read(2**22):
                block, _, rest = (rest[-999:] + more).rpartition(b"<")
                rest = b"<" + rest  # a tag that the next block finishes
                cells = re.findall(CELL + rb"[^>/]*>", block)
                rows = max(rows, int(cells[-1][1]) if cells else 0)
                columns = max([columns, *map(_column, {letters for letters, _ in cells})])
                found += re.findall(CELL + rb'[^>/]* t="e"', block)
        if rows * columns > MAX_CELLS:
            raise LimitError(
                f"{source.name} has a sheet of {rows:,} rows by {columns:,} columns, over the "
                f"limit of {MAX_CELLS:,} cells. Clear any stray cell far from the data, or "
                "save it as CSV."
            )
        errors[name] = [(int(row) - 1, _column(letters) - 1) for letters, row in found]
    return errors


def _column(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1])))


def _xlsx_sheets(source: Source) -> dict[str, str]:
    """The archive's member for each sheet."""
    from xml.etree import ElementTree

    parts = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
    if not set(parts) <= set(source.members):
        return {}
    try:
        book, links = (ElementTree.parse(source.member(part).file).getroot() for part in parts)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise source.damaged(error) from error
    targets = {link.get("Id"): link.get("Target", "").removeprefix("/xl/") for link in links}
    members = {
        sheet.get("name", ""): f"xl/{targets.get(value)}"
        for sheet in book.findall("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }
    return {name: member for name, member in members.items() if member in source.members}
