"""The lists that SpadeR and iNEXT take. Nothing in them is named, so their values must tell."""

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, option
from unseen.io import names
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import bare_columns, vocabulary
from unseen.io.format_protocol import Format
from unseen.io.formats import incidence_frequencies
from unseen.io.layouts import counts
from unseen.io.numbers import as_counts
from unseen.io.options import Options
from unseen.io.reduce.assemble import assemble

NAME, KIND = "frequency-counts", "SpadeR's frequency counts"
SURE = 6  # so many values ascend by chance less than once in 720 times


def _lists(grid: Grid, options: Options) -> list[Floats]:
    """The start of each list of numbers; none if the rows have names, or any value is no count."""
    labels, values = bare_columns.split(grid, options)
    if labels:
        return []
    lists = [[row[at] for row in grid.sample] for at in values]
    if counts.runs_on(grid) or len(grid.sample) == 1:
        lists = [[row[at] for row in grid.sample for at in values]]
    found = [
        np.array([grid.numbers.or_nan(c) if c else np.nan for c in bare_columns.unpadded(x)])
        for x in lists
    ]
    whole = all(x.size and (x >= 0).all() and (x == np.floor(x)).all() for x in found)
    return found if whole else []


def _pairs(values: Floats) -> int:
    """How many pairs of times seen and species these are, after any number of units; or 0."""
    times, species = values[values.size % 2 :].reshape(-1, 2).T
    if times.size < 3 or times[0] > 2 or not times[0] or (np.diff(times) <= 0).any():
        return 0
    if (values.size % 2 and times[-1] > values[0]) or (np.diff(species) >= 0).all():
        return 0
    return times.size if times.size > 3 or times[-1] == 3 else 0


def recognises(grid: Grid, options: Options) -> bool:
    if options.species or options.count or options.species_in or options.by or options.unit:
        return False
    lists = _lists(grid, options)
    if len(lists) == 1 and (pairs := _pairs(lists[0])):
        if pairs >= SURE:
            return True
        raise _ask(grid, "the values may be pairs: times seen, then how many species", NAME)
    headings = [grid.headings[at] for at in grid.numeric]
    if not lists or names.are_latin(headings) or max(map(len, lists)) < max(8, 2 * len(lists)):
        return False
    if options.units or options.incidence is False or vocabulary.find(headings, vocabulary.COUNT):
        return False
    # Sorted counts also begin with their largest, so one sorted list is taken as it seems.
    unsorted = any((np.diff(values[1:]) > 0).any() for values in lists)
    topped = all(x[0] == x.max() and (x == x[0]).mean() <= 0.2 for x in lists)
    if topped and (unsorted or bare_columns.are_padded(grid, options)):
        doubt = "no value is above the first, which may be the number of units"
        raise _ask(grid, doubt, incidence_frequencies.NAME, likely=unsorted)
    return False


def _ask(grid: Grid, doubt: str, layout: str, *, likely: bool = True) -> AmbiguousInputError:
    layouts = (layout, counts.NAME) if likely else (counts.NAME, layout)
    return AmbiguousInputError(
        f"{grid.name}: {doubt}. If so, give {option('layout', layout)}; if "
        f"each is the count of a species, {option('layout', counts.NAME)}.",
        [{"layout": name} for name in layouts],
    )


def read(grid: Grid, options: Options) -> Survey:
    """1, f1, 2, f2 and so on. An odd value ahead of them is the number of units."""
    columns = bare_columns.split(grid, options)[1]
    cells = [(row[at], line, at) for line, row in grid.rows() for at in columns if row[at].strip()]
    numbers = np.array([grid.number(*cell) for cell in cells])
    values = as_counts(numbers, lambda at: f"{grid.place(*cells[at][1:])}: the value")
    units = int(values[0]) if values.size % 2 else None
    times, species = values[values.size % 2 :].reshape(-1, 2).T
    if not times.size or (np.diff(times, prepend=0) <= 0).any():
        raise InputError(
            f"{grid.name} does not hold {KIND}, whose times seen ascend, as in 1, f1, 2, f2. "
            f"Correct it, or leave out {option('layout')}."
        )
    ahead = "the number of units, then " * bool(units)
    note = f"Read as {KIND}: {ahead}pairs of times seen and how many species."
    sample = Sample.of_histogram(
        times[species > 0], species[species > 0], units=options.units or units
    )
    return assemble([sample], notes=[note])


FORMAT = Format(KIND, recognises, read, {"units", "incidence", "ignore"}, name=NAME)
