"""Which unknown matters most: pinch each one, and see how far the bounds narrow.

After Ferson and Tucker (2006), Reliability Engineering and System Safety 91:1435-1442.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from unseen.bounds.arithmetic.dependence import Dependence
from unseen.bounds.models.scenario import Scenario, Variable
from unseen.bounds.pbox import interval
from unseen.errors import InputError
from unseen.results import Cell

OUTCOMES = np.array([0.5, 0.05, 0.95])  # the quantiles at which a study might find a variable


def rows(scenario: Scenario, level: float) -> list[dict[str, Cell]]:
    """A row for each uncertain variable and for the dependence, the most worth knowing first."""
    before = _width(scenario, level)
    found = [
        {"pinched": name, "to": point, **_narrowing(before, outcomes, level)}
        for name, point, outcomes in _pinches(scenario)
    ]
    found.sort(key=lambda row: math.inf if row["note"] else -row["value"])
    labels = {
        "scenario": scenario.name,
        "quantity": "narrowing",
        "method": scenario.bounding_method,
    }
    return [{**labels, "rank": rank, **row} for rank, row in enumerate(found, 1)]


def _pinches(scenario: Scenario) -> Iterator[tuple[str, float, list[Scenario]]]:
    """What might be found out, its middle value, and the scenario after each outcome."""
    for name, box in scenario.boxes.items():
        if box.low < box.high:
            points = box.draw(OUTCOMES).tolist()
            known = [{name: Variable(interval(x))} for x in points if math.isfinite(x)]
            outcomes = [replace(scenario, variables={**scenario.variables, **k}) for k in known]
            yield name, points[0], outcomes
    if str(scenario.dependence) != "independent":
        yield "(dependence)", math.nan, [replace(scenario, dependence=Dependence())]


def _narrowing(before: float, outcomes: list[Scenario], level: float) -> dict[str, Any]:
    try:
        shares = [1 - _width(outcome, level) / before for outcome in outcomes if before]
        if shares and not np.isnan(shares).any():
            return {"value": shares[0], "low": min(shares), "high": max(shares), "note": ""}
        note = f"The bounds {'stay unbounded' if before else 'have no width'}."
    except InputError as error:
        note = str(error)
    return {"value": math.nan, "low": math.nan, "high": math.nan, "note": note}


def _width(scenario: Scenario, level: float) -> float:
    box = scenario.box
    return float(box.quantile((1 + level) / 2).high - box.quantile((1 - level) / 2).low)
