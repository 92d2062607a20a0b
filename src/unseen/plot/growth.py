"""What grows with effort: species, other Hill numbers and coverage."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from unseen.arrays import Floats
from unseen.errors import OptionError
from unseen.methods.mixture import Mixture
from unseen.plot.curves import (
    MOST_ASKED,
    MOST_NAMED,
    Curve,
    draw_curves,
    draw_panels,
    spaced,
    table_of,
)
from unseen.plot.dots import draw_dots, height_for
from unseen.plot.rows import (
    Row,
    column,
    distinct,
    effort_term,
    grouped,
    interval_name,
    reason,
    survey_of,
)
from unseen.plot.scales import Scale
from unseen.plot.sheet import COLOURS, INK, Sheet
from unseen.plot.text import capital
from unseen.questions.coverage import coverage as ask_coverage
from unseen.questions.curve import curve as ask_curve
from unseen.questions.points import effort_of
from unseen.questions.predict import new_species as ask_new_species
from unseen.questions.wording import percent
from unseen.results import Result, show
from unseen.sample import Sample
from unseen.survey import Survey

WITHIN = np.linspace(0, 1, 21)[1:] ** 2  # shares of the sample, closer where the curve bends
STEPS = 20  # points beyond it
FAR = 25  # times the sample; a curve that runs further is drawn on a log scale


@dataclass(frozen=True)
class Ruler:
    """The effort axis: individuals or units, or the user's own unit."""

    scale: Scale
    own_so_far: float | None = None

    @classmethod
    def of(cls, survey: Survey, rows: Sequence[Row], reach: float) -> "Ruler":
        """`reach` is the farthest total effort drawn, as a multiple of the sample."""
        efforts = [sample.effort for sample in survey.samples if sample.effort] or [1]
        own = _own_unit(rows)
        term, wide = own[1] if own else effort_term(survey), max(efforts) / min(efforts)
        far = reach > FAR or (not own and wide > 10 * FAR)
        scale = Scale(capital(term), term, "log" if far else "number" if own else "whole")
        return cls(scale, own[0] if own else None)

    def x(self, sample: Sample, ratios: Floats) -> Floats:
        """Where these multiples of the sample lie."""
        return ratios * (self.own_so_far or _effort(sample))

    def beyond(self, reach: float) -> Floats:
        """Multiples of the sample past it, up to `reach`."""
        spacing = np.geomspace if self.scale.kind == "log" else np.linspace
        return spacing(1, reach, STEPS + 1)[1:] if reach > 1 else np.empty(0)


def _own_unit(rows: Sequence[Row]) -> tuple[float, str] | None:
    for row in rows:
        for name in ("extra", "size"):
            if 0 < (row.get(f"{name}_own") or 0) < math.inf:
                return row[f"{name}_own"] / row[f"{name}_ratio"], row["own_unit"]
    return None


def _effort(sample: Sample) -> float:
    """With any individuals that a filter is inferred to have removed."""
    return effort_of(Mixture(), sample)


def _reach(ratios: Floats, least: float = 1) -> float:
    return float(ratios[np.isfinite(ratios)].max(initial=least))


def _multiples(ratios: Floats) -> list[str]:
    return [f"{ratio!r}x" for ratio in ratios.tolist()]


def _by_sample_and_method(
    sheet: Sheet, survey: Survey, rows: Sequence[Row], make: Callable[[str, list[Row]], Curve]
) -> dict[str, list[Curve]]:
    """Methods are compared within a panel while the samples are few, and otherwise samples."""
    if len(survey) > MOST_ASKED:
        ranked = sorted(survey.samples, key=lambda sample: sample.species)
        kept = {sample.name for sample in spaced(ranked, MOST_ASKED)}
        rows = [row for row in rows if row["sample"] in kept]
        sheet.remarks.append(
            f"{MOST_ASKED} of the {len(survey):,} samples are drawn, evenly spaced from the "
            f"fewest {survey.terms.species} to the most."
        )
    by_method = distinct(rows, "method") > 1 and len(survey) <= MOST_NAMED
    panel, series = ("sample", "method") if by_method else ("method", "sample")
    return {
        title: [make(name, own) for name, own in grouped(part, series).items()]
        for title, part in grouped(rows, panel).items()
    }


def _further(question: Callable[..., Result], sample: Sample, row: Row, **how: object) -> list[Row]:
    """More points by a row's method. There are none if it is the user's own, unknown by name."""
    try:
        return question(sample, method=row["method"], **how).to_dicts()
    except OptionError:
        return []


def summary(result: Result, sheet: Sheet) -> None:
    predicted = result.where(quantity="new_species")
    ratios = sorted({r for r in predicted["extra_ratio"] if r == r})
    if not ratios:
        predicted = ask_new_species(survey_of(result), level=result.level or 0.95)
    new_species(predicted, sheet)


