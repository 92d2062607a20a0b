"""What is said of the cells of a map."""

from collections.abc import Sequence
from typing import TypeVar

from unseen.data.labels import label_text
from unseen.data.lattice import FEWEST_INDIVIDUALS, FEWEST_UNITS, RECORDS, bounds_of, is_too_poor
from unseen.data.sample import Sample
from unseen.errors import option
from unseen.results import Result
from unseen.results.geojson import cells_of

T = TypeVar("T")

TOO_POOR = "too poor to judge"
BLANK = "Where there is no cell there are no records, and nothing is known."
CAPTIONS = {
    "coverage": "Coverage in each cell. The darker it is, the likelier that the next find there "
    f"is new to that cell. {BLANK}",
    "new_species": "The new {species} that more effort would find in each cell. They are new to "
    "that cell, and may be known from others.",
    "plan": "The further effort that the plan gives each cell.",
    "richness": "The {species} seen in each cell, and those in all. The first map shows where "
    "people looked as much as what lives there; the second does so less, but still does.",
}


def is_map(result: Result) -> bool:
    """Whether its figure is a map. That of one cell is not, nor of a cell in several files."""
    if result.question not in CAPTIONS or "fisher_alpha" in result.columns.get("quantity", ()):
        return False
    cells = cells_of(result.source, result.columns.get("sample", ())).values()
    return 1 < len(cells) == len({bounds for _, bounds in cells})


def are_cells(samples: Sequence[Sample]) -> bool:
    return len(samples) > 1 and all(bounds_of(sample.labels) for sample in samples)


def poor_cells(samples: Sequence[Sample]) -> list[str]:
    """A note, if there are such cells."""
    poor = sum(map(is_too_poor, samples)) if are_cells(samples) else 0
    if not poor:
        return []
    return [
        f"Of the {len(samples):,} cells, {poor:,} {'is' if poor == 1 else 'are'} {TOO_POOR}, with "
        f"{_too_little(samples[0])}. Do not rank those by their estimates."
    ]


def judged(answers: list[tuple[Sample, T]]) -> list[tuple[Sample, T]]:
    """Of cells, only those that can be judged, provided that there are any."""
    if not are_cells([sample for sample, _ in answers]):
        return answers
    return [pair for pair in answers if not is_too_poor(pair[0])] or answers


def seen_in_cells(samples: Sequence[Sample]) -> list[str]:
    """What a summary adds to its first answer."""
    said = poor_cells(samples)
    others = bool(said) and not all(map(is_too_poor, samples))
    rest = "The answers below are for the others."
    return [*said, rest if others else f"Try a larger {option('grid')}."] if said else []


def of_cells(samples: Sequence[Sample]) -> str:
    """For a methods paragraph; empty unless the samples are cells."""
    if not are_cells(samples):
        return ""
    labels = samples[0].labels
    size = str(labels["grid"])
    cells = f"{size.removesuffix('deg')}° of latitude and longitude"
    if size.endswith("km"):
        cells = f"equal area ({label_text(labels.get('area_km2'))} km² on the WGS 84 ellipsoid)"
    return (
        f" The samples were cells of {cells}, and those with "
        f"{_too_little(samples[0])} were taken as {TOO_POOR}."
    )


def _too_little(sample: Sample) -> str:
    finds = RECORDS if RECORDS in sample.labels else sample.terms.individuals
    fewest = f"{FEWEST_INDIVIDUALS} {finds}"
    if sample.units is not None:
        fewest = f"{FEWEST_UNITS} {sample.terms.units} or {FEWEST_INDIVIDUALS} presences"
    return f"fewer than {fewest} or nothing seen twice"
