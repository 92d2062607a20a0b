"""A grid in no known format: the reading that stands clear, or a question."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, UnseenError, option
from unseen.io.choices import MOST_CHOICES, fingerprint
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect.block import doubtful
from unseen.io.detect.evidence import NONSENSE
from unseen.io.detect.readings import Reading, Records, Table, readings
from unseen.io.format_protocol import Format
from unseen.io.layouts import long, wide
from unseen.io.options import OPENING, Options
from unseen.prose.wording import listed

T = TypeVar("T")


def read(grid: Grid, options: Options, layout: str | None = None) -> Survey:
    guesses = readings(grid, options, layout)
    if not guesses:
        what = "counts" if options.species_in or layout == "table" else "species"
        raise InputError(f"{grid.name} has no column of {what}. Name one with {option('species')}.")
    ways, notes = [guess.value for guess in guesses], list(grid.notes)

    def attempt(way: Reading) -> Survey:
        grid.notes[:] = notes
        if isinstance(way, Table):
            options.allow(wide.OPTIONS | OPENING, wide.KIND)
            return wide.read(grid, options, way)
        options.allow(long.OPTIONS | OPENING, long.KIND)
        return long.read(grid, options, way)

    is_stated = options.species_in or options.species or layout
    if (is_stated or guesses[0].doubt < NONSENSE) and (survey := agreed(ways, attempt)):
        return survey
    sides = [way.species_in for way in ways if isinstance(way, Table)]
    choices = [
        {"species_in": way.species_in}
        if isinstance(way, Table) and sides.count(way.species_in) == 1 and not options.species_in
        else way.as_options(grid.headings)
        for way in ways
    ]
    raise AmbiguousInputError(f"{grid.name}: {_unclear(ways, grid.headings)}", choices)


def agreed(ways: Sequence[T], attempt: Callable[[T], Survey]) -> Survey | None:
    """The survey of the first way, if each of its rivals gives the same or makes no sense."""
    rivals = set()
    for way in ways[1 : MOST_CHOICES + 1]:
        try:
            rivals.add(fingerprint(attempt(way)))
        except UnseenError as error:
            if getattr(error, "choices", None):
                return None
        if len(rivals) > 1:
            return None
    try:
        survey = attempt(ways[0])
    except UnseenError:
        if rivals:
            return None
        raise
    return survey if rivals <= {fingerprint(survey)} else None


def _unclear(ways: Sequence[Reading], headings: Sequence[str]) -> str:
    tables = [way for way in ways if isinstance(way, Table)]
    records = [way for way in ways if isinstance(way, Records)]
    if len(ways) == 1:
        return "no reading fits it well. This is the likeliest."
    if tables and records:
        return "this may be a table of species by samples, or a list of records."
    if len({way.species_in for way in tables}) > 1:
        return "the species may be the rows or the columns."
    if tables:
        return doubtful([way.values for way in tables], headings)
    if len(species := dict.fromkeys(way.species[-1] for way in records)) > 1:
        return f"which column names the species: {listed(species)}?"
    return "which column, if any, holds the number of individuals?"


FORMAT = Format("a table or records", lambda grid, options: True, read, wide.OPTIONS | long.OPTIONS)
TABLE, RECORDS = (
    replace(FORMAT, read=partial(read, layout=name), name=name) for name in ("table", "records")
)
