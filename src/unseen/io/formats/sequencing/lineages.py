"""Names such as k__Bacteria|p__Firmicutes. Where a table nests them, one rank alone is kept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from unseen.arrays import Floats
from unseen.io.containers.cell_grid import Grid, Row
from unseen.io.formats.sequencing import ranks
from unseen.io.options import Options

STEP = re.compile(r" *[|;] *|\.(?=[a-z]__)")  # R turns the bars in a heading into full stops
MARK = re.compile(r"([a-z])_(?:_|(?=[A-Z]))")
UNPLACED = ("unclassified", "unknown")


def _path(name: str) -> tuple[str, ...]:
    return tuple(filter(None, STEP.split(name.strip())))


def rank_of(name: str) -> str:
    """By the mark of its last step; blank if it has none."""
    mark = MARK.match((_path(name) or ("",))[-1])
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
    for path, values in own.items():
        parents = (path[:end] for end in range(len(path) - 1, 0, -1))
        if parent := next(filter(own.__contains__, parents), None):
            within[parent] += values
    if not within:
        return False
    parts, wholes = np.array(list(within.values())), np.array([own[p] for p in within])  # type: ignore[index]
    short = (parts > 1.01 * wholes + 1e-4).sum(axis=0) > 0.1 * (parts > 0).sum(axis=0)
    telling = parts.any(axis=0)
    # Bars are the sign of a profiler, whose other columns may hold ids or coverage.
    most = 0.99 if any("|" in name for name in amounts) else 0.5
    return bool(telling.any() and short[telling].mean() <= most)


def _amounts(grid: Grid) -> tuple[int | None, dict[str, Floats]]:
    """The column of lineages, or None if they are the headings; and each one's numbers."""

    def numbers(cells: Sequence[str]) -> Floats:
        return np.nan_to_num([grid.numbers[cell] for cell in cells])

    if are_lineages([grid.headings[at] for at in grid.numeric]):
        return None, {
            grid.headings[at]: numbers([r[at] for r in grid.sample]) for at in grid.numeric
        }
    amounts: dict[str, Floats] = defaultdict(float)  # type: ignore[arg-type]
    for at in sorted(set(grid.used) - set(grid.numeric)):
        names = [row[at] for row in grid.sample]
        distinct = len(set(names)) == len(names)
        if grid.numeric and are_lineages(names):
            for cells in (cells for _, cells in grid.rows()) if distinct else grid.sample:
                amounts[cells[at]] += numbers([cells[i] for i in grid.numeric])
            return at, amounts
        if distinct:  # these are ids, which any lineages only describe
            break
    return None, {}


def one_rank(grid: Grid, options: Options) -> tuple[Grid, Options]:
    """The grid without its other ranks, and the options that are still to be applied."""
    column, amounts = _amounts(grid)
    marked = {rank_of(name) for name in amounts} - {""}
    if not (amounts and (_are_nested(amounts) or (options.rank and len(marked) == 1))):
        return grid, options

    def rank(name: str) -> str:
        return rank_of(name) if marked else str(len(_path(name)))

    chosen = ranks.choose(grid, set(map(rank, amounts)), options)
    others = {name for name in amounts if rank(name) != chosen}
    grid.note(ranks.one_rank_note(chosen, len(others)))
    # Beside lineages in the header, other headings may describe the samples.
    others = {name for name in others if not marked or rank(name) or name.lower() in UNPLACED}
    kept = [at for at, heading in enumerate(grid.headings) if heading not in others]

    def narrowed(cells: Sequence[str]) -> list[str]:
        return [cells[at] for at in kept if at < len(cells)]

    def rows() -> Iterator[Row]:
        for line, cells in grid.rows():
            if column is None or rank(cells[column]) == chosen:
                yield line, narrowed(cells)

    sample = [[cell.strip() for cell in cells] for _, cells in islice(rows(), len(grid.sample))]
    above, below = list(map(narrowed, grid.above)), list(map(narrowed, grid.below))
    one = replace(grid, headings=narrowed(grid.headings), sample=sample, above=above, below=below)
    return replace(one, body=rows, engine=None), replace(options, rank=None)
