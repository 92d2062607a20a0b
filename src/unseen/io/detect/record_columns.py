"""Which column of records names the species, and which says how many there were."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unseen.io import names
from unseen.io.detect import vocabulary
from unseen.io.detect.evidence import CLEAR, Guess, contenders
from unseen.io.detect.profile import Profile
from unseen.io.detect.value_columns import Preview
from unseen.io.detect.vocabulary import likeness
from unseen.io.numbers import NO_LABEL

SURE = 3.0  # the evidence that leaves no doubt that a column is of species
MOST_COLUMNS = 500  # of numbers, among which the count is looked for
COARSE = (*vocabulary.GENUS, *vocabulary.RANKS, "familia", "famille", "orden", "ordem", "ordre")
COARSE += ("group", "grupo", "groupe")
NAMING = vocabulary.words("name nombre nome nom code item id")


class Amount(NamedTuple):
    """With no column, each record is one individual. A measure shows only presence."""

    column: int | None
    is_measure: bool = False


def of_species(heading: str, cells: Sequence[str]) -> float:
    """The evidence that a column names the species."""
    filled = [cell for cell in cells if cell.lower() not in NO_LABEL]
    times = sorted(Counter(filled).values())
    distinct = list(dict.fromkeys(filled))
    if not times:
        return -10
    named = likeness(heading, vocabulary.SPECIES)
    evidence = (
        5.0 if named == 1 else 3 * bool(named) - 6 * vocabulary.describing(heading) * (not named)
    )
    if not named and likeness(heading, NAMING) and not vocabulary.describing(heading):
        evidence += 0.5
    if names.share(distinct, names.TAXON_NAME) >= 0.5 and not likeness(heading, COARSE):
        evidence += 4 if names.share(distinct, "[a-z]") < 0.5 or len(distinct) >= 8 else 1
    elif (
        len(distinct) >= 8
        and names.share(distinct, names.MAYBE_TAXON) >= 0.6
        and not likeness(heading, COARSE)
    ):
        evidence += 1.5
    elif len(distinct) >= 8 and names.share(distinct, names.CODE) >= 0.8:
        evidence += 2
    elif not named:
        evidence -= 4 * (names.share(distinct, r"[\d\W]+$|\d+[-/.:]\w+[-/.:]\d") > 0.5)
    if len(cells) >= 20:
        # A few species are common and many are rare, while a design is balanced.
        evidence += 2 * (len(times) >= 5 and times[-1] >= 4 * times[len(times) // 3])
        evidence -= 3 * (len(times) <= 3 and len(cells) >= 20 and not named)
        evidence -= 4 * (2 * len(filled) < len(cells))
    return evidence


def species_guesses(columns: dict[int, Sequence[str]], headings: Sequence[str]) -> list[Guess[int]]:
    """A column that says the same as the best, or is only coarser, is no rival to it."""
    evidence = {at: of_species(headings[at], cells) for at, cells in columns.items()}
    repeating = [at for at, cells in columns.items() if len(set(cells)) < 0.8 * len(cells)]
    for at in columns.keys() - repeating if repeating and len(columns[repeating[0]]) >= 20 else ():
        evidence[at] -= 2 * (evidence[at] < SURE)  # it names the records themselves
    possible = [at for at in columns if evidence[at] > -2]
    if len(possible) == 1:
        evidence[possible[0]] = max(evidence[possible[0]], 2)
    first = vocabulary.find([headings[at] for at in columns], vocabulary.SPECIES)
    ranked = sorted(columns, key=lambda at: (-evidence[at], headings[at] != first))
    if not ranked:
        return []
    top = evidence[ranked[0]]
    rivals = (at for at in ranked[1:] if not _follows(columns[at], columns[ranked[0]]) or top < 2)
    return contenders(Guess(max(SURE, top) - evidence[at], at) for at in (ranked[0], *rivals))


def _follows(cells: Sequence[str], others: Sequence[str]) -> bool:
    """Whether, slips aside, each of the others has one of these."""
    return len(set(zip(cells, others, strict=True))) <= 1.15 * len(set(others))


def amount_guesses(seen: Preview, species: Sequence[str]) -> list[Guess[Amount]]:
    """`species` is each record's species."""
    p, size = seen.profile, len(species)
    titles = [seen.headings[at] for at in seen.numeric[:MOST_COLUMNS]]
    design = [cells for cells in seen.labels.values() if 2 * len(set(cells)) <= size]
    design += [seen.cells[:, at].tolist() for at, t in enumerate(titles) if _is_place(t)]
    # Where no species comes twice in one place, the rows are not individuals.
    summed = len(set(zip(species, *design, strict=True))) >= 0.95 * size
    listed = len(set(species)) >= 0.8 * size > 1 and len(seen.labels) + len(titles) <= 3
    counts, measures = [], []
    for at, title in enumerate(titles):
        column = seen.numeric[at]
        if vocabulary.is_measure(title) and not vocabulary.says_count(title):
            is_named = likeness(title, vocabulary.MEASURE) == 1
            is_cover = is_named and not re.match("(?i)bio|basal", title)  # as no individual has
            is_amount = is_cover or (summed and (is_named or not p.patterned[at]))
            measures += [Guess(-3, Amount(column, True))] * bool(is_amount and not p.negative[at])
        elif (evidence := _of_count(title, p, at, summed or listed) - seen.unlike[at] / 2) > -CLEAR:
            is_measure = vocabulary.is_measure(title) or bool(p.fractional[at] and size >= 10)
            counts.append(Guess(-float(evidence), Amount(column, is_measure)))
    guesses = counts + measures * all(guess.doubt > -CLEAR for guess in counts)
    if not guesses:
        return [Guess(3.0 * (listed and bool(p.fractional.any())), Amount(None))]
    guesses.append(Guess(5.0 if listed else 2.0 * (summed and size >= 20), Amount(None)))
    least = min(guess.doubt for guess in guesses)
    return contenders(Guess(doubt - least, amount) for doubt, amount in guesses)


def _of_count(title: str, p: Profile, at: int, summed: bool) -> float:
    """The evidence that a column holds the counts. It takes a plain sign to rule one out."""
    said, size = vocabulary.says_count(title), len(p.cells)
    values = p.values[:, at][p.values[:, at] != 0]
    is_distinct = size > 3 and np.unique(values).size > 0.95 * size and not p.fractional[at]
    is_serial = is_distinct and (np.mean(np.diff(values) > 0) > 0.9 and p.spread[at] < 0.8)
    is_serial = is_serial or (is_distinct and values.min() > 500 and p.spread[at] < 0.3)
    if said == 1 and not (len(title) == 1 and size >= 20 and p.fractional[at]):  # N is nitrogen
        return 5 + 1.5 * p.tailed[at] - 6 * is_serial
    is_other = p.negative[at] or p.patterned[at] or is_serial or not (p.known[at] and title)
    is_other = is_other or (p.fractional[at] and not (said and summed))
    if not said:
        is_flag = p.found[at] and (not p.variance[at] or (values.max() == 1 and not summed))
        is_large = size >= 20 and not summed and values.min(initial=1e9) > 2 and p.found[at]
        is_other = is_other or vocabulary.describing(title) or is_large or is_flag
    return (
        -10
        if is_other
        else (4 * said - 1.5) + 1.25 * p.tailed[at] + summed * bool(said or p.zeros[at] > 0.2)
    )


def _is_place(title: str) -> bool:
    return vocabulary.describes(title) and vocabulary.plain(title) not in ("id", "record", "row")
