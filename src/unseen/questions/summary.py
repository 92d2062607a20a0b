"""The headline answers, as one table."""

import math
from itertools import chain
from typing import Any

import numpy as np

from unseen.data.survey import Survey
from unseen.methods import ChaoUnweighted, Method, Mixture
from unseen.methods.protocols import PredictsRareSpecies
from unseen.questions.common.amounts import as_amounts, in_time
from unseen.questions.common.arguments import Given, as_confidence, as_shares, only_one
from unseen.questions.common.ask import Data, as_result, as_survey
from unseen.questions.common.batches import Batch, in_batches
from unseen.questions.common.tables import of_rows
from unseen.questions.coverage import coverage as coverage_now
from unseen.questions.effort import effort
from unseen.questions.predict import new_rare_species, new_species
from unseen.questions.richness import richness
from unseen.results import Cell, Result

KEPT = 256  # fits, of about 50 kB each, that serve both passes and the figure
TARGETS = (0.5, 0.95, 0.99, 0.999, 0.9999)
COLUMNS = ("sample", "quantity", "method", "extra", "extra_ratio", "goal", "value", "low", "high")


def summary(
    data: Data,
    *,
    extra: Given = None,
    coverage: Given = None,
    so_far: float | str | None = None,
    cost: float | None = None,
    level: float = 0.95,
    workers: int | None = None,
) -> Result:
    """The headline answers by the default method, six rows a sample. `in_words` words them.

    The quantities are species_seen, coverage, new_species, new_rare_species (those seen once),
    richness and extra_effort.

    Args:
        extra: The further effort to predict for. By default, as much again.
        coverage: The target. By default the first of 50%, 95%, 99%, 99.9% and 99.99% that is
            well ahead of the typical sample.
        so_far: The effort so far in a unit of your own, such as "2 years". `extra` is then in it.
        cost: Of one of whatever `extra` counts.
    """
    return summary_by(Mixture(), as_survey(data), extra, coverage, so_far, cost, level, workers)


def rare_by(method: Method) -> Method:
    """What predicts the rare species beside this method."""
    return method if isinstance(method, PredictsRareSpecies) else ChaoUnweighted()


def summary_by(
    method: Method,
    survey: Survey,
    extra: Given,
    coverage: Given,
    so_far: float | str | None,
    cost: float | None,
    level: float,
    workers: int | None,
) -> Result:
    confidence, by = as_confidence(level), dict[str, Any](method=method, level=level)
    only_one("extra", as_amounts("extra", extra, so_far=so_far, survey=survey))
    so_far = in_time(extra) if so_far is None else so_far
    if coverage is not None:
        only_one("coverage", as_shares("coverage", coverage))
    if len(survey) <= KEPT:
        survey = survey.with_samples(method.fit(survey.samples))
    now = coverage_now(survey, workers=workers, **by)
    if coverage is None:
        lacking = 1 - np.median([value for value in now["value"] if not math.isnan(value)] or 0)
        coverage = next((goal for goal in TARGETS if 1 - goal < 0.8 * lacking), TARGETS[-1])

    def later(samples: Batch) -> list[tuple[dict[str, Any], ...]]:
        """In batches, so that each fit serves every question and is then let go."""
        batch = Survey(method.fit(samples))
        answers = (
            new_species(batch, extra=extra, so_far=so_far, cost=cost, **by),
            new_rare_species(
                batch, extra=extra, so_far=so_far, method=rare_by(method), level=level
            ),
            richness(batch, **by),
            effort(batch, coverage=coverage, so_far=so_far, **by),
        )
        return list(zip(*answers, strict=True))

    answers = chain(*in_batches(later, survey.samples, "summary", workers))
    rows: list[dict[str, Cell]] = []
    for sample, covered, others in zip(survey.samples, now, answers, strict=True):
        seen = {"sample": sample.name, "quantity": "species_seen", "method": "observed", "note": ""}
        for row in (seen | dict.fromkeys(COLUMNS[-3:], sample.species), covered, *others):
            asked_for = [name for name in row if "own" in name or "cost" in name]
            rows.append({name: row.get(name) for name in (*COLUMNS, *asked_for, "note")})
    return as_result("summary", of_rows(rows), survey, confidence, methods=[method])
