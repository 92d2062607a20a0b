"""The files that a model's variables name: saved estimates, and tables of beetles by hosts."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from unseen.bounds.checks import as_range, prefixed
from unseen.bounds.evidence import bootstrap_mean
from unseen.bounds.hosts import specialists_by_host
from unseen.bounds.modelfile.document import Keys, read_text
from unseen.bounds.pbox import PBox, interval
from unseen.errors import InputError, UnseenError

Reader: TypeAlias = Callable[..., Any]

MAX_RESULT_BYTES = 64 * 2**20
# All that the format knows of the reader. Any other option is for `unseen count` to apply first.
READING = ("species_in", "species", "by")
READING_OPTION = re.compile(rf"`({'|'.join(READING)})=([^`]*)`")
ESTIMATED = "is an estimate's interval: the bounds hold if that interval does."


@dataclass
class DataFiles:
    """Paths start from the model's `folder`. `notes` say how the files were understood."""

    folder: Path
    read: Reader | None
    paths: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def estimate(self, table: Keys) -> PBox:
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

    def specialisation(self, table: Keys, steps: int) -> PBox:
        path = self._path(table)
        chosen = {name: table.get(name, str) for name in READING if name in table}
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

    def _path(self, table: Keys) -> Path:
        path = self.folder / str(table.get("file", str))
        try:
            is_file = path.is_file()
        except OSError:
            is_file = False
        if not is_file:
            table.fail("file", f"{path} is not a file. Give a path from the model's own folder.")
        self.paths.append(path)
        return path


def _as_keys(message: str) -> str:
    """Spell the reader's options as they are written in a model file."""
    message = READING_OPTION.sub(lambda found: " = ".join(filter(None, found.groups())), message)
    if "`" in message:
        message += " (Give that to unseen count FILE --detail -o hosts.json, and name that file.)"
    return message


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
