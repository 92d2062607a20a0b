"""Tables whose values are not counts: presences, cover, biomass and percentages."""

import numpy as np

from unseen.arrays import Floats
from unseen.data.labels import Numbered
from unseen.data.matrix import Matrix
from unseen.data.sample import Sample, histogram
from unseen.errors import AmbiguousInputError
from unseen.io.detect import vocabulary
from unseen.io.numbers import PRESENT
from unseen.io.reduce.assemble import pool

MEASURED = "A title or heading says that the values are percentages or measurements"


def why_not_counts(matrix: Matrix, hints: str, *, whole_is_counted: bool) -> str | None:
    """What shows that only presence can be used; None if the values may be counts."""
    titles = [*list(matrix.row_labels)[:1], hints]
    measured = any(map(vocabulary.is_measure, titles)) or all(
        map(vocabulary.is_measure, matrix.row_names)
    )
    if matrix.height < 2:
        if measured:
            raise _ask(MEASURED, alone=True)
        return None
    values = matrix.counts
    if all((line == 1).all() for _, line in matrix.lines):  # a line at a time, to stop early
        return "Every value is 0 or 1" if values.size else None
    if not matrix.row_labels and isinstance(matrix.names, Numbered):
        return None  # a bare array is what its caller says it is
    if values.dtype.kind == "i" and not measured and any((x > 101).any() for _, x in matrix.lines):
        return None
    if not (values > 0).all():
        return None
    marks, broken = (
        np.count_nonzero(values == PRESENT),
        np.count_nonzero(values != np.floor(values)),
    )
    if broken:
        # Fractions that are few, or in a few columns, are asked about by their place.
        sides = (
            np.unique(at[values % 1 > 0]).size / np.unique(at).size for at in matrix.entries[:2]
        )
        is_spread = min(sides) > 1 / 3 and broken >= values.size / 10
        if marks == values.size or broken == values.size or (is_spread and broken >= 4):
            return "The values are marks" if marks else "The values are not whole"
        return None
    if whole_is_counted:
        return None
    if measured:
        raise _ask(MEASURED)
    if values.max() > 101:
        return None
    if _are_classes(matrix):
        return "The values keep to a few steps, as cover classes do"
    if _has_ceiling(values, matrix.height * matrix.width):
        raise _ask(f"The values stop short at {values.max():g}, as a scale of cover does")
    sums = np.array([values.sum() for _, values in matrix.lines])
    if (np.abs(sums - 100) <= 3).all() and (sums.size > 2 or (sums == 100).all()):
        raise _ask("Every sample adds up to about 100, as percentages do")
    return None


def _are_classes(matrix: Matrix) -> bool:
    """Among counts, a common value has neighbours: 18 does not come ten times with no 17 or 19."""
    rows = [Sample.of_histogram(*histogram(v.astype(np.int64))) for _, v in matrix.lines]
    seen = dict(zip(*(column.tolist() for column in pool(rows)), strict=True))
    high = {value: times for value, times in seen.items() if value > 5}
    alone = [n for v, n in high.items() if n >= 4 and v - 1 not in high and v + 1 not in high]
    return len(alone) >= 2 and sum(alone) >= max(16, 0.8 * sum(high.values()))


def _has_ceiling(values: Floats, cells: int) -> bool:
    """Counts that are often 0 and often several have a long tail: a geometric one at least."""
    top, mean = values.max(), values.mean()
    patchy = 50 <= values.size <= 0.6 * cells and mean >= 1.8
    return bool(patchy and 4 <= top <= 10 and values.size * (1 - 1 / mean) ** top > 5)


def _ask(evidence: str, *, alone: bool = False) -> AmbiguousInputError:
    return AmbiguousInputError(
        f"{evidence}. Raw counts are needed, to tell which species were seen only once. "
        "Unless these are counts of individuals, only presences or shares can be used.",
        [{"incidence": True}, {"incidence": False}, {"shares": True}][alone:],
    )
