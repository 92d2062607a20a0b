"""How well each method predicts these very data."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from unseen.arrays import Floats, Seed
from unseen.data.checks import whole_option
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.methods import Fit, Mixture
from unseen.methods.base import Confidence, Estimate, Undefined, attempt
from unseen.methods.numerics.cooccurrence import has_units
from unseen.methods.protocols import PredictsSpecies, PredictsThroughFilter
from unseen.methods.validation.drift import drift_p_value
from unseen.methods.validation.splits import Split, at_random, by_units
from unseen.prose.wording import sample_notes
from unseen.questions.common.arguments import Given, as_confidence, as_numbers, as_shares
from unseen.questions.common.ask import Data, as_survey, ask
from unseen.questions.common.batches import Batch, in_batches
from unseen.questions.common.choice import MethodChoice, choose
from unseen.questions.predict import hold
from unseen.results import Columns, Result

HIDE = (0.5, 0.75, 0.9)
DRIFT_LEVEL = 0.01  # the chance of a false alarm
FEWEST_UNITS = 6  # fewer have too few orders for any to be that unlikely
SCORES = ("truth", "error", "held", "extra_ratio", "trials")
TOGETHER = 4  # samples in a batch: each is slow
RANDOM, IN_ORDER = "random", "in order"


def backtest(
    data: Data,
    *,
    hide: Given = HIDE,
    repeats: int | None = None,
    method: MethodChoice = "all",
    level: float = 0.95,
    rng: Seed = None,
    workers: int | None = None,
) -> Result:
    """Hide part of the data, predict its new species from the rest, and score each method.

    Each row averages the trials of one method and hidden share. `value`, `low` and `high` are the
    prediction and `truth` what the hidden part held; `error` is the mean miss as a share of the
    truth, and `held` the share of intervals that held it. Where the real units are known, the last
    ones are also hidden in order, and `drift_p` tests whether the species change along it.

    Args:
        hide: The shares of the individuals or units to hide.
        repeats: Random splits for each share. By default 20, and fewer in a large survey.
    """
    survey, confidence = as_survey(data), as_confidence(level, rng)
    shares = as_numbers("hide", as_shares("hide", hide).tolist(), least=0.01, most=0.999).tolist()
    if repeats is None:
        repeats = min(20, math.ceil(100 / len(survey)))
    draws = whole_option("repeats", repeats, least=1, most=1000)

    def drifts(batch: Batch) -> list[tuple[str, float]]:
        return [(s.name, drift_p_value(s, confidence.rng())) for s in batch]

    ordered = list(filter(_ordered, survey.samples))
    drift = dict(chain(*in_batches(drifts, ordered, "drift", workers)))

    def designs(sample: Sample) -> list[tuple[str, float]]:
        kinds = (RANDOM, IN_ORDER) if has_units(sample) else (RANDOM,)
        return [(kind, share) for kind in kinds for share in shares]

    made: dict[tuple[str, float], list[Split]] = {}  # every method gets the same random splits

    def splits(sample: Sample, kind: str, share: float) -> list[Split]:
        if kind == IN_ORDER:
            return [by_units(sample, share, np.arange(sample.effort))]
        if (sample.name, share) not in made:
            if any(earlier != sample.name for earlier, _ in made):
                made.clear()
            generator = confidence.rng()
            made[sample.name, share] = [at_random(sample, share, generator) for _ in range(draws)]
        return made[sample.name, share]

    def points(method: Any, sample: Sample) -> Columns:
        kinds, hidden = zip(*designs(sample), strict=True)
        return {"quantity": ["new_species"] * len(kinds), "split": kinds, "hidden": hidden}

    def row(method: Any, sample: Sample, kind: str, share: float) -> Estimate:
        found = attempt(lambda: _score(method, splits(sample, kind, share), confidence))
        more = {name: found.more.get(name, found.value) for name in SCORES}
        if kind == IN_ORDER:
            more["drift_p"] = np.array([drift.get(sample.name, math.nan)])
        return replace(found, more=more)

    def estimate(method: Any, sample: Sample, asked: Columns) -> Estimate:
        if isinstance(sample, Fit) and isinstance(method, Mixture):
            method = replace(method, prior=sample.prior)  # for the parts that are kept
        return Estimate.join(row(method, sample, *design) for design in designs(sample))

    methods = choose(method, PredictsSpecies, survey)
    result = ask(
        "backtest", survey, methods, confidence, workers, points, estimate, batch_size=TOGETHER
    )
    caveats = Survey(replace(s, notes=_caveats(s, drift.get(s.name))) for s in survey.samples)
    return replace(result, notes=(*result.notes, *_verdict(result), *sample_notes(caveats)))


def _ordered(sample: Sample) -> bool:
    return has_units(sample) and sample.effort >= FEWEST_UNITS and sample.species > 0


def _predict(method: Any, split: Split, confidence: Confidence) -> Estimate:
    kept = split.kept
    method.require(kept)
    extra: Floats = np.array([split.ratio * method.effort(kept)])
    if kept.min_count == 1:
        return hold(method.new_species(kept, extra, confidence), kept, extra)
    if not isinstance(method, PredictsThroughFilter):
        raise Undefined("This method cannot predict how many species will pass the filter.")
    return method.newly_passing(kept, extra, confidence)


def _score(method: Any, splits: list[Split], confidence: Confidence) -> Estimate:
    fits = method.fit([split.kept for split in splits])
    splits = [replace(split, kept=fit) for split, fit in zip(splits, fits, strict=True)]
    found = Estimate.join(attempt(_predict, method, split, confidence) for split in splits)
    answered = ~np.isnan(found.value)
    reason = found.notes[int(answered.argmin())]
    if not answered.any():
        raise Undefined(reason)
    value, low, high = (x[answered] for x in (found.value, found.low, found.high))
    truth, ratio = np.array([(split.new, split.ratio) for split in splits])[answered].T
    return Estimate.of(
        value.mean(),
        low.mean(),
        high.mean(),
        "" if answered.all() else f"Some trials had no answer. {reason}",
        truth=truth.mean(),
        error=abs(value - truth).mean() / max(truth.mean(), 1),
        held=((low <= truth) & (truth <= high)).mean(),
        extra_ratio=ratio.mean(),
        trials=truth.size,
    )


def _verdict(result: Result) -> Iterator[str]:
    """Rank the methods that answered wherever any did, on the random splits."""
    rows = [row for row in result.where(split=RANDOM) if not math.isnan(row["value"])]
    scores: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        scores.setdefault(row["method"], []).append((row["error"], row["held"]))
    if not scores:
        return
    tests = len({(row["sample"], row["hidden"]) for row in rows})
    means = {name: np.mean(pairs, axis=0) for name, pairs in scores.items() if len(pairs) >= tests}
    ranked = sorted(means.items(), key=lambda item: item[1][0])[:3]
    if ranked:
        listed = "; ".join(
            f"{name}, off by {error:.1%} on average, its interval holding {held:.0%} of the time"
            for name, (error, held) in ranked
        )
        yield f"{'Closest on' if len(means) > 1 else 'On'} random splits: {listed}."
    yield (
        "All trials reuse the same data, so small differences between methods mean little, and "
        "the share of intervals that held is rough."
    )


def _caveats(sample: Sample, drift: float | None) -> tuple[str, ...]:
    species, units = sample.terms.species, sample.terms.units
    notes = []
    if sample.min_count > 1:
        notes.append(
            f"Here 'new' means newly reaching the count of {sample.min_count}, the filter."
        )
    if sample.censored:
        notes.append("The censored counts were filled in from their mean before hiding.")
    if sample.units and not has_units(sample):
        notes.append(
            f"Only totals are known, so {species} were hidden independently of each other, and "
            "drift cannot be tested."
        )
    elif drift is not None and drift <= DRIFT_LEVEL:
        notes.append(
            f"The community is drifting: early and late {units}, in the order of the input, hold "
            f"different {species} (p ≤ {DRIFT_LEVEL}). If further {units} continue that order, "
            "every method will predict too few."
        )
    elif drift is not None:
        notes.append(f"There is no clear sign of drift along the order of the {units}.")
    elif sample.units and sample.species:
        notes.append(f"Drift cannot be tested with fewer than {FEWEST_UNITS} {units}.")
    return tuple(notes)
