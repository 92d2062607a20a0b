"""One count for each species, without names: along a line, or down a column for each sample."""

from collections import Counter
from dataclasses import replace

import numpy as np

from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, option
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import bare_columns, vocabulary
from unseen.io.format_protocol import Format
from unseen.io.layouts import frequencies
from unseen.io.numbers import as_counts, rounded
from unseen.io.options import Options
from unseen.io.reduce.assemble import add_up, assemble
from unseen.prose.wording import counted, quoted

NAME, KIND = "counts", "a list of counts"


def recognises(grid: Grid, options: Options) -> bool:
    if options.species or grid.used != grid.numeric:
        return False
    if len(grid.used) == 1:
        return not vocabulary.find(grid.headings, vocabulary.SPECIES)
    return runs_on(grid) or bare_columns.are_padded(grid, options)


def runs_on(grid: Grid) -> bool:
    """Whether the counts run along a line, or wrap as R writes them: the last line stops short."""
    *full, last = grid.sample
    wrapped = grid.separator == " " and len(last) > 3 and all(map(all, full)) and not last[-1]
    return not grid.has_header and (wrapped or not full)


def read(grid: Grid, options: Options) -> Survey:
    labels, values = bare_columns.split(grid, options)
    if len(grid.sample) == 1 or runs_on(grid):
        groups = [values]
    elif options.layout and frequencies.is_plainly_one(grid):
        raise InputError(
            f"{grid.name} is a histogram: times seen, then how many species. Its second column "
            f"holds no counts of single species. Give {option('layout', frequencies.NAME)}."
        )
    else:
        groups = [[at] for at in values or grid.numeric[-1:]]
    if not (groups and groups[0]):
        raise InputError(f"{grid.name} has no column of counts.")
    padded = len(groups) > 1 and not labels
    samples = [_sample(grid, columns, options, padded=padded) for columns in groups]
    if len(samples) > 1:
        samples = [
            replace(s, name=grid.headings[at]) for s, at in zip(samples, values, strict=True)
        ]
    heading = grid.headings[groups[0][0]]
    under = f", under {quoted(heading)}" if grid.has_header and len(groups[0]) == 1 else ""
    what = (
        under
        if len(groups) == 1
        else f", in a column for each of {counted(len(groups), 'samples')}"
    )
    return assemble(samples, notes=[f"Read as {KIND}, one for each species{what}."])


def _sample(grid: Grid, columns: list[int], options: Options, *, padded: bool) -> Sample:
    """The file may have a line for each of many millions of molecules, so it is streamed."""
    heading, as_they_are = grid.headings[columns[0]], [{"layout": NAME}]
    if vocabulary.is_measure(heading) and not options.layout:
        raise AmbiguousInputError(
            f"{grid.name} is headed as percentages or measurements. Raw counts are needed, to tell "
            f"which were seen only once. If they are counts, give {option('layout', NAME)}.",
            as_they_are,
        )
    cells = (row[at] for _, row in grid.rows() for at in columns)
    seen = Counter(bare_columns.unpadded(list(cells)) if padded else cells)
    texts = list(seen)

    def place(index: int) -> str:
        cell = texts[index]
        line, at = next((n, at) for n, cells in grid.rows() for at in columns if cells[at] == cell)
        grid.number(cell, line, at)
        return f"{grid.place(line, at)}: the count"

    amounts = np.array([grid.numbers[text] for text in texts])
    values = as_counts(rounded(amounts) if options.round else amounts, place)
    counts, species = add_up(values, np.array(list(seen.values()), np.int64))
    last = grid.numbers[grid.sample[-1][columns[-1]]]
    if seen.total() > 6 and 2 * last == counts.astype(float) @ species > 0 and not options.layout:
        raise AmbiguousInputError(
            f"{grid.name}: the last value, {last:,.0f}, is the sum of the others. Remove it if "
            f"it is their total; if it is a species, give {option('layout', NAME)}.",
            as_they_are,
        )
    return Sample.of_histogram(counts[counts > 0], species[counts > 0], units=options.units)


FORMAT = Format(KIND, recognises, read, {"units", "ignore", "round"}, name=NAME)
