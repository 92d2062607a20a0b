"""What every question does: choose methods, run them over a survey, and build the table."""

import difflib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any, TypeAlias

import numpy as np

from unseen.arrays import Floats, Seed
from unseen.counts import whole_option
from unseen.errors import InputError, LimitError, OptionError, option
from unseen.methods import METHODS
from unseen.methods.base import Confidence, Estimate, Method, Undefined
from unseen.progress import track
from unseen.results import Cell, Result
from unseen.sample import Sample
from unseen.survey import Survey

Data: TypeAlias = Sample | Survey | Mapping[str, Sample]
MethodChoice: TypeAlias = str | Method | Sequence[str | Method]
Columns: TypeAlias = Mapping[str, Sequence[Cell]]

BATCH = 256  # samples that a method may prepare at once
MAX_POINTS = 10_000


def as_survey(data: Data) -> Survey:
    if isinstance(data, Survey):
        return data
    if isinstance(data, Sample):
        return Survey([data])
    if isinstance(data, Mapping) and all(isinstance(s, Sample) for s in data.values()):
        return Survey(replace(sample, name=str(name)) for name, sample in data.items())
    raise InputError(
        f"Expected a sample or a survey, not {type(data).__name__}. Make one with from_counts, "
        "from_frequencies, from_table, from_records, from_text or read."
    )


def as_confidence(level: float, rng: Seed = None) -> Confidence:
    if not (isinstance(level, int | float | np.floating) and 0 < level < 1):
        raise OptionError(f"{option('level', level)} is not between 0 and 1. For 95%, give 0.95.")
    if isinstance(rng, np.random.Generator):
        return Confidence(float(level), int(rng.integers(2**63)))
    return Confidence(float(level), whole_option("rng", rng or 0, least=0, most=2**64))


def as_numbers(name: str, given: Any, *, least: float = 0, most: float = math.inf) -> Floats:
    """An option that takes one number or several."""
    try:
        numbers = np.array(given, dtype=float, ndmin=1)
    except (TypeError, ValueError, OverflowError):
        numbers = np.array([math.nan])
    if numbers.size > MAX_POINTS:
        raise LimitError(f"{option(name)} takes at most {MAX_POINTS:,} values.")
    if numbers.ndim > 1 or not numbers.size or not ((least <= numbers) & (numbers <= most)).all():
        allowed = f"of {least:g} or more" if most == math.inf else f"from {least:g} to {most:g}"
        raise OptionError(f"{option(name, given)} makes no sense. Give numbers {allowed}.")
    return numbers


def choose(choice: MethodChoice, protocol: type, survey: Survey) -> list[Any]:
    """The methods named, all of which follow the question's protocol."""
    able = {name: method for name, method in METHODS.items() if isinstance(method, protocol)}
    chosen: list[Method] = []
    for wish in choice if isinstance(choice, list | tuple) and choice else [choice]:
        if wish == "all":
            chosen += [m for m in able.values() if any(map(m.suits, survey.samples))]
        elif isinstance(wish, Method) and isinstance(wish, protocol):
            chosen.append(wish)
        elif isinstance(wish, str) and wish.partition(":")[0] in able:
            name, _, settings = wish.partition(":")
            chosen.append(_configured(able[name], settings))
        else:
            name = wish.name if isinstance(wish, Method) else str(wish)
            guess = "".join(f" Did you mean {n}?" for n in difflib.get_close_matches(name, able, 1))
            raise OptionError(
                f"{option('method', name)} does not answer this question.{guess} "
                f"Choose from: {', '.join(able)}, all."
            )
    return chosen


def _configured(method: Method, settings: str) -> Method:
    """The method with options written as `k=9,smoothing=poisson`."""
    known = [field.name for field in fields(method)]
    changes: dict[str, Any] = {}
    for setting in filter(None, settings.split(",")):
        name, _, text = map(str.strip, setting.partition("="))
        name = name.replace("-", "_")
        if name not in known:
            has = f"It has: {', '.join(known)}." if known else "It has none."
            raise OptionError(f"{method.name} has no option {name!r}. {has}")
        try:
            changes[name] = int(text) if text.lstrip("-").isdecimal() else float(text)
        except ValueError:
            changes[name] = text
    try:
        return replace(method, **changes)
    except OptionError as error:  # these options are no flags, so they are spelled as given
        raise OptionError(f"In {method.name}, {str(error).replace('`', '')}") from error


def ask(
    question: str,
    survey: Survey,
    methods: Sequence[Any],
    confidence: Confidence,
    points: Callable[[Any, Sample], Columns],
    estimate: Callable[[Any, Sample, Columns], Estimate],
    notes: Iterable[str] = (),
) -> Result:
    """Run each method on each sample.

    `points` gives the rows to fill for a method and a sample: `quantity` and the question's own
    columns. `estimate` fills them; where it cannot, they are NaN with the reason.
    """
    rows: list[dict[str, Cell]] = []
    for at, sample in enumerate(track(survey.samples, question.replace("_", " "))):
        for method in methods:
            if at % BATCH == 0:
                batch = survey.samples[at : at + BATCH]
                method.prepare([s for s in batch if not method.objection(s)])
            asked = points(method, sample)
            try:
                if objection := method.objection(sample):
                    raise Undefined(objection)
                found = estimate(method, sample, asked)
            except Undefined as reason:
                found = Estimate.undefined(len(asked["quantity"]), str(reason))
            rows += as_rows([sample.name] * found.value.size, method.label, asked, found)
    return as_result(question, rows, survey, confidence, notes)


def as_rows(
    samples: Sequence[str], method: str, asked: Columns, found: Estimate
) -> list[dict[str, Cell]]:
    """Table rows, with the columns in the order that every question shares."""
    columns: dict[str, Sequence[Cell]] = {
        "sample": samples,
        "quantity": asked["quantity"],
        "method": [method] * len(samples),
        **asked,
        "value": found.value.tolist(),
        "low": found.low.tolist(),
        "high": found.high.tolist(),
        **{name: column.tolist() for name, column in found.more.items()},
        "note": found.notes,
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def as_result(
    question: str,
    rows: Sequence[Mapping[str, Cell]],
    survey: Survey,
    confidence: Confidence | None,
    notes: Iterable[str] = (),
) -> Result:
    """The table, with `note` last and the samples' own notes among its remarks."""
    level = confidence.level if confidence else None
    result = Result.from_rows(question, rows, [*sample_notes(survey), *notes], level, survey)
    return replace(
        result, columns=dict(sorted(result.columns.items(), key=lambda c: c[0] == "note"))
    )


def sample_notes(survey: Survey) -> list[str]:
    """Each distinct note once, with the samples that it concerns unless it concerns them all."""
    concerned: dict[str, list[str]] = {}
    for sample in survey.samples:
        for note in sample.notes:
            concerned.setdefault(note, []).append(sample.name)
    return [
        note if len(names) == len(survey) else f"{_listed(names)}: {note}"
        for note, names in concerned.items()
    ]


def _listed(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
