"""Labels for sites: from the input's own columns, or from a second table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from unseen.arrays import Ints
from unseen.data.labels import Labels, LabelTable
from unseen.data.sample import Sample
from unseen.data.spelling import fold, spaced
from unseen.data.survey import Survey
from unseen.errors import InputError, option
from unseen.io import names
from unseen.io.numbers import as_values
from unseen.io.options import Options
from unseen.prose.wording import listed

T = TypeVar("T")


def constant(cells: Iterable[tuple[T, str]]) -> dict[T, str] | None:
    """The one label of each owner, blanks aside; None if any owner has several."""
    found: dict[T, str] = {}
    for owner, cell in dict.fromkeys(cells):
        if cell := spaced(cell):
            known = found.setdefault(owner, cell)
            if known != cell and fold(known) != fold(cell):
                return None
            found[owner] = min(known, cell, key=names.preference)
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


def join_sites(survey: Survey, columns: Mapping[str, Sequence[str]], options: Options) -> Survey:
    """Label the samples, or else their units, by the column that best matches their names."""
    same = spaced if options.exact_names else fold
    units = [name for s in survey.samples if s.design for name in s.design.names]
    levels = [list(survey), list(dict.fromkeys(units))]
    by_heading = {fold(title): title for title in columns}
    namings = [[title] for title in columns]
    for wishes in filter(None, (options.by, options.unit, tuple(columns)[:2])):
        if all(fold(wish) in by_heading for wish in wishes):
            namings.append([by_heading[fold(wish)] for wish in wishes])

    def named(naming: list[str]) -> Sequence[str]:
        return names.joined([columns[title] for title in naming], " / ")

    def fit(way: tuple[list[str], list[str]]) -> float:
        ours, theirs = set(map(same, way[0])), set(map(same, named(way[1])))
        return len(ours & theirs) / max(len(ours | theirs), 1)

    sites, naming = max(((level, naming) for level in levels for naming in namings), key=fit)
    rows = {same(name): at for at, name in enumerate(named(naming))}
    ours = set(map(same, sites))
    twice = [name for at, name in enumerate(named(naming)) if rows[same(name)] != at]
    missing = [name for name in sites if same(name) not in rows]
    spare = [name for name in named(naming) if same(name) not in ours and not options.where]
    faults = {"has no row for": missing, "has rows that match no site:": spare, "repeats": twice}
    if found := [f"{fault} {listed(which, 20)}" for fault, which in faults.items() if which]:
        raise InputError(
            f"The table of {option('sites')} {'; it '.join(found)}. "
            "Give it one row for each site of the data, under the same name."
        )
    labels = {}
    for title, cells in columns.items():
        if title.strip() and [title] != naming:
            values = as_values(cells, options.decimal)
            labels[title] = [values[rows[same(name)]] for name in sites]
    table = LabelTable(sites, labels)
    return survey.with_samples(with_labels(survey.samples, table, of_units=sites is levels[1]))
