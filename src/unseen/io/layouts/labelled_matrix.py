"""A table of samples by species, either way round, to a survey."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from unseen.data.labels import Labels, LabelTable, Numbered
from unseen.data.matrix import Matrix
from unseen.data.sample import CLUMPED, INDEPENDENT, POOLED, Sample
from unseen.data.spelling import fold
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, OptionError, option
from unseen.io import dates, names
from unseen.io.detect import design, orientation, vocabulary
from unseen.io.detect.cover import why_not_counts
from unseen.io.detect.totals import refuse_unnamed, without_totals
from unseen.io.numbers import as_amounts, as_counts
from unseen.io.options import Options
from unseen.io.reduce.assemble import assemble, named_by
from unseen.io.reduce.order import Timing
from unseen.io.reduce.site_labels import labels_of, with_labels
from unseen.io.reduce.table_rows import groups_of, samples_of_rows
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
        fixed: The format has species in columns, ids as its first labels, no totals, and counts
            if whole.
        filtered: What removed the singletons, if the format records it.
    """
    side = "columns" if fixed else orientation.species_in(matrix, options) or usual
    if side is None:
        raise AmbiguousInputError(
            f"The species may be the rows ({listed(matrix.row_names[:3])}) or the columns "
            f"({listed(matrix.names[:3])}). "
            f"Give {either('species_in', ('rows', 'columns'))}."
        )
    matrix, notes = matrix.transposed() if side == "rows" else matrix, list[str]()
    if not fixed:
        matrix, notes = without_totals(matrix)
    if not (matrix.height and matrix.width):
        raise InputError("The table holds no counts. Give at least one sample and one species.")
    refuse_unnamed(matrix)
    matrix, heading, naming = _name_species(matrix, options, fixed)
    if not (fixed or options.species_in):
        _refuse_readings(matrix, side)
    sampling = INDEPENDENT
    if not (fixed or isinstance(matrix.names, Numbered)):
        titles = [*matrix.row_labels, *matrix.row_names[:100], *matrix.column_labels, hints]
        sampling = design.usual_sampling(heading, matrix.names, titles, by_sites=matrix.height > 1)
    matrix = matrix if fixed else _with_heading(matrix)
    labels = matrix.row_labels if fixed else _site_first(matrix.row_labels)
    by, unit = _grouping(
        {title: labels[title] for title in matrix.row_labels}, options, guess=not fixed
    )
    nested = bool(by and unit)
    stated = options.incidence is not None or options.asks_for_units
    doubt = None if stated else why_not_counts(matrix, hints, whole_is_counted=fixed)
    incidence = options.asks_for_units or bool(doubt)
    if options.allows_units and not incidence:
        if sampling == CLUMPED and not nested:
            unit = _replicates(labels, by, matrix.height)
        if nested and not _are_enough(labels, by, unit, matrix.height, nested=True):
            notes.append(no_units_note(unit, design.TOO_FEW))
        elif incidence := bool(unit):
            notes.append(units_note(unit))
    terms = vocabulary.terms_for("asv" if filtered else _kind_of(matrix.names) or heading)
    if incidence:
        samples, undated = _incidences(matrix, labels, by, unit, options)
        samples, notes = [named_by(sample, unit) for sample in samples], notes + undated
        across = unit[-1] if unit else next(iter(matrix.row_labels), "")
        terms = replace(terms, units=vocabulary.terms_for("", across).units)
        shape = f"{sum(t.units or 0 for t in samples):,} {terms.units} in "
        if doubt:
            notes.append(
                f"{doubt}, so only presence is used. If these are counts of individuals, "
                f"give {option('incidence', False)}."
            )
    elif options.order:
        raise OptionError(f"{option('order')} orders units. Give {option('incidence', True)}.")
    else:
        samples, shape = _abundances(matrix, labels, by if nested else options.by, options), ""
        if names.share(matrix.names, names.SEQUENCE) >= 0.9 and not (matrix.counts == 1).any():
            filtered = filtered or "This is a sequence table as DADA2 writes it, without singletons"
    caveats: tuple[str, ...] = ()
    if filtered and options.min_count is None and not incidence:
        caveats = (f"{filtered}. To take the counts as they are, give {option('min_count', 1)}.",)
    way = "" if fixed else f", with {terms.species} in {side}"
    read = f"Read as {kind}{way}: {shape}{counted(len(samples), 'samples')}."
    return assemble(
        samples,
        sampling=sampling,
        terms=terms,
        notes=[read, *notes, *naming],
        caveats=caveats,
        floor=2 if caveats else 1,
    )


