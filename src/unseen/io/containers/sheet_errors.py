"""Where a workbook's formulas failed. calamine gives those cells as blanks, which would be 0."""

import re
import struct
from typing import TypeAlias

from unseen.errors import LimitError
from unseen.io.containers.source import Source

Errors: TypeAlias = dict[str | int, list[tuple[int, int]]]  # rows and columns, by sheet

XLS = b"\xd0\xcf\x11\xe0"
CELL = rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"'
# A formula that a program wrote has no value until a spreadsheet saves it. Totals need none.
UNCOMPUTED = CELL + rb'(?: s="\d+")?><f>(?!SUM\(|COUNT|AVERAGE)[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
MAX_CELLS = 100_000_000  # in the rectangle that holds a sheet's values


def error_cells(source: Source) -> Errors:
    """Sheets are given by name, or by their place from 0."""
    if source.start.startswith(XLS):
        return _xls(source)
    return _ods(source) if "content.xml" in source.members else _xlsx(source)


def _xls(source: Source) -> Errors:
    """BIFF8's records BoolErr and Formula, after the BOF that opens each sheet."""
    code = rb"[\x00\x07\x0f\x17\x1d\x24\x2a]"
    constant = rb"(?s)\x05\x02\x08\x00(...\x00)..%b\x01" % code
    formula = rb"\x06\x00..(...\x00)..\x02.%b...\xff\xff" % code
    sheets = re.split(rb"\x09\x08\x10\x00\x00\x06[\x10\x20\x40]\x00", source.file.read_bytes())
    return {
        at: [struct.unpack("<HH", a or b) for a, b in re.findall(constant + b"|" + formula, sheet)]
        for at, sheet in enumerate(sheets[1:])
    }


def _ods(source: Source) -> Errors:
    """LibreOffice marks the cell's type as an error. Like rows and cells are written once."""
    content = source.member("content.xml").file.read_bytes()
    errors: Errors = {}
    if b'value-type="error"' not in content:
        return errors
    row = column = 0
    for tag in re.finditer(rb"<table:(?:covered-)?table(-row|-cell)?([ /][^<>]*)?>", content):
        kind, attributes = tag.groups(b"")
        repeated = re.search(rb'-repeated="(\d{1,9})"', attributes)
        times = int(repeated[1]) if repeated else 1
        if not kind:
            errors[len(errors)], row = [], 0
        elif kind == b"-row":
            row, column = row + times, 0
        else:
            if errors and b'value-type="error"' in attributes:
                errors[len(errors) - 1].append((row - 1, column))
            column += times
    return errors


def _xlsx(source: Source) -> Errors:
    """Also refuses a stray cell in a far corner, for which the whole rectangle is allocated."""
    errors: Errors = {}
    for name, member in _xlsx_sheets(source).items():
        found, rows, columns, rest = [], 0, 0, b""
        with source.member(member).open() as stream:
            while more := stream.read(2**22):
                block, _, rest = (rest[-999:] + more).rpartition(b"<")
                rest = b"<" + rest  # a tag that the next block finishes
                cells = re.findall(CELL + rb"[^>/]*>", block)
                rows = max(rows, int(cells[-1][1]) if cells else 0)
                columns = max([columns, *map(_column, {letters for letters, _ in cells})])
                found += re.findall(CELL + rb'[^>/]* t="e"', block) + re.findall(UNCOMPUTED, block)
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
