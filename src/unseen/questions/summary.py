"""The headline answers, as a table and in plain words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from unseen.questions.amounts import as_amounts
from unseen.questions.ask import BATCH, Data, as_result, as_survey, sample_notes
from unseen.questions.coverage import coverage as coverage_now
from unseen.questions.effort import effort
from unseen.questions.options import Given, as_confidence, as_shares, only_one
from unseen.questions.predict import new_rare_species, new_species
from unseen.questions.richness import richness
from unseen.questions.wording import about, counted, percent, roughly, share_between, singular, span
from unseen.results import Cell, Result, show
from unseen.sample import Sample
from unseen.survey import Survey

Rows: TypeAlias = dict[str, dict[str, Any]]  # one sample's rows, by quantity

TARGETS = (0.5, 0.95, 0.99, 0.999, 0.9999)
COLUMNS = ("sample", "quantity", "method", "extra", "extra_ratio", "goal", "value", "low", "high")
HEADINGS = (
    "What was seen",
    "How complete it is",
    "What more effort would bring",
    "How many there are in all",
    "What a target would take",
)
NO_CEILING = "No sample can set an upper limit, as very rare ones may always remain."


@dataclass(frozen=True)
class Answer:
    """A heading and a short paragraph, both plain text that may hold the user's own names."""

    heading: str
    text: str


def summary(
    data: Data, *, extra: Given = None, coverage: Given = None, level: float = 0.95
) -> Result:
    """The headline answers by the default method, six rows a sample. `in_words` words them.

    The quantities are species_seen, coverage, new_species, new_rare_species (those seen once),
    richness and extra_effort.

    Args:
        extra: The further effort to predict for. By default, as much again.
        coverage: The target. By default the first of 50%, 95%, 99%, 99.9% and 99.99% that is
            well ahead of the typical sample.
    """
    survey, confidence = as_survey(data), as_confidence(level)
    only_one("extra", as_amounts("extra", extra))
    if coverage is not None:
        only_one("coverage", as_shares("coverage", coverage))
    now = coverage_now(survey, level=level)
    if coverage is None:
        lacking = 1 - np.median([value for value in now["value"] if not math.isnan(value)] or 0)
        coverage = next((goal for goal in TARGETS if 1 - goal < 0.8 * lacking), TARGETS[-1])

    def later(batch: Survey) -> Iterator[tuple[dict[str, Any], ...]]:
        return zip(
            new_species(batch, extra=extra, level=level),
            new_rare_species(batch, extra=extra, level=level),
            richness(batch, level=level),
            effort(batch, coverage=coverage, level=level),
            strict=True,
        )

    # In batches, so that each fit serves every question while it is still kept.
    batches = (Survey(survey.samples[at : at + BATCH]) for at in range(0, len(survey), BATCH))
    answers = (rows for batch in batches for rows in later(batch))
    rows: list[dict[str, Cell]] = []
    for sample, covered, others in zip(survey.samples, now, answers, strict=True):
        seen = {"sample": sample.name, "quantity": "species_seen", "method": "observed", "note": ""}
        for row in (seen | dict.fromkeys(COLUMNS[-3:], sample.species), covered, *others):
            rows.append({name: row.get(name) for name in (*COLUMNS, "note")})
    return as_result("summary", rows, survey, confidence)


def in_words(result: Result) -> list[Answer]:
    """A summary's answers for someone who is no statistician, ending with what to bear in mind."""
    everything = _by_sample(result)
    answered = [(s, rows) for s, rows in everything if not math.isnan(rows["coverage"]["value"])]
    samples = [sample for sample, _ in everything]
    texts = [_seen(samples[0]) if len(samples) == 1 else _seen_in_many(samples)]
    if answered:
        texts += _of_one(*answered[0]) if len(samples) == 1 else _of_many(answered)
    noted = Survey(
        replace(sample, notes=(*sample.notes, *filter(None, [rows["new_species"]["note"]])))
        for sample, rows in everything
    )
    caveats = sample_notes(noted)
    if len(caveats) > 5:
        caveats[4:] = [f"{len(caveats) - 4:,} more notes are in the full table."]
    if answered:
        caveats.append(
            f"Ranges in brackets are meant to hold the truth {100 * (result.level or 0):g} times "
            "in 100. The answers assume that further sampling is done in the same way, and that "
            "what is sampled does not change."
        )
    return [*map(Answer, HEADINGS, texts), Answer("Bear in mind", " ".join(caveats))]


def overview(result: Result) -> Result:
    """A summary as a table for reading, a row a sample. Past 30, only the 10 least complete."""
    everything, notes = _by_sample(result), []
    if len(everything) > 30:
        everything.sort(key=lambda pair: np.nan_to_num(pair[1]["coverage"]["value"], nan=2))
        notes = [f"These are the 10 least complete of the {len(everything):,} samples."]
        del everything[10:]
    table: list[dict[str, Cell]] = []
    for sample, rows in everything:
        known, needed = not math.isnan(rows["coverage"]["value"]), rows["extra_effort"]
        answers = {
            "coverage": known and percent(rows["coverage"]["value"]),
            "new with more": known and about(rows["new_species"]),
            "at least in all": known and math.floor(rows["richness"]["low"]),
            f"more for {percent(needed['goal'])}": known and _needed_briefly(needed),
        }
        seen: dict[str, Cell] = {"sample": sample.name, sample.effort_term: sample.effort}
        table.append(
            seen
            | {f"{sample.terms.species} seen": sample.species}
            | (answers if known else dict.fromkeys(answers))
        )
    return Result.from_rows("overview", table, notes)


def _by_sample(result: Result) -> list[tuple[Sample, Rows]]:
    assert isinstance(result.source, Survey)
    rows: dict[str, Rows] = {}
    for row in result:
        rows.setdefault(row["sample"], {})[row["quantity"]] = row
    return [(result.source[name], own) for name, own in rows.items()]