def _refuse_readings(matrix: Matrix, side: str) -> None:
    """At either end of the species, rainfall or the like has no taxon's name and no zeros."""
    for edge in (0, -1):
        name, column = matrix.names[edge], edge % matrix.width
        everywhere = all(found.size and found[edge] == column for found, _ in matrix.lines)
        odd = everywhere and matrix.height > 1 and not orientation.may_be_taxon(name)
        if odd and orientation.are_species(matrix.names):
            remedy = f"give {option('ignore', name)}" if side == "columns" else "remove its row"
            raise AmbiguousInputError(
                f"{quoted(name)} is not named as the species are, and is never 0. If it describes "
                f"the samples, {remedy}; if it is a species, give {option('species_in', side)}."
            )


def units_note(columns: Sequence[str]) -> str:
    return (
        f"Individuals within one {quoted('-'.join(columns))} are not independent, so "
        f"these are the units. To count individuals instead, give {option('incidence', False)}; "
        f"for other units, {option('unit')}."
    )


def no_units_note(columns: Sequence[str], reason: str) -> str:
    return (
        f"Did not take {quoted('-'.join(columns))} for the units, as {reason}. To do so, give "
        f"{option('unit', columns[0] if len(columns) == 1 else list(columns))}."
    )


def _with_heading(matrix: Matrix) -> Matrix:
    """Rows that are plainly plots or dates get such a heading, if they have none."""
    first, *others = list(matrix.row_labels) or ["-"]
    if first.strip() or not (title := design.heading_for(matrix.row_names)) or title in others:
        return matrix
    titles = [title, *others]
    return replace(matrix, row_labels=dict(zip(titles, matrix.row_labels.values(), strict=True)))


def _replicates(labels: Labels, by: list[str], rows: int) -> list[str]:
    """The plots or the visits, if it takes no more than those to tell a sample's rows apart."""
    titles = [title for title in labels if title not in by]
    plot = vocabulary.find(titles, vocabulary.UNIT)
    ways = [*([[plot]] if plot else []), *map(list, design.times(titles))]
    telling = _telling(labels)
    if not telling or not set(telling) <= set(by).union(*ways):
        return []
    filled = (way for way in ways if all(joined(labels, way)))
    return next((way for way in filled if _are_enough(labels, by, way, rows, nested=False)), [])


def _are_enough(labels: Labels, by: list[str], unit: list[str], rows: int, *, nested: bool) -> bool:
    sample = groups_of(labels, by, rows, exact=False)[1].tolist()
    places = set(zip(sample, joined(labels, unit), strict=True))
    return design.are_enough(list(Counter(at for at, _ in places).values()), nested=nested)


def _kind_of(species: Sequence[str]) -> str:
    if names.share(species, names.SEQUENCE) >= 0.9:
        return "asv"
    if isinstance(species, list) and names.are_words(species):
        return "word"
    return next((k for k in ("otu", "asv") if names.share(species, f"(?i)z?{k}") >= 0.9), "")


def _name_species(matrix: Matrix, options: Options, fixed: bool) -> tuple[Matrix, str, list[str]]:
    """The table with one column for each species and their labels; their heading; and notes."""
    labels = matrix.column_labels
    if not (labels or options.species):
        return matrix, "", []
    chosen = list(labels)[:1] if fixed else _species_labels(labels, options)
    spellings = joined(labels, chosen)
    exact = options.exact_names or (options.exact_names is None and names.are_words(spellings))
    keys = spellings if exact else list(map(fold, spellings))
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
    rows, columns, values = matrix.entries
    if len(merged) < len(spellings) or dropping:
        as_amounts(values, partial(_place, matrix))
        kept = ~np.isin(columns, vague if dropping else [])
        cells, at = np.unique(rows[kept] * len(merged) + codes[columns[kept]], return_inverse=True)
        (rows, columns), values = np.divmod(cells, len(merged)), np.bincount(at, values[kept])
    described = labels_of(labels, chosen, codes.tolist(), len(merged), options.decimal)
    named = replace(
        matrix, names=merged, species=columns, counts=values, unit=rows, column_labels=described
    )
    return named, chosen[0], notes


def _species_labels(labels: Labels, options: Options) -> list[str]:
    """The headings that together name a species."""
    titles = list(labels)
    if options.species:
        return [vocabulary.choose(titles, "species", wish) for wish in options.species]
    first = titles[0]
    best = vocabulary.find(titles, vocabulary.SPECIES)
    best = best or next((title for title in titles if names.are_latin(labels[title])), first)
    if vocabulary.plain(best) not in vocabulary.SEQUENCE and _kind_of(labels[first]):
        return [first]
    genus = vocabulary.find(titles, ["genus"])
    if genus and genus != best and not names.are_latin(labels[best]):
        unique = len(set(labels[first])) == len(labels[first]) and first not in (genus, best)
        return [first] if unique else [genus, best]
    return [best] if all(labels[best]) else [first, best][: 1 + (first != best)]


def joined(labels: Labels, titles: Sequence[str], between: str = " ") -> Sequence[str]:
    return names.joined([labels[title] for title in titles], between)


