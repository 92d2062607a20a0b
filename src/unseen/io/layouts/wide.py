"""A table of species by sites, either way round, including BIOM's text form and DADA2's."""

import re
from dataclasses import replace

import numpy as np

from unseen.data.matrix import Matrix, as_line
from unseen.data.spelling import fold, spaced
from unseen.data.survey import Survey
from unseen.errors import InputError, option
from unseen.io import names
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.detect.value_columns import split_columns
from unseen.io.format_protocol import Format
from unseen.io.layouts import labelled_matrix
from unseen.io.numbers import is_number
from unseen.io.options import Options
from unseen.prose.wording import listed

KIND = "a table"


def recognises(grid: Grid, options: Options) -> bool:
    if options.count is not None or options.where:
        return False
    if options.species_in:
        return True
    labels, values = split_columns(grid, options)
    titles = [grid.headings[at] for at in labels]
    heads = [grid.headings[at] for at in values]
    if not any(row[at] for row in grid.sample for at in values):
        return False
    counts = vocabulary.find(heads, vocabulary.COUNT)
    if len(heads) > 1 and (set(heads) <= set("NESW") or vocabulary.find(heads, ["past"])):
        counts = None  # N is north, and Present is now
    species = options.species or vocabulary.find(titles, vocabulary.SPECIES)
    species = species or next((t for t in titles if names.are_latin(grid.column(t))), None)
    if not species:
        return len(values) > 1 + bool(counts) or (
            not counts and grid.has_header and len(labels) == 1 and _distinct(grid, labels[0])
        )
    if len(values) > 2 and sum(map(bool, map(vocabulary.is_known, heads))) < len(values) / 2:
        return len(labels) == 1 or any(_distinct(grid, at) for at in labels) or len(values) > 8
    placed = (
        options.by or options.unit or vocabulary.find(titles, vocabulary.SITE + vocabulary.UNIT)
    )
    if counts or placed or (not grid.has_header and len(values) == 1):
        return False
    named = titles.index(species) if species in titles else 0
    return bool(labels) and _distinct(grid, labels[named])


def _distinct(grid: Grid, at: int) -> bool:
    return len({row[at] for row in grid.sample}) >= 0.75 * len(grid.sample)


def read(grid: Grid, options: Options) -> Survey:
    options = vocabulary.with_order_named(options, grid.headings)
    matrix = as_matrix(grid, options)
    usual = "rows" if matrix.width == 1 else "columns" if matrix.height == 1 else None
    options = replace(options, decimal=grid.decimal_mark)
    return labelled_matrix.read_matrix(matrix, options, usual=usual, hints=grid.hints)


def as_matrix(grid: Grid, options: Options) -> Matrix:
    labels, values = split_columns(grid, options)
    sampled = {grid.headings[at]: [row[at] for row in grid.sample] for at in labels}
    if of_species := vocabulary.lists_species(sampled, options):
        labels, values = split_columns(grid, options, of_samples=True)
    if not values:
        raise InputError(f"{grid.name} has no column of counts. Try {option('layout', 'records')}.")
    wordy = bool(labels) and names.are_words(row[labels[0]] for row in grid.sample)
    wordy = wordy or bool(vocabulary.find(list(sampled), vocabulary.WORD + vocabulary.ANSWER))
    writes_zeros = any("0" in row for row in grid.sample)
    unnamed = sorted(set(range(len(grid.headings))) - set(grid.used))
    lines, texts, header_rows = [], [[] for _ in labels], list(grid.below)  # type: ignore[var-annotated]
    for line, cells in grid.rows(ragged=not writes_zeros):
        label = spaced(cells[labels[0]]) if labels else ""
        orders = _is_order(label, options.order)
        if orders or (not wordy and _describes_columns(label, of_species, first=not lines)):
            header_rows.append([spaced(cell) for cell in cells])
            continue
        if any(cells[at].strip() for at in unnamed):
            raise InputError(f"{grid.name}, line {line:,} has a value under no heading. Add one.")
        row = np.fromiter(map(grid.numbers.__getitem__, map(cells.__getitem__, values)), float)
        if np.isnan(row).any():
            at = values[int(np.isnan(row).argmax())]
            remedy = (
                f"To leave the column out, give {option('ignore', grid.headings[at] or at + 1)}."
            )
            grid.number(cells[at], line, at, remedy)
        lines.append(as_line(row))
        for column, at in zip(texts, labels, strict=True):
            column.append(spaced(cells[at]))

    row_labels = {
        grid.headings[at] if grid.has_header else " " * at: column
        for at, column in zip(labels, texts, strict=True)
    }
    if len(row_labels) > 1 and all(map(is_number, row_labels.get("", ["-"]))):
        del row_labels[""]  # row numbers
    column_labels = _column_labels(grid, labels, values, header_rows, options.order)
    described = [grid.headings[at] for at in sorted(set(labels[1:]) & set(grid.numeric))]
    described += [title for title in column_labels if title.strip()]
    if described and grid.has_header:
        grid.note(f"Taken as labels, not counts: {listed(described)}.")
    return _without_blanks(Matrix.from_lines(lines, len(values), row_labels, column_labels))


