"""The rows of a model's table."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from scipy import special

from unseen.arrays import Floats
from unseen.bounds.cells import Span, quietly
from unseen.bounds.inverse import beta_quantile
from unseen.bounds.models.scenario import Scenario
from unseen.bounds.pbox import PBox
from unseen.results import Cell

Answers: TypeAlias = dict[str, tuple[float, float, float]]  # value, low and high, by quantity

LEVEL = 0.95  # of a simulation's sampling error
Z = float(special.ndtri((1 + LEVEL) / 2))
NO_ANSWER = (math.nan, math.nan, math.nan)
HEAVY = "The tail is too heavy for these draws to settle the mean, which may be infinite."
QUANTITY = re.compile(r"median|mean|range|[\d.e-]+%|chance above [\d,.e+-]+")


def rows(
    scenario: Scenario, quantiles: Sequence[float], thresholds: Sequence[float]
) -> Iterator[dict[str, Cell]]:
    levels = {"median" if p == 0.5 else f"{100 * p:.12g}%": p for p in (0.5, *quantiles)}
    values = {f"chance above {x:,.15g}": x for x in thresholds}
    for method in scenario.methods:
        if method == "monte-carlo":
            found, note = _simulated(scenario.draws, levels, values), _caveat(scenario)
        else:
            is_cached = method == scenario.bounding_method
            box = (scenario if is_cached else replace(scenario, methods=(method,))).box
            found, note = _bounded(box, levels, values), ""
        for quantity, (value, low, high) in found.items():
            published: Span = scenario.published.get(quantity, (math.nan, math.nan))
            yield {
                "scenario": scenario.name,
                "quantity": quantity,
                "method": method,
                "value": float(value),
                "low": float(low),
                "high": float(high),
                "published_low": published[0],
                "published_high": published[1],
                "note": HEAVY if math.isnan(low) and not scenario.objection else note,
            }


def _bounded(box: PBox, levels: dict[str, float], values: dict[str, float]) -> Answers:
    spans = {name: box.quantile(p) for name, p in levels.items()}
    spans |= {"mean": box.mean(), "range": box.range}
    spans |= {name: box.exceedance(x) for name, x in values.items()}
    return {name: (_meeting(*span), *span) for name, span in spans.items()}


def _meeting(low: float, high: float) -> float:
    """Bounds have a value only where they meet, rounding aside."""
    return low / 2 + high / 2 if math.isclose(low, high, rel_tol=1e-12) else math.nan


@quietly
def _simulated(draws: Floats, levels: dict[str, float], values: dict[str, float]) -> Answers:
    """Each with the interval for independent draws, which a Latin hypercube improves on."""
    n = draws.size
    if not n:
        return dict.fromkeys([*levels, "mean", *values], NO_ANSWER)
    padded = np.concatenate([[-np.inf], draws, [np.inf]])
    found = {}
    for name, p in levels.items():
        margin = Z * math.sqrt(n * p * (1 - p))
        ranks = [math.floor(n * p - margin), math.ceil(n * p + margin) + 1]
        low, high = padded.take(ranks, mode="clip")
        found[name] = draws[max(math.ceil(n * p) - 1, 0)], low, high
    found["mean"] = _mean(draws)
    for name, x in values.items():
        k = n - int(draws.searchsorted(x, "right"))  # Clopper and Pearson's interval
        tail = np.array([(1 - LEVEL) / 2])
        low = beta_quantile(tail, k, n - k + 1)[0] if k else 0
        found[name] = k / n, low, beta_quantile(1 - tail, k + 1, n - k)[0] if k < n else 1
    return found


def _mean(draws: Floats) -> tuple[float, float, float]:
    """None where one draw makes much of the variance, as it does when the mean is infinite."""
    mean = draws.mean()
    squares = (draws - mean) ** 2
    if not squares.max() <= 0.2 * squares.sum() < math.inf:
        return NO_ANSWER
    margin = Z * math.sqrt(squares.mean() / (draws.size - 1))
    return mean, mean - margin, mean + margin


def _caveat(scenario: Scenario) -> str:
    """What a simulation has to assume beyond what the model says."""
    if scenario.objection:
        return scenario.objection
    assumed = []
    if wide := [name for name, box in scenario.boxes.items() if box.is_imprecise]:
        assumed.append(f"one distribution inside the bounds on {', '.join(wide)}")
    free = scenario.dependence.linked - set(scenario.copula.names if scenario.copula else ())
    if free and len(scenario.dependence.linked) > 1 and scenario.dependence.kind != "perfect":
        assumed.append("independence wherever no correlation is given")
    return f"One case among many: it assumes {', and '.join(assumed)}." if assumed else ""
