"""The variables of a model file."""

import json
import math
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

from unseen.bounds import distributions, evidence, reshape
from unseen.bounds.checks import as_range
from unseen.bounds.document import Table, choices, prefixed, read_text
from unseen.bounds.hosts import effective_specialisation
from unseen.bounds.pbox import PBox, as_box, interval
from unseen.bounds.scenario import Variable
from unseen.errors import InputError, LimitError, option
from unseen.results import Result

Reader: TypeAlias = Callable[..., Any]

MAX_BOXES = 2000
MAX_NESTING = 8
MAX_RESULT_BYTES = 64 * 2**20
LABELS = ("description", "unit", "source", "note")
READING = ("species", "count", "by", "unit", "species_in", "sheet", "layout", "encoding")

# The file format's own names: each distribution's function, required keys and optional keys.
FAMILIES: dict[str, tuple[Callable[..., PBox], str, str]] = {
    "constant": (lambda value, steps: interval(value), "value", ""),
    "interval": (lambda low, high, steps: interval(low, high), "low high", ""),
    "uniform": (distributions.uniform, "low high", ""),
    "triangular": (distributions.triangular, "low mode high", ""),
    "loguniform": (distributions.loguniform, "low high", ""),
    "normal": (distributions.normal, "mean sd", ""),
    "lognormal": (distributions.lognormal, "meanlog sdlog", ""),
    "student-t": (distributions.student_t, "df", "centre scale"),
    "exponential": (distributions.exponential, "mean", ""),
    "weibull": (distributions.weibull, "shape", "scale"),
    "gamma": (distributions.gamma, "shape", "scale"),
    "beta": (distributions.beta, "a b", ""),
    "poisson": (distributions.poisson, "mean", ""),
    "binomial": (distributions.binomial, "trials p", ""),
    "summary": (evidence.from_summary, "", "low high mean median sd"),
    "ks-band": (evidence.ks_band, "data", "low high level"),
    "bootstrap-mean": (evidence.bootstrap_mean, "data", ""),
}
OTHERS = {
    "envelope": ("of", ""),
    "intersection": ("of", ""),
    "mixture": ("of", "weights"),
    "estimate": ("file", "row"),
    "specialisation": ("file", "read"),
}
CUTS: dict[str, Callable[..., PBox]] = {  # in the order in which they are applied
    "truncate": reshape.truncate,
    "trim": reshape.trim,
    "winsorize": reshape.winsorize,
}
KEYS = {name: keys[1:] for name, keys in FAMILIES.items()} | OTHERS


@dataclass
class Builder:
    """Makes the variables of one file, and keeps the paths of the files that they name."""

    steps: int
    folder: Path
    read: Reader | None
    paths: list[Path] = field(default_factory=list)
    boxes: int = 0

    def variable(self, parent: Table, name: str, replaced: Variable | None = None) -> Variable:
        """One that takes another's place keeps its description and unit."""
        given = parent.entries[name]
        if isinstance(given, PBox | Result):
            with parent.at(name):
                table, box, summary = Table({}), as_box(given), ""
        else:
            table = _in_full(given, parent.key_of(name))
            box, summary = self._box(table, LABELS, 0), _summary(table)
        kept = replaced or Variable(box)
        variable = Variable(
            box,
            summary,
            table.text("description", kept.description),
            table.text("unit", kept.unit),
            table.text("source"),
            table.text("note"),
        )
        if isinstance(given, Result) or table.entries.get("distribution") == "estimate":
            caveat = f"{name} is an estimate's interval: the bounds hold if that interval does."
            return replace(variable, note=f"{variable.note} {caveat}".lstrip())
        return variable

    def _box(self, table: Table, labels: tuple[str, ...], depth: int) -> PBox:
        self.boxes += 1
        if self.boxes > MAX_BOXES or depth > MAX_NESTING:
            raise LimitError(
                f"{table.key}: keep a model to {MAX_BOXES:,} distributions, "
                f"nested at most {MAX_NESTING} deep."
            )
        kind = table.text("distribution", ...)
        if kind not in KEYS:
            table.fail("distribution", f"{kind[:80]!r} is not known. {choices(kind, KEYS)}")
        required, optional = (keys.split() for keys in KEYS[kind])
        table.allow([*required, *optional, "distribution", *CUTS, *labels])
        given = {key: table.get(key, object) for key in required}
        given |= {key: table.entries[key] for key in optional if key in table}
        if kind in FAMILIES:
            with table.at():
                box = FAMILIES[kind][0](**given, steps=self.steps)
        elif "of" in given:
            box = self._combination(kind, table, depth)
        else:
            box = self._estimate(table) if kind == "estimate" else self._specialisation(table)
        for key, cut in CUTS.items():
            if key in table:
                ends = table.get(key, list)
                if len(ends) != 2:
                    table.fail(key, "give two numbers, as [low, high].")
                with table.at(key):
                    box = cut(box, *ends)
        return box

    def _combination(self, kind: str, table: Table, depth: int) -> PBox:
        boxes = [
            self._box(_in_full(part, f"{table.key_of('of')}[{at}]"), ("source",), depth + 1)
            for at, part in enumerate(table.get("of", list), 1)
        ]
        with table.at():
            if kind == "mixture":
                weights = table.entries.get("weights")
                return reshape.mixture(*boxes, weights=weights, steps=self.steps)
            return (reshape.envelope if kind == "envelope" else reshape.intersection)(*boxes)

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

    def _estimate(self, table: Table) -> PBox:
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
        with table.at("row"):  # JSON has null for an interval with no upper end
            return interval(*as_range(low, math.inf if high is None else high))

    def _specialisation(self, table: Table) -> PBox:
        path, options = self._path(table), table.table("read")
        options.allow(READING)
        chosen = {name: options.get(name, str) for name in options.entries}
        if self.read is None:
            table.fail("file", f"to read a table, load the model with {option('read')}unseen.read.")
        with table.at("file"):
            return effective_specialisation(
                self.read(path, min_count=1, **chosen), steps=self.steps
            )


def _in_full(given: Any, key: str) -> Table:
    """A bare number is a constant, and [low, high] an interval."""
    if isinstance(given, list | tuple) and len(given) == 2:
        given = {"distribution": "interval", "low": given[0], "high": given[1]}
    elif not isinstance(given, Mapping):
        given = {"distribution": "constant", "value": given}
    return Table(given, key)


def _summary(table: Table) -> str:
    shown = (k for k in table.entries if k not in (*LABELS, "distribution"))
    details = ", ".join(f"{key} = {reprlib.repr(table.entries[key])}" for key in shown)
    return f"{table.entries['distribution']}({details})"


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
    columns = [name for name in rows[0] if name not in ("value", "low", "high", "se", "note")]
    telling = [name for name in columns if any(row.get(name) != rows[0][name] for row in rows)]
    pairs = (f"{name} = {json.dumps(rows[0][name])}" for name in telling or columns[:1])
    return f"row = {{ {', '.join(pairs)} }}"[:300]
