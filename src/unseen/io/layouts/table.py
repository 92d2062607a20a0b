"""A table of samples by species, either way round, to a survey."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unseen.arrays import Ints
from unseen.data.sample import Detail
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, OptionError, option
from unseen.io import names
from unseen.io.containers.matrix import Labels, Matrix
from unseen.io.detect import headings, orientation
from unseen.io.detect.cover import why_not_counts
from unseen.io.detect.totals import refuse_unnamed, without_totals
from unseen.io.numbers import as_amounts, as_counts
from unseen.io.options import Options
from unseen.io.reduce.assemble import (
    POOLED,
    Tally,
    assemble,
    filter_note,
    pool,
    tally_entries,
    with_units,
)
from unseen.io.reduce.order import Timing, arrange
from unseen.prose.wording import counted, either, listed, quoted

OPTIONS = {"species", "by", "unit", "units", "ignore", "species_in", "incidence", "order"}
OPTIONS |= {"exact_names", "keep_unidentified"}
AS_PRESENCES = f"To use them as presences in units, give {option('incidence', True)}."


def read_matrix(
    matrix: Matrix,
    options: Options,
    *,
    kind: str = "a table",
    usual: str | None = None,
    hints: str = "",
    fixed: bool = False,
    filtered: str | None = None,
) -> Survey:
    """The survey in a table.

    Args:
        usual: Where the species are if the labels do not say.
        hints: Titles, which may say that the values are not counts.
        fixed: The format has species in columns, no totals, and counts if whole.
        filtered: What shows that singletons were removed, if the format tells.
    """
    side = "columns" if fixed else orientation.species_in(matrix, options) or usual
    if side is None:
        raise AmbiguousInputError(
            f"The species may be the rows ({listed(matrix.row_names[:3])}) or the columns "
            f"({listed(matrix.column_names[:3])}). "
            f"Give {either('species_in', ('rows', 'columns'))}."
        )
    matrix, notes = matrix.transposed() if side == "rows" else matrix, list[str]()
    if not fixed:
        matrix, notes = without_totals(matrix)
    if not (matrix.lines and matrix.width):
        raise InputError("The table holds no counts. Give at least one sample and one species.")
    refuse_unnamed(matrix)
    matrix, heading, naming = _name_species(matrix, options)
    if not (fixed or options.species_in):
        _refuse_readings(matrix, side)
    labels = {title: names.fill_down(texts) for title, texts in matrix.row_labels.items()}
    by, unit = _grouping(labels, options)
    nested = bool(by and unit)
    stated = options.incidence is not None or options.unit or options.units
    doubt = None if stated else why_not_counts(matrix, hints, whole_is_counted=fixed)
    incidence = options.incidence or options.unit or options.units or doubt
    if options.incidence is None and nested and not incidence:
        incidence = True
        notes.append(replicates_note(unit[0], by[0]))
    terms = headings.terms_for("asv" if filtered else _kind_of(matrix.column_names) or heading)
    if incidence:
        tallies = _incidences(matrix, labels, by, unit, options)
        across = unit[0] if unit else next(iter(labels), "")
        terms = replace(terms, units=headings.terms_for("", across).units)
        shape = f"{sum(t.units or 0 for t in tallies):,} {terms.units} in "
        if doubt:
            notes.append(
                f"{doubt}, so only presence is used. If these are counts of individuals, "
                f"give {option('incidence', False)}."
            )
    else:
        tallies, shape = _abundances(matrix, labels, by if nested else options.by, options), ""
        filtered = filtered or _denoised(matrix.column_names, tallies)
    floor = options.min_count
    caveats: tuple[str, ...] = ()
    if filtered and floor is None and not incidence:
        floor, caveats = 2, (filter_note(filtered),)
    way = "" if fixed else f", with {terms.species} in {side}"
    read = f"Read as {kind}{way}: {shape}{counted(len(tallies), 'samples')}."
    return assemble(
        tallies, min_count=floor, terms=terms, notes=[read, *notes, *naming], caveats=caveats
    )


def _refuse_readings(matrix: Matrix, side: str) -> None:
    """At either end of the species, rainfall or the like has no taxon's name and no zeros."""
    for edge in (0, -1):
        name, column = matrix.column_names[edge], edge % matrix.width
        everywhere = all(found.size and found[edge] == column for found, _ in matrix.lines)
        odd = everywhere and len(matrix.lines) > 1 and not orientation.may_be_taxon(name)
        if odd and orientation.are_species(matrix.column_names):
            remedy = f"give {option('ignore', name)}" if side == "columns" else "remove its row"
            raise AmbiguousInputError(
                f"{quoted(name)} is not named as the species are, and is never 0. If it describes "
                f"the samples, {remedy}; if it is a species, give {option('species_in', side)}."
            )


