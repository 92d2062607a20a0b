"""A second table, with a row for each site, joined to a survey by name."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from unseen.data.checks import as_stated
from unseen.data.labels import LabelTable
from unseen.data.sample import Sample
from unseen.data.spelling import fold, spaced
from unseen.data.survey import Survey
from unseen.errors import InputError, option
from unseen.io import names
from unseen.io.containers.cell_grid import Grid
from unseen.io.containers.inputs import opened
from unseen.io.containers.python_tables import index_labels, plain_records
from unseen.io.containers.source import Source
from unseen.io.detect import vocabulary
from unseen.io.dispatch import known_format
from unseen.io.numbers import as_values
from unseen.io.options import Options
from unseen.io.reduce.assemble import without_detail
from unseen.io.reduce.site_labels import with_labels
from unseen.prose.wording import listed, quoted, ranging


def finished(survey: Survey, options: Options) -> Survey:
    """The last step of every reading: the options that suit any input."""
    if options.sites is not None:
        paths: list[Path] = []
        if isinstance(options.sites, str | os.PathLike) or hasattr(type(options.sites), "read"):
            opening = Options(header=True, decimal=options.decimal, encoding=options.encoding)
            with opened([options.sites], opening) as (sources, paths):
                grid = _only_grid(sources, opening)
                columns, decimal = _columns(grid), grid.decimal_mark
        else:
            columns, decimal = _columns(_in_memory(options.sites)), "."
        samples = _joined(survey, columns, replace(options, decimal=decimal))
        survey = Survey(samples, notes=survey.notes, paths=[*survey.paths, *paths])
    if options.min_count or options.sampling or options.population is not None:
        survey = _as_stated(survey, options)
    if options.detail is False:
        survey = survey.with_samples(map(without_detail, survey.samples))
    return survey


def _as_stated(survey: Survey, options: Options) -> Survey:
    pools = {
        pool: pool and as_stated(pool, options.min_count)
        for pool in {s.pooled for s in survey.samples}
    }
    samples = [
        as_stated(
            sample.in_pool(pools[sample.pooled]),
            options.min_count,
            options.sampling,
            _population(sample, options.population),
        )
        for sample in survey.samples
    ]
    notes = list(survey.notes)
    if options.population is not None:
        sizes = ranging([sample.population or 0 for sample in samples], samples[0].effort_term)
        notes.append(f"Taken as drawn without replacement from {sizes}.")
    return survey.with_samples(samples).with_notes(notes)


def _population(sample: Sample, population: int | str | None) -> Any:
    """A number, or the sample's label under that heading."""
    if not isinstance(population, str):
        return population
    size = sample.labels[vocabulary.choose(list(sample.labels), "population", population)]
    if size is None or isinstance(size, str):
        raise InputError(f"{sample.name} has no number under {quoted(population)}. Give it one.")
    return size


def _only_grid(found: Sequence[Source] | Survey | Grid, options: Options) -> Grid:
    while isinstance(found, Sequence) and len(found) == 1:
        found = known_format(found[0], options).read(found[0], options)
    if not isinstance(found, Grid):
        raise InputError(f"{option('sites')} takes one table, with a row for each site.")
    return found


def _in_memory(table: Any) -> Grid:
    if isinstance(table, Mapping) and all(isinstance(row, Mapping) for row in table.values()):
        table = [{"": name, **row} for name, row in table.items()]
    elif hasattr(type(table), "columns"):
        import narwhals as nw

        from unseen.io.containers.frames import wrap

        frame = wrap(table).lazy().collect()
        index = nw.maybe_get_index(frame)
        table = {**({} if index is None else index_labels(index)), **frame.to_dict(as_series=False)}
    return plain_records(table)


def _columns(grid: Grid) -> dict[str, list[str]]:
    for title, times in Counter(filter(None, grid.headings)).items():
        if times > 1:
            raise InputError(
                f"Several columns of {option('sites')} are headed {quoted(title)}. Keep one."
            )
    rows = [cells for _, cells in grid.rows()]
    if not rows:
        raise InputError(f"The table of {option('sites')} is empty. Give a row for each site.")
    return {
        title or " " * at: [spaced(row[at]) for row in rows]
        for at, title in enumerate(grid.headings)
    }


def _joined(survey: Survey, columns: Mapping[str, Sequence[str]], options: Options) -> list[Sample]:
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
        remedy = "Give it one row for each site of the data, under the same name."
        if any(sample.units and not sample.design for sample in survey.samples):
            remedy += f" If the sites are units, keep their names with {option('detail', True)}."
        raise InputError(f"The table of {option('sites')} {'; it '.join(found)}. {remedy}")
    labels = {}
    for title, cells in columns.items():
        if title.strip() and [title] != naming:
            values = as_values(cells, options.decimal)
            labels[title] = [values[rows[same(name)]] for name in sites]
    table = LabelTable(sites, labels)
    return with_labels(survey.samples, table, of_units=sites is levels[1])
