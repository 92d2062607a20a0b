"""Rows and columns that sum up the others."""

import math
import re

import numpy as np

from unseen.arrays import Floats
from unseen.errors import InputError
from unseen.read.headings import TOTAL
from unseen.read.matrix import Labels, Matrix
from unseen.read.names import LATIN, are_latin, are_words
from unseen.read.numbers import PRESENT
from unseen.read.wording import listed

SUMMARY = re.compile(
    rf"(?:row|col|column)?[ _.]?{TOTAL}(?:[ _.:(].*)?|.*[ _.]totals?"
    r"|mean|average|shannon|simpson|evenness|(?:species )?richness"
    r"|(?:number|no\.?|n|#)[ _.](?:of[ _.])?(?:species|taxa|individuals)|%|percent(?:age)?",
    re.IGNORECASE,
)
ACCIDENT = 1e-3  # each value of a row equals a given sum s by a chance of about 1 / (s + 1)
MAYBE_TOTAL = ("", "all", "n", "count", "abundance", "individuals", "overall", "pooled", "size")


def without_totals(matrix: Matrix) -> tuple[Matrix, list[str]]:
    """The table without its totals, labelled or not, and a note of them."""
    dropped: list[str] = []

    def drop(table: Matrix, rows: list[int]) -> Matrix:
        dropped.extend(_label(table.row_labels, at) or "(no name)" for at in rows)
        return table.without_rows(rows) if rows else table

    matrix = drop(matrix, _labelled(matrix.row_labels))
    if columns := _labelled(matrix.column_labels):
        matrix = drop(matrix.transposed(), columns).transposed()
    matrix = drop(matrix, _summing(matrix))
    if _may_have_total_column(matrix):
        turned = matrix.transposed()
        matrix = drop(turned, _summing(turned)).transposed()
    return matrix, [f"Set aside as totals: {listed(dropped)}."] if dropped else []


def _label(labels: Labels, at: int) -> str:
    return next((names[at] for names in labels.values() if names[at]), "")


def _labelled(labels: Labels) -> list[int]:
    columns = list(labels.values())
    if not columns or are_words(columns[0]):
        return []
    firsts = (next(filter(None, texts), "") for texts in zip(*columns, strict=True))
    found = {at for at, text in enumerate(firsts) if SUMMARY.fullmatch(text)}
    for names in columns[1:]:
        found |= {at for at, text in enumerate(names) if text.lower() in ("total", "subtotal")}
    return sorted(found) if len(found) < len(columns[0]) else []


def _summing(matrix: Matrix) -> list[int]:
    """The last or the first row, if it is the sum of the others and that is no accident."""
    sizes = [columns.size for columns, _ in matrix.lines]
    for at in (len(sizes) - 1, 0) if len(sizes) > 2 else ():
        if sizes[at] < max(sizes) or not sizes[at]:
            continue
        total = _amounts(matrix.lines[at][1])
        if 2 * total.sum() < 0.99 * sum(_amounts(values).sum() for _, values in matrix.lines[:20]):
            continue
        _, columns, values = matrix.entries()
        sums = np.bincount(columns, _amounts(values), matrix.width)
        whole = (sums == np.floor(sums)).all()
        if np.count_nonzero(sums) != total.size or not np.allclose(
            sums[sums != 0], 2 * total, rtol=0 if whole else 1e-3, atol=0
        ):
            continue
        label = _label(matrix.row_labels, at)
        if matrix.row_labels and (label.lower() in MAYBE_TOTAL or SUMMARY.fullmatch(label)):
            return [at]
        unlikely = np.log1p(np.abs(total)).sum() > -math.log(ACCIDENT) and total.size > 1
        unlikely = unlikely or are_latin(matrix.row_names)
        if unlikely and np.count_nonzero(sizes) > 3 and not re.match(LATIN, label):
            return [at]
    return []


def _amounts(values: Floats) -> Floats:
    return np.where(values == PRESENT, 1.0, values)


def _may_have_total_column(matrix: Matrix) -> bool:
    """A look at a few rows, which saves turning the table."""
    lines = [_amounts(values) for _, values in matrix.lines[:20] if values.size]
    return any(
        lines and all(math.isclose(2 * line[edge], line.sum(), rel_tol=1e-3) for line in lines)
        for edge in (0, -1)
    )


def refuse_unnamed(matrix: Matrix) -> None:
    """Numbers without a name, among named ones, may be stale totals or anything else."""
    for kind, labels in (("species", matrix.column_labels), ("sample", matrix.row_labels)):
        names = next(iter(labels.values()), ())
        for at in (at for at, name in enumerate(names) if not name and not _label(labels, at)):
            after = f"after {listed([names[at - 1]])}" if at else "that comes first"
            raise InputError(
                f"The {kind} {after} has no name, and is not the sum of the others. "
                "Name it, or remove it."
            )