def _site_first(labels: Labels) -> Labels:
    """The labels in every row, with that which is likeliest to name the rows at their head."""
    site = vocabulary.find(list(labels), vocabulary.SITE + vocabulary.UNIT)
    return {t: names.fill_down(labels[t]) for t in sorted(labels, key=lambda title: title != site)}


def _grouping(labels: Labels, options: Options, guess: bool) -> tuple[list[str], list[str]]:
    """The labels that group the rows into samples, and those that name the units within them."""
    titles = list(labels)
    unit = [vocabulary.choose(titles, "unit", wish) for wish in options.unit or ()]
    by = [vocabulary.choose(titles, "by", wish) for wish in options.by or ()]
    if not guess:
        return by, unit
    if options.by is None:
        site = vocabulary.find([title for title in titles if title not in unit], vocabulary.SITE)
        by = [site] if site and len(set(labels[site])) < len(labels[site]) else []
    plot = vocabulary.find([title for title in titles if title not in by], vocabulary.UNIT)
    if plot and by and not unit:
        places = joined(labels, [*by, plot], "\0")
        unit = [plot] if len(set(places)) > len(set(joined(labels, by, "\0"))) else []
    return by, unit


def _incidences(
    matrix: Matrix, labels: Labels, by: list[str], unit: list[str], options: Options
) -> tuple[list[Sample], list[str]]:
    as_amounts(matrix.counts, partial(_place, matrix))
    if (matrix.counts != np.floor(matrix.counts)).any():
        matrix = replace(matrix, counts=np.ones_like(matrix.counts))
    if unit:
        units = groups_of(labels, unit, matrix.height, options.exact_names)
    else:
        unit = _telling(labels) or []
        own = joined(labels, unit, " / ") if unit else Numbered(matrix.height)
        units = own, np.arange(matrix.height)
    matrix, clock, timing = _filled(matrix, labels, by + unit), design.clock(list(labels)), None
    if options.order:
        clock = (vocabulary.choose(list(matrix.row_labels), "order", options.order),)
    if clock:
        when = dates.joined([matrix.row_labels[title] for title in clock])
        timing = Timing(clock, when, bool(options.order), options.decimal)
    return samples_of_rows(matrix, by, options, units, timing, unit)


def _abundances(
    matrix: Matrix, labels: Labels, by: Sequence[str] | None, options: Options
) -> list[Sample]:
    remedy = AS_PRESENCES if matrix.height > 1 else ""
    if matrix.counts.dtype != np.int64 or matrix.counts.min(initial=0) < 0:
        matrix = replace(matrix, counts=as_counts(matrix.counts, partial(_place, matrix), remedy))
    if by is not None:
        titles = [vocabulary.choose(list(matrix.row_labels), "by", wish) for wish in by]
        return samples_of_rows(_filled(matrix, labels, titles), titles, options)[0]
    titles, sites = _sample_names(matrix, labels)
    samples = [
        Sample.of_detail(Matrix(matrix.names, *line, None, matrix.column_labels), name=name)
        for name, line in zip(sites, matrix.lines, strict=True)
    ]
    columns, rows = _filled(matrix, labels, titles).row_labels, range(matrix.height)
    own = labels_of(columns, titles, rows, len(rows), options.decimal)
    return with_labels(samples, LabelTable(sites, own))


def _filled(matrix: Matrix, labels: Labels, naming: list[str]) -> Matrix:
    """Only the labels that name samples or units are filled down: other blanks may be unknown."""
    return replace(matrix, row_labels={**matrix.row_labels, **{t: labels[t] for t in naming}})


def _telling(labels: Labels) -> list[str] | None:
    """The first label that tells the rows apart, or the fewest that do so together."""
    titles = list(labels)
    for end in range(1, len(titles) + 1):
        texts = joined(labels, titles[:end], " / ")
        if len(set(texts)) == len(texts):
            return titles[:end]
    return None


def _sample_names(matrix: Matrix, labels: Labels) -> tuple[list[str], Sequence[str]]:
    """The headings that name the rows, and the names."""
    if not labels:
        return [], matrix.row_names if matrix.height > 1 else [POOLED]
    if titles := _telling(labels):
        return titles, joined(labels, titles, " / ")
    titles = list(labels)
    [(twice, _)] = Counter(joined(labels, titles, " / ")).most_common(1)
    raise OptionError(
        f"Several samples are named {quoted(twice)}. Rename them, or give "
        f"{option('by', titles[0] or '1')} to add up all that share that label. A column of "
        f"numbers counts as a species unless it is named in {option('by')} or {option('ignore')}."
    )


def _place(matrix: Matrix, at: int) -> str:
    species, sample = matrix.names[matrix.species[at]], matrix.row_names[matrix.entries[0][at]]
    named = not isinstance(matrix.names, Numbered)
    return (
        f"The count of {quoted(species) if named else f'species {species}'} "
        f"in {quoted(sample) if matrix.row_labels else f'sample {sample}'}"
    )
