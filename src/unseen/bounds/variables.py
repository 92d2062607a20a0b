"""The variables of a model file."""

import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from unseen.bounds import distributions, evidence, reshape
from unseen.bounds.checks import as_number
from unseen.bounds.datafiles import ESTIMATED, DataFiles
from unseen.bounds.document import Table, choices
from unseen.bounds.pbox import PBox, as_box, interval
from unseen.bounds.scenario import Variable
from unseen.errors import LimitError
from unseen.results import Result

MAX_BOXES = 2000
MAX_NESTING = 8
LABELS = ("description", "unit", "source", "note")

# The file format's own names: each distribution's function, required keys and optional keys.
FAMILIES: dict[str, tuple[Callable[..., PBox], str, str]] = {
    "constant": (lambda value, steps: interval(as_number("value", value)), "value", ""),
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
    """Makes the variables of one model."""

    steps: int
    files: DataFiles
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
        notes = [table.text("note"), *self.files.notes]
        self.files.notes.clear()
        if isinstance(given, Result):
            notes.append(f"{name} {ESTIMATED}")
        return Variable(
            box,
            summary,
            table.text("description", kept.description),
            table.text("unit", kept.unit),
            table.text("source"),
            " ".join(filter(None, notes)),
        )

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
        elif kind == "estimate":
            box = self.files.estimate(table)
        else:
            box = self.files.specialisation(table, self.steps)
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
