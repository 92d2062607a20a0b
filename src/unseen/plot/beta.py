"""Beta diversity, evenness and completeness."""

import math

from unseen.plot.canvas.curves import Curve, draw_curves, draw_panels, pick
from unseen.plot.canvas.dots import draw_dots, height_for
from unseen.plot.canvas.rows import arranged, distinct, grouped, title, values
from unseen.plot.canvas.scales import Scale
from unseen.plot.canvas.sheet import Sheet
from unseen.plot.estimates import draw_pairs, side_by_side
from unseen.prose.wording import capital, interval_name, percent
from unseen.results import Result, Row

FEWEST_POINTS = 4  # that make a curve
ORDER = Scale("Order q", "(order q)")
COVERAGE = Scale.of("coverage", "share", from_zero=False)
NAMES = {
    "alpha": "Alpha (one site)",
    "gamma": "Gamma (sites pooled)",
    "beta": "Beta (effective sites)",
    "turnover": "Turnover",
    "nestedness": "Nestedness",
    "completeness": "Sample completeness",
}
AT_ZERO = {"1-C": "Sørensen", "1-U": "Jaccard"}
BLANK: Row = dict.fromkeys(("value", "low", "high"), math.nan)
ASIDE = ("1-U", "1-V", "1-S")  # they only rescale beta again


def _name(rows: list[Row]) -> str:
    quantity = rows[0]["quantity"]
    if quantity in AT_ZERO and values(rows, "q") == [0]:
        return f"{AT_ZERO[quantity]} dissimilarity ({quantity})"
    kind = "Evenness" if quantity.startswith("E") else "Dissimilarity"
    return NAMES.get(quantity, f"{kind} {quantity}")


def _scale(rows: list[Row]) -> Scale:
    return Scale(_name(rows), from_zero=rows[0]["quantity"] != "beta")


def _with_series(rows: list[Row], *names: str) -> list[Row]:
    """Named by whichever of these columns vary in the whole figure."""
    varying = [name for name in names if distinct(rows, name) > 1]
    return [row | {"series": title(row, *varying) or None} for row in rows]


def _common(rows: list[Row]) -> str:
    """What every row shares, to follow a label."""
    said = f", q = {rows[0]['q']:g}" * (distinct(rows, "q") == 1)
    if distinct(rows, "coverage") == 1:
        said += f", at {percent(rows[0]['coverage'])} coverage"
    return said


def beta(result: Result, sheet: Sheet) -> None:
    """A panel a quantity: curves over many coverages or orders, and otherwise dots."""
    rows = result.to_dicts()
    if "" in result.columns:  # a square table
        pairs = [
            BLANK | {"sample": row[""], "other": other, "value": row[other]}
            for at, row in enumerate(rows, 1)
            for other in result[""][at:]
        ]
        return draw_pairs(sheet, pairs, Scale("Dissimilarity"), None)
    if "other" in result.columns:
        return _of_pairs(rows, sheet, result.level)
    if distinct(rows, "quantity") > 6:
        rows = [row for row in rows if row["quantity"] not in ASIDE]
    if common := _common(rows).removeprefix(", "):
        sheet.remarks.append(f"{'For ' + common if common[0] == 'q' else capital(common)}.")
    along = max(("coverage", "q"), key=lambda name: distinct(rows, name))
    if distinct(rows, along) < FEWEST_POINTS:
        return _dots(rows, sheet, result.level)
    if along == "q" and distinct(rows, "quantity") > 2:
        rows = [row for row in rows if row["quantity"] not in ("turnover", "nestedness")]
    others = [name for name in ("coverage", "q") if name != along]
    one = distinct(rows, "sample") == 1
    rows = _with_series(rows, "method", *(others if one else ["sample"]))
    panels = grouped(rows, "quantity", *([] if one else others))
    curves = [
        [Curve.of(part[0]["series"] or "", part, along) for part in grouped(own, "series").values()]
        for own in panels.values()
    ]
    apart = not one and distinct(rows, *others) > 1
    axes = sheet.panels(len(panels), columns=min(distinct(rows, *others), 4) * apart)
    x, styles = ORDER if along == "q" else COVERAGE, pick(sheet, curves[:1])
    for ax, own, drawn in zip(axes, panels.values(), curves, strict=False):
        y = _scale(own)
        sheet.frame(ax, x, y, title(own[0], *others) if apart else "")
        draw_curves(sheet, ax, drawn, styles, x, y, interval_name(result.level))
    return None


def _dots(rows: list[Row], sheet: Sheet, level: float | None) -> None:
    """A line a group, with a colour for each order, coverage and method."""
    rows = _with_series(rows, "q", "coverage", "method")
    line = "series" if distinct(rows, "series") > 1 == distinct(rows, "sample") else "sample"
    panels, lines = grouped(rows, "quantity"), distinct(rows, line)
    height = 0.25 + height_for(lines, 1 if line == "series" else distinct(rows, "series"))
    axes = sheet.panels(len(panels), columns=2 if len(panels) == 4 else 3, height=height)
    for ax, own in zip(axes, panels.values(), strict=False):
        scale = _scale(own)
        sheet.frame(ax, scale, None)
        # Each series keeps its colour in a panel that lacks the others.
        drawn = values(own if line == "sample" else rows, "series")
        blanks = [row | BLANK for row in rows if row["series"] not in drawn]
        draw_dots(sheet, ax, own + blanks, line, scale, interval_name(level), "series")
        if own[0]["quantity"] == "beta":
            sheet.rule(ax.axvline(1), "No difference")


def _of_pairs(rows: list[Row], sheet: Sheet, level: float | None) -> None:
    first = "1-C" if "1-C" in values(rows, "quantity") else rows[0]["quantity"]
    own = [
        r for r in rows if r["quantity"] == first and r.get("coverage") == rows[0].get("coverage")
    ]
    if len(own) < len(rows):
        sheet.remarks.append("One quantity is drawn, at one coverage.")
    draw_pairs(sheet, own, Scale(_name(own) + _common(own)), level)


def profile(result: Result, sheet: Sheet) -> None:
    """Evenness or completeness: a curve a sample over many orders, and otherwise dots."""
    rows = result.to_dicts()
    name = _name(rows) if distinct(rows, "quantity") == 1 else "Evenness"
    y = Scale(name + _common(rows), kind="share" if result.question == "completeness" else "number")
    if distinct(rows, "q") < FEWEST_POINTS:
        side_by_side(sheet, rows, y, result.level, "quantity", "q", "coverage")
        return
    panels = arranged(rows, lambda name, own: Curve.of(name, own, "q"), "quantity", "coverage")
    draw_panels(sheet, panels, ORDER, y, interval_name(result.level))
