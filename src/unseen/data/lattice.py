"""The cells into which `grid=` divides the Earth, and the labels by which a sample is one."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from unseen.data.labels import Label, label_text
from unseen.data.sample import Sample
from unseen.errors import OptionError, option

# WGS 84: the area of a hemisphere, the square of the eccentricity, and a degree of a meridian.
HEMISPHERE_KM2, E2, DEGREE_KM = 255_032_810.862_044, 0.006_694_379_990_14, 111.132_952_548
SMALLEST_KM, LARGEST_KM = 0.01, 2500
STRIDE = 10_000_000  # more cells than any row has
ON_EDGE = 1e-8  # of a cell: in floating point 0.7 is a little less than 7 tenths
FEWEST_INDIVIDUALS, FEWEST_UNITS = 20, 5  # that can be judged; see benchmarks/accuracy/cells.py
RECORDS = "records"  # the label of a cell whose individuals were added up from counts


class Bounds(NamedTuple):
    west: float
    south: float
    east: float
    north: float


def share_below(sine: Any) -> Any:
    """The share of a hemisphere between the equator and the latitude that has this sine.

    It is q / q(90°) of Snyder (1987, eq. 3-12) as a series, which a number or a column can be
    put into. The first term left out is about 1e-9.
    """
    x = sine * sine * E2
    pole = 1 + E2 * (2 / 3 + E2 * (3 / 5 + E2 * 4 / 7))
    return sine * (1 + x * (2 / 3 + x * (3 / 5 + x * (4 / 7)))) * (1 / pole)


@dataclass(frozen=True)
class Lattice:
    """Rows of cells between parallels, numbered from the equator: -1 is the first to the south.

    Cells in degrees are counted from 0°, 0°. In kilometres, each row holds a whole number of
    cells, counted from 180°, and its edges are moved a little so that all have the same area.
    They are thus nearly square at every latitude, and none crosses the date line.
    """

    size: float
    in_degrees: bool

    @classmethod
    def of(cls, text: object) -> "Lattice":
        found = re.fullmatch(r"(\d*\.?\d+) ?(km|m|deg(?:rees?)?|°)", str(text).strip().lower())
        if not found:
            raise OptionError(
                f"{option('grid', text)} makes no sense. Give the side of a cell with its unit, "
                "such as 50km, 500m or 0.5deg."
            )
        made = cls(float(found[1]) / (1000 if found[2] == "m" else 1), found[2][-1] != "m")
        if not SMALLEST_KM <= made.side_km <= LARGEST_KM:
            raise OptionError(
                f"{option('grid', text)} is out of range. Give 10m to 2500km, or up to 20deg."
            )
        return made

    def __str__(self) -> str:
        return label_text(self.size) + ("deg" if self.in_degrees else "km")

    @property
    def side_km(self) -> float:
        """From south to north."""
        return self.size * (DEGREE_KM if self.in_degrees else 1)

    @cached_property
    def rows(self) -> int:
        """In a hemisphere."""
        if self.in_degrees:
            return math.ceil(90 / self.size - ON_EDGE)
        return round(90 * DEGREE_KM / self.size)

    @cached_property
    def columns(self) -> int:
        """Of cells in degrees, in a hemisphere."""
        return math.ceil(180 / self.size - ON_EDGE)

    @cached_property
    def cells(self) -> int:
        """Of cells in kilometres, in a hemisphere."""
        return round(HEMISPHERE_KM2 / self.size**2)

    def cells_below(self, sine: Any) -> Any:
        """How many cells in kilometres fit between the equator and a latitude, given its sine."""
        return share_below(sine) * float(self.cells)

    @property
    def step(self) -> float:
        """The height of a row in kilometres before its edges are moved, in radians."""
        return math.pi / 2 / self.rows

    def bounds(self, number: int) -> Bounds:
        """A cell's number is its row, from the South Pole, times `STRIDE`, plus its column."""
        row, column = divmod(number, STRIDE)
        row -= self.rows
        if self.in_degrees:
            west, south = (column - self.columns) * self.size, row * self.size
            east, north = min(west + self.size, 180), min(south + self.size, 90)
            edges = max(west, -180), max(south, -90), east, north
        else:
            below, above = (
                math.floor(self.cells_below(math.sin(k * self.step)) + 0.5) for k in (row, row + 1)
            )
            west, east = (360 * k / (above - below) - 180 for k in (column, column + 1))
            edges = west, _latitude(below / self.cells), east, _latitude(above / self.cells)
        return Bounds(*(round(edge, 10) + 0.0 for edge in edges))

    def labels(self, number: int) -> tuple[str, dict[str, Label]]:
        """A cell's name, which is its centre, and all that a map needs to know of it."""
        west, south, east, north = bounds = self.bounds(number)
        y, x = round((south + north) / 2, 10), round((west + east) / 2, 10)
        digits = max(0, math.ceil(math.log10(4 * DEGREE_KM / self.side_km)))
        if self.in_degrees:  # the centres are then round, if not too long
            digits = min(len(f"{self.size / 2:.10f}".rstrip("0").partition(".")[2]), digits + 2)
        name = f"{abs(y):.{digits}f}{'NS'[y < 0]} {abs(x):.{digits}f}{'EW'[x < 0]}"
        low, high = (share_below(math.sin(math.radians(edge))) for edge in (south, north))
        share = (high - low) * (east - west) / 360 if self.in_degrees else 1 / self.cells
        area = float(f"{share * HEMISPHERE_KM2:.6g}")
        centre: dict[str, Label] = {"grid": str(self), "latitude": y, "longitude": x}
        return name, {**centre, **bounds._asdict(), "area_km2": area}


def _latitude(share: float) -> float:
    """The inverse of `share_below`. Each step gains two digits."""
    sine = share
    for _ in range(8):
        sine += share - share_below(sine)
    return math.degrees(math.asin(sine)) if abs(share) < 1 else 90 * share


def bounds_of(labels: Mapping[str, Any]) -> Bounds | None:
    """Where a sample lies, if it is a cell."""
    edges: list[Any] = [labels.get(edge) for edge in Bounds._fields]
    if "grid" not in labels or not all(isinstance(edge, int | float) for edge in edges):
        return None
    west, south, east, north = bounds = Bounds(*edges)
    return bounds if -180 <= west < east <= 180 and -90 <= south < north <= 90 else None


def is_too_poor(sample: Sample) -> bool:
    """Whether so little was seen that an estimate says more of other places than of this one."""
    few_units = sample.units is not None and sample.units < FEWEST_UNITS
    records = sample.labels.get(RECORDS)
    finds = min(records, sample.size) if isinstance(records, int) else sample.size
    return few_units or finds < FEWEST_INDIVIDUALS or finds <= sample.species
