"""The files that a model's variables name: saved estimates, and tables of beetles by hosts."""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from unseen.bounds.checks import as_range, prefixed
from unseen.bounds.document import Table, read_text
from unseen.bounds.evidence import bootstrap_mean
from unseen.bounds.hosts import specialists_by_host
from unseen.bounds.pbox import PBox, interval
from unseen.errors import InputError, UnseenError

Reader: TypeAlias = Callable[..., Any]

MAX_RESULT_BYTES = 64 * 2**20
READING: dict[str, type] = {  # the reader's options that a model may give, and their types
    **dict.fromkeys(("layout", "species_in", "count", "sheet", "decimal", "encoding"), str),
    **dict.fromkeys(("species", "by", "unit", "ignore"), list),
    **dict.fromkeys(("incidence", "header", "exact_names", "keep_unidentified"), bool),
    "where": Mapping,
}
READING_OPTION = re.compile(rf"`({'|'.join(READING)})=([^`]*)`")
ESTIMATED = "is an estimate's interval: the bounds hold if that interval does."


@dataclass
class DataFiles:
    """Paths start from the model's `folder`. `notes` say how the files were understood."""

    folder: Path
    read: Reader | None
    paths: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def estimate(self, table: Table) -> PBox:
        path, wanted = self._path(table), table.table("row").entries
        with table.at("file"), prefixed(str(path)):
            rows = _rows(read_text(path, MAX_RESULT_BYTES))
        chosen = [row for row in rows if all(k in row and row[k] == v for k, v in wanted.items())]
        if len(chosen) != 1:
            example = _selector(chosen or rows)
            table.fail("row", f"{len(chosen)} rows of {path} match. Choose one, as in {example}.")
        low, high = chosen[0]["low"], chosen[0]["high"]
        if low is None:
            table.fail("row", "this estimate has no interval. Choose a method that gives one.")
        self.notes.append(f"{table.key} {ESTIMATED}")
        with table.at("row"):  # JSON has null for an interval with no upper end
            return interval(*as_range(low, math.inf if high is None else high))

    def specialisation(self, table: Table, steps: int) -> PBox:
        path, options = self._path(table), table.table("read")
        options.allow(READING)
        chosen = {name: _reading_option(options, name) for name in options.entries}
        if self.read is None:
            table.fail("file", "to read a table, call load_model with read=unseen.read.")
        try:
            survey = self.read(path, min_count=1, detail=True, **chosen)
            specialists = specialists_by_host(survey)
        except UnseenError as error:
            table.fail("file", _as_keys(str(error)))
        self.notes += [
            f"{table.key} is from {path.name}: {specialists.sum():,.0f} beetle species on "
            f"{specialists.size:,} hosts.",
            *map(_as_keys, survey.notes),
        ]
        with table.at("file"):
            return bootstrap_mean(specialists, steps=steps)

    def _path(self, table: Table) -> Path:
        path = self.folder / str(table.get("file", str))
        try:
            is_file = path.is_file()
        except OSError:
            is_file = False
        if not is_file:
            table.fail("file", f"{path} is not a file. Give a path from the model's own folder.")
        self.paths.append(path)
        return path


def _reading_option(options: Table, name: str) -> Any:
    if READING[name] is list:
        return [str(column) for column in options.several(name)]
    return options.get(name, READING[name])


def _as_keys(message: str) -> str:
    """Spell the reader's options as they are written in a model file."""

    def key(match: re.Match[str]) -> str:
        value = match[2].lower() if match[2] in ("True", "False") else match[2]
        return f"read.{match[1]} = {value}" if value else f"read.{match[1]}"

    return READING_OPTION.sub(key, message)


def _rows(text: str) -> list[dict[str, Any]]:
    try:
        rows = [row for row in json.loads(text)["rows"] if {"low", "high"} <= row.keys()]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        rows = []
    if not rows:
        raise InputError("This holds no estimates. Write it with unseen ... --format json.")
    return rows


def _selector(rows: list[dict[str, Any]]) -> str:
    """A choice of the first of these rows, by the columns that tell it from the others."""
    first = rows[0]
    columns = [name for name in first if name not in ("value", "low", "high", "se", "note")]
    telling = [name for name in columns if any(row.get(name) != first[name] for row in rows)]
    pairs = (f"{name} = {json.dumps(first[name])}" for name in telling or columns[:1])
    return f"row = {{ {', '.join(pairs)} }}"[:300]
