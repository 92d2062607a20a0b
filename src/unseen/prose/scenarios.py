"""A model's answers in words, and its tables for the report."""

import math
from collections.abc import Iterator

import numpy as np

from unseen.bounds import Model, Scenario
from unseen.prose.summary import Answer
from unseen.results import Entry, Result, Row, Table, show

MOST_WORDED = 10  # scenarios; the table has the rest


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
    if math.isinf(low):
        return f"at most {_rounded(high, 1)}"
    if math.isinf(high):
        return f"at least {_rounded(low, -1)}"
    if math.isclose(low, high):
        return _rounded(low)
    return f"between {_rounded(low, -1)} and {_rounded(high, 1)}"


def _scenario(scenario: Scenario, unit: str) -> str:
    if set(scenario.methods) == {"monte-carlo"} and scenario.draws.size:
        low, median, high = map(_rounded, np.quantile(scenario.draws, [0.05, 0.5, 0.95]).tolist())
        text = f"The median is about {median}{unit}, and 90% of draws lie from {low} to {high}."
    else:
        box = scenario.box
        median = _between(*box.median())
        central = _between(box.quantile(0.05).low, box.quantile(0.95).high)
        text = f"The median is {median}{unit * (median != 'unbounded')}"
        text += "." if central == "unbounded" else f", and the central 90% is {central}."
    assumed = scenario.description.rstrip(".")
    return f"{text} Scenario: {assumed}." if assumed else text


def answers(model: Model, ranking: Result | None) -> Iterator[Answer]:
    scenarios, unit = list(model.scenarios.values()), f" {model.unit}".rstrip()
    yield Answer("What is modelled", model.description)
    yield Answer("Could it be more?", " ".join(model.verdicts()))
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
    yield Answer("Bear in mind", " ".join(model.caveats()))


def results(model: Model, result: Result) -> Table:
    rows: list[dict[str, Entry]] = [
        {name.capitalize(): row[name] for name in list(row)[:6]}
        | {"Published": _published(row["published_low"], row["published_high"])}
        for row in result
    ]
    unit = f", in {model.unit} where they are not chances" if model.unit else ""
    return Table.of(f"The answers{unit}.", rows)


def _published(low: float, high: float) -> Entry:
    return low if math.isnan(low) or low == high else (f"{show(low)} to {show(high)}", low)


def sensitivity(ranking: Result) -> Table:
    shares = {"Narrowing": "value", "Least": "low", "Most": "high"}
    rows: list[dict[str, Entry]] = [
        {"Scenario": row["scenario"], "Rank": row["rank"], "If known": row["pinched"]}
        | {"To be": row["to"]}
        | {h: (f"{row[k]:.0%}", row[k]) if row[k] == row[k] else None for h, k in shares.items()}
        | {"Note": row["note"]}
        for row in ranking
    ]
    return Table.of("Least and most are with the input at its 5%, 50% or 95% quantile.", rows)


def inputs(model: Model) -> list[Row]:
    uses: dict[tuple[str, ...], list[str]] = {}
    for scenario in model.scenarios.values():
        for name, v in scenario.variables.items():
            meaning = f"{v.description} ({v.unit})".strip() if v.unit else v.description
            about = (name, meaning, v.summary or _between(*v.box.range), v.source)
            uses.setdefault(about, []).append(scenario.name)
    return [
        dict(zip(("Input", "Meaning", "Given as", "Source"), about, strict=True))
        | {"Scenarios": "all" if len(where) == len(model.scenarios) else ", ".join(where)}
        for about, where in sorted(uses.items(), key=lambda use: use[0][0])
    ]


def assumptions(model: Model) -> list[Row]:
    return [
        {"Scenario": s.name, "Description": s.description, "Formula": s.formula}
        | {"Dependence": str(s.dependence), "Methods": ", ".join(s.methods)}
        for s in model.scenarios.values()
    ]
