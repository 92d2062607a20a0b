"""A model's p-boxes, and what is most worth finding out."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from unseen.arrays import Floats
from unseen.bounds import Model, PBox, Scenario
from unseen.plot.canvas.dots import draw_dot_panels
from unseen.plot.canvas.rows import grouped
from unseen.plot.canvas.scales import Scale
from unseen.plot.canvas.sheet import GREY, INK, Sheet, style
from unseen.plot.canvas.text import short
from unseen.prose.wording import capital
from unseen.results import Result, show

CHANCE = Scale("Cumulative probability", kind="share")
MOST_STEPS = 200  # drawn; a box with more is widened to them
TAIL = 0.005  # left out of the view at each end
TIPS = np.array([0.01, 0.05, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.95, 0.99])
LINES = ("-", "--", "-.", ":")


def model(result: Result, sheet: Sheet) -> None:
    """The result under each scenario, after the inputs if there is room."""
    assert isinstance(result.source, Model)
    subject = result.source.only(result["scenario"])
    names = _variables(subject) if sheet.is_own and not sheet.narrow else []
    names = names if len(names) + len(subject.scenarios) <= 20 else []
    count = len(names) + len(subject.scenarios)
    axes = sheet.panels(count, columns=2 if sheet.narrow else 0, height=1.8 * (count > 3))
    _inputs(sheet, axes, subject, names)
    scenarios, groups = list(subject.scenarios.values()), _alike(subject)
    symbol = capital(subject.symbol) if " " in subject.symbol else subject.symbol
    scale = _scale(symbol, subject.unit)
    view = _view([s.box for s in scenarios], [s.draws for s in scenarios])
    near = [x for x in subject.thresholds if abs(x - np.mean(view)) < 1.5 * np.ptp(view)]
    view = _padded(min([view[0], *near]), max([view[1], *near]))
    for ax, scenario in zip(axes[len(names) :], scenarios, strict=False):
        group = next(at for at, group in enumerate(groups) if scenario in group) if names else 0
        sheet.frame(ax, scale, CHANCE, f"Result: {scenario.name}" if names else scenario.name)
        _box(sheet, ax, scenario.box, view, style(group)[0], "-", scenario.name, scale)
        sheet.patch_key("Bounds", facecolor=GREY if names else style(0)[0], alpha=0.4)
        if scenario.draws.size:
            levels = np.linspace(0, 1, MOST_STEPS + 1)
            ax.plot(np.quantile(scenario.draws, levels), levels, color=INK, linewidth=1)
            sheet.key("Monte Carlo (one case)", linewidth=1)
            for p, x in zip(TIPS.tolist(), np.quantile(scenario.draws, TIPS).tolist(), strict=True):
                text = f"{scenario.name}, Monte Carlo\n{p:.0%} quantile: {scale.read(x)}"
                sheet.tips.append((ax, x, p, text))
        for x in near:
            sheet.rule(ax.axvline(x), ", ".join(map(scale.read, near)))


def inputs(subject: Model, sheet: Sheet) -> None:
    """A panel a variable, with each box that any scenario gives it."""
    names = _variables(subject)
    axes = sheet.panels(len(names) or 1, height=1.8 * (len(names) > 3))
    if not names:
        sheet.say(axes[0], "This model has no inputs.")
    _inputs(sheet, axes, subject, names)


def _variables(subject: Model) -> list[str]:
    return list(dict.fromkeys(name for s in subject.scenarios.values() for name in s.variables))


def _alike(subject: Model) -> list[list[Scenario]]:
    """The scenarios that have the same inputs, together."""
    groups: dict[Any, list[Scenario]] = {}
    for scenario in subject.scenarios.values():
        boxes = tuple((n, b.left.tobytes(), b.right.tobytes()) for n, b in scenario.boxes.items())
        groups.setdefault(boxes, []).append(scenario)
    return list(groups.values())


def _scale(name: str, unit: str) -> Scale:
    return Scale(f"{name} ({unit})" if unit else name, unit, from_zero=False)


def _inputs(sheet: Sheet, axes: Sequence[Axes], subject: Model, names: list[str]) -> None:
    groups = _alike(subject)
    for ax, name in zip(axes, names, strict=False):
        used = {at: g[0].variables[name] for at, g in enumerate(groups) if name in g[0].variables}
        scale = _scale(name, next(iter(used.values())).unit)
        sheet.frame(ax, scale, CHANCE, f"Input: {name}")
        view = _padded(*_view([variable.box for variable in used.values()]))
        for at, variable in reversed(used.items()):
            label = ", ".join(scenario.name for scenario in groups[at])
            line = LINES[at % len(LINES)]
            _box(sheet, ax, variable.box, view, style(at)[0], line, f"{name} in {label}", scale)
    for at, group in enumerate(groups if names and len(groups) > 1 else ()):
        label = short(", ".join(scenario.name for scenario in group), 40)
        sheet.key(label, color=style(at)[0], linestyle=LINES[at % len(LINES)])


def _view(boxes: Iterable[PBox], draws: Iterable[Floats] = ()) -> tuple[float, float]:
    """The span of all but the far tails."""
    ends = np.concatenate(
        [
            *(np.ravel(box.quantile(np.array([TAIL, 0.5, 1 - TAIL]))) for box in boxes),
            *(np.quantile(values, [TAIL, 1 - TAIL]) for values in draws if values.size),
        ]
    )
    ends = ends[abs(ends) < 1e300]
    return (ends.min(), ends.max()) if ends.size else (-1, 1)


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = 0.06 * ((high - low) or abs(high) or 1)
    return low - margin, high + margin


def _box(
    sheet: Sheet,
    ax: Axes,
    box: PBox,
    view: tuple[float, float],
    colour: str,
    line: str,
    name: str,
    scale: Scale,
) -> None:
    """The two bounds on the distribution function. An endless one leaves the panel."""
    outside = view[0] - np.ptp(view), view[1] + np.ptp(view)
    left, right = (e.clip(*outside).repeat(2) for e in box.edges(min(box.steps, MOST_STEPS)))
    levels = np.linspace(0, 1, left.size // 2 + 1).repeat(2)[1:-1]
    x, y = np.r_[left, right[::-1]], np.r_[levels, levels[::-1]]
    ax.fill(x, y, facecolor=(colour, 0.16), edgecolor=colour, linestyle=line, linewidth=1.1)
    ax.set(xlim=view, ylim=(0, 1.03))
    for p, low, high in zip(TIPS.tolist(), *(e.tolist() for e in box.quantile(TIPS)), strict=True):
        text = f"{name}\n{p:.0%} quantile: {show(low)} to {scale.read(high)}"
        sheet.tips += [(ax, end, p, text) for end in (low, high)]


def sensitivity(result: Result, sheet: Sheet) -> None:
    """A panel a scenario, with what is most worth knowing at the top."""
    scale = Scale("Narrowing of the bounds if this were known", "narrower", "share", False)
    panels = grouped(result.to_dicts(), "scenario")
    spread = "If found at its 5% to 95% quantile"
    axes = draw_dot_panels(sheet, panels, "pinched", scale, spread, "pinched")
    limits = [ax.get_xlim() for ax in axes if ax.has_data()] or [(0, 1)]
    for ax in axes:
        ax.set_xlim(min(0, np.min(limits)), np.max(limits))
