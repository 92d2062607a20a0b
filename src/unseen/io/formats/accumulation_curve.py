"""Accumulation curves, such as preseq's output. They are known only to be refused."""

import numpy as np

from unseen.data.survey import Survey
from unseen.errors import InputError, option
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.options import Options, all_but

KIND = "an accumulation curve"
PRESEQ = ("distinctreads", "expecteddistinct", "expectedcoveredbases")


def recognises(grid: Grid, options: Options) -> bool:
    """Effort, then what was found so far: both only rise, and the second ever more slowly."""
    if vocabulary.find(grid.headings[1:2], PRESEQ) and vocabulary.squeezed(
        grid.headings[0]
    ).startswith("total"):
        return True
    if grid.used != grid.numeric or not 2 <= len(grid.used) <= 4 or len(grid.sample) < 4:
        return False
    columns = np.array([[grid.numbers[row[at]] for row in grid.sample] for at in grid.used])
    if options.species or options.species_in or not np.isfinite(columns).all():
        return False
    (effort, found, *_), middle = columns, len(grid.sample) // 2
    if not ((np.diff(effort) > 0).all() and (np.diff(found) >= 0).all() and found[-1] > found[0]):
        return False
    early, late = np.diff(found[[0, middle, -1]]) / np.diff(effort[[0, middle, -1]])
    return bool(late <= 1.05 * early)


def read(grid: Grid, options: Options) -> Survey:
    raise InputError(
        f"{grid.name} is {KIND}: effort, then how many had been found. It does not say how many "
        "were seen only once. Give the counts or the histogram that it was made from; if it is "
        f"something else, name its {option('layout')}."
    )


FORMAT = Format(KIND, recognises, read, all_but())
