"""A labelled table of numbers that holds only its non-zero cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.arrays import Ints
from unseen.io.names import Numbered

Line: TypeAlias = tuple[Ints, NDArray[Any]]  # one row's columns, ascending, and their values
Labels: TypeAlias = Mapping[str, Sequence[str]]  # by heading, the main one first


@dataclass(frozen=True)
class Matrix:
    lines: list[Line]
    width: int
    row_labels: Labels
    column_labels: Labels

    @classmethod
    def from_entries(
        cls,
        entries: tuple[Ints, Ints, NDArray[Any]],
        shape: tuple[int, int],
        row_labels: Labels,
        column_labels: Labels,
    ) -> "Matrix":
        """From the row, column and value of each cell, in any order."""
        rows, columns, values = entries
        order = np.lexsort((columns, rows))
        order = order[values[order] != 0]
        columns, values = columns[order].astype(np.int64, copy=False), values[order]
        ends = rows[order].searchsorted(np.arange(shape[0] + 1)).tolist()
        lines = [(columns[a:b], values[a:b]) for a, b in pairwise(ends)]
        return cls(lines, shape[1], row_labels, column_labels)

    def entries(self) -> tuple[Ints, Ints, NDArray[Any]]:
        none = np.zeros(0, np.int64)
        return (
            np.repeat(np.arange(len(self.lines)), [columns.size for columns, _ in self.lines]),
            np.concatenate([none, *(columns for columns, _ in self.lines)]),
            np.concatenate([none, *(values for _, values in self.lines)]),
        )

    def transposed(self) -> "Matrix":
        rows, columns, values = self.entries()
        shape = self.width, len(self.lines)
        return self.from_entries(
            (columns, rows, values), shape, self.column_labels, self.row_labels
        )

    def without_rows(self, rows: Sequence[int]) -> "Matrix":
        keep = sorted(set(range(len(self.lines))) - set(rows))
        labels = {title: [texts[at] for at in keep] for title, texts in self.row_labels.items()}
        return Matrix([self.lines[at] for at in keep], self.width, labels, self.column_labels)

    @property
    def row_names(self) -> Sequence[str]:
        return next(iter(self.row_labels.values()), Numbered(len(self.lines)))

    @property
    def column_names(self) -> Sequence[str]:
        return next(iter(self.column_labels.values()), Numbered(self.width))


def as_line(row: NDArray[Any]) -> Line:
    columns = (row != 0).nonzero()[0]
    return columns, row[columns]
