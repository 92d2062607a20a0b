"""A table about the cells of a map, as GeoJSON (RFC 7946)."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from unseen.data.lattice import Bounds, bounds_of, is_too_poor
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import InputError, option
from unseen.results.columns import Row


def cells_of(source: object, names: Iterable[Any]) -> dict[str, tuple[Sample, Bounds]]:
    """These samples of a survey, each with its place. Empty unless all are cells."""
    cells = {}
    for name in dict.fromkeys(names):
        if not isinstance(source, Survey) or name not in source:
            return {}
        if not (bounds := bounds_of(source[name].labels)):
            return {}
        cells[name] = source[name], bounds
    return cells


def features(rows: list[Row], source: object) -> list[dict[str, Any]]:
    """One for each row, with what is known of its cell."""
    cells = cells_of(source, (row.get("sample") for row in rows))
    if not cells or any("other" in row for row in rows[:1]):
        raise InputError(
            "GeoJSON needs an answer for each cell of a map. Read the records with "
            f"{option('grid')}, and ask for their coverage, richness or new species."
        )

    def feature(row: Row) -> dict[str, Any]:
        sample, bounds = cells[str(row["sample"])]
        known = {"too_poor": is_too_poor(sample), "observed": sample.species}
        known |= {"effort_so_far": sample.effort}
        labels = {k: v for k, v in sample.labels.items() if k not in Bounds._fields}
        # A column of the answer comes first, and keeps its value.
        properties = {**row, **known, **labels} | row
        outline = {"type": "Polygon", "coordinates": [_ring(bounds)]}
        return {"type": "Feature", "geometry": outline, "properties": properties}

    return list(map(feature, rows))


def _ring(bounds: Bounds) -> list[list[float]]:
    """Anticlockwise, with a point every degree, so that parallels bend when it is projected."""
    west, south, east, north = bounds
    xs = np.linspace(west, east, math.ceil(east - west - 1e-6) + 1).round(10).tolist()
    return [*([x, south] for x in xs), *([x, north] for x in xs[::-1]), [west, south]]
