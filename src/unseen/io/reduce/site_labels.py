"""Which of the input's columns describe its sites, or its species."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from unseen.data.labels import Labels, LabelTable
from unseen.data.sample import Sample
from unseen.data.spelling import fold, spaced
from unseen.io import names
from unseen.io.numbers import NO_LABEL, as_values


class Constant(NamedTuple):
    """A column's one text for each owner, and whether most rows of those owners have it."""

    texts: dict[Hashable, str]
    usual: bool


def constant(rows: Iterable[tuple[tuple[Hashable, str], int]]) -> Constant | None:
    """From how many rows have each owner and cell. None if any owner has several, blanks aside."""
    found: dict[Hashable, str] = {}
    balance: dict[Hashable, int] = {}
    for (owner, cell), times in rows:
        if owner == "":
            continue
        cell, known = spaced(cell), found.get(owner, "")
        blank = cell.lower() in NO_LABEL
        balance[owner] = balance.get(owner, 0) + (-times if blank else times)
        if known.lower() in NO_LABEL:
            found[owner] = max(known, cell) if blank else cell
        elif fold(known) == fold(cell):
            found[owner] = min(known, cell, key=names.preference)
        elif not blank:
            return None
    labelled = (owner for owner, text in found.items() if text.lower() not in NO_LABEL)
    return Constant(found, sum(map(balance.__getitem__, labelled)) > 0)


def constants(columns: Labels, owners: Sequence[Hashable]) -> dict[str, Constant]:
    """Those of the columns that are constant, where `owners` has each row's owner."""
    return {
        title: found
        for title, cells in columns.items()
        if (found := constant(Counter(zip(owners, cells, strict=True)).items()))
    }


def written_first(columns: Labels, owners: Sequence[Hashable]) -> set[str]:
    """The columns that are filled in each owner's first row, as merged cells are."""
    firsts = {owner: at for at, owner in reversed(list(enumerate(owners))) if owner != ""}.values()
    return {
        title
        for title, cells in columns.items()
        if all(spaced(cells[at]).lower() not in NO_LABEL for at in firsts)
    }


def as_labels(
    found: Mapping[str, Constant], owners: Sequence[Hashable], first: set[str], decimal: str | None
) -> Labels:
    """A stray remark is no label: it must be in most rows, or else `first` for every owner."""
    labels = {}
    for title, (texts, usual) in found.items():
        values = as_values([texts.get(owner, "") for owner in owners], decimal)
        if usual or (title in first and None not in values):
            labels[title] = values
    return labels


def labels_of(
    columns: Labels, naming: Sequence[str], owners: Sequence[int], size: int, decimal: str | None
) -> Labels:
    """The columns that are constant for each owner, except one that only repeats their names."""
    columns = {t: cells for t, cells in columns.items() if t.strip() and [t] != list(naming)}
    if not columns:
        return {}
    first = written_first(columns, owners)
    return as_labels(constants(columns, owners), range(size), first, decimal)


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
        labels = {**sample.design.labels, **own.by_heading}
        return replace(sample, design=replace(sample.design, labels=labels))

    return list(map(labelled, samples))
