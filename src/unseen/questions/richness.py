"""How many species there are in all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from unseen.arrays import Seed
from unseen.methods.base import Confidence, Estimate, EstimatesRichness
from unseen.progress import track
from unseen.questions.ask import (
    BATCH,
    Columns,
    Data,
    MethodChoice,
    as_confidence,
    as_result,
    as_rows,
    as_survey,
    choose,
)
from unseen.results import Cell, Result
from unseen.sample import Sample


def richness(
    data: Data, *, method: MethodChoice = "mixture", level: float = 0.95, rng: Seed = None
) -> Result:
    """How many species there are in all, seen and unseen.

    No sample bounds this from above, so read `low` as "at least". By default `value` is the total
    that 100 times the effort is expected to find, and `high` is infinite.

    The column `share_found` is the species seen as a share of `value`. It is not coverage, which
    is a share of the individuals, and is nearly always much higher.
    """
    survey, confidence = as_survey(data), as_confidence(level, rng)
    methods = choose(method, EstimatesRichness, survey)
    rows: list[dict[str, Cell]] = []
    for start in track(range(0, len(survey), BATCH), "richness"):
        batch = survey.samples[start : start + BATCH]
        tables = [_rows(each, batch, confidence) for each in methods]
        rows += [row for of_sample in zip(*tables, strict=True) for row in of_sample]
    terms = survey.terms
    note = (
        f"share_found is the share of the {terms.species} that were seen. It is not coverage, "
        f"the share of the {terms.individuals} that belong to those {terms.species}."
    )
    return as_result("richness", rows, survey, confidence, [note])


def _rows(method: Any, samples: Sequence[Sample], confidence: Confidence) -> list[dict[str, Cell]]:
    objections = [method.objection(sample) for sample in samples]
    able = [sample for sample, reason in zip(samples, objections, strict=True) if not reason]
    quantity = getattr(method, "quantity", "richness")

    def rows(part: Sequence[Sample], found: Estimate) -> list[dict[str, Cell]]:
        seen = [sample.species for sample in part]
        if quantity == "richness":
            share, most = np.divide(seen, [found.value, found.low])
            share[(share == 1) & np.isinf(found.high)] = np.nan  # nothing was estimated
            found = replace(
                found, more={**found.more, "share_found": share, "share_found_at_most": most}
            )
        asked: Columns = {"quantity": [quantity] * len(part), "observed": seen}
        return as_rows([sample.name for sample in part], method.label, asked, found)

    method.prepare(able)
    answered = iter(rows(able, method.richness(able, confidence)) if able else ())
    return [
        rows([sample], Estimate.undefined(1, reason))[0] if reason else next(answered)
        for sample, reason in zip(samples, objections, strict=True)
    ]
