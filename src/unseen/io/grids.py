"""Which layout reads a grid of cells."""

from collections.abc import Sequence
from dataclasses import replace

from unseen.data.survey import Survey
from unseen.errors import InputError
from unseen.io.containers.cell_grid import Grid
from unseen.io.coordinates import with_coordinates
from unseen.io.format_protocol import OfCells
from unseen.io.formats import (
    accumulation_curve,
    field,
    incidence_frequencies,
    sequencing,
    spader,
    type_list,
)
from unseen.io.formats.sequencing import lineages
from unseen.io.layouts import counts, frequencies, plain
from unseen.io.options import OPENING, RANGES, Options
from unseen.io.reduce.plan import ignored_headings

EXPORTS: tuple[OfCells, ...] = (*field.EXPORTS, *sequencing.EXPORTS, type_list.FORMAT)
TABLES: tuple[OfCells, ...] = (
    *sequencing.TABLES,
    accumulation_curve.FORMAT,
    spader.FORMAT,
    frequencies.FORMAT,
    counts.FORMAT,
    incidence_frequencies.FORMAT,
)
RECORDS = (*EXPORTS, plain.RECORDS)
LAYOUTS = (*EXPORTS, *TABLES, plain.FORMAT, plain.TABLE, plain.RECORDS)
NAMED = {layout.name: layout for layout in LAYOUTS if layout.name}


def read_grid(grid: Grid, options: Options, among: Sequence[OfCells] = LAYOUTS) -> Survey:
    if not grid.sample:
        raise InputError(f"{grid.name} has no rows of data. Give counts, records or text.")
    grid, options = lineages.one_rank(grid, options)
    options = with_coordinates(grid, options) if options.grid else options
    if options.layout:
        layout = NAMED[options.layout]
    elif options.split or any(getattr(options, name) for name in RANGES):
        layout = plain.FORMAT if plain.FORMAT in among else plain.RECORDS
    else:
        layout = next(layout for layout in among if layout.recognises(grid, options))
    options.allow(layout.options | OPENING, layout.kind)
    if options.ignore and layout in EXPORTS:  # these know their columns by heading
        ignored = ignored_headings(grid, options)
        grid = replace(grid, headings=["" if h in ignored else h for h in grid.headings])
        options = replace(options, ignore=None)
    survey = layout.read(grid, options)
    return survey.with_notes([*survey.notes[:1], *grid.notes, *survey.notes[1:]])
