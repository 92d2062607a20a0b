"""Rows and columns that sum up the others."""

import math
import re

import numpy as np

from unseen.arrays import Floats
from unseen.data.labels import Labels
from unseen.data.matrix import Line, Matrix
from unseen.data.spelling import fold
from unseen.errors import InputError
from unseen.io.detect.vocabulary import MAYBE_TOTAL, SUMMARY, TOTAL
from unseen.io.names import LATIN, are_latin, are_words
from unseen.io.numbers import PRESENT, is_number
from unseen.prose.wording import listed

PLAIN = re.compile(rf"(?:row|col|column)?[ _.]?{SUMMARY}|mean|average|evenness|%|percent(?:age)?")
# A site may be called Shannon, or Total Station.
LIKELY = re.compile(rf"{TOTAL}[ _.:(].*|.*[ _.]totals?|(?:shannon|simpson|pielou)\b.*|suma|somme")
ACCIDENT = 1e-3  # each value of a row equals a given sum s by a chance of about 1 / (s + 1)


def is_labelled_total(label: str) -> bool:
    return len(label) < 60 and bool(PLAIN.fullmatch(label.lower().rstrip(".")))


def is_summary(title: str) -> bool:
    return is_labelled_total(title) or bool(LIKELY.fullmatch(title.lower()))


def without_totals(
    matrix: Matrix, *, of_species: bool, of_samples: bool
) -> tuple[Matrix, list[str]]:
    """The table without its totals, labelled or not, and a note of them."""
    dropped: list[str] = []

    def drop(table: Matrix, rows: list[int]) -> Matrix:
        dropped.extend(_label(table.row_labels, at) or "(no name)" for at in rows)
        return table.without_rows(rows)

    matrix = drop(matrix, _labelled(matrix)) if of_samples else matrix
    if of_species and _candidates(matrix.column_labels):
        turned = matrix.transposed()
        matrix = drop(turned, _labelled(turned)).transposed()
    matrix = drop(matrix, _margin(matrix)) if of_samples else matrix
    if of_species and _may_have_margin_column(matrix):
        turned = matrix.transposed()
        matrix = drop(turned, _margin(turned)).transposed()
    return matrix, [f"Set aside as totals: {listed(dropped)}."] if dropped else []


def _label(labels: Labels, at: int) -> str:
    first, *others = [names[at] for names in labels.values()] or [""]
    return first or next((text for text in others if text and not is_number(text)), "")


def _candidates(labels: Labels) -> dict[int, bool]:
    """The rows that are labelled as totals, and whether the label leaves no doubt."""
    columns = list(labels.values())
    if not columns or are_words(columns[0]):
        return {}
    found = {}
    for at, texts in enumerate(zip(*columns, strict=True)):
        label = next(filter(None, texts), "").lower().rstrip(".")
        if PLAIN.fullmatch(label) or any(t.lower() in ("total", "subtotal") for t in texts[1:]):
            found[at] = True
        elif LIKELY.fullmatch(label):
            found[at] = False
    return found if len(found) < len(columns[0]) else {}


def _labelled(matrix: Matrix) -> list[int]:
    """A doubtful label needs the values of an index, or to cover the row of data beside it."""
    found = _candidates(matrix.row_labels)

    def borne_out(at: int) -> bool:
        nearest = (*range(at - 1, -1, -1), *range(at + 1, matrix.height))
        beside = next(row for row in nearest if row not in found)
        own, other = (_dense(matrix.lines[row], matrix.width) for row in (at, beside))
        return _has_fractions(own) or bool((own >= other).all())

    return sorted(at for at, sure in found.items() if sure or borne_out(at))


def _margin(matrix: Matrix) -> list[int]:
    """The last two rows, the last or the first, if they sum up the others.

    Rows with no value that come after a last total are footnotes, and go with it.
    """
    sizes = [columns.size for columns, _ in matrix.lines]
    last = max((at for at, size in enumerate(sizes) if size), default=0)
    widest, footnotes = max(sizes, default=0), range(last + 1, len(sizes))
    for rows in ([last - 1, last], [last], [0]):
        if last + 1 - len(rows) < 2 or any(not 0 < sizes[at] == widest for at in rows):
            continue
        sums, found = np.zeros((2, matrix.width))
        for at, (columns, values) in enumerate(matrix.lines):
            if at not in rows:
                sums[columns] += _amounts(values)
                found[columns] += 1
        enough = sum(map(bool, sizes)) - len(rows) > 2
        if all(_sums_up(matrix, at, sums, found, enough) for at in rows):
            return [*rows, *footnotes] if last in rows else rows
    return []


def _sums_up(matrix: Matrix, at: int, sums: Floats, found: Floats, enough: bool) -> bool:
    """Whether a row holds the others' sums, or their number of finds, and by no accident."""
    row, label = _dense(matrix.lines[at], matrix.width), _label(matrix.row_labels, at)
    is_sum = np.allclose(row, sums, rtol=2e-3 if _has_fractions(sums) else 0, atol=0)
    is_richness = matrix.row_labels and (row == found).all() and (row != matrix.height - 1).any()
    if not (is_sum or is_richness):
        return False
    if matrix.row_labels and fold(label) in ("", *MAYBE_TOTAL):
        return is_sum or enough
    unlikely = np.log1p(np.abs(row)).sum() > -math.log(ACCIDENT) and np.count_nonzero(row) > 1
    unlikely = unlikely or (is_sum and are_latin(matrix.row_names))
    return bool(unlikely and enough and not re.match(LATIN, label))


def _dense(line: Line, width: int) -> Floats:
    row = np.zeros(width)
    row[line[0]] = _amounts(line[1])
    return row


def _has_fractions(values: Floats) -> bool:
    return bool((values != np.floor(values)).any())


def _amounts(values: Floats) -> Floats:
    return np.where(values == PRESENT, 1.0, np.where(np.isnan(values), 0, values))


def _may_have_margin_column(matrix: Matrix) -> bool:
    """A look at a few rows, which saves turning the table."""
    lines = [_amounts(values) for _, values in matrix.lines[:20] if values.size]

    def sums_up(value: float, others: Floats) -> bool:
        return value == others.size or math.isclose(value, others.sum(), rel_tol=2e-3)

    return bool(lines) and (
        all(sums_up(line[0], line[1:]) for line in lines)
        or all(sums_up(line[-1], line[:-1]) or sums_up(line[-1], line[:-2]) for line in lines)
    )


def refuse_unnamed(matrix: Matrix) -> None:
    """Numbers without a name, among named ones, may be stale totals or anything else."""
    for kind, labels in (("species", matrix.column_labels), ("sample", matrix.row_labels)):
        names = next(iter(labels.values()), ())
        naming = [texts for title, texts in labels.items() if not is_summary(title)]
        blank = (at for at, name in enumerate(names) if not name)
        for at in (at for at in blank if not any(texts[at] for texts in naming)):
            after = f"after {listed([names[at - 1]])}" if at else "that comes first"
            raise InputError(
                f"The {kind} {after} has no name, and is not the sum of the others. "
                "Name it, or remove it."
            )
