"""How complete a sample is."""

from dataclasses import replace
from typing import Any

import numpy as np

from unseen.arrays import Seed
from unseen.data.sample import Sample
from unseen.methods.base import Estimate
from unseen.methods.protocols import EstimatesCoverage
from unseen.prose.wording import occurrences
from unseen.questions.common.amounts import as_amounts
from unseen.questions.common.arguments import Given, as_confidence, at_most_one
from unseen.questions.common.ask import Data, as_survey, ask, effort_of
from unseen.questions.common.choice import MethodChoice, choose
from unseen.results import Columns, Result


def coverage(
    data: Data,
    *,
    extra: Given = None,
    extra_ratio: Given = None,
    size: Given = None,
    so_far: float | str | None = None,
    method: MethodChoice = "mixture",
    level: float = 0.95,
    rng: Seed = None,
    workers: int | None = None,
) -> Result:
    """The chance that the next individual is of a species already seen, now or later.

    The column `share_new` is the rest: the share of the next individuals that would be new.

    Args:
        extra: After this many more individuals or units: one amount or several.
        extra_ratio: After this multiple of the effort so far, on top of it.
        size: At this total effort, which may be less than the sample's.
        so_far: The effort so far in a unit of your own, such as "2 years". Amounts are then in it.
    """
    survey, confidence = as_survey(data), as_confidence(level, rng)
    at_most_one(size=size, extra=extra if extra_ratio is None else extra_ratio)
    later = extra is not None or extra_ratio is not None
    name = "extra" if later else "size"
    amounts = as_amounts(name, extra if later else size, extra_ratio, so_far=so_far, survey=survey)

    def points(method: Any, sample: Sample) -> Columns:
        effort, own = effort_of(method, sample), amounts.at(sample)
        return {
            "quantity": ["coverage"] * len(amounts),
            **(own.columns(effort, name) if later or own.own else {}),
            "size": (own.absolute(effort) + (effort if later else 0)).tolist(),
        }

    def estimate(method: Any, sample: Sample, asked: Columns) -> Estimate:
        found: Estimate = method.coverage(sample, np.array(asked["size"], float), confidence)
        return replace(found, more={"share_new": 1 - found.value})

    terms = survey.terms
    note = (
        f"Coverage is the share of the {occurrences(survey)} that belong to {terms.species} "
        f"already seen. It is not the share of the {terms.species} found, which may be far lower."
    )
    methods = choose(method, EstimatesCoverage, survey)
    return ask("coverage", survey, methods, confidence, workers, points, estimate, [note])
