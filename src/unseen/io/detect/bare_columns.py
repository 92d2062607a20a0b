"""Columns of numbers with a row for each species, whether or not the rows are named."""

from collections.abc import Sequence

from unseen.io import names
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.detect.value_columns import given_parts
from unseen.io.numbers import MISSING
from unseen.io.options import Options

ROW_NUMBERS = ("", "x", "1", "unnamed0", "id", "no", "row", "index")  # headings, squeezed


def split(grid: Grid, options: Options) -> tuple[list[int], list[int]]:
    """The columns that name the rows, and those of values. Numbers of rows are neither."""
    ignored, _ = given_parts(grid.headings, options)
    used = [at for at in grid.used if at not in ignored]
    if len(used) > 1 and (grid.has_header or options.layout):
        first, heading = [row[used[0]] for row in grid.sample], grid.headings[used[0]]
        counts_up = [cell.lstrip("VX") for cell in first] == [str(n + 1) for n in range(len(first))]
        is_id = vocabulary.squeezed(heading) in ROW_NUMBERS
        if (counts_up and is_id and len(first) > 2) or (not heading and used[0] in grid.numeric):
            del used[0]
    named = [h for h in grid.headings[:1] if vocabulary.find([h], vocabulary.SPECIES)]
    values = {at for at in set(used).intersection(grid.numeric) if grid.headings[at] not in named}
    return sorted(set(used) - values), sorted(values)


def unpadded(cells: Sequence[str]) -> Sequence[str]:
    """Lists of different lengths make a frame only if the shorter are padded, with NA or blanks."""
    end = len(cells)
    while end and cells[end - 1].strip().lower() in MISSING:
        end -= 1
    return cells[:end]


def are_padded(grid: Grid, options: Options) -> bool:
    """Whether the columns are lists of different lengths, as iNEXT's samples are."""
    labels, values = split(grid, options)
    if labels or options.species_in or options.count or options.by or options.unit:
        return False
    lists = [unpadded([row[at] for row in grid.sample]) for at in values]
    if len(set(map(len, lists))) < 2 or len(grid.sample) < 2 * len(lists):
        return False
    gaps = any(not cells or MISSING.intersection(map(str.lower, cells)) for cells in lists)
    return not (gaps or names.are_latin([grid.headings[at] for at in values]))
