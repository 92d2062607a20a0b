"""Samples side by side, at equal coverage or equal size."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from math import hypot, isnan
from typing import Any

import numpy as np

from unseen.arrays import Seed
from unseen.errors import InputError, LimitError, OptionError, option
from unseen.methods.base import Confidence, EstimatesDiversity, Undefined
from unseen.progress import track
from unseen.questions.amounts import as_amounts
from unseen.questions.ask import Data, MethodChoice, as_confidence, as_result, as_survey, choose
from unseen.questions.diversity import diversity
from unseen.questions.points import (
    ReachesCoverage,
    as_orders,
    as_shares,
    at_most_one,
    one_of,
    with_kinds,
)
from unseen.results import Result, show
from unseen.survey import Survey

MAX_PAIRS = 500_000
Row = dict[str, Any]


def compare(
    data: Data,
    *,
    q: float | Sequence[float] = 0,
    coverage: float | str | None = None,
    size: float | str | None = None,
    base: str | None = None,
    pairs: bool = False,
    method: MethodChoice = "mixture",
    level: float = 0.95,
    rng: Seed = None,
) -> Result:
    """The samples ranked by diversity at equal coverage, which is fair to the richer ones.

    Each row also has its lead over the next sample, `difference`, with an interval. The samples
    are taken as independent, and each interval stands alone: none allows for the many comparisons.

    Args:
        q: One order or several; 0 counts species.
        coverage: By default, the lowest that any sample would have with twice its effort.
        size: Instead, compare at this many individuals or units.
        base: `size` compares at twice the smallest sample.
        pairs: Give the difference for every pair of samples, a row each.
    """
    survey, confidence, orders = as_survey(data), as_confidence(level, rng), as_orders(q)
    at_most_one(size=size, coverage=coverage)
    implied = "coverage" if size is None else "size"
    base = one_of("base", base or implied, ("coverage", "size"))
    if base != implied and (size, coverage) != (None, None):
        raise OptionError(
            f"{option('base', base)} does not go with {option(implied)}. Leave it out."
        )
    goal = _as_goal(coverage, size)
    if len(survey) < 2:
        raise InputError(
            f"A comparison needs two samples or more. In records, name them with {option('by')}."
        )
    if base == "size" and len({sample.units is None for sample in survey.samples}) > 1:
        raise InputError("Individuals and units are not the same size. Compare at equal coverage.")
    if pairs:
        check_pairs(len(survey) * (len(survey) - 1) // 2 * orders.size)
    methods = choose(method, ReachesCoverage if base == "coverage" else EstimatesDiversity, survey)
    rows: list[Row] = []
    notes = []
    for each in methods:
        place = goal
        if place is None:
            place, reason = _common_ground(each, survey, base, confidence)
            notes.append(f"{each.label}: {reason}" if len(methods) > 1 else reason)
        at: Row = {base: place}
        table = diversity(
            survey, q=orders.tolist(), method=each, level=level, rng=confidence.seed, **at
        )
        for order in dict.fromkeys(orders.tolist()):
            ranked = _ranked(table.where(q=order).to_dicts())
            rows += _pairs(ranked, base) if pairs else ranked
    result = as_result("compare", rows, survey, confidence, notes)
    return result if pairs else with_kinds(result, survey, methods)


def check_pairs(count: int) -> None:
    if count > MAX_PAIRS:
        raise LimitError(
            f"That is {count:,} pairs, and the limit is {MAX_PAIRS:,}. Take fewer samples."
        )


def _as_goal(coverage: float | str | None, size: float | str | None) -> float | None:
    if size is not None:
        amounts = as_amounts("size", size)
        if len(amounts) > 1 or amounts.is_ratio.any():
            raise OptionError(f"{option('size', size)} must be one number, the same for all.")
        return float(amounts.numbers[0])
    if coverage is None:
        return None
    shares = as_shares("coverage", coverage)
    if shares.size > 1:
        raise OptionError(f"{option('coverage')} takes one value here.")
    return float(shares[0])


def _common_ground(
    method: Any, survey: Survey, base: str, confidence: Confidence
) -> tuple[float, str]:
    """How far all samples reach when doubled. One with no repeats drags no others down."""
    able = [sample for sample in survey.samples if not method.objection(sample)]
    able = [sample for sample in able if sample.f(1) < sample.species] or able
    method.prepare(able)
    stretch = 2 if getattr(method, "extrapolates", True) else 1
    reach = {sample.name: stretch * method.effort(sample) for sample in able}
    if base == "coverage":
        sizes, reach = reach, {}
        for sample in track(able, "coverage"):
            with suppress(Undefined):
                [value] = method.coverage(
                    sample, np.array([sizes[sample.name]], float), confidence
                ).value
                reach[sample.name] = min(value, 1 - 1e-6)
    reach = {name: value for name, value in reach.items() if value > 0}
    if not reach:
        return 0.5 if base == "coverage" else 1, f"No sample can set the {base} to compare at."
    name = min(reach, key=reach.__getitem__)
    place, when = float(reach[name]), "with twice its effort" if stretch == 2 else "now"
    return place, f"Compared at a {base} of {show(place)}, which is that of {name} {when}."


def _ranked(rows: list[Row]) -> list[Row]:
    """From the most diverse down, and then those with no answer. Ties share a rank."""
    known = sorted((row for row in rows if not isnan(row["value"])), key=lambda row: -row["value"])
    ranks: dict[float, int] = {}
    for at, (row, below) in enumerate(zip(known, [*known[1:], None], strict=False), 1):
        row["rank"] = ranks.setdefault(row["value"], at)
        if below:
            names = ("difference", "difference_low", "difference_high")
            row |= {
                "next": below["sample"],
                **dict(zip(names, _difference(row, below), strict=True)),
            }
    return known + [row for row in rows if isnan(row["value"])]


def _pairs(ranked: list[Row], base: str) -> list[Row]:
    return [
        {
            "sample": first["sample"],
            "quantity": "difference",
            "method": first["method"],
            "other": second["sample"],
            "q": first["q"],
            base: first[base],
            **dict(zip(("value", "low", "high"), _difference(first, second), strict=True)),
            "note": second["note"] or first["note"],
        }
        for first, second in combinations(ranked, 2)
    ]


def _difference(a: Row, b: Row) -> tuple[float, float, float]:
    """The interval recovers each side's variance from its limits (MOVER; Zou and Donner 2008)."""
    value = a["value"] - b["value"]
    down = hypot(a["value"] - a["low"], b["high"] - b["value"])
    up = hypot(a["high"] - a["value"], b["value"] - b["low"])
    return value, value - down, value + up
