"""iNEXT's incidence frequencies: the number of units, then the units that held each species."""

import re
from collections.abc import Iterable
from itertools import dropwhile

import numpy as np

from unseen.data.matrix import Matrix, as_line
from unseen.data.sample import POOLED, Sample, histogram
from unseen.data.spelling import fold, spaced
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, option
from unseen.io import names
from unseen.io.containers.cell_grid import Grid, Row
from unseen.io.detect import vocabulary
from unseen.io.detect.value_columns import split_columns
from unseen.io.format_protocol import Format
from unseen.io.numbers import as_counts
from unseen.io.options import Options
from unseen.io.reduce.assemble import assemble
from unseen.prose.wording import counted, quoted

NAME, KIND = "incidence-frequencies", "incidence frequencies"

_UNIT = "(?:sampling)?(?:unit|plot|trap|quadrat|sample|site|visit|checklist)"
UNITS = (
    rf"t|nt|effort|samplesize|{_UNIT}s|(?:n|no|num|number|total)(?:of)?{_UNIT}s?"
    rf"|{_UNIT}s?(?:no|num|number|count)"
)


def _rows(rows: Iterable[Row], labels: list[int], values: list[int]) -> list[Row]:
    """From the first row with a value, and without totals."""
    rows = dropwhile(lambda row: not any(row[1][at].strip() for at in values), rows)
    return [row for row in rows if not re.fullmatch(vocabulary.TOTAL, fold(_label(row, labels)))]


def _label(row: Row, labels: list[int]) -> str:
    return spaced(row[1][labels[0]]) if labels else ""


def recognises(grid: Grid, options: Options) -> bool:
    labels, values = split_columns(grid, options, of_samples=True)
    rows = _rows(enumerate(grid.sample), labels, values)
    if len(rows) < 3 or options.incidence is False or options.count or len(labels) > 1:
        return False
    named = re.fullmatch(UNITS, vocabulary.squeezed(_label(rows[0], labels)))
    if not named and len({rows[0][1][at] for at in values}) > 1:
        return False
    first, *rest = np.array([[grid.numbers[cells[at]] for at in values] for _, cells in rows])
    fits = first >= np.array(rest)
    if named and not names.are_words(_label(row, labels) for row in rows):
        # Plots that are numbered across the table are no numbers of units.
        numbered = re.search("no$|num(?:ber)?$", named[0]) and len(set(first)) == len(first) > 1
        return bool(fits.all() or (not numbered and len(named[0]) > 1))
    usual = options.species_in or len(values) < 3 or len(rest) < 5
    if not usual and fits.all() and first[0] > 1 and (first > rest).mean() > 0.8:
        raise AmbiguousInputError(
            f"{grid.name}: the first row is {first[0]:g} throughout, and nothing below is larger. "
            f"If it is the number of units, give {option('layout', NAME)}; if not, "
            f"{option('layout', 'table')}."
        )
    return False


def read(grid: Grid, options: Options) -> Survey:
    labels, values = split_columns(grid, options, of_samples=True)
    rows = _rows(grid.rows(), labels, values)
    if not rows:
        raise InputError(f"{grid.name} has no column of counts.")
    if totals := sum(1 for _ in grid.rows()) - len(rows):
        grid.note(f"Set aside {counted(totals, 'rows')} of totals or titles.")
    species = [_label(row, labels) for row in rows[1:]] if labels else None
    if species and len(set(map(fold, species))) < len(species):
        raise InputError(
            f"{grid.name} lists a species twice, and its units cannot be added up. Keep one row."
        )
    samples = []
    for at in values:
        # iNEXT's lists differ in length, and R pads the shorter ones with NA.
        cells = [row[at] for _, row in rows]
        while not labels and len(cells) > 1 and cells[-1].strip() == "NA":
            cells.pop()
        numbers = [
            grid.number(cell, line, at) for cell, (line, _) in zip(cells, rows, strict=False)
        ]
        counts = as_counts(np.array(numbers), lambda i: f"{grid.place(rows[i][0], at)}: the count")  # noqa: B023
        detail = Matrix(species, *as_line(counts[1:])) if species else None
        name = grid.headings[at] if grid.has_header or len(values) > 1 else POOLED
        samples.append(
            Sample.of_histogram(
                *histogram(counts[1:]), units=int(counts[0]), name=name, detail=detail
            )
        )
    label = _label(rows[0], labels)
    note = (
        f"Read as {KIND}: {counted(len(samples), 'samples')}, with the number of units in the "
        f"first row{f', {quoted(label)}' if label else ''}."
    )
    unit = next((word for word in vocabulary.UNIT if word in label.lower()), "")
    return assemble(samples, terms=vocabulary.terms_for("", unit), notes=[note])


FORMAT = Format(KIND, recognises, read, {"incidence", "ignore"}, name=NAME)
