"""How much more sampling a target needs."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from unseen.arrays import Floats, Seed
from unseen.data.sample import Sample
from unseen.errors import OptionError, option
from unseen.methods.base import Confidence, Estimate
from unseen.methods.diversity.at_coverage import BELOW_FIRST, below_first
from unseen.methods.protocols import PlansEffort, PlansFraction
from unseen.questions.common.amounts import OwnUnit, as_amounts
from unseen.questions.common.arguments import Given, as_confidence, as_shares
from unseen.questions.common.ask import Data, as_survey, ask
from unseen.questions.common.choice import MethodChoice, choose
from unseen.results import Cell, Columns, Result

COMPLETE = "100% coverage cannot be reached: a rarer species may always remain. Try 99%."


def effort(
    data: Data,
    *,
    coverage: Given = None,
    new_species: Given = None,
    fraction: Given = None,
    so_far: float | str | None = None,
    method: MethodChoice | None = None,
    level: float = 0.95,
    rng: Seed = None,
    workers: int | None = None,
) -> Result:
    """The extra individuals or units that a target needs: a whole number, with an interval.

    It is 0 where the target is already met, and infinite where it may never be. Each target takes
    one value or several; with none, it is a coverage of 95%.

    Args:
        coverage: Such as 0.95, 95 or "95%".
        new_species: How many species not yet seen are to be found.
        fraction: The share of Chao's estimate of richness that is to be found.
        so_far: The effort so far in a unit of your own, such as "2 years". Adds the answer in it.
        method: By default `mixture`; for a fraction, `chao`.
    """
    survey, confidence = as_survey(data), as_confidence(level, rng)
    own = OwnUnit.of(so_far, survey)
    given = {"coverage": coverage, "new_species": new_species, "fraction": fraction}
    targets = {
        name: _as_species(goal) if name == "new_species" else as_shares(name, goal)
        for name, goal in given.items()
        if goal is not None
    } or {"coverage": np.array([0.95])}
    names = [name for name, goals in targets.items() for _ in goals]

    def points(method: Any, sample: Sample) -> Columns:
        return {
            "quantity": ["extra_effort"] * len(names),
            "target": names,
            "goal": np.concatenate(list(targets.values())).tolist(),
            "unit": [sample.effort_term] * len(names),
            **({"own_unit": [own.unit] * len(names)} if own else {}),
            **({"so_far_own": [own.at(sample.name)] * len(names)} if own else {}),
        }

    def estimate(method: Any, sample: Sample, asked: Columns) -> Estimate:
        found = Estimate.join(
            _needed(method, sample, name, goals, confidence) for name, goals in targets.items()
        )
        ratio, low, high = np.array([found.value, found.low, found.high]) / method.effort(sample)
        more = {"extra_ratio": ratio}
        if own:
            in_own = {"extra_own": ratio, "extra_own_low": low, "extra_own_high": high}
            more |= {name: own.at(sample.name) * ratios for name, ratios in in_own.items()}
        return replace(found, more=more)

    protocol, default = (PlansEffort, "mixture") if fraction is None else (PlansFraction, "chao")
    methods = choose(default if method is None else method, protocol, survey)
    result = ask("effort", survey, methods, confidence, workers, points, estimate)
    whole = {name: list(map(_whole, result[name])) for name in ("value", "low", "high")}
    return replace(result, columns={**result.columns, **whole})


def _as_species(given: Given) -> Floats:
    amounts = as_amounts("new_species", given)
    if amounts.is_ratio.any():
        raise OptionError(f"{option('new_species', given)} must be a number of species.")
    return amounts.numbers


def _needed(
    method: Any, sample: Sample, target: str, goals: Floats, confidence: Confidence
) -> Estimate:
    complete = (goals == 1) & (target == "coverage")
    if target == "coverage":
        found = method.size_for_coverage(sample, np.where(complete, 0.5, goals), confidence)
    elif target == "new_species":
        found = method.extra_for_species(sample, goals, confidence)
    else:
        found = method.extra_for_fraction(sample, goals, confidence)
    extra = np.array([found.value, found.low, found.high])
    if target == "coverage":
        extra -= method.effort(sample)
    elif target == "new_species":
        fewest = goals if sample.units is None else 0  # an individual is of one species
        extra = np.where(goals > 0, np.maximum(extra, fewest), 0)
    value, low, high = np.where(complete, np.inf, np.ceil(extra - 1e-6).clip(0) + 0.0)
    notes = [
        COMPLETE if whole else _verdict(best, worst) or note
        for whole, best, worst, note in zip(complete, value, high, found.notes, strict=True)
    ]
    if target == "coverage":
        passed = below_first(method, sample, goals, found.value, confidence) & (value == 0)
        notes = [
            f"{note} {BELOW_FIRST}" if now else note
            for note, now in zip(notes, passed, strict=True)
        ]
    return Estimate.of(value, low, high, notes)


def _verdict(value: float, high: float) -> str:
    if value == 0:
        return "This target is already met" + (", though not for certain." if high > 0 else ".")
    if math.isinf(value):
        return "This target may never be reached."
    return "At worst this target may never be reached." if math.isinf(high) else ""


def _whole(number: float) -> Cell:
    return int(number) if number < 2**62 else number