def new_species(result: Result, sheet: Sheet) -> None:
    """The discovery curve. The band is the prediction's own, so it opens from the sample."""
    survey, rows = survey_of(result), result.to_dicts()
    ruler = Ruler.of(survey, rows, 1 + _reach(column(rows, "extra_ratio"), 0))
    make = partial(_discovery, survey, ruler, result.level)
    panels = _by_sample_and_method(sheet, survey, rows, make)
    band = interval_name(result.level, "prediction")
    draw_panels(sheet, panels, ruler.scale, _species_scale(survey, sheet), band)


def _species_scale(survey: Survey, sheet: Sheet) -> Scale:
    species = survey.terms.species
    if any(sample.min_count > 1 for sample in survey.samples):
        sheet.remarks.append(f"The {species} that were filtered out are inferred, and included.")
    return Scale(capital(species), species, "whole")


def _discovery(
    survey: Survey, ruler: Ruler, level: float | None, name: str, rows: list[Row]
) -> Curve:
    sample, marks = survey[rows[0]["sample"]], table_of(rows, "extra_ratio")
    inside = "mixture" if sample.min_count > 1 else "rarefaction"
    within = table_of(ask_curve(sample, size=_multiples(WITHIN), method=inside).to_dicts(), "size")
    if np.isnan(within[1, -1]) or np.isnan(marks[1]).all():
        return Curve(name, np.empty((4, 0)), note=reason(rows))
    ratios = ruler.beyond(1 + _reach(marks[0], 0)) - 1
    more = _further(ask_new_species, sample, rows[0], extra_ratio=ratios, level=level)
    beyond = np.c_[table_of(more, "extra_ratio"), marks]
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
        y = _species_scale(survey, sheet)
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


def _coverage(
    survey: Survey, ruler: Ruler, level: float | None, reach: float, name: str, rows: list[Row]
) -> Curve:
    sample = survey[rows[0]["sample"]]
    ratios = np.r_[WITHIN, ruler.beyond(reach)]
    ratios = ratios[ratios * sample.effort >= 1]
    more = _further(ask_coverage, sample, rows[0], size=_multiples(ratios), level=level)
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
        row["ratio"] = row["size"] / (_effort(survey[row["sample"]]) or math.nan)
    ruler = Ruler.of(survey, rows, _reach(column(rows, "ratio")))

    def make(name: str, own: list[Row]) -> Curve:
        marks = table_of([row for row in own if row["ratio"] != 1], "ratio")
        found = _coverage(survey, ruler, result.level, _reach(marks[0], 2), name, own)
        marks[0] = ruler.x(survey[own[0]["sample"]], marks[0])
        return replace(found, marks=marks)

    panels = _by_sample_and_method(sheet, survey, rows, make)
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
    reach = max(2, 1.25 * (1 + _reach(ratios, 0)))
    if len(rows) == 1 and 0 < rows[0]["value"] < math.inf:
        worst = rows[0]["high"] / rows[0]["value"] * rows[0]["extra_ratio"]
        reach = min(max(reach, 1.05 * (1 + worst)), 4 * reach)
    ruler = Ruler.of(survey, rows, reach)

    def make(name: str, own: list[Row]) -> Curve:
        sample = survey[own[0]["sample"]]
        if by_coverage:
            found = _coverage(survey, ruler, level, reach, name, own)
        else:
            end = _further(ask_new_species, sample, own[0], extra_ratio=reach - 1, level=level)
            found = _discovery(survey, ruler, level, name, end or own)
        needed = column(own, "extra_ratio")
        x = ruler.x(sample, 1 + needed[(needed > 0) & (needed < reach)])
        y = np.interp(x, *found.points[:2]) if found.points.size else x * math.nan
        return replace(found, marks=np.array([x, y, y, y]))

    panels = _by_sample_and_method(sheet, survey, rows, make)
    curves = [
        replace(curve, name=", ".join(filter(None, [title, curve.name])))
        for title, part in panels.items()
        for curve in part
    ]
    y = COVERAGE if by_coverage else _species_scale(survey, sheet)
    sheet.frame(ax, ruler.scale, y)
    draw_curves(sheet, ax, curves, ruler.scale, y, interval_name(level))
    if not ax.has_data():
        return
    if any(curve.marks.size for curve in curves):
        sheet.key("Target reached", marker="o", markerfacecolor="white", linestyle="")
    for goal in goals:
        ax.axhline(goal, color=INK, linewidth=0.9, linestyle=":")
        sheet.key(f"Target: {', '.join(map(percent, goals))}", linewidth=0.9, linestyle=":")
    if by_coverage:
        _fit_coverage(ax, curves, goals)


def _needed(sheet: Sheet, ax: Axes, survey: Survey, rows: list[Row], level: float | None) -> None:
    own, goals = _own_unit(rows), distinct(rows, "goal")
    term = own[1] if own else effort_term(survey)
    listed = []
    for name, part in grouped(rows, "sample", "method").items():
        for row in part:
            unit = own[0] / (_effort(survey[row["sample"]]) or math.nan) if own else 1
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
