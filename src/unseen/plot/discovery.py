"""Species, and other Hill numbers, against effort."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from unseen.data.survey import Survey
from unseen.plot.curves import (
    Curve,
    draw_panels,
    table_of,
)
from unseen.plot.rows import column, distinct, grouped, interval_name, reason, survey_of
from unseen.plot.ruler import (
    WITHIN,
    Ruler,
    by_sample_and_method,
    farthest,
    further,
    multiples,
)
from unseen.plot.scales import Scale
from unseen.plot.sheet import Sheet
from unseen.plot.text import capital
from unseen.prose.wording import effort_term
from unseen.questions.curve import curve as ask_curve
from unseen.questions.predict import new_species as ask_new_species
from unseen.results import Result, Row


def summary(result: Result, sheet: Sheet) -> None:
    predicted = result.where(quantity="new_species")
    if not len(predicted):
        predicted = ask_new_species(survey_of(result), level=result.level or 0.95)
    new_species(predicted, sheet)


def new_species(result: Result, sheet: Sheet) -> None:
    """The discovery curve. The band is the prediction's own, so it opens from the sample."""
    survey, rows = survey_of(result), result.to_dicts()
    ruler = Ruler.of(survey, rows, 1 + farthest(column(rows, "extra_ratio"), 0))
    make = partial(discovery_curve, survey, ruler, result.level)
    panels = by_sample_and_method(sheet, survey, rows, make)
    band = interval_name(result.level, "prediction")
    draw_panels(sheet, panels, ruler.scale, species_scale(survey, sheet), band)


def species_scale(survey: Survey, sheet: Sheet) -> Scale:
    species = survey.terms.species
    if any(sample.min_count > 1 for sample in survey.samples):
        sheet.remarks.append(f"The {species} that were filtered out are inferred, and included.")
    return Scale(capital(species), species, "whole")


def discovery_curve(
    survey: Survey, ruler: Ruler, level: float | None, name: str, rows: list[Row]
) -> Curve:
    sample, marks = survey[rows[0]["sample"]], table_of(rows, "extra_ratio")
    inside = "mixture" if sample.min_count > 1 else "rarefaction"
    within = table_of(ask_curve(sample, size=multiples(WITHIN), method=inside).to_dicts(), "size")
    if np.isnan(within[1, -1]) or np.isnan(marks[1]).all():
        return Curve(name, np.empty((4, 0)), note=reason(rows))
    ratios = ruler.beyond(1 + farthest(marks[0], 0)) - 1
    more = further(ask_new_species, sample, rows[0], extra_ratio=ratios, level=level)
    filling = table_of(more, "extra_ratio")
    beyond = np.c_[filling[:, ~np.isin(filling[0], marks[0])], marks]
    for table in (beyond, marks):
        table[0] = ruler.x(sample, 1 + table[0])
        table[1:] += within[1, -1]
    within[0], within[2:] = ruler.x(sample, WITHIN), within[1]
    origin = np.zeros((4, int(ruler.scale.kind != "log")))
    points = np.c_[origin, within[:, WITHIN * sample.effort >= 1], beyond]
    return Curve(name, points, within[0, -1], marks=marks)


def curve(result: Result, sheet: Sheet) -> None:
    """A panel for each order, against effort or, where that was the base, against coverage."""
    survey, rows = survey_of(result), result.to_dicts()
    species, term, times = survey.terms.species, effort_term(survey), rows[0].get("times")
    by_coverage = rows[0].get("base") == "coverage" and "coverage" in rows[0]
    along = "coverage" if by_coverage else "size"
    x = (
        Scale("Coverage", "coverage", "share")
        if by_coverage
        else Scale(capital(term), term, "whole")
    )
    y = Scale(f"Effective number of {species}", f"effective {species}")
    if times or not any(result["q"]):
        y = species_scale(survey, sheet)
        y = replace(y, label=f"{y.label} seen at least {times} times") if times else y
    elif distinct(rows, "q") == 1:
        y = replace(y, label=f"{y.label} (q = {rows[0]['q']:g})")

    def make(name: str, own: list[Row]) -> Curve:
        seen = [row for row in own if row.get("point") in ("interpolated", "observed")]
        turn = column(seen, along).max(initial=-math.inf)
        if not any(row["point"] == "observed" for row in seen):
            turn = np.nextafter(turn, math.inf)
        return Curve.of(name, own, along, turn=turn)

    series = "method" if len(survey) == 1 else "sample"
    panels = {
        title: [make(name, own) for name, own in grouped(part, series).items()]
        for title, part in grouped(rows, "q", *["method"] * (len(survey) > 1)).items()
    }
    draw_panels(sheet, panels, x, y, interval_name(result.level))
