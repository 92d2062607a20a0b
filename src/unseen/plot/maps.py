"""Answers about the cells of a grid, as maps."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import BoundaryNorm, ListedColormap

from unseen.arrays import Floats
from unseen.data.lattice import Bounds, is_too_poor
from unseen.data.sample import Sample
from unseen.plot.canvas.earth import Window
from unseen.plot.canvas.rows import column, distinct, grouped
from unseen.plot.canvas.scales import Scale
from unseen.plot.canvas.sheet import FONT, INK, SMALL, Sheet
from unseen.plot.canvas.text import literal
from unseen.prose.maps import TOO_POOR
from unseen.prose.wording import capital, counted, on_top, percent
from unseen.results import Result, Row, show
from unseen.results.geojson import cells_of

POOR: dict[str, Any] = {"facecolor": "#e7e8ea", "edgecolor": "#bfc2c6", "hatch": "/////"}
MOST_OUTLINED = 2500  # cells; more are too small for an outline, a hatch or a tip
MOST_MAPS = 12
COVERAGES = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)  # in every map, so that maps compare


@dataclass(frozen=True)
class Layers:
    """Maps that share a scale. Each has its title, and rows with a `sample` and a `value`.

    Attributes:
        decided: The values are decisions and not estimates, so poor cells show theirs too.
    """

    scale: Scale
    maps: dict[str, list[Row]]
    decided: bool = False


def _coverage(result: Result, sample: Sample) -> Layers:
    maps = _by_point(result, sample, "extra" if "extra" in result.columns else "size")
    return Layers(Scale("Coverage", "coverage", "coverage"), maps)


def _new_species(result: Result, sample: Sample) -> Layers:
    maps = _by_point(result, sample, "extra")
    return Layers(Scale.of(f"new {sample.terms.species}"), maps)


def _by_point(result: Result, sample: Sample, name: str) -> dict[str, list[Row]]:
    """A map for each method and amount. An amount may be a multiple of each cell's own effort."""
    maps: dict[str, list[Row]] = {}
    for method, rows in grouped(list(result), "method").items():
        points: dict[int, list[Row]] = {}
        seen: dict[object, int] = {}
        for row in rows:
            seen[row["sample"]] = at = seen.get(row["sample"], -1) + 1
            points.setdefault(at, []).append(row)
        for own in points.values():
            amount = _amount(own, result, sample, name)
            maps[", ".join(filter(None, [method, amount]))] = own
    return maps


def _amount(rows: list[Row], result: Result, sample: Sample, name: str) -> str:
    """In words, in whichever terms it is the same for every cell."""
    source: Any = result.source
    sizes, later = column(rows, name), name == "extra"
    ratios = sizes / np.array([source[row["sample"]].effort or np.nan for row in rows])
    ratios = column(rows, "extra_ratio") if later else ratios
    ratio = float(np.nanmedian(ratios)) if np.isfinite(ratios).any() else 1
    for own, term in ((f"{name}_own", rows[0].get("own_unit")), (name, sample.effort_term)):
        if distinct(rows, own) == 1 and (own != name or (abs(ratios - ratio) > 1e-9).any()):
            amount = f"{show(float(np.nanmax(column(rows, own))))} {'more ' * later}{term}"
            return f"{'With' if later else 'At'} {amount} in each cell"
    if later:
        return f"With {on_top(ratio)}"
    # What a filter took counts as effort, so the size is then more than the sample's.
    return "" if ratio == 1 or sample.min_count > 1 else f"At {show(ratio)} times the effort so far"


def _richness(result: Result, sample: Sample) -> Layers:
    """No sample bounds the total, so the default's map is of its cautious minimum."""
    methods = grouped(list(result), "method")
    first = next(iter(methods.values()))
    maps = {"Seen": [{"sample": row["sample"], "value": row["observed"]} for row in first]}
    for method, rows in methods.items():
        if np.isinf(column(rows, "high")).any() and rows[0]["method"] == "mixture":
            maps["In all, at least"] = [{"sample": r["sample"], "value": r["low"]} for r in rows]
        else:
            maps[f"In all, by {method or rows[0]['method']}"] = rows
    return Layers(Scale.of(sample.terms.species), maps)