def _is_order(label: str, order: str | None) -> bool:
    return order is not None and fold(label) == fold(order)


def _describes_columns(label: str, of_species: bool, *, first: bool) -> bool:
    """Whether a row says something about the columns, and so holds no counts."""
    if len(label) > 30 or re.search(r"\d\)?$", label) or not vocabulary.describes(label):
        return False
    return of_species or (first and vocabulary.squeezed(label) not in vocabulary.PLACES)


def _column_labels(
    grid: Grid, labels: list[int], values: list[int], below: list[list[str]], order: str | None
) -> dict[str, list[str]]:
    """The header, and the rows over or under it that group or describe the columns."""
    if not grid.has_header:
        return {}

    def split(row: list[str]) -> tuple[str, list[str]]:
        title = next((row[at] for at in labels if row[at]), "")
        return "" if vocabulary.find([title], vocabulary.SPECIES) else title, [
            row[at] for at in values
        ]

    corner, header = split(grid.headings)
    rows = list(map(split, [*grid.above, *below]))
    found = {
        title: texts
        for title, texts in rows
        if (vocabulary.describes(title) or _is_order(title, order)) and any(texts[1:])
    }
    # A row without a title is told by its names: plots recur, or lie under a run of blanks.
    over = [texts for title, texts in map(split, grid.above[-1:]) if not title and texts[0]]
    under = [texts for title, texts in map(split, below[:1]) if not title and all(texts)]
    if over and _are_plots(header):
        return {"plot": header, "site": over[0], **found}
    if under and _are_plots(header) and len(set(under[0])) > 1:
        return {"plot": under[0], "site": header, **found}
    if found and vocabulary.find([corner], vocabulary.SITE + vocabulary.UNIT):
        return {corner: header, **found}  # the corner heads the row that it stands in
    in_sites = vocabulary.find(list(found), vocabulary.SITE) and _are_plots(header)
    return {"plot" if in_sites else "": header, **found}


def _are_plots(texts: list[str]) -> bool:
    pattern = f"(?i)(?:{'|'.join(vocabulary.UNIT)})"
    return len(set(texts)) < len(texts) or names.share(texts, pattern) >= 0.9


def _without_blanks(matrix: Matrix) -> Matrix:
    """Rows with neither a name nor a value, such as the zeros of a dragged formula."""
    labels = list(matrix.row_labels.values())
    blank = [
        at
        for at, (columns, _) in enumerate(matrix.lines)
        if labels and not columns.size and not any(texts[at] for texts in labels)
    ]
    return matrix.without_rows(blank)


FORMAT = Format(KIND, recognises, read, labelled_matrix.OPTIONS, name="table")
