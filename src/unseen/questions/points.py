"""Points on a sample's curve: where each lies, and what it counts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unseen.arrays import Floats
from unseen.methods.base import Method
from unseen.results import Cell, Result
from unseen.sample import Sample
from unseen.survey import Survey

LEADING = ("sample", "quantity", "method", "rank", "q", "times", "size", "coverage", "point")


def effort_of(method: Method, sample: Sample) -> float:
    return sample.effort if method.objection(sample) else method.effort(sample)


def with_kinds(result: Result, survey: Survey, methods: Sequence[Method]) -> Result:
    """Add the column `point`: interpolated, observed, predicted or the limit."""
    if "size" not in result.columns:
        return result
    by_name = {method.label: method for method in methods}
    cases = list(zip(result["sample"], result["method"], strict=True))
    efforts = {case: effort_of(by_name[case[1]], survey[case[0]]) for case in dict.fromkeys(cases)}
    size, effort = np.array(result["size"], float), np.array([efforts[case] for case in cases])
    names = (None, "limit", "interpolated", "observed", "predicted")
    kinds = np.select([np.isnan(size), np.isinf(size), size < effort, size == effort], range(4), 4)
    columns = {**result.columns, "point": [names[kind] for kind in kinds]}
    first = [name for name in LEADING if name in columns]
    order = dict.fromkeys([*first, *(name for name in columns if name != "note"), "note"])
    return replace(result, columns={name: columns[name] for name in order})


def hill_quantities(orders: Floats) -> list[Cell]:
    """What the Hill number of each order is, in plain words."""
    return ["effective_species" if order else "species" for order in orders]
