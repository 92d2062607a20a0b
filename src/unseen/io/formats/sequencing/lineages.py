"""Names such as k__Bacteria|p__Firmicutes. Where a table nests them, one rank alone is kept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from unseen.arrays import Floats
from unseen.data.matrix import Matrix
from unseen.data.survey import Survey
from unseen.io.containers.cell_grid import Grid, Row
from unseen.io.detect import vocabulary
from unseen.io.formats.sequencing import ranks
from unseen.io.layouts.labelled_matrix import read_matrix
from unseen.io.options import Options, all_but

STEP = re.compile(r" *[|;] *|\.(?=[a-z]__)")  # R turns the bars in a heading into full stops
MARK = re.compile(r"([a-z])_(?:_|(?=[A-Z]))")


def _path(name: str) -> tuple[str, ...]:
    return tuple(filter(None, STEP.split(name.strip())))


def rank_of(name: str) -> str:
    """By the mark of its last step; blank if it has none."""
    first, *rest = _path(name) or ("",)
    mark = re.match("([a-z])_", rest[-1]) if rest else MARK.match(first)
    return ranks.named(mark[1]) if mark else ""


def are_lineages(names: Sequence[str]) -> bool:
    tried = names[:100]
    return 2 * sum(bool(STEP.search(name) or MARK.match(name)) for name in tried) > len(tried)


def _are_nested(amounts: Mapping[str, Floats]) -> bool:
    """Whether taxa hold the amounts of those within them, not just what could not be placed."""
    own = {_path(name): values for name, values in amounts.items()}
    within: dict[object, Floats] = defaultdict(float)  # type: ignore[arg-type]
    if all(len(path) <= 1 for path in own):  # only the marks are left: ranks add up alike
        for name, values in amounts.items():
            within[rank_of(name)] += values
        sums = np.array([total for rank, total in within.items() if rank])
        alike = np.isclose(sums, sums.max(axis=0, initial=0), rtol=0.01) & (sums > 0)
        return len(sums) > 2 and bool((alike.sum(axis=0) > 1).mean() >= 0.5)
    ends = {path[-1:] for path in own}
    if len(ends) < 0.8 * len(own) and not any(map(rank_of, amounts)):
        return False  # lists in a cell end in the same few names
    for path, values in own.items():
        parents = (path[:end] for end in range(len(path) - 1, 0, -1))
        if parent := next(filter(own.__contains__, parents), None):
            within[parent] += values
    if not within:
        return False
    barred = any("|" in name and rank_of(name) for name in amounts)
    if barred and 2 * sum(path[:-1] in own for path in own) > len(own):
        return True  # a profiler's whole tree
    parts, wholes = np.array(list(within.values())), np.array([own[p] for p in within])  # type: ignore[index]
    short = (parts > 1.01 * wholes + 1e-4).sum(axis=0) > 0.1 * (parts > 0).sum(axis=0)
    telling = parts.any(axis=0)
    return bool(telling.any() and short[telling].mean() <= 0.5)


def _may_nest(names: Sequence[str]) -> bool:
    """From the first rows. Records that show no taxon within another are spared a second pass."""
    paths = set(map(_path, set(names)))
    return len(paths) == len(names) or any(path[:-1] in paths for path in paths if len(path) > 1)


def _amounts(grid: Grid) -> tuple[int | None, dict[str, Floats]]:
    """The column of lineages, or None if they are the headings; and each one's numbers."""

    def numbers(cells: Sequence[str]) -> Floats:
        return np.nan_to_num(list(map(grid.numbers.or_nan, cells)))

    if are_lineages([grid.headings[at] for at in grid.numeric]):
        taxa = (at for at in grid.numeric if not vocabulary.describes(grid.headings[at]))
        return None, {grid.headings[at]: numbers([row[at] for row in grid.sample]) for at in taxa}
    amounts: dict[str, Floats] = defaultdict(float)  # type: ignore[arg-type]
    for at in sorted(set(grid.used) - set(grid.numeric)):
        names = [row[at] for row in grid.sample]
        if grid.numeric and are_lineages(names) and _may_nest(names):
            for _, cells in grid.rows():
                amounts[cells[at].strip()] += numbers([cells[i] for i in grid.numeric])
            return at, amounts
        if len(set(names)) == len(names):  # these are ids, which any lineages only describe
            break
    return None, {}


def _other_ranks(
    name: str, amounts: Mapping[str, Floats], options: Options
) -> tuple[set[str], str]:
    """The names to set aside, and a note. There is no note if the ranks play no part."""
    marked = {rank_of(taxon) for taxon in amounts} - {""}
    if not (amounts and (_are_nested(amounts) or (options.rank and len(marked) == 1))):
        return set(), ""
    found = {taxon: rank_of(taxon) if marked else str(len(_path(taxon))) for taxon in amounts}
    chosen = ranks.choose(name, set(found.values()), options)
    others = {taxon for taxon, rank in found.items() if rank != chosen}
    return others, ranks.one_rank_note(chosen, len(others))


def read_one_rank(matrix: Matrix, options: Options, **how: Any) -> Survey:
    """As `read_matrix`, for a table that may have nested lineages on either side."""
    note = ""
    for across in (True, False):
        if not note and are_lineages(matrix.names if across else matrix.row_names):
            table = matrix.transposed() if across else matrix
            lines = zip(table.row_names, table.lines, strict=True)
            amounts = {name: np.bincount(*line, table.width).astype(float) for name, line in lines}
            others, note = _other_ranks("The table", amounts, options)
            table = table.without_rows([at for at, n in enumerate(table.row_names) if n in others])
            matrix = table.transposed() if across else table
    if not note:
        options.allow(all_but("rank"), "a table without nested lineages")
    survey = read_matrix(matrix, options, **how)
    return survey.with_notes([*survey.notes, note]) if note else survey


def one_rank(grid: Grid, options: Options) -> tuple[Grid, Options]:
    """The grid without its other ranks, and the options that are still to be applied."""
    column, amounts = _amounts(grid)
    others, note = _other_ranks(grid.name, amounts, options)
    if not note:
        return grid, options
    grid.note(note)
    kept = [
        at
        for at, heading in enumerate(grid.headings)
        if column is not None or heading not in others
    ]

    def narrowed(cells: Sequence[str]) -> list[str]:
        return [cells[at] for at in kept if at < len(cells)]

    def rows() -> Iterator[Row]:
        for line, cells in grid.rows():
            if column is None or cells[column].strip() not in others:
                yield line, narrowed(cells)

    sample = [[cell.strip() for cell in cells] for _, cells in islice(rows(), len(grid.sample))]
    above, below = list(map(narrowed, grid.above)), list(map(narrowed, grid.below))
    one = replace(grid, headings=narrowed(grid.headings), sample=sample, above=above, below=below)
    return replace(one, body=rows, engine=None), replace(options, rank=None)
