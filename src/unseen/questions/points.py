"""Points on a sample's curve: where each lies, and what it counts."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.methods.base import Method
from unseen.results import Cell, Result

LEADING = ("sample", "quantity", "method", "rank", "q", "times", "size", "coverage", "point")


def effort_of(method: Method, sample: Sample) -> float:
    return sample.effort if method.objection(sample) else method.effort(sample)


def with_kinds(result: Result, survey: Survey, methods: Sequence[Method]) -> Result:
    """Add the column `point`: interpolated, observed, predicted or the limit."""
    if "size" not in result.columns:
        return result
    by_label = {method.label: method for method in methods}

    @cache
    def effort(sample: str, method: str) -> float:
        return effort_of(by_label[method], survey[sample])

    efforts = map(effort, result["sample"], result["method"])
    columns = {**result.columns, "point": list(map(_kind, result["size"], efforts))}
    first = [name for name in LEADING if name in columns]
    order = dict.fromkeys([*first, *(name for name in columns if name != "note"), "note"])
    return replace(result, columns={name: columns[name] for name in order})


def _kind(size: float | None, effort: float) -> str | None:
    if size is None or math.isnan(size):
        return None
    if math.isinf(size):
        return "limit"
    return "interpolated" if size < effort else "observed" if size == effort else "predicted"


def hill_quantities(orders: Floats) -> list[Cell]:
    """What the Hill number of each order is, in plain words."""
    return ["effective_species" if order else "species" for order in orders]
