"""Which unknown matters most: pinch each one, and see how far the bounds narrow.

After Ferson and Tucker (2006), Reliability Engineering and System Safety 91:1435-1442.
"""

import math
from dataclasses import replace

import numpy as np

from unseen.bounds.dependence import Dependence
from unseen.bounds.pbox import interval
from unseen.bounds.scenario import Scenario
from unseen.errors import InputError
from unseen.results import Cell

OUTCOMES = np.array([0.5, 0.05, 0.95])  # the quantiles at which a study might find a variable


def rows(scenario: Scenario, level: float) -> list[dict[str, Cell]]:
    """A row for each uncertain variable and for the dependence, the most worth knowing first."""
    before = _width(scenario, level)
    pinches: list[tuple[str, float, list[Scenario]]] = []
    for name, box in scenario.boxes.items():
        if box.low < box.high:
            points = box.draw(OUTCOMES).tolist()
            pinched = [scenario.given(name, interval(x)) for x in points if math.isfinite(x)]
            pinches.append((name, points[0], pinched))
    if str(scenario.dependence) != "independent":
        pinches.append(("(dependence)", math.nan, [replace(scenario, dependence=Dependence())]))
    found = []
    for name, point, pinched in pinches:
        try:
            shares, note = [_narrowing(before, _width(s, level)) for s in pinched], ""
        except InputError as error:
            shares, note = [], str(error)
        if not shares or np.isnan(shares).any():
            shares = [math.nan]
            note = note or f"The bounds {'stay unbounded' if before else 'have no width'}."
        found.append((name, point, shares, note))
    found.sort(key=lambda row: math.inf if row[3] else -row[2][0])
    return [
        {
            "scenario": scenario.name,
            "quantity": "narrowing",
            "method": scenario.bounding_method,
            "rank": rank,
            "pinched": name,
            "to": point,
            "value": shares[0],
            "low": min(shares),
            "high": max(shares),
            "note": note,
        }
        for rank, (name, point, shares, note) in enumerate(found, 1)
    ]


def _width(scenario: Scenario, level: float) -> float:
    box = scenario.box
    return float(box.quantile((1 + level) / 2).high - box.quantile((1 - level) / 2).low)


def _narrowing(before: float, after: float) -> float:
    return 1 - after / before if before else math.nan
