"""New species by how often the further sample will hold them."""

from unseen.data.survey import Survey
from unseen.errors import OptionError
from unseen.plot.curves import MOST_NAMED, Curve, draw_panels
from unseen.plot.rows import counted_as, distinct, grouped, interval_name, survey_of
from unseen.plot.scales import Scale
from unseen.plot.sheet import Sheet
from unseen.plot.text import capital
from unseen.questions.predict import new_rare_species as ask
from unseen.results import Result, Row, show

CONTEXT = 8  # the counts drawn around a single one


def new_rare_species(result: Result, sheet: Sheet) -> None:
    """A panel for each further effort, and for `times` and `at_most`."""
    survey, rows = survey_of(result), result.to_dicts()
    if len({(row["times"], row["at_most"]) for row in rows}) == 1:
        rows = [more for row in rows for more in _in_context(row, survey, result.level)]
    by_ratio = distinct(rows, "extra_ratio") < distinct(rows, "extra")
    rows = [row for row in rows if row["extra_ratio"] == row["extra_ratio"]] or rows  # not empty
    for row in rows:
        row["k"] = row["times"] or row["at_most"]
        row["kind"] = "exactly k" if row["times"] else "at most k"
        row["effort"] = _effort(row, survey, by_ratio)
    by_method = len(survey) <= MOST_NAMED and len(grouped(rows, "method")) > 1
    panel, series = ("sample", "method") if by_method else ("method", "sample")
    panels = {
        title: [Curve.of(name, own, "k", bars=True) for name, own in grouped(part, series).items()]
        for title, part in grouped(rows, "effort", "kind", panel).items()
    }
    terms, kinds = survey.terms, {row["kind"] for row in rows}
    where = "the further sample" if len(grouped(rows, "effort")) > 1 else rows[0]["effort"]
    counted = counted_as(survey.samples[0])
    label = f"{capital(counted)}, in {where}" + (", at most" if kinds == {"at most k"} else "")
    x = Scale(label + " (k)" * (len(kinds) > 1), counted, "whole", from_zero=False)
    y = Scale(f"New {terms.species}", f"new {terms.species}")
    draw_panels(sheet, panels, x, y, interval_name(result.level, "prediction"))


def _effort(row: Row, survey: Survey, by_ratio: bool) -> str:
    if row.get("own_unit"):
        return f"{show(row['extra_own'])} more {row['own_unit']}"
    if by_ratio:
        ratio = row["extra_ratio"]
        return "as much effort again" if ratio == 1 else f"a further {show(ratio)}× the effort"
    return f"{show(row['extra'])} more {survey[row['sample']].effort_term}"


def _in_context(row: Row, survey: Survey, level: float | None) -> list[Row]:
    """The row with those for the lowest counts."""
    name = "times" if row["times"] else "at_most"
    others = [k for k in range(1, CONTEXT + 1) if k != row[name]]
    try:
        more = ask(
            survey[row["sample"]],
            extra=row["extra"],
            times=others if row["times"] else None,
            at_most=None if row["times"] else others,
            method=row["method"],
            level=level or 0.95,
        )
    except OptionError:  # a method of the user's own, which is unknown by name
        return [row]
    return [row, *(row | {key: r[key] for key in (name, "value", "low", "high")} for r in more)]