def _plan(result: Result, sample: Sample) -> Layers:
    rows: list[Row] = [{"sample": row["sample"], "value": row["extra"]} for row in result]
    title = f"Where to take {counted(sum(result['extra']), f'more {sample.effort_term}')}"
    return Layers(Scale.of(f"more {sample.effort_term}"), {title: rows}, decided=True)


LAYERS: dict[str, Callable[[Result, Sample], Layers]] = {
    "coverage": _coverage,
    "new_species": _new_species,
    "plan": _plan,
    "richness": _richness,
}


def draw(result: Result, sheet: Sheet) -> None:
    cells = cells_of(result.source, result["sample"])
    layers = LAYERS[result.question](result, next(iter(cells.values()))[0])
    maps = list(layers.maps.items())
    if not sheet.is_own and result.question == "richness":
        del maps[0]
    if len(maps) > MOST_MAPS:
        sheet.remarks.append(f"Only the first {MOST_MAPS} of {len(maps)} maps are drawn.")
        del maps[MOST_MAPS:]
    window = Window.around(np.array([bounds for _, bounds in cells.values()], float))
    axes, columns = _panels(sheet, len(maps), window.shape)
    poor = {name for name, (sample, _) in cells.items() if is_too_poor(sample)}
    hidden = set() if layers.decided else poor
    judged = [row for _, rows in maps for row in rows if row["sample"] not in hidden]
    values = column(judged, "value")
    colours = _colours(values[values > 0] if layers.decided else values, layers.scale)
    for at, (ax, (title, rows)) in enumerate(zip(axes, maps, strict=True)):
        window.draw(ax, 6 if columns == 1 else 4)
        ax.tick_params(labelleft=at % columns == 0, labelbottom=at + columns >= len(maps))
        ax.set_title(literal(capital(title), 78 // columns), loc="left", size=FONT - (columns > 2))
        _paint(sheet, ax, window, rows, cells, poor, layers, colours)
    if colours:
        _bar(sheet, axes[columns - 1], colours, layers.scale, window.shape)
    elif not judged:
        sheet.remarks.append("No cell can be judged. Try a larger grid.")


def _panels(sheet: Sheet, count: int, shape: float) -> tuple[list[Axes], int]:
    """Panels of the map's own shape, with room for the degrees and the scale; and their columns."""
    columns = min(count, 1 if shape < 0.6 and count < 4 else 3 if shape > 1.2 and count != 4 else 2)
    axes = sheet.panels(count, columns=columns)
    if sheet.is_own:
        across = min(((5.6 if sheet.narrow else 7.2) - 1.6) / columns, 4.8 / shape)
        down = math.ceil(count / columns) * (across * shape + 0.3 + 0.15 * (columns > 1))
        sheet.figure.set_size_inches(columns * across + 1.6, down + 0.35)
        sheet.figure.set_layout_engine("compressed", w_pad=0.06, h_pad=0.05)
    return axes, columns


def _paint(
    sheet: Sheet,
    ax: Axes,
    window: Window,
    rows: list[Row],
    cells: dict[str, tuple[Sample, Bounds]],
    poor: set[str],
    layers: Layers,
    colours: ScalarMappable | None,
) -> None:
    boxes = window.moved(np.array([cells[str(row["sample"])][1] for row in rows], float))
    corners, values = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]], column(rows, "value")
    is_poor = np.array([row["sample"] in poor for row in rows])
    shown = np.isfinite(values) & ((values > 0) if layers.decided else ~is_poor)
    across = np.median(boxes[:, 3] - boxes[:, 1]) / (window.north - window.south)
    few = len(rows) <= MOST_OUTLINED and across > 1 / 70

    def fill(which: Any, **look: Any) -> None:
        look = {"linewidth": 0, "rasterized": len(rows) > MOST_OUTLINED, "snap": False, **look}
        ax.add_collection(PolyCollection(corners[which], **look), autolim=False)

    grey = POOR if few else {"facecolor": "#c4c7cb"}
    for which, label, look in (
        (~shown & is_poor & (not layers.decided), capital(TOO_POOR), grey),
        (~shown & ~is_poor & (not layers.decided), "No estimate", {"facecolor": "#d9c9b4"}),
        (~shown & layers.decided, "No more here", {"facecolor": "#e3e4e6"}),
    ):
        if which.any():
            fill(which, **look)
            sheet.patch_key(label, linewidth=0, **look)
    if colours and shown.any():
        faces = colours.to_rgba(values[shown])
        # Cells too small to see get an edge of their own colour.
        fill(shown, facecolor=faces, edgecolor=faces, linewidth=0.2 if across > 1 / 150 else 0.8)
    if few:
        fill(slice(None), facecolor="none", edgecolor="white", linewidth=0.5)
    if layers.decided and is_poor.any():
        dot: dict[str, Any] = {"marker": "o", "linestyle": "", "color": "white", "mec": INK}
        size = min(2.8, 90 * across)
        ax.plot(*corners[is_poor].mean(axis=1).T, ms=size, mew=size / 6, zorder=4, **dot)
        sheet.key(f"{capital(TOO_POOR)} alone", markersize=3, mew=0.5, **dot)
    for row, box, is_shown in zip(rows * (len(rows) <= MOST_OUTLINED), boxes, shown, strict=False):
        sample = cells[str(row["sample"])][0]
        said = layers.scale.read(*(column([row], name)[0] for name in ("value", "low", "high")))
        seen = f"{counted(sample.species, sample.terms.species)} in "
        seen += counted(sample.effort, sample.effort_term)
        words = [sample.name, seen, *[said] * bool(is_shown), *[TOO_POOR] * (sample.name in poor)]
        sheet.tips.append((ax, box[[0, 2]].mean(), box[[1, 3]].mean(), "\n".join(words)))