def replicates_note(unit: str, site: str) -> str:
    return (
        f"Individuals within one {quoted(unit)} are not independent, so these are the units of "
        f"each {quoted(site)}. To count individuals instead, give {option('incidence', False)}."
    )


def _kind_of(species: Sequence[str]) -> str:
    if names.share(species, names.SEQUENCE) >= 0.9:
        return "asv"
    if isinstance(species, list) and names.are_words(species):
        return "word"
    return next((k for k in ("otu", "asv") if names.share(species, f"(?i)z?{k}") >= 0.9), "")


def _denoised(species: Sequence[str], tallies: Sequence[Tally]) -> str | None:
    if names.share(species, names.SEQUENCE) < 0.9:
        return None
    pooled = dict(zip(*(column[:2].tolist() for column in pool(tallies)), strict=True))
    if 2 * pooled.get(1, 0) > pooled.get(2, 0):
        return None
    return "These are sequence variants with next to no singletons, as DADA2 leaves them"


def _name_species(matrix: Matrix, options: Options) -> tuple[Matrix, str, list[str]]:
    """The table with one column for each species, their heading, and notes."""
    labels = matrix.column_labels
    if not labels:
        return matrix, "", []
    chosen = _species_labels(labels, options)
    spellings = joined(labels, chosen)
    exact = options.exact_names or (options.exact_names is None and names.are_words(spellings))
    keys = spellings if exact else list(map(names.fold, spellings))
    merged, codes = names.merge(spellings, keys)
    notes = names.variants_note(spellings, merged, codes)
    vague = [] if exact else [at for at, k in enumerate(keys) if re.search(names.UNIDENTIFIED, k)]
    if len(merged) < len(spellings) and not notes:
        notes.append(f"Added up {counted(len(spellings) - len(merged), 'repeated names')}.")
    dropping = bool(vague) and options.keep_unidentified is False
    if vague:
        shown = listed((spellings[at] for at in vague), 2)
        notes.append(
            f"Set aside as not identified to species: {shown}."
            if dropping
            else f"Counted as species, as the table lists them: {shown}. To set such names aside, "
            f"give {option('keep_unidentified', False)}."
        )
    lines = matrix.lines
    if len(merged) < len(spellings) or dropping:
        rows, columns, values = matrix.entries()
        as_amounts(values, lambda at: _place(matrix, rows[at], columns[at]))
        kept = ~np.isin(columns, vague if dropping else [])
        cells, at = np.unique(rows[kept] * len(merged) + codes[columns[kept]], return_inverse=True)
        entries = *np.divmod(cells, len(merged)), np.bincount(at, values[kept])
        lines = Matrix.from_entries(entries, (len(lines), len(merged)), {}, {}).lines
    return Matrix(lines, len(merged), matrix.row_labels, {"": merged}), chosen[0], notes


def _species_labels(labels: Labels, options: Options) -> list[str]:
    """The headings that together name a species."""
    titles = list(labels)
    if options.species:
        return [headings.choose(titles, "species", wish) for wish in options.species]
    first = titles[0]
    best = headings.find(titles, headings.SPECIES)
    best = best or next((title for title in titles if names.are_latin(labels[title])), first)
    if headings.plain(best) not in headings.SEQUENCE and _kind_of(labels[first]):
        return [first]
    genus = headings.find(titles, ["genus"])
    if genus and genus != best and not names.are_latin(labels[best]):
        unique = len(set(labels[first])) == len(labels[first]) and first not in (genus, best)
        return [first] if unique else [genus, best]
    return [best] if all(labels[best]) else [first, best][: 1 + (first != best)]


def joined(labels: Labels, titles: Sequence[str], between: str = " ") -> Sequence[str]:
    return names.joined([labels[title] for title in titles], between)


