"""Points on a sample's curve, named by their effort or by their coverage."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol, runtime_checkable

import numpy as np

from unseen.arrays import Floats
from unseen.errors import OptionError, option
from unseen.methods.base import (
    Confidence,
    Estimate,
    EstimatesCoverage,
    EstimatesDiversity,
    Method,
    PlansEffort,
)
from unseen.methods.hill import MAX_ORDER
from unseen.methods.subsets import found_except
from unseen.questions.amounts import Given
from unseen.questions.ask import as_numbers
from unseen.results import Result
from unseen.sample import Sample
from unseen.survey import Survey

NEVER = "may never be reached"
LEADING = ("sample", "quantity", "method", "rank", "q", "times", "size", "coverage", "point")


@runtime_checkable
class ReachesCoverage(EstimatesDiversity, EstimatesCoverage, PlansEffort, Protocol):
    """A method that can answer at a given coverage."""


def as_shares(name: str, given: Given) -> Floats:
    """Shares from 0 to 1, given as 0.95, 95 or "95%". A bare 1 is the whole."""
    shares = []
    for item in np.array(given, dtype=object, ndmin=1):
        text = str(item).strip()
        try:
            number = float(text.removesuffix("%"))
        except ValueError:
            number = math.nan
        shares.append(number / 100 if text.endswith("%") or number > 1 else number)
        if not 0 < shares[-1] <= 1:
            raise OptionError(
                f"{option(name, item)} makes no sense. Give a share above 0 and up to 100%, "
                "such as 0.95 or 95%."
            )
    return as_numbers(name, shares)


def as_orders(q: float | Sequence[float]) -> Floats:
    return as_numbers("q", q, most=MAX_ORDER)


def one_of(name: str, given: str, choices: Sequence[str]) -> str:
    if given not in choices:
        raise OptionError(f"{option(name, given)} is unknown. Choose from: {', '.join(choices)}.")
    return given


def at_most_one(**options: object) -> None:
    given = [option(name) for name, value in options.items() if value is not None]
    if len(given) > 1:
        raise OptionError(f"Give {given[0]} or {given[1]}, not both.")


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


def at_coverage(
    method: Any, sample: Sample, q: Floats, coverage: Floats, confidence: Confidence
) -> Estimate:
    """For each order, then each coverage: the Hill number, with the column `size`.

    The interval combines two errors, on the log scale: the Hill number's at the size, and the
    distance along the curve to the size's own limits.
    """
    size = method.size_for_coverage(sample, coverage, confidence)
    sizes = np.array([size.value, size.low, size.high]).clip(1)
    reached = np.isfinite(sizes[0])
    found = method.diversity(sample, q, np.where(np.isnan(sizes), 1, sizes).ravel(), confidence)
    value, fewer, more = found.value.reshape(q.size, 3, -1).transpose(1, 0, 2)

    def own(column: Any) -> Any:
        return np.reshape(column, (q.size, 3, -1))[:, 0]

    with np.errstate(divide="ignore", invalid="ignore"):  # limits may be 0 or infinite
        down, back, up, on = abs(np.log([own(found.low), fewer, own(found.high), more] / value))
        low = value / np.exp(_together(down, np.where(np.isnan(back), 0, back)))
        high = value * np.exp(_together(up, np.where(np.isnan(on), np.inf, on)))
    notes = own(np.array(found.notes, object)).ravel().tolist()
    combined = Estimate.of(
        value.ravel(),
        low.ravel().clip(sample.units is None),
        high.ravel(),
        notes,
        size=np.tile(sizes[0], q.size),
    )
    return found_except(combined, np.tile(~reached, q.size), f"This coverage {NEVER}.")


def _together(first: Floats, second: Floats) -> Floats:
    """Errors with a correlation of a half: more singletons raise both the curve and the size."""
    return np.asarray(np.hypot(first + second / 2, second * 0.75**0.5))
