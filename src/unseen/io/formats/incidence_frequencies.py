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
from unseen.io.detect import bare_columns, vocabulary
from unseen.io.format_protocol import Format
from unseen.io.layouts.counts import runs_on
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
HIGHER_TAXON = rf"(?:idae|inae|aceae|ptera|poda|chaeta)$|{names.UNIDENTIFIED}"


def _rows(rows: Iterable[Row], labels: list[int], values: list[int]) -> list[Row]:
    """From the first row with a value, and without totals."""
    rows = dropwhile(lambda row: not any(row[1][at].strip() for at in values), rows)
    return [row for row in rows if not re.fullmatch(vocabulary.TOTAL, fold(_label(row, labels)))]


def _label(row: Row, labels: list[int]) -> str:
    return spaced(row[1][labels[0]]) if labels else ""


def _is_species(label: str, others: list[str]) -> bool:
    """Whether a label is plainly of a kind with the species below it."""
    kinds = (names.LATIN, r"(?i)(?:sp|species|otu|asv|taxon)[ ._]*\d+$")
    return any(re.match(kind, label) and names.share(others, kind) >= 0.5 for kind in kinds)


def recognises(grid: Grid, options: Options) -> bool:
    labels, values = bare_columns.split(grid, options)
    rows = _rows(enumerate(grid.sample), labels, values)
    if len(rows) < 3 or options.incidence is False or options.count or len(labels) != 1:
        return False
    label, *others = (_label(row, labels) for row in rows)
    if options.species_in == "columns" or _is_species(label, others) or names.are_words(others):
        return False
    table = np.array([[grid.numbers.or_nan(cells[at]) for at in values] for _, cells in rows])
    first, rest = table[0], np.nan_to_num(table[1:])
    fits = bool((first >= rest).all() and (first > 0).all() and (rest == np.floor(rest)).all())
    if named := re.fullmatch(UNITS, vocabulary.squeezed(label)):
        # Plots that are numbered across the table are no numbers of units.
        numbered = re.search("no$|num(?:ber)?$", named[0]) and len(set(first)) == len(first) > 1
        return fits or (not numbered and len(named[0]) > 1)
    totals = (first == rest.sum(axis=0)).all()
    stated = options.species_in or options.order or options.by or options.unit or options.where
    if not fits or totals or first.min() < 2 or stated or vocabulary.is_known(label):
        return False
    # Otherwise the first row must stand apart from the species, by its label or by its values.
    odd = all(others) and (not label or names.share(others, names.LATIN) >= 0.8)
    odd = odd and not re.search(HIGHER_TAXON, label.lower())
    level = len(set(first)) == 1 < len(first) and (first > rest).mean() > 0.8
    if odd and (level or not label) and 10 * rest.max() >= first.max():
        return True
    if odd or (level and len(first) > 2 and len(rest) > 4):
        raise AmbiguousInputError(
            f"{grid.name}: nothing below the first row is larger, and it may not be a species. If "
            f"it is the number of units, give {option('layout', NAME)}; if not, "
            f"{option('layout', 'table')}.",
            [{"layout": NAME}, {"layout": "table"}],
        )
    return False


def read(grid: Grid, options: Options) -> Survey:
    labels, values = bare_columns.split(grid, options)
    rows = _rows(grid.rows(), labels, values)
    if not rows:
        raise InputError(f"{grid.name} has no column of counts.")
    if totals := sum(1 for _ in grid.rows()) - len(rows):
        grid.note(f"Set aside {counted(totals, 'rows')} of totals or titles.")
    label, *others = (_label(row, labels) for row in rows)
    if not _is_species(label, others):
        species = others if labels else None
    elif options.units:
        species, label = [label, *others], ""
    else:
        raise InputError(
            f"{grid.name} begins with the species {quoted(label)}, not with the number of units. "
            f"Add that row, or give {option('units')}."
        )
    if species and len(set(map(fold, species))) < len(species):
        raise InputError(
            f"{grid.name} lists a species twice, and its units cannot be added up. Keep one row."
        )
    lists = [[(cells[at], line, at) for line, cells in rows] for at in values]
    if runs_on(grid):
        lists = [[(cells[at], line, at) for line, cells in rows for at in values]]
    samples = []
    for places in lists:
        if not labels:
            places = places[: len(bare_columns.unpadded([cell for cell, _, _ in places])) or 1]
        numbers = np.array([grid.number(*place) for place in places])
        counts = as_counts(numbers, lambda i: f"{grid.place(*places[i][1:])}: the count")  # noqa: B023
        found = counts[-len(species) :] if species else counts[1:]
        samples.append(
            Sample.of_histogram(
                *histogram(found),
                units=options.units or int(counts[0]),
                name=grid.headings[places[0][2]] if grid.has_header or len(lists) > 1 else POOLED,
                detail=Matrix(species, *as_line(found)) if species else None,
            )
        )
    where = f"with the number of units in the first row{f', {quoted(label)}' if label else ''}"
    note = (
        f"Read as {KIND}: {counted(len(samples), 'samples')}{f', {where}' * (not options.units)}."
    )
    unit = next((word for word in vocabulary.UNIT if word in label.lower()), "")
    return assemble(samples, terms=vocabulary.terms_for("", unit), notes=[note])


FORMAT = Format(KIND, recognises, read, {"incidence", "ignore", "units", "species_in"}, name=NAME)
