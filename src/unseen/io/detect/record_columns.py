"""Which column of records names the species, and which says how many there were."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unseen.io import names
from unseen.io.detect import vocabulary
from unseen.io.detect.evidence import Guess, contenders
from unseen.io.detect.value_columns import Preview
from unseen.io.detect.vocabulary import likeness
from unseen.io.numbers import NO_LABEL

SURE = 3.0  # the evidence that leaves no doubt that a column is of species
MOST_COLUMNS = 500  # of numbers, among which the count is looked for
COARSE = (*vocabulary.GENUS, *vocabulary.RANKS, "familia", "famille", "orden", "ordem", "ordre")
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
    titles = [seen.headings[at] for at in seen.numeric]
    design = [cells for cells in seen.labels.values() if 2 * len(set(cells)) <= size]
    design += [seen.cells[:, at].tolist() for at, t in enumerate(titles) if _is_place(t)]
    # Where no species comes twice in one place, the rows are not individuals.
    summed = len(set(zip(species, *design, strict=True))) >= 0.95 * size
    listed = len(set(species)) >= 0.8 * size > 1 and len(seen.labels) + len(titles) <= 3
    guesses = [Guess(5.0 if listed else 2.0 * (summed and size >= 20), Amount(None))]
    measures = []
    for at, title in enumerate(titles[:MOST_COLUMNS]):
        if not p.found[at]:
            continue
        counted, measured = vocabulary.says_count(title), vocabulary.is_measure(title)
        values = p.values[:, at][p.values[:, at] != 0]
        is_id = len(values) >= 20 and np.unique(values).size > 0.95 * values.size
        is_id = is_id and not p.fractional[at] and (p.patterned[at] or p.spread[at] < 0.7)
        if len(title) == 1 and size >= 20 and (p.fractional[at] or values.min() > 1000):
            counted /= 2  # N is nitrogen, or north
        evidence = 5 * counted - 10 * is_id + 1.5 * p.tailed[at]
        if counted < 1:
            evidence -= (
                10 * p.negative[at]
                + 4 * p.patterned[at]
                + 3 * (size >= 20 and not (p.tailed[at] or listed or (counted and summed)))
            )
        if measured and not p.negative[at] and vocabulary.describing(title) and not counted:
            plainly = likeness(title, vocabulary.MEASURE) == 1 or not p.patterned[at]
            is_cover = likeness(title, vocabulary.MEASURE) == 1 and not re.match(
                "(?i)bio|basal", title
            )
            measures.append(
                Guess(3 - 6.0 * ((summed and plainly) or is_cover), Amount(seen.numeric[at], True))
            )
            continue
        if not counted:
            evidence -= 1 + 7 * max(vocabulary.describing(title), not title)
            evidence -= 3 * p.fractional[at] + seen.unlike[at]
        is_measure = bool(measured or (p.fractional[at] and size >= 10))
        guesses.append(Guess(-float(evidence), Amount(seen.numeric[at], is_measure)))
    if min(guess.doubt for guess in guesses) > -2:
        guesses += measures
    if len(guesses) == 1 or min(guess.doubt for guess in guesses[1:]) > 2:
        return [Guess(3.0 * (listed and bool(p.fractional.any())), Amount(None))]
    least = min(guess.doubt for guess in guesses)
    return contenders(Guess(doubt - least, amount) for doubt, amount in guesses)


def _is_place(title: str) -> bool:
    return vocabulary.describes(title) and vocabulary.plain(title) not in ("id", "record", "row")
