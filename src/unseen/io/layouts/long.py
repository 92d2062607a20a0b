"""Plain records: a row for each individual, or for each species in each place."""

import re
from collections.abc import Sequence
from dataclasses import replace

from unseen.data.sample import CLUMPED
from unseen.data.spelling import fold
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, option
from unseen.io import names
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import design, vocabulary
from unseen.io.format_protocol import Format
from unseen.io.numbers import is_number
from unseen.io.options import Options
from unseen.io.reduce import plan
from unseen.io.reduce.plan import ROWS, Key, Plan, make_plan
from unseen.io.reduce.records import read_records
from unseen.prose.wording import either, listed, quoted

KIND = "records"


def recognises(grid: Grid, options: Options) -> bool:
    return True


def read(grid: Grid, options: Options) -> Survey:
    free = free_columns(grid, options)
    numeric = {grid.headings[at] for at in grid.numeric}
    site, plot = vocabulary.find(free, vocabulary.SITE), vocabulary.find(free, vocabulary.UNIT)
    order = options.order and vocabulary.choose(grid.headings, "order", options.order)
    others = [heading for heading in free if heading != order]  # the plots may be the order
    species = [] if options.species else _species(grid, others, numeric)
    count = None
    if options.count is None:
        count = _count(grid, [h for h in others if h in numeric and h not in species], options)

    spare = [h for h in free if h and h in numeric and not vocabulary.is_known(h)]

    def planned(unit: Sequence[str] = ()) -> Plan:
        key = Key(tuple(unit), "-" if unit in times else " / ") if unit else None
        made = make_plan(
            grid, options, KIND, species=species, count=count, site=site, unit=key, in_units=True
        )
        return replace(made, numbers=tuple(h for h in spare if any(map(is_number, grid.column(h)))))

    # The same plot in another site is another unit.
    within = (site,) if site and options.by is not None else ()
    times = design.times(free)
    plots: list[tuple[str, ...]] = [(*within, plot)] if plot else []
    guesses = []
    if options.asks_for_units:
        made = planned([*plots, *([] if site and not within else times), ()][0])
    elif order:
        made = planned([*plots, (order,)][0])
    else:
        made = planned()
        if options.allows_units:
            guesses = list(map(planned, plots + times * (made.sampling == CLUMPED)))
    survey = read_records(grid, made, options, guesses)
    if count and species and not options.layout:
        _refuse_unknown_total(grid, survey, species[-1])
    if site and options.by is None and options.allows_units and _are_checklists(survey):
        survey = read(grid, replace(options, incidence=True, unit=(site,)))
        note = (
            f"No species is counted twice in one {quoted(site)}, so these are taken as presences. "
            f"If they are counts of individuals, give {option('incidence', False)}."
        )
        return survey.with_notes([*survey.notes, note])
    return survey


def _are_checklists(survey: Survey) -> bool:
    samples = survey.samples
    once = all(sample.units is None and sample.size == sample.species for sample in samples)
    return once and len(samples) > 1 and sum(sample.size for sample in samples) >= 20


def free_columns(grid: Grid, options: Options) -> list[str]:
    """The headings to which the options give no part."""
    taken = {
        vocabulary.choose(grid.headings, name, wish)
        for name in ("species", "by", "unit", "ignore")
        for wish in getattr(options, name) or ()
    }
    return [grid.headings[at] for at in grid.used if grid.headings[at] not in taken]


def _species(grid: Grid, free: list[str], numeric: set[str]) -> list[str]:
    latin = [h for h in free if h not in numeric and names.are_latin(grid.column(h))]
    if best := vocabulary.find(free, vocabulary.SPECIES):
        genus = vocabulary.find(free, ["genus"])
        is_epithet = vocabulary.plain(best) not in vocabulary.SEQUENCE and best not in latin
        return [genus, best] if genus and is_epithet else [best]
    texts = [h for h in free if h not in numeric and not vocabulary.describes(h)]
    if len(latin) == 1 or len(texts) == 1:
        return (latin if len(latin) == 1 else texts)[:1]
    # A column that differs in nearly every row names the records themselves.
    repeating = [h for h in texts if len(set(grid.column(h))) < 0.8 * len(grid.sample)]
    if len(repeating) == 1 and len(grid.sample) >= 20:
        return repeating
    ids = [h for h in free if vocabulary.plain(h) in ("id", "name", "item", "code")]
    return ids if not texts and len(ids) == 1 else free if len(free) == 1 else []


def _count(grid: Grid, numeric: list[str], options: Options) -> str | None:
    """Weights, ids and the like are not counts. Of any other numbers, it is asked."""
    plain = [
        h for h in numeric if {vocabulary.plain(h), vocabulary.squeezed(h)} & set(vocabulary.COUNT)
    ]
    if len(set(plain)) == 1:
        return plain[0]
    if len(numeric) == 1 and re.fullmatch(vocabulary.TOTAL, fold(numeric[0])):
        return numeric[0]
    others = plain or [
        h
        for h in numeric
        if h and not vocabulary.describes(h) and any(map(is_number, grid.column(h)))
    ]
    if len(others) == 1 and vocabulary.is_measure(others[0]):
        if options.incidence is None and not options.unit:
            raise _not_counts(grid, others[0])
        return others[0]
    if len(others) == 1 and len(grid.used) == 2:
        labels = grid.column(
            next(grid.headings[at] for at in grid.used if grid.headings[at] != others[0])
        )
        if len(set(labels)) >= 0.8 * len(labels):
            return others[0]
    if others := [heading for heading in others if plain or _could_be_counts(grid, heading)]:
        raise AmbiguousInputError(
            f"{grid.name}: {quoted(others[0])} may hold the number of individuals. Give "
            f"{either('count', others)}, or {option('count', ROWS)} to count each row once."
        )
    return None


def _could_be_counts(grid: Grid, heading: str) -> bool:
    """In many records, counts are whole and some of them recur."""
    values = [grid.numbers[cell] for cell in grid.column(heading) if is_number(cell)]
    whole = sum(value >= 0 and value.is_integer() for value in values) > 0.8 * len(values)
    return len(values) < 20 or (whole and len(set(values)) < 0.95 * len(values))


def _refuse_unknown_total(grid: Grid, survey: Survey, heading: str) -> None:
    """A total under a name that we do not know holds just half of every sample."""
    suspects = set()
    for sample in survey.samples:
        if sample.units or sample.species < 7 or 2 * sample.counts[-1] != sample.size:
            return
        if detail := sample.detail:
            suspects.add(detail.names[detail.species[detail.counts.argmax()]])
    if len(suspects) < 2 and not any(re.match(names.LATIN, name) for name in suspects):
        raise AmbiguousInputError(
            f"{grid.name}: the count of {listed(suspects) or 'one species'} is the sum of the "
            f"others. Call it Total if it is one; if it is a species, give "
            f"{option('species', heading)}."
        )


def _not_counts(grid: Grid, heading: str) -> AmbiguousInputError:
    return AmbiguousInputError(
        f"{grid.name}: {quoted(heading)} holds percentages or measurements. Raw counts are needed, "
        "to tell which species were seen only once. To use only presence, name the column of "
        f"units with {option('unit')}; if they are counts, give {option('count', heading)}."
    )


FORMAT = Format(KIND, recognises, read, plan.OPTIONS, name=KIND)
