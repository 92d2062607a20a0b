"""How many species there are in all."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from unseen.arrays import Seed
from unseen.errors import option
from unseen.methods import FisherAlpha
from unseen.methods.base import Confidence, Estimate
from unseen.methods.protocols import EstimatesRichness
from unseen.progress import track
from unseen.questions.ask import BATCH, Columns, Data, as_result, as_rows, as_survey, interleaved
from unseen.questions.choice import MethodChoice, choose, wishes
from unseen.questions.options import as_confidence
from unseen.questions.wording import occurrences
from unseen.results import Cell, Result, show
from unseen.sample import Sample
from unseen.survey import Survey

NAMED = 5  # samples in a note


def richness(
    data: Data, *, method: MethodChoice = "mixture", level: float = 0.95, rng: Seed = None
) -> Result:
    """How many species there are in all, seen and unseen.

    No sample bounds this from above, so read `low` as "at least". By default `value` is the total
    that 100 times the effort is expected to find, and `high` is infinite.

    The column `share_found` is the species seen as a share of `value`. It is not coverage, which
    is a share of the individuals, and is nearly always much higher.

    On incidence data `chao1` and `ace` stand for their own forms for units, `chao2` and `ice`.
    """
    survey, confidence = as_survey(data), as_confidence(level, rng)
    methods = choose(method, EstimatesRichness, survey)
    rows: list[dict[str, Cell]] = []
    for start in track(range(0, len(survey), BATCH), "richness"):
        batch = survey.samples[start : start + BATCH]
        rows += interleaved([_rows(each, batch, confidence) for each in methods])
    terms, notes = survey.terms, []
    if any(row["quantity"] == "richness" and row["value"] == row["value"] for row in rows):
        notes.append(
            f"share_found is the share of the {terms.species} that were seen. It is not coverage, "
            f"the share of the {occurrences(survey)} that belong to those {terms.species}."
        )
    if "all" in wishes(method) and FisherAlpha() not in methods:
        notes[:0] = _fisher_alpha(survey, confidence)
    return as_result("richness", rows, survey, confidence, notes)


def _fisher_alpha(survey: Survey, confidence: Confidence) -> list[str]:
    """It is wanted beside the estimators, but in their rows it would pass for a richness."""
    rows = _rows(FisherAlpha(), survey.samples[:NAMED], confidence)
    found = [
        f"{row['sample']} {show(row['value'])} ({show(row['low'])} to {show(row['high'])})"
        for row in rows
        if row["value"] == row["value"]
    ]
    if not found:
        return []
    return [
        f"Fisher's alpha, an index of diversity and not a richness: {'; '.join(found)}. "
        f"For its own table, give {option('method', FisherAlpha.name)}."
    ]


def _rows(method: Any, samples: Sequence[Sample], confidence: Confidence) -> list[dict[str, Cell]]:
    objections = [method.objection(sample) for sample in samples]
    able = [sample for sample, reason in zip(samples, objections, strict=True) if not reason]
    quantity = "fisher_alpha" if isinstance(method, FisherAlpha) else "richness"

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
