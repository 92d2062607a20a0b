"""What every question does: run its methods over a survey, and build the table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from unseen.errors import InputError
from unseen.methods.base import Confidence, Estimate, attempt
from unseen.progress import track
from unseen.results import Cell, Result
from unseen.sample import Sample
from unseen.survey import Survey

Data: TypeAlias = Sample | Survey | Mapping[str, Sample]
Columns: TypeAlias = Mapping[str, Sequence[Cell]]

BATCH = 256  # samples that a method may prepare at once


def as_survey(data: Data) -> Survey:
    if isinstance(data, Survey):
        return data
    if isinstance(data, Sample):
        return Survey([data])
    if isinstance(data, Mapping) and all(isinstance(s, Sample) for s in data.values()):
        return Survey(replace(sample, name=str(name)) for name, sample in data.items())
    raise InputError(
        f"Expected a sample or a survey, not {type(data).__name__}. Make one with from_counts, "
        "from_frequencies, from_table, from_records, from_text or read. "
        "Several go in a dict, by name."
    )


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

    def answer(method: Any, sample: Sample, asked: Columns) -> Estimate:
        method.require(sample)
        return estimate(method, sample, asked)

    rows: list[dict[str, Cell]] = []
    for at, sample in enumerate(track(survey.samples, question.replace("_", " "))):
        for method in methods:
            if at % BATCH == 0:
                batch = survey.samples[at : at + BATCH]
                method.prepare([s for s in batch if not method.objection(s)])
            asked = points(method, sample)
            found = attempt(answer, method, sample, asked, points=len(asked["quantity"]))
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


def interleaved(tables: Sequence[Sequence[dict[str, Cell]]]) -> list[dict[str, Cell]]:
    """Each method's rows for the same samples, with those of one sample together."""
    return [row for rows in zip(*tables, strict=True) for row in rows]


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
