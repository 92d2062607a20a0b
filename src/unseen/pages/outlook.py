"""What 2, 5 and 10 times the effort would give, as a table and in words."""

import math
import re
from collections.abc import Mapping
from typing import Any

from unseen.data.survey import Survey
from unseen.pages.page import Entry, Table
from unseen.plot.text import capital
from unseen.prose.summary import Answer
from unseen.prose.wording import (
    ESTIMATE,
    about,
    effort_term,
    part,
    percent,
    plain,
    share_between,
    singular,
    spanned,
)
from unseen.questions.amounts import Given
from unseen.questions.coverage import coverage
from unseen.questions.curve import curve
from unseen.questions.predict import new_species
from unseen.results import Result, Row, show

MULTIPLES = (2, 5, 10)  # of the effort so far, in all
READS = ("reads", "read pairs", "sequences", "k-mers")


def is_sequencing(survey: Survey) -> bool:
    return effort_term(survey) in READS


def outlook(
    survey: Survey, extra: Given, so_far: float | str | None, cost: float | None, level: float
) -> Result:
    """new_species, now and later, with the total and the share of the next draws that is new."""
    ratios = [0, *(multiple - 1 for multiple in MULTIPLES)]
    asked: dict[str, Any] = {"extra": extra, "extra_ratio": ratios, "so_far": so_far}
    new = new_species(survey, **asked, cost=cost, level=level)
    covered = coverage(survey, **asked, level=level)
    seen = {sample.name: float(sample.species) for sample in survey.samples}
    if filtered := [sample for sample in survey.samples if sample.min_count > 1]:
        seen |= {row["sample"]: row["value"] for row in curve(Survey(filtered), size="1x")}
    rows: dict[str, dict[float, Row]] = {}
    for row, share in zip(new, covered, strict=True):
        note, base = row.pop("note"), seen[row["sample"]]
        row["size"] = share["size"]
        row |= _named("total", *(base + row[name] for name in ESTIMATE))
        row |= _named("share_new", *(1 - share[name] for name in ("value", "high", "low")))
        rows.setdefault(row["sample"], {})[row["extra"]] = row | {"note": note}
    ordered = [own[amount] for own in rows.values() for amount in sorted(own)]
    return Result.from_rows("outlook", ordered, level=level)


def _named(name: str, value: float, low: float, high: float) -> Row:
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def whole(row: Mapping[str, Any]) -> Entry:
    """A count with its range, as a cell."""
    if math.isinf(row["value"]):
        return "maybe never", math.inf
    exact = row["low"] == row["high"]
    return f"{row['value']:,.0f}" if exact else _in_millions(about(row), "M"), row["value"]


def _in_millions(text: str, word: str) -> str:
    """Only numbers already rounded to thousands, so that no digit is lost."""

    def shorter(match: re.Match[str]) -> str:
        return f"{int(match[0].replace(',', '')) / 1e6:,.12g}{word}"

    return re.sub(r"\d+(,\d{3})+,000(?!,)", shorter, text)


def share(row: Mapping[str, Any]) -> Entry:
    return None if math.isnan(row["value"]) else (share_between(row), row["value"])


def _distinct(survey: Survey) -> str:
    return "distinct molecules" if survey.terms.species == "molecules" else survey.terms.species


def outlook_table(survey: Survey, result: Result) -> Table:
    species, term = survey.terms.species, effort_term(survey)
    word = "depth" if is_sequencing(survey) else "effort"
    incidence = survey.samples[0].units is not None
    novelty = f"New in the next {singular(term)}" if incidence else f"Next {term} that are new"
    rows = []
    for row in result:
        if math.isnan(row["value"]):
            continue
        multiple, later = 1 + row["extra_ratio"], row["extra"] > 0
        cells: dict[str, Entry] = {
            "Sample": row["sample"] if len(survey) > 1 else None,
            capital(word): (f"{show(multiple)}×" if later else "now", multiple),
            f"{capital(term)} in all": round(row["size"]),
        }
        if "own_unit" in row:
            cells[f"More {row['own_unit']}"] = row["extra_own"]
        cells[f"{capital(_distinct(survey))} in all"] = whole(part(row, "total"))
        cells[f"New {species}"] = whole(row) if later else None
        cells[novelty] = share(part(row, "share_new"))
        if species == "molecules" and not incidence:
            duplicates = max(0, 1 - row["total"] / row["size"])
            cells["Duplicates overall"] = (percent(duplicates), duplicates)
        if "cost" in row and later:
            cells["Further cost"] = row["cost"]
            if math.isfinite(each := row["cost_per_species"]):
                cells[f"Cost per new {singular(species)}"] = (
                    spanned(part(row, "cost_per_species")),
                    each,
                )
        rows.append(cells)
    caption = f"What more {word} would give. 2× is twice the {word} so far in all."
    return Table.of("outlook", caption, rows, result)


def depth_answer(survey: Survey, result: Result) -> Answer:
    """What a sequencing lab asks first, and the summary does not say."""
    rows = [row for row in result if not math.isnan(row["value"])]
    return Answer("Is it worth sequencing deeper?", _deeper(survey, rows))


def _deeper(survey: Survey, rows: list[Row]) -> str:
    reads, species = effort_term(survey), plain(survey.terms.species)
    now, *later = ([row for row in rows if row["extra_ratio"] == m - 1] for m in (1, *MULTIPLES))
    aside = " Coverage below is the share that is not new, and not depth over the genome."
    if len(survey) > 1:
        least, most = (pick(now, key=lambda row: row["share_new"]) for pick in (min, max))
        return (
            f"The share of the next {reads} that would be of new {species} runs from "
            f"{percent(least['share_new'])} in {least['sample']} to {percent(most['share_new'])} "
            f"in {most['sample']}. Deeper sequencing pays best where it is highest.{aside}"
        )
    totals = [_in_millions(about(part(row, "total")), " million") for [row] in later]
    rest = "".join(f"; at {m} times, {t}" for m, t in zip(MULTIPLES[1:], totals[1:], strict=True))
    first, last = (share_between(part(own[0], "share_new")) for own in (now, later[-1]))
    return (
        f"About {first} of the next {reads} would be of new {species}. At {MULTIPLES[0]} times the "
        f"present depth, the {_distinct(survey)} would number about {totals[0]}{rest}. By then, "
        f"{last} of further {reads} would be new.{aside}"
    )
