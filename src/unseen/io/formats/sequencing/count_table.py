"""mothur's count table: each distinct sequence, its total, and its reads in each group."""

import re

import numpy as np

from unseen.data.matrix import Matrix
from unseen.data.sample import POOLED
from unseen.data.survey import Survey
from unseen.errors import InputError
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.layouts.labelled_matrix import read_matrix
from unseen.io.options import Options

KIND = "a mothur count table"


def recognises(grid: Grid, options: Options) -> bool:
    start = list(map(vocabulary.squeezed, grid.headings[:2]))
    chosen = options.count or options.ignore or options.species or options.species_in
    return start == ["representativesequence", "total"] and not chosen


def read(grid: Grid, options: Options) -> Survey:
    """Compressed, a row has only the groups with reads, as in 3,14. A comment numbers them."""
    groups = list(filter(None, grid.headings[2:]))
    listed = (cell.lstrip("#").partition(",") for row in grid.above for cell in row)
    numbers = {n: groups.index(group) for n, _, group in listed if group in groups}
    numbers = numbers or {str(at + 1): at for at in range(len(groups))}
    sequences: list[str] = []
    entries = []
    for line, (name, total, *cells) in grid.rows():
        if re.fullmatch(vocabulary.TOTAL, name.strip().lower()):
            grid.note("Set aside a row of totals.")
            continue
        reads = {}
        for at, cell in enumerate(cells if groups else [total]):
            number, comma, count = cell.rpartition(",")
            if count.strip() not in ("", "0"):
                reads[numbers.get(number, -1) if comma else at] = grid.number(count, line, at + 2)
        if -1 in reads or sum(reads.values()) != grid.number(total, line, 1):
            raise InputError(
                f"{grid.name}, line {line:,}: the groups do not add up to the total. Get a fresh "
                "copy, or remove the column of totals."
            )
        entries += [(group, len(sequences), count) for group, count in reads.items()]
        sequences.append(name.strip())
    group, sequence, counts = np.array(entries).reshape(-1, 3).T
    matrix = Matrix.from_entries(
        (group.astype(np.int64), sequence.astype(np.int64), counts),
        (len(groups) or 1, len(sequences)),
        {"sample": groups or [POOLED]},
        {"feature": sequences},
    )
    return read_matrix(matrix, options, kind=KIND, fixed=True)


FORMAT = Format(KIND, recognises, read, {"incidence", "units", "by"})
