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
MAX_CELLS = 100_000_000  # in the rectangle that holds a sheet's values


def recognises(source: Source) -> bool:
    telling = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
    return source.start.startswith(b"\xd0\xcf\x11\xe0") or not telling.isdisjoint(source.members)


def read(source: Source, options: Options) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    _refuse_vast_sheets(source)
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


def _refuse_vast_sheets(source: Source) -> None:
    """One stray cell in a far corner would have the whole rectangle allocated."""
    for member in (
        m for m in source.members if m.startswith("xl/worksheets/") and m.endswith(".xml")
    ):
        rows = columns = 0
        with source.member(member).open() as stream:
            while block := stream.read(2**22):
                cells = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>', block)
                rows = max(rows, int(cells[-1][1]) if cells else 0)
                for letters in {letters for letters, _ in cells}:
                    columns = max(
                        columns, sum((c - 64) * 26**at for at, c in enumerate(letters[::-1]))
                    )
        if rows * columns > MAX_CELLS:
            raise LimitError(
                f"{source.name} has a sheet of {rows:,} rows by {columns:,} columns, over the "
                f"limit of {MAX_CELLS:,} cells. Clear any stray cell far from the data, or "
                "save it as CSV."
            )
