"""Coverage against effort, and what a target takes."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from unseen.data.survey import Survey
from unseen.plot.curves import (
    MOST_NAMED,
    Curve,
    draw_curves,
    draw_panels,
    pick,
    table_of,
)
from unseen.plot.discovery import discovery_curve, species_scale
from unseen.plot.dots import draw_dots, height_for
from unseen.plot.rows import column, distinct, grouped, interval_name, reason, survey_of
from unseen.plot.ruler import (
    WITHIN,
    Ruler,
    by_sample_and_method,
    effort_so_far,
    farthest,
    further,
    multiples,
    own_unit,
)
from unseen.plot.scales import Scale
from unseen.plot.sheet import COLOURS, INK, Sheet
from unseen.prose.wording import effort_term, percent
from unseen.questions.coverage import coverage as ask_coverage
from unseen.questions.predict import new_species as ask_new_species
from unseen.results import Result, Row, show


def _coverage(
    survey: Survey, ruler: Ruler, level: float | None, reach: float, name: str, rows: list[Row]
) -> Curve:
    sample = survey[rows[0]["sample"]]
    ratios = np.r_[WITHIN, ruler.beyond(reach)]
    ratios = ratios[ratios * sample.effort >= 1]
    more = further(ask_coverage, sample, rows[0], size=multiples(ratios), level=level)
    points = table_of(more, "size")
    points[0] = ruler.x(sample, ratios[: len(more)])
    return Curve(name, points, ruler.x(sample, np.ones(1))[0], reason([*rows, *more]))


COVERAGE = Scale("Coverage", "coverage", "coverage")


def _fit_coverage(ax: Axes, curves: Sequence[Curve], goals: Sequence[float] = ()) -> None:
    """Show the region of the samples and the targets. A band may run to 100%, off the top."""
    values = np.concatenate([*(c.points[1] for c in curves), goals])
    lacking = 1 - values[values < 1].max(initial=0.2)
    if goals:
        lacking = max(lacking, (1 - max(goals)) / 5)
    shown = np.concatenate([*(np.r_[c.observed[1], c.marks[1]] for c in curves), goals])
    if ax.has_data():
        ax.set_ylim(
            max(0, 1 - 12 * max(1 - shown.min(initial=1), lacking)), 1 - lacking**1.15 * 0.9
        )


def coverage(result: Result, sheet: Sheet) -> None:
    """Coverage against effort, with the points that were asked about."""
    survey, rows = survey_of(result), result.to_dicts()
    for row in rows:
        row["ratio"] = row["size"] / (effort_so_far(survey[row["sample"]]) or math.nan)
    ruler = Ruler.of(survey, rows, farthest(column(rows, "ratio")))

    def make(name: str, own: list[Row]) -> Curve:
        marks = table_of([row for row in own if row["ratio"] != 1], "ratio")
        found = _coverage(survey, ruler, result.level, farthest(marks[0], 2), name, own)
        marks[0] = ruler.x(survey[own[0]["sample"]], marks[0])
        return replace(found, marks=marks)

    panels = by_sample_and_method(sheet, survey, rows, make)
    for ax in draw_panels(sheet, panels, ruler.scale, COVERAGE, interval_name(result.level)):
        _fit_coverage(ax, [curve for curves in panels.values() for curve in curves])


def effort(result: Result, sheet: Sheet) -> None:
    """For each kind of target: the curve that climbs to it, and the effort that it takes."""
    survey, rows = survey_of(result), result.to_dicts()
    targets = grouped(rows, "target")
    lines = distinct(rows, "sample") * distinct(rows, "method")
    beside = sheet.is_own and len(rows) > len(targets)
    height = max(2.9, height_for(lines, distinct(rows, "goal"))) if beside else 0
    axes = iter(sheet.panels(len(targets) * (1 + beside), columns=1 + beside, height=height))
    for own in targets.values():
        _climb(sheet, next(axes), survey, own, result.level)
        if beside:
            _needed(sheet, next(axes), survey, own, result.level)


def _goal(row: Row, species: str) -> str:
    if row["target"] == "new_species":
        return f"{show(row['goal'])} new {species}"
    return percent(row["goal"]) + (" coverage" if row["target"] == "coverage" else " found")


def _climb(sheet: Sheet, ax: Axes, survey: Survey, rows: list[Row], level: float | None) -> None:
    by_coverage = rows[0]["target"] == "coverage"
    goals = sorted({row["goal"] for row in rows if by_coverage and row["goal"] < 1})
    ratios = np.sort(column(rows, "extra_ratio"))
    ratios = ratios[np.isfinite(ratios)]
    if len(survey) > MOST_NAMED:  # the farthest few must not squeeze the rest
        ratios = ratios[: math.ceil(0.9 * ratios.size)]
    reach = max(2, 1.25 * (1 + farthest(ratios, 0)))
    if len(rows) == 1 and 0 < rows[0]["value"] < math.inf:
        worst = rows[0]["high"] / rows[0]["value"] * rows[0]["extra_ratio"]
        reach = min(max(reach, 1.05 * (1 + worst)), 4 * reach)
    ruler = Ruler.of(survey, rows, reach)

    def make(name: str, own: list[Row]) -> Curve:
        sample = survey[own[0]["sample"]]
        if by_coverage:
            found = _coverage(survey, ruler, level, reach, name, own)
        else:
            end = further(ask_new_species, sample, own[0], extra_ratio=reach - 1, level=level)
            found = discovery_curve(survey, ruler, level, name, end or own)
        needed = column(own, "extra_ratio")
        x = ruler.x(sample, 1 + needed[(needed > 0) & (needed < reach)])
        y = np.interp(x, *found.points[:2]) if found.points.size else x * math.nan
        return replace(found, marks=np.array([x, y, y, y]), marked="Target reached")

    panels = by_sample_and_method(sheet, survey, rows, make)
    curves = [
        replace(curve, name=", ".join(filter(None, [title, curve.name])))
        for title, part in panels.items()
        for curve in part
    ]
    y = COVERAGE if by_coverage else species_scale(survey, sheet)
    sheet.frame(ax, ruler.scale, y)
    draw_curves(sheet, ax, curves, pick(sheet, [curves]), ruler.scale, y, interval_name(level))
    if not ax.has_data():
        return
    for goal in goals:
        ax.axhline(goal, color=INK, linewidth=0.9, linestyle=":")
        sheet.key(f"Target: {', '.join(map(percent, goals))}", linewidth=0.9, linestyle=":")
    if by_coverage:
        _fit_coverage(ax, curves, goals)


def _needed(sheet: Sheet, ax: Axes, survey: Survey, rows: list[Row], level: float | None) -> None:
    own, goals = own_unit(rows), distinct(rows, "goal")
    term = own[1] if own else effort_term(survey)
    listed = []
    for name, part in grouped(rows, "sample", "method").items():
        for row in part:
            unit = own[0] / (effort_so_far(survey[row["sample"]]) or math.nan) if own else 1
            goal = _goal(row, survey.terms.species)
            amounts = {key: row[key] * unit for key in ("value", "low", "high")}
            listed.append(row | amounts | {"line": name or goal, "goal": goal if name else ""})
    aim = f" for {_goal(rows[0], survey.terms.species)}" if goals == 1 else " needed"
    scale = Scale(f"More {term}{aim}", f"more {term}", "number" if own else "whole")
    sheet.frame(ax, scale, None)
    matched = goals == 1 and distinct(listed, "line") <= len(COLOURS) >= len(survey)
    matched &= 1 in (len(survey), distinct(rows, "method"))
    if goals > 1:  # colours stand for samples in the panel beside, so each goal gets a line
        listed = [
            row | {"line": ": ".join(filter(None, [row["line"], row["goal"]]))} for row in listed
        ]
    draw_dots(
        sheet, ax, listed, "line", scale, interval_name(level), "line", colour_by_line=matched
    )
