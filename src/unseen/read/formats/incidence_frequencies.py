"""iNEXT's incidence frequencies: the number of units, then the units that held each species."""

import re

import numpy as np

from unseen.errors import AmbiguousInputError, InputError, option
from unseen.read import headings, names
from unseen.read.assemble import POOLED, Tally, assemble, histogram
from unseen.read.formats.wide import split_columns
from unseen.read.grid import Grid
from unseen.read.matrix import as_line
from unseen.read.numbers import as_counts
from unseen.read.options import Options
from unseen.read.wording import counted, quoted
from unseen.sample import Detail
from unseen.survey import Survey

NAME, KIND = "incidence-frequencies", "incidence frequencies"
OPTIONS = {"incidence", "ignore"}

_UNIT = "(?:sampling)?(?:unit|plot|trap|quadrat|sample|site|visit|checklist)"
UNITS = (
    rf"t|nt|effort|samplesize|{_UNIT}s|(?:n|no|num|number|total)(?:of)?{_UNIT}s?"
    rf"|{_UNIT}s?(?:no|num|number|count)"
)


def recognises(grid: Grid, options: Options) -> bool:
    labels, values = split_columns(grid, options)
    if not values or len(grid.sample) < 3 or options.incidence is False or options.count:
        return False
    first, *rest = np.array([[grid.numbers[row[at]] for at in values] for row in grid.sample])
    label = grid.sample[0][labels[0]] if labels else ""
    if re.fullmatch(UNITS, headings.squeezed(label)) and not names.are_words(
        grid.column(grid.headings[0])
    ):
        # Plots that are numbered 1, 2, 3 across the table are no numbers of units.
        return bool(
            first.min() >= 1 and (first >= np.max(rest, axis=0)).mean() >= 0.5 and len(labels) == 1
        )
    same = len(values) >= 3 and len(set(first)) == 1 and first[0] > 1
    if (
        same
        and not options.species_in
        and (first >= rest).all()
        and (first > rest).mean() > 0.8
        and len(rest) >= 5
    ):
        raise AmbiguousInputError(
            f"{grid.name}: the first row is {first[0]:g} throughout, and nothing below is larger. "
            f"If it is the number of units, give {option('layout', NAME)}; if not, "
            f"{option('layout', 'table')}."
        )
    return False


def read(grid: Grid, options: Options) -> Survey:
    labels, values = split_columns(grid, options)
    rows = [
        (line, cells)
        for line, cells in grid.rows()
        if not (labels and re.fullmatch(headings.TOTAL, names.fold(cells[labels[0]])))
    ]
    if not (values and rows):
        raise InputError(f"{grid.name} has no column of counts.")
    if totals := sum(1 for _ in grid.rows()) - len(rows):
        grid.note(f"Set aside {counted(totals, 'row')} of totals.")
    species = [names.spaced(cells[labels[0]]) for _, cells in rows[1:]] if labels else None
    if species and len(set(map(names.fold, species))) < len(species):
        raise InputError(
            f"{grid.name} lists a species twice, and its units cannot be added up. Keep one row."
        )
    tallies = []
    for at in values:
        # iNEXT's lists differ in length, and R pads the shorter ones with NA.
        cells = [row[at] for _, row in rows]
        while not labels and len(cells) > 1 and cells[-1].strip() == "NA":
            cells.pop()
        numbers = [
            grid.number(cell, line, at) for cell, (line, _) in zip(cells, rows, strict=False)
        ]
        counts = as_counts(np.array(numbers), lambda i: f"{grid.place(rows[i][0], at)}: the count")  # noqa: B023
        detail = Detail(species, *as_line(counts[1:])) if species else None
        name = grid.headings[at] if grid.has_header or len(values) > 1 else POOLED
        tallies.append(Tally(name, *histogram(counts[1:][counts[1:] > 0]), int(counts[0]), detail))
    label = names.spaced(rows[0][1][labels[0]]) if labels else ""
    note = (
        f"Read as {KIND}: {counted(len(tallies), 'sample')}, with the number of units in the first "
        f"row{f', {quoted(label)}' if label else ''}."
    )
    unit = next((word for word in headings.UNIT if word in label.lower()), "")
    return assemble(
        tallies, min_count=options.min_count, terms=headings.terms_for("", unit), notes=[note]
    )
