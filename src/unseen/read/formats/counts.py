"""One count for each species, without names: down a column or along a line."""

import numpy as np

from unseen.errors import AmbiguousInputError, InputError, option
from unseen.read import headings
from unseen.read.assemble import POOLED, Tally, assemble, histogram
from unseen.read.grid import Grid
from unseen.read.numbers import as_counts
from unseen.read.options import Options
from unseen.survey import Survey

NAME, KIND = "counts", "a list of counts"
OPTIONS = {"units"}


def recognises(grid: Grid, options: Options) -> bool:
    if options.species or grid.used != grid.numeric:
        return False
    if len(grid.used) == 1:
        return not headings.find(grid.headings, headings.SPECIES)
    return len(grid.sample) == 1 and not grid.has_header


def read(grid: Grid, options: Options) -> Survey:
    values, lines = [], []
    for line, cells in grid.rows():
        for at in grid.numeric[-1:] if len(grid.sample) > 1 else grid.used:
            values.append(grid.number(cells[at], line, at))
            lines.append(line)
    if not values:
        raise InputError(f"{grid.name} has no column of counts.")
    if (
        grid.has_header
        and headings.is_measure(grid.headings[grid.numeric[-1]])
        and not options.layout
    ):
        raise InputError(
            f"{grid.name} is headed as percentages or measurements. Raw counts are needed, to tell "
            f"which species were seen only once. If they are counts, give {option('layout', NAME)}."
        )
    counts = as_counts(np.array(values), lambda at: f"{grid.name}, line {lines[at]:,}: the count")
    if counts.size > 6 and 2 * int(counts[-1]) == counts.sum() > 0 and not options.layout:
        raise AmbiguousInputError(
            f"{grid.name}: the last value, {counts[-1]:,}, is the sum of the others. Remove it if "
            f"it is their total; if it is a species, give {option('layout', NAME)}."
        )
    tally = Tally(POOLED, *histogram(counts[counts > 0]), options.units)
    note = f"Read as {KIND}, one for each of {counts.size:,} species."
    return assemble([tally], min_count=options.min_count, notes=[note])
