"""Curves, solid where seen and dashed where predicted, from one to thousands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from unseen.arrays import Floats
from unseen.plot.rows import Row, column, reason
from unseen.plot.scales import Scale
from unseen.plot.sheet import COLOURS, GREY, INK, MOST_PANELS, Sheet, style
from unseen.plot.text import short

T = TypeVar("T")

MOST_NAMED = 12
MOST_ASKED = 100  # samples for which a figure asks further questions
DASHES = (0, (3.5, 2))


@dataclass
class Curve:
    """`points` has the rows x, value, low and high; so has `marks`, the points asked about.

    Attributes:
        turn: The x of the sample itself, past which the curve is predicted.
        note: Why there is nothing to draw, should that be so.
        bars: The points are separate estimates, each with its own interval.
    """

    name: str
    points: Floats
    turn: float = math.inf
    note: str = ""
    bars: bool = False
    marks: Floats = field(default_factory=lambda: np.empty((4, 0)))

    def __post_init__(self) -> None:
        self.points, self.marks = (
            (kept := table[:, np.isfinite(table[:2]).all(axis=0)])[:, kept[0].argsort(stable=True)]
            for table in (self.points, self.marks)
        )

    @classmethod
    def of(cls, name: str, rows: Sequence[Row], x: str, **more: Any) -> "Curve":
        return cls(name, table_of(rows, x), note=reason(rows), **more)

    @property
    def seen(self) -> Floats:
        return self.points[:, self.points[0] <= self.turn]

    @property
    def predicted(self) -> Floats:
        """These start from the last point seen, so that the two lines meet."""
        return self.points[:, max(self.seen.shape[1] - 1, 0) :]

    @property
    def observed(self) -> Floats:
        return self.points[:, self.points[0] == self.turn][:, :1]


def table_of(rows: Sequence[Row], x: str) -> Floats:
    return np.array([column(rows, name) for name in (x, "value", "low", "high")])


def spaced(items: Sequence[T], most: int) -> list[T]:
    """At most so many, evenly spaced, with the first and the last."""
    return [items[at] for at in np.unique(np.linspace(0, len(items) - 1, most).round().astype(int))]


def draw_panels(
    sheet: Sheet, panels: dict[str, list[Curve]], x: Scale, y: Scale, band: str
) -> list[Axes]:
    """A panel for each list. One list too long for its colours is spread out if there is room."""
    first = next(iter(panels.values()))
    roomy = sheet.is_own and not sheet.narrow and len(panels) == 1
    apart = roomy and len(COLOURS) < len(first) <= MOST_PANELS
    if apart:
        panels = {curve.name: [curve] for curve in first}
    axes = sheet.panels(len(panels))
    for ax, (title, curves) in zip(axes, panels.items(), strict=False):
        sheet.frame(ax, x, y, title)
        draw_curves(sheet, ax, curves, x, y, band, named=not apart)
    if apart:
        share_limits(axes)
    return axes


def share_limits(axes: Sequence[Axes]) -> None:
    """Give panels the same limits, unless that would flatten some."""
    drawn = [ax for ax in axes if ax.has_data()]
    for get, put in ((Axes.get_xlim, Axes.set_xlim), (Axes.get_ylim, Axes.set_ylim)):
        limits = np.array([get(ax) for ax in drawn]).reshape(-1, 2)
        if drawn and np.ptp(limits) < 20 * np.ptp(limits, axis=1).min():
            for ax in drawn:
                put(ax, (limits.min(), limits.max()))


def draw_curves(
    sheet: Sheet,
    ax: Axes,
    curves: Sequence[Curve],
    x: Scale,
    y: Scale,
    band: str,
    *,
    named: bool = True,
) -> None:
    """Each in its colour; or a crowd in grey, with its lowest, middle and highest picked out."""
    drawn = [curve for curve in curves if curve.points.size]
    if not drawn:
        sheet.say(ax, curves[0].note)
        return
    if len(curves) <= MOST_NAMED:
        picked = [(at, curve, short(curve.name)) for at, curve in enumerate(curves)]
    else:
        ranked = sorted(drawn, key=lambda c: (c.seen if c.seen.size else c.points)[1].max())
        ends = zip(("highest", "median", "lowest"), (-1, len(ranked) // 2, 0), strict=True)
        picked = [
            (at, ranked[rank], f"{short(ranked[rank].name)} ({word})")
            for at, (word, rank) in enumerate(ends)
        ]
        _crowd(sheet, ax, drawn, x, y)
        if missing := len(curves) - len(drawn):
            sheet.remarks.append(f"{missing:,} with no estimate are left out.")
    for at, curve, label in picked:
        colour, marker = style(at)
        if named and len(curves) > 1:
            if curve.points.size:
                sheet.key(label, color=colour, marker=marker)
            else:
                sheet.key(f"{label} (no estimate)", linestyle="")
    # Coverages lie close together, so that their bands soon hide each other.
    banded = len(picked) <= (3 if y.kind == "coverage" else len(COLOURS))
    for at, curve, _ in picked:
        shift = (at - (len(picked) - 1) / 2) / len(picked)
        _curve(sheet, ax, curve, *style(at), banded, shift, lone=len(curves) == 1, band=band)
        tips = np.c_[curve.points, curve.marks].T.tolist()
        sheet.tips += [_tip(ax, curve, point, x, y) for point in tips]


def _tip(
    ax: Axes, curve: Curve, point: list[float], x: Scale, y: Scale
) -> tuple[Axes, float, float, str]:
    kind = "observed " if point[0] == curve.turn else "predicted " if point[0] > curve.turn else ""
    text = f"{curve.name}\n{y.read(*point[1:])}\n{kind}at {x.read(point[0])}"
    return ax, point[0], point[1], text.strip()


def _crowd(sheet: Sheet, ax: Axes, curves: Sequence[Curve], x: Scale, y: Scale) -> None:
    alpha = float(np.clip(4 / math.sqrt(len(curves)), 0.12, 0.6))
    look: dict[str, Any] = {"color": GREY, "alpha": alpha, "linewidth": 0.6}
    ax.add_collection(LineCollection([c.seen[:2].T for c in curves], **look))
    ax.add_collection(LineCollection([c.predicted[:2].T for c in curves], linestyle="--", **look))
    observed = np.concatenate([curve.observed for curve in curves], axis=1)
    ax.plot(*observed[:2], linestyle="", marker="o", markersize=2.5, markeredgewidth=0, **look)
    for curve in curves:
        tips = np.c_[curve.observed, curve.points[:, -1:]].T.tolist()
        sheet.tips += [_tip(ax, curve, point, x, y) for point in tips]


def _curve(
    sheet: Sheet,
    ax: Axes,
    curve: Curve,
    colour: str,
    marker: str,
    banded: bool,
    shift: float,
    *,
    lone: bool,
    band: str,
) -> None:
    if not curve.points.size:
        return
    ink = colour if lone else INK
    x, value, low, high = curve.points
    dot: dict[str, Any] = {"marker": marker, "linestyle": "", "zorder": 4}
    if (endless := np.isinf(high)).any():
        high = np.where(endless, 1.15 * np.r_[value, high[~endless]].max(), high)
        ax.plot(x[endless], high[endless], "^", color=colour, mfc="white", ms=5, clip_on=False)
        sheet.key("No upper limit", marker="^", markerfacecolor="white", linestyle="")
    if curve.bars or x.size == 1:
        x = x + 0.6 * shift * curve.bars
        if lone:
            ax.plot(x, value, color=colour, linewidth=0.7, alpha=0.6)
        ax.plot(x, value, color=colour, clip_on=False, markersize=5 if lone else 3.5, **dot)
        if (low < high).any():
            ax.vlines(x, low, high, colour, linewidth=1.1)
            sheet.key(band, color=ink, marker="|", markersize=9, linestyle="")
        return
    both = curve.seen.shape[1] > 1 and curve.predicted.shape[1] > 1
    for label, part, line in (
        ("Within the sample", curve.seen, "-"),
        ("Predicted", curve.predicted, DASHES),
    ):
        if part.shape[1] > 1:
            ax.plot(*part[:2], color=colour, linestyle=line, linewidth=1.6, zorder=3)
            if both:
                sheet.key(label, color=ink, linestyle=line)
    if curve.observed.size:
        ax.plot(*curve.observed[:2], color=colour, mec="white", mew=0.7, markersize=7, **dot)
        sheet.key("Observed", color=ink, marker="o", linestyle="")
    if banded and (low < high).any():
        ax.fill_between(x, low, high, color=colour, alpha=0.2 if lone else 0.11, linewidth=0)
        sheet.patch_key(band, facecolor=ink, alpha=0.2)
    if curve.marks.size:
        x, value, low, high = curve.marks
        ax.plot(x, value, color=colour, markerfacecolor="white", markersize=5, **dot)
        if not banded and (low < high).any():
            ax.vlines(x, low, high, colour, linewidth=0.9, alpha=0.7)
            sheet.key(band, marker="|", markersize=9, linestyle="")