def _colours(values: Floats, scale: Scale) -> ScalarMappable | None:
    """A few round classes. The darker, the more there is, or for coverage the more is unknown."""
    values = values[np.isfinite(values)]
    if not values.size:
        return None
    low, high = values.min(), values.max()
    if scale.kind == "coverage":
        steps, low, high = np.array(COVERAGES), 0, 1
    elif high > 20 * max(np.median(values), 1) or (low >= 1 and high > 30 * low):
        steps = np.r_[0, np.outer(10.0 ** np.arange(16), [1, 3] if high > 300 else [1, 2, 5]).flat]
    else:
        locator = ticker.MaxNLocator(8, steps=[1, 2, 5, 10], integer=high > 3)
        steps = np.asarray(locator.tick_values(low, max(high, low + 0.1)))
    first = min(max(steps.searchsorted(low, "right") - 1, 0), steps.size - 2)
    edges = steps[first : max(steps.searchsorted(high), first + 1) + 1]
    shades = matplotlib.colormaps["YlGnBu"](np.linspace(0.08, 0.82, edges.size - 1))
    palette = ListedColormap(shades[::-1] if scale.kind == "coverage" else shades)
    return ScalarMappable(BoundaryNorm(edges, palette.N, clip=True), palette)


def _bar(sheet: Sheet, ax: Axes, colours: ScalarMappable, scale: Scale, shape: float) -> None:
    word = percent if scale.kind == "coverage" else show
    edges = colours.norm.boundaries.tolist()  # type: ignore[attr-defined]
    tall = min(1, 0.6 / shape)
    wide = 0.055 * tall * shape
    place = ax.inset_axes((1 + wide, (1 - tall) / 2, wide, tall))
    bar = sheet.figure.colorbar(colours, cax=place, ticks=edges)
    bar.set_ticklabels([word(edge) for edge in edges], size=SMALL)
    bar.set_label(literal(scale.label, 30), size=FONT)
    bar.outline.set_visible(False)
    place.tick_params(length=0)
