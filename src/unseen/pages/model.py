"""The report on a model."""

import math
from collections.abc import Iterator

import numpy as np

from unseen.bounds import Model, Scenario
from unseen.errors import LimitError, OptionError
from unseen.pages.page import Entry, Figure, Notes, Page, Section, Table
from unseen.prose import manuscript
from unseen.prose.summary import Answer
from unseen.results import Cell, Result, show

MOST_WORDED = 10  # scenarios; the table has the rest


def model_page(model: Model) -> Page:
    result = model.run()
    try:
        ranking: Result | None = model.sensitivity()
        unranked = ""
    except (LimitError, OptionError) as reason:
        ranking, unranked = None, str(reason)
    sections = [
        _results(model, result),
        Section("What is worth finding out", list(_ranking(ranking)) if ranking else [unranked]),
        _inputs(model),
    ]
    methods = manuscript.of_model(model, ranking is not None)
    references = [*manuscript.references(methods), *filter(None, [model.citation])]
    answers = list(_answers(model, result, ranking))
    return Page(model.title, answers, sections, methods, sorted(references))


def _rounded(value: float, direction: int = 0) -> str:
    """Four significant figures. A bound is rounded outward, so that it stays one."""
    if not value or not math.isfinite(value) or abs(value) < 1e-300:
        return show(value)
    step = 10.0 ** (math.floor(math.log10(abs(value))) - 3)
    steps = (round, math.ceil, math.floor)[direction](round(value / step, 8))
    return show(float(f"{steps * step:.4g}"))


def _between(low: float, high: float) -> str:
    if math.isinf(low) and math.isinf(high):
        return "unbounded"
    if math.isinf(low) or math.isinf(high):
        return (
            f"at most {_rounded(high, 1)}" if math.isinf(low) else f"at least {_rounded(low, -1)}"
        )
    if math.isclose(low, high):
        return _rounded(low)
    return f"between {_rounded(low, -1)} and {_rounded(high, 1)}"


def _scenario(scenario: Scenario, unit: str) -> str:
    if set(scenario.methods) == {"monte-carlo"} and scenario.draws.size:
        low, median, high = map(_rounded, np.quantile(scenario.draws, [0.05, 0.5, 0.95]).tolist())
        text = f"The median is about {median}{unit}, and 90% of draws lie from {low} to {high}."
    else:
        box = scenario.box
        median, central = (
            _between(*box.median()),
            _between(box.quantile(0.05).low, box.quantile(0.95).high),
        )
        text = f"The median is {median}{unit * (median != 'unbounded')}"
        text += "." if central == "unbounded" else f", and the central 90% is {central}."
    assumed = scenario.description.strip().rstrip(".")
    return f"{text} Scenario: {assumed}." if assumed else text


def _answers(model: Model, result: Result, ranking: Result | None) -> Iterator[Answer]:
    scenarios, unit = list(model.scenarios.values()), f" {model.unit}".rstrip()
    yield Answer("What is modelled", " ".join(model.description.split()))
    verdicts = [note for note in result.notes if note.startswith(f"Could {model.symbol} be")]
    yield Answer("Could it be more?", " ".join(verdicts))
    for scenario in scenarios[:MOST_WORDED]:
        heading = scenario.name if len(scenarios) > 1 else "The answer"
        yield Answer(heading, _scenario(scenario, unit))
    if len(scenarios) > MOST_WORDED:
        yield Answer("Other scenarios", f"{len(scenarios) - MOST_WORDED} more are in the table.")
    leaders: dict[str, list[str]] = {}
    for row in ranking.where(rank=1) if ranking else ():
        if row["value"] > 0:
            name = row["pinched"].replace("(dependence)", "whether the inputs are independent")
            leaders.setdefault(name, []).append(row["scenario"])
    named = "; and ".join(
        name + f", in {', '.join(where)}" * (len(scenarios) > 1) for name, where in leaders.items()
    )
    yield Answer("What to find out next", named and f"The bounds narrow most on knowing {named}.")
    notes = (v.note for scenario in scenarios for v in scenario.variables.values())
    remarks = " ".join(dict.fromkeys([*notes, *model.remarks]))
    yield Answer("Bear in mind", " ".join(remarks.split()))


def _results(model: Model, result: Result) -> Section:
    caption = (
        f"Bounds on the distribution of {model.symbol}. Every distribution that a scenario allows "
        "lies in the shaded region; the black curve is one of them, simulated."
    )
    rows: list[dict[str, Entry]] = [
        {name.capitalize(): row[name] for name in list(row)[:6]}
        | {"Published": _published(row["published_low"], row["published_high"])}
        for row in result
    ]
    notes = [note for note in result.notes if note.startswith(("Bounds hold", "For monte-carlo"))]
    notes += [f"{row['scenario']}: {row['note']}" for row in result if row["note"]]
    title = f"The answers{f', in {model.unit} where they are not chances' if model.unit else ''}."
    table = Table.of("results", title, rows, result)
    return Section("Results", [Figure.of("results", result, caption), table, Notes.of(notes)])


def _published(low: float, high: float) -> Entry:
    return show(low) if math.isnan(low) or low == high else f"{show(low)} to {show(high)}", low


def _ranking(ranking: Result) -> Iterator[Figure | Table]:
    caption = (
        "How far the bounds on the central 90% of the result would narrow if an input were known "
        "to be at its median, or the inputs to be independent."
    )
    yield Figure.of("sensitivity", ranking, caption)
    shares = {"Narrowing": "value", "Least": "low", "Most": "high"}
    rows: list[dict[str, Entry]] = [
        {"Scenario": row["scenario"], "Rank": row["rank"], "If known": row["pinched"]}
        | {"To be": row["to"]}
        | {h: (f"{row[k]:.0%}", row[k]) if row[k] == row[k] else None for h, k in shares.items()}
        | {"Note": row["note"]}
        for row in ranking
    ]
    caption = "Least and most are with the input at its 5%, 50% or 95% quantile."
    yield Table.of("sensitivity", caption, rows, ranking)


def _inputs(model: Model) -> Section:
    uses: dict[tuple[str, ...], list[str]] = {}
    for scenario in model.scenarios.values():
        for name, v in scenario.variables.items():
            meaning = f"{v.description} ({v.unit})".strip() if v.unit else v.description
            about = (name, meaning, v.summary or _between(*v.box.range), v.source)
            uses.setdefault(tuple(" ".join(text.split()) for text in about), []).append(
                scenario.name
            )
    headings = ("Input", "Meaning", "Given as", "Source")
    inputs: list[dict[str, Cell]] = [
        {
            **dict(zip(headings, about, strict=True)),
            "Scenarios": "all" if len(where) == len(model.scenarios) else ", ".join(where),
        }
        for about, where in sorted(uses.items(), key=lambda use: use[0][0])
    ]
    scenarios: list[dict[str, Cell]] = [
        {
            "Scenario": s.name,
            "Description": " ".join(s.description.split()),
            "Formula": s.formula,
            "Dependence": str(s.dependence),
            "Methods": ", ".join(s.methods),
        }
        for s in model.scenarios.values()
    ]
    parts: list[Figure | Table] = [
        Table.of(name, f"The {name}.", rows, Result.from_rows(name, rows))
        for name, rows in (("inputs", inputs), ("scenarios", scenarios))
        if rows
    ]
    caption = "Each input as a probability box. A single curve is a known distribution."
    return Section(
        "The model", [*([Figure.of("inputs", model, caption)] if inputs else []), *parts]
    )
