"""One count for each species, without names: down a column or along a line."""

from collections import Counter

import numpy as np

from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, option
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.numbers import as_counts
from unseen.io.options import Options
from unseen.io.reduce.assemble import add_up, assemble
from unseen.prose.wording import quoted

NAME, KIND = "counts", "a list of counts"


def recognises(grid: Grid, options: Options) -> bool:
    if options.species or grid.used != grid.numeric:
        return False
    if len(grid.used) == 1:
        return not vocabulary.find(grid.headings, vocabulary.SPECIES)
    return _runs_on(grid)


def _runs_on(grid: Grid) -> bool:
    """Whether the counts run along a line, or wrap as R writes them: the last line stops short."""
    *full, last = grid.sample
    wrapped = grid.separator == " " and len(last) > 3 and all(map(all, full)) and not last[-1]
    return not grid.has_header and (wrapped or not full)


def read(grid: Grid, options: Options) -> Survey:
    """The file may have a line for each of many millions of molecules, so it is streamed."""
    columns = grid.used if len(grid.sample) == 1 or _runs_on(grid) else grid.numeric[-1:]
    if not columns:
        raise InputError(f"{grid.name} has no column of counts.")
    if vocabulary.is_measure(grid.headings[columns[0]]) and not options.layout:
        raise InputError(
            f"{grid.name} is headed as percentages or measurements. Raw counts are needed, to tell "
            f"which species were seen only once. If they are counts, give {option('layout', NAME)}."
        )
    seen = Counter(cells[at] for _, cells in grid.rows() for at in columns)
    texts = list(seen)

    def place(index: int) -> str:
        cell = texts[index]
        line, at = next((n, at) for n, cells in grid.rows() for at in columns if cells[at] == cell)
        grid.number(cell, line, at)
        return f"{grid.place(line, at)}: the count"

    values = as_counts(np.array([grid.numbers[text] for text in texts]), place)
    counts, frequencies = add_up(values, np.array(list(seen.values()), np.int64))
    last = grid.numbers[grid.sample[-1][columns[-1]]]
    if (
        seen.total() > 6
        and 2 * last == counts.astype(float) @ frequencies > 0
        and not options.layout
    ):
        raise AmbiguousInputError(
            f"{grid.name}: the last value, {last:,.0f}, is the sum of the others. Remove it if "
            f"it is their total; if it is a species, give {option('layout', NAME)}."
        )
    sample = Sample.of_histogram(counts[counts > 0], frequencies[counts > 0], units=options.units)
    under = f", under {quoted(grid.headings[columns[0]])}" if grid.has_header else ""
    note = f"Read as {KIND}, one for each of {seen.total() - seen['']:,} species{under}."
    return assemble([sample], notes=[note])


FORMAT = Format(KIND, recognises, read, {"units"}, name=NAME)
