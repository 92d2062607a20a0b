"""`by`, `where` and `order`, where they name columns that only the table of sites has.

The data are read site by site and joined to the table. Then the sites are selected and regrouped.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from unseen.data.calendar import pooled_terms
from unseen.data.checks import drop_below
from unseen.data.labels import label_text
from unseen.data.matrix import Matrix
from unseen.data.sample import POOLED, Sample
from unseen.data.spelling import fold
from unseen.data.survey import BLANK, Survey
from unseen.errors import InputError, OptionError, option
from unseen.io.detect import vocabulary
from unseen.io.detect.vocabulary import squeezed
from unseen.io.options import Options, as_texts
from unseen.io.reduce.assemble import together
from unseen.io.reduce.order import Timing
from unseen.io.reduce.table_rows import groups_of, samples_of_rows
from unseen.io.site_table import SiteTable
from unseen.prose.wording import counted, listed

# Headings that no table has, for what a row holds beside its labels.
SAMPLE, UNIT, WHEN = "", " ", "  "


def divide(
    options: Options, table: SiteTable, headings: Callable[[], Iterable[str]]
) -> tuple[Options, Options]:
    """The options with which to read, and those to apply once the table is joined."""
    by, where = options.by or (), options.where or {}
    wishes = [w for w in (*by, *where, options.order) if w and table.headed(str(w))]
    own = set(map(squeezed, headings())) if wishes else set()
    later = {wish for wish in wishes if squeezed(str(wish)) not in own}
    if not later:
        return options, Options()
    order = options.order if options.order in later else None
    first = replace(
        options,
        where={column: where[column] for column in where if column not in later} or None,
        order=None if order else options.order,
        detail=options.detail if options.detail is None and later <= where.keys() else True,
    )
    then = Options(
        where={column: where[column] for column in where if column in later},
        order=order,
        exact_names=options.exact_names,
        day_first=options.day_first,
    )
    if later.isdisjoint(by):
        return first, then
    kept = tuple(wish for wish in by if wish not in later)
    key = _key(table, own, [*kept, *(options.unit or ())])
    more = tuple(t for t in key if fold(t) not in map(fold, (*kept, *(options.unit or ()))))
    sites_are_units = bool(options.incidence or options.units) and not (
        options.unit or options.every
    )
    first = replace(
        first,
        by=kept + more * (not sites_are_units) or (() if key and options.unit else None),
        units=None,
        incidence=True if options.units else options.incidence,
    )
    # As for a column of the data, a visit to several sites of one sample is one unit.
    shared = options.unit if len(more) == len(key) else None
    return first, replace(then, by=by, unit=shared, units=options.units)


def _key(table: SiteTable, own: set[str], named: Sequence[str]) -> list[str]:
    """The columns of both the data and the table that tell the table's rows apart."""
    shared = [title for title in table.columns if title.strip() and squeezed(title) in own]
    usual = vocabulary.find(shared, vocabulary.SITE + vocabulary.UNIT)
    shared.sort(key=lambda title: (fold(title) not in map(fold, named), title != usual))
    for key in [*([title] for title in shared), *(shared[:n] for n in range(2, len(shared) + 1))]:
        rows = list(zip(*(table.columns[title] for title in key), strict=True))
        if len(set(rows)) == len(rows):
            return key
    return []


def apply(survey: Survey, read_by: Sequence[str], options: Options) -> Survey:
    """`read_by` are the columns that name the survey's samples so far."""
    for column, values in (options.where or {}).items():
        title = vocabulary.choose(survey.sites.columns, "where", str(column))
        wanted = set(map(fold, as_texts(values)))  # in any letter case, as in records
        labels = dict.fromkeys(survey.sites.by_heading[title])
        found = [label for label in labels if fold(label_text(label)) in wanted]
        survey = survey.select(**{title: found or values})
    if not (options.by or options.order):
        return survey
    like = survey.samples[0]
    if options.order and like.units is None:
        raise OptionError(f"{option('order')} orders units. Name them with {option('unit')}.")
    table = _as_table(survey.with_one_list().samples)
    if len(read_by) == 1 and read_by[0] in (options.by or ()):
        table = replace(
            table, row_labels={**table.row_labels, read_by[0]: table.row_labels[SAMPLE]}
        )
    samples, notes = _regrouped(table, options)
    if options.by:
        notes.insert(0, f"Then made {counted(len(samples), 'samples')} by {listed(options.by)}.")
    caveats = tuple(dict.fromkeys(note for sample in survey.samples for note in sample.notes))
    floor = max(sample.min_count for sample in survey.samples)
    terms = pooled_terms(like.terms, samples)
    samples = [
        drop_below(replace(s, terms=terms, sampling=like.sampling, notes=caveats + s.notes), floor)
        for s in samples
    ]
    return survey.with_samples(together(samples)).with_notes([*survey.notes, *notes])


def _regrouped(table: Matrix, options: Options) -> tuple[list[Sample], list[str]]:
    columns = dict(table.row_labels)
    titles = [title for title in columns if title.strip()]
    by = [vocabulary.choose(titles, "by", wish) for wish in options.by or ()] or [SAMPLE]
    columns |= {title: [text or BLANK for text in columns[title]] for title in by}
    table = replace(table, row_labels=columns, row_names=columns[SAMPLE])
    if UNIT not in columns:
        return samples_of_rows(table, by, options, within=[SAMPLE])
    places = set(zip(*(map(fold, columns[title]) for title in (*by, UNIT)), strict=True))
    unit = [UNIT] if options.unit or len(places) == table.height else [SAMPLE, UNIT]
    units = groups_of(columns, unit, table.height, options.exact_names)
    order = options.order and vocabulary.choose(titles, "order", options.order)
    timing = Timing(
        [order or "position"], columns[order or WHEN], bool(order), ".", options.day_first
    )
    pooled = set(columns[SAMPLE]) == {POOLED}
    by, within = [] if pooled and not options.by else by, [UNIT if pooled else SAMPLE]
    samples, notes = samples_of_rows(table, by, options, units, timing, within=within)
    return samples, notes * bool(order)


def _as_table(samples: Sequence[Sample]) -> Matrix:
    """A row for each sample, or for each unit, with its labels as text."""
    rows: list[dict[str, str]] = []
    entries = []
    for sample in samples:
        detail, design = sample.detail, sample.design
        if sample.unread:
            raise InputError(f"{sample.name} cannot be put with other sites. {sample.unread}")
        whole = sample.units == (len(design.names) if design else None)
        if not (detail and whole and bool(design) == bool(samples[0].design)):
            raise InputError(
                f"{sample.name} cannot be put together with other sites: all must name their "
                "species, and either list their units or count individuals. Read the records."
            )
        entries.append((detail.entries[0] + len(rows), detail.species, detail.counts))
        rows += _rows(sample)
        shared = detail
    row, species, counts = map(np.concatenate, zip(*entries, strict=True))
    titles = dict.fromkeys(title for own in rows for title in own)
    labels = {title: [own.get(title, "") for own in rows] for title in titles}
    return replace(shared, species=species, counts=counts, unit=row, row_labels=labels)


def _rows(sample: Sample) -> Iterator[dict[str, str]]:
    own = {SAMPLE: sample.name} | {title: label_text(v) for title, v in sample.labels.items()}
    if not (design := sample.design):
        yield own
        return
    when = design.position if design.date is None or design.position is None else design.date
    for at, name in enumerate(design.names):
        labels = {title: label_text(column[at]) for title, column in design.labels.items()}
        yield own | labels | {UNIT: name, WHEN: "" if when is None else str(when[at])}
