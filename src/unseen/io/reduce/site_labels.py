"""Which of the input's columns describe its sites, or its species."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from unseen.arrays import Ints
from unseen.data.labels import Labels, LabelTable
from unseen.data.sample import Sample
from unseen.data.spelling import fold, spaced
from unseen.io import names
from unseen.io.numbers import NO_LABEL, as_values

T = TypeVar("T")


def constant(cells: Iterable[tuple[T, str]]) -> dict[T, str] | None:
    """The one label of each owner, blanks of either aside; None if any owner has several."""
    found: dict[T, str] = {}
    for owner, cell in cells:
        if owner == "" or found.get(owner) == cell or not (cell := spaced(cell)):
            continue
        known = found.get(owner, "")
        if fold(known) == fold(cell):
            found[owner] = min(known or cell, cell, key=names.preference)
        elif known.lower() in NO_LABEL:
            found[owner] = cell
        elif cell.lower() not in NO_LABEL:
            return None
    return found


def labels_of(
    columns: Labels, naming: Sequence[str], owner: Ints, owners: int, decimal: str | None
) -> Labels:
    """The columns that are constant for each owner, except one that only repeats their names."""
    labels = {}
    for title, cells in columns.items():
        wanted = title.strip() and [title] != list(naming)
        if wanted and (found := constant(zip(owner.tolist(), cells, strict=True))):
            labels[title] = as_values([found.get(at, "") for at in range(owners)], decimal)
    return labels


def with_labels(
    samples: Sequence[Sample], table: LabelTable, *, of_units: bool = False
) -> list[Sample]:
    """The samples, with the table's row for each of them, or for each of their units."""
    if not table.columns:
        return list(samples)

    def labelled(sample: Sample) -> Sample:
        if not (of_units and sample.design):
            return replace(sample, labels={**sample.labels, **table[sample.name]})
        own = LabelTable.of_rows({name: table[name] for name in sample.design.names})
        labels = {**sample.design.labels, **own.columns}
        return replace(sample, design=replace(sample.design, labels=labels))

    return list(map(labelled, samples))