def _once(sample: Sample) -> str:
    return "only once" if sample.units is None else f"in only one {singular(sample.terms.units)}"


def _seen(sample: Sample) -> str:
    text = (
        f"{counted(sample.species, sample.terms.species)} in "
        f"{counted(sample.effort, sample.effort_term)}."
    )
    if sample.min_count > 1 or not sample.counts.size:
        return text
    f1 = sample.f(1)
    return (
        f"{text} {show(f1) if f1 else 'None'} {'were' if f1 > 1 else 'was'} seen {_once(sample)}."
    )


def _coverage(sample: Sample, share: str) -> str:
    terms = sample.terms
    if sample.units is None:
        return f"{share} of further {terms.individuals} would be of {terms.species} already seen"
    return f"{share} of the {terms.species} in a further {singular(terms.units)} would be known"


def _more(sample: Sample, row: dict[str, Any]) -> str:
    more = counted(round(row["extra"]), f"more {sample.effort_term}")
    return f"As much effort again ({more})" if row["extra_ratio"] == 1 else f"Taking {more}"


def _needed_briefly(row: dict[str, Any]) -> str:
    return "met" if row["value"] == 0 else "maybe never" if math.isinf(row["value"]) else about(row)


def _of_one(sample: Sample, rows: Rows) -> list[str]:
    species, covered, new = sample.terms.species, rows["coverage"], rows["new_species"]
    complete = f"About {_coverage(sample, share_between(covered))}. This is called coverage."
    if 0.75 < covered["value"] < 1:
        complete += f" About 1 in {roughly(1 / (1 - covered['value']))} would be new."
    if math.isnan(new["value"]):
        brings = new["note"]
    elif new["value"] < 0.5:
        brings = f"{_more(sample, new)} would probably add no new {species} ({span(new)})."
    else:
        brings = (
            f"{_more(sample, new)} would add about {about(new, f'new {species}')}. Of those, about "
            f"{about(rows['new_rare_species'])} would be rare, seen {_once(sample)}."
        )
    least = math.floor(rows["richness"]["low"])
    in_all = f"At least {counted(least, species)}, " + (
        f"which is {least - sample.species:,} more than the data hold."
        if least > sample.species
        else "the number already seen."
    )
    return [complete, brings, f"{in_all} {NO_CEILING}", _takes(sample, rows["extra_effort"])]


def _takes(sample: Sample, row: dict[str, Any]) -> str:
    goal = f"{percent(row['goal'])} coverage"
    if row["value"] == 0:
        return f"{goal} is already reached{', though not for certain' if row['high'] else ''}."
    if not math.isfinite(row["value"]):
        far = f"{goal} is too far off to put a number on, and may never be reached."
        return row["note"] if row["goal"] == 1 else far
    ratio = row["extra_ratio"]
    scale = f"{roughly(ratio)} times" if ratio >= 1 else f"{roughly(100 * ratio)}% of"
    return (
        f"Reaching {goal} would take about {about(row, f'more {sample.effort_term}')}, which is "
        f"{scale} the effort so far."
    )


def _range(values: Sequence[float], term: str) -> str:
    low, high = round(min(values)), round(max(values))
    return counted(high, term) if low == high else f"{low:,} to {counted(high, term)}"


def _seen_in_many(samples: Sequence[Sample]) -> str:
    return (
        f"{len(samples):,} samples, each answered on its own. They hold "
        f"{_range([s.species for s in samples], samples[0].terms.species)} each, in "
        f"{_range([s.effort for s in samples], samples[0].effort_term)}."
    )


def _of_many(answered: Sequence[tuple[Sample, Rows]]) -> list[str]:
    def column(quantity: str, name: str = "value") -> list[float]:
        return [x for _, rows in answered if not math.isnan(x := rows[quantity][name])] or [0]

    first, rows = answered[0]
    species, covered = first.terms.species, column("coverage")
    worst, best = (answered[int(pick(covered))][0].name for pick in (np.argmin, np.argmax))
    complete = (
        f"In the typical sample, {_coverage(first, percent(float(np.median(covered))))}. This is "
        f"called coverage. It runs from {percent(min(covered))} in {worst} to "
        f"{percent(max(covered))} in {best}."
    )
    more = "As much effort again"
    if set(column("new_species", "extra_ratio")) != {1}:
        more = f"Taking {_range(column('new_species', 'extra'), f'more {first.effort_term}')}"
    new = column("new_species")
    brings = f"{more} would probably add no new {species} to any one sample."
    if max(new) >= 0.5:
        brings = (
            f"{more} would add about {_range(new, f'new {species}')} to each sample. In all, "
            f"{sum(column('new_rare_species')) / sum(new):.0%} of those would be rare, seen "
            f"{_once(first)}."
        )
    least = [math.floor(low) for low in column("richness", "low")]
    in_all = f"At least {_range(least, species)}, depending on the sample. {NO_CEILING}"
    needed = np.array(column("extra_effort"))
    met, never = int((needed == 0).sum()), int(np.isinf(needed).sum())
    takes = f"{percent(rows['extra_effort']['goal'])} coverage is reached in "
    takes += f"{met or 'none'} of the {needed.size:,} samples."
    if rest := needed[(needed > 0) & np.isfinite(needed)].tolist():
        more = _range([float(f"{extra:.2g}") for extra in rest], f"more {first.effort_term}")
        who = f"{len(rest):,}" if never else "The rest" if met else "They"
        takes += f" {who} would need about {more}{' each' * (len(rest) > 1)}."
    if never:
        takes += f" {never:,} may never reach it."
    return [complete, brings, in_all, takes]