def _grouping(labels: Labels, options: Options) -> tuple[list[str], list[str]]:
    """The labels that group the rows into samples, and those that name the units within them."""
    titles = list(labels)
    unit = [headings.choose(titles, "unit", wish) for wish in options.unit or ()]
    by = [headings.choose(titles, "by", wish) for wish in options.by or ()]
    if options.by is None:
        site = headings.find([title for title in titles if title not in unit], headings.SITE)
        by = [site] if site and len(set(labels[site])) < len(labels[site]) else []
    plot = headings.find([title for title in titles if title not in by], headings.UNIT)
    if plot and by and not unit:
        places = joined(labels, [*by, plot], "\0")
        unit = [plot] if len(set(places)) > len(set(joined(labels, by, "\0"))) else []
    return by, unit


def _groups(
    labels: Labels, titles: Sequence[str], rows: int, exact: bool
) -> tuple[list[str], Ints]:
    if not titles:
        return [POOLED], np.zeros(rows, np.int64)
    texts = joined(labels, titles, " / ")
    return names.merge(texts, texts if exact else list(map(names.fold, texts)))


def _incidences(
    matrix: Matrix, labels: Labels, by: list[str], unit: list[str], options: Options
) -> Sequence[Tally]:
    rows, species, values = matrix.entries()
    as_amounts(values, lambda at: _place(matrix, rows[at], species[at]))
    height, exact = len(matrix.lines), bool(options.exact_names)
    samples, sample = _groups(labels, by, height, exact)
    unit_names, place = (
        _groups(labels, unit, height, exact) if unit else (matrix.row_names, np.arange(height))
    )
    date = headings.find(list(labels), headings.DATE)
    if options.order:
        date = headings.choose(list(labels), "order", options.order)
    timing = Timing(date, labels[date], bool(options.order)) if date else None
    number, units, _ = arrange(sample, place, unit_names, len(samples), timing)
    counts = values if (values == np.floor(values)).all() else np.ones_like(values)
    entries = sample[rows], species, counts
    return with_units(
        tally_entries(samples, matrix.column_names, entries, number[rows], units), options.units
    )


def _abundances(
    matrix: Matrix, labels: Labels, by: Sequence[str] | None, options: Options
) -> list[Tally]:
    remedy = AS_PRESENCES if len(matrix.lines) > 1 else ""
    lines = [
        (species, values)
        if values.dtype == np.int64 and values.min(initial=0) >= 0
        else (species, as_counts(values, lambda at: _place(matrix, row, species[at]), remedy))  # noqa: B023
        for row, (species, values) in enumerate(matrix.lines)
    ]
    species_names = matrix.column_names
    if by is None:
        return [
            Tally.of(name, Detail(species_names, *line))
            for name, line in zip(_sample_names(matrix, labels), lines, strict=True)
        ]
    titles = [headings.choose(list(labels), "by", wish) for wish in by]
    samples, sample = _groups(labels, titles, len(lines), bool(options.exact_names))
    rows, species, counts = replace(matrix, lines=lines).entries()
    return tally_entries(samples, species_names, (sample[rows], species, counts))


def _sample_names(matrix: Matrix, labels: Labels) -> Sequence[str]:
    """The first label that tells the rows apart, or the fewest that do so together."""
    if not labels:
        return matrix.row_names if len(matrix.lines) > 1 else [POOLED]
    site = headings.find(list(labels), headings.SITE + headings.UNIT)
    titles = sorted(labels, key=lambda title: title != site)
    for end in range(1, len(titles) + 1):
        texts = joined(labels, titles[:end], " / ")
        if len(set(texts)) == len(texts):
            return texts
    [(twice, _)] = Counter(texts).most_common(1)
    raise OptionError(
        f"Several samples are named {quoted(twice)}. Rename them, or give "
        f"{option('by', titles[0] or '1')} to add them up."
    )


def _place(matrix: Matrix, row: int, column: int) -> str:
    species, sample = matrix.column_names[column], matrix.row_names[row]
    return (
        f"The count of {quoted(species) if matrix.column_labels else f'species {species}'} "
        f"in {quoted(sample) if matrix.row_labels else f'sample {sample}'}"
    )
