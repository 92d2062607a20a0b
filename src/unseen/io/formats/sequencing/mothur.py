"""mothur's shared file: label, Group, numOtus, and then a count for each OTU."""

import numpy as np

from unseen.data.labels import Numbered
from unseen.data.matrix import Matrix, as_line
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, OptionError
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.layouts.labelled_matrix import read_matrix
from unseen.io.options import Options
from unseen.prose.wording import either, quoted

KIND = "a mothur shared file"


def recognises(grid: Grid, options: Options) -> bool:
    start = [vocabulary.squeezed(heading) for heading in grid.headings[:3]]
    return start in (["label", "group", "numotus"], ["label", "group", "numasvs"])


def read(grid: Grid, options: Options) -> Survey:
    """Each label clusters the same reads anew, so only one may be read."""
    rows = [(line, cells[0].strip()) for line, cells in grid.body() if "".join(cells[1:]).strip()]
    labels = list(dict.fromkeys(label for _, label in rows))
    chosen = [label for label in labels if _is_cutoff(label, options.cutoff, grid)]
    if len(chosen) != 1:
        error = AmbiguousInputError if options.cutoff is None else OptionError
        raise error(f"{grid.name} holds these cut-offs; choose one: {either('cutoff', labels)}.")
    groups, lines, width = [], [], 0
    for line, cells in grid.body():
        if cells and cells[0].strip() == chosen[0]:
            cells = [cell for cell in cells if cell.strip()]
            numbers = [grid.number(cell, line, 2) for cell in cells[2:]]
            if not numbers or numbers[0] != len(numbers) - 1:
                raise InputError(
                    f"{grid.name}, line {line:,} has {max(len(numbers) - 1, 0):,} counts, which is "
                    "not its number of OTUs. Get a fresh copy."
                )
            groups.append(cells[1].strip())
            lines.append(as_line(np.array(numbers[1:])))
            width = max(width, len(numbers) - 1)
    otus = grid.headings[3 : 3 + width]
    named = len(otus) == width and all(otus) and chosen[0] == labels[0]
    matrix = Matrix.from_lines(
        lines, width, {"sample": groups}, {"otu": otus if named else Numbered(width)}
    )
    kind = f"{KIND} at the cut-off {quoted(chosen[0])}"
    return read_matrix(matrix, options, kind=kind, fixed=True)


def _is_cutoff(label: str, wish: str | float | None, grid: Grid) -> bool:
    return wish is None or label == str(wish) or grid.numbers[label] == grid.numbers[str(wish)]


FORMAT = Format(KIND, recognises, read, {"cutoff", "incidence", "units", "by"}, name="mothur")
