"""Records, or groups of like records, to a survey that keeps the names and the units."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.data.sample import POOLED, Sample
from unseen.data.spelling import fold, spaced
from unseen.errors import option
from unseen.io import names
from unseen.io.numbers import as_amounts, as_counts
from unseen.io.reduce.assemble import samples_of
from unseen.io.reduce.order import Timing, arrange
from unseen.io.reduce.plan import BINOMIAL, ROWS, Plan, Rule

BLANK = "(blank)"  # the name of the sample that holds the records with none


@dataclass
class Counted:
    """What the records came to. `aside` counts those set aside, by reason."""

    samples: Sequence[Sample]
    records: int
    aside: Counter[str]
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Column:
    """The rules are applied once to each distinct text."""

    texts: list[str]
    folded: list[str]
    codes: Ints

    @classmethod
    def of(cls, values: Sequence[str]) -> "_Column":
        distinct, codes = names.encode(values)
        texts, again = names.encode(list(map(spaced, distinct)))
        return cls(texts, list(map(fold, texts)), again[codes])

    def breaks(self, rule: Rule) -> Bools:
        found = map(re.compile(rule.pattern).search, self.texts if rule.cased else self.folded)
        hits: Bools = np.fromiter(map(bool, found), bool, len(self.texts)) != rule.unless
        return hits[self.codes]

    def merged(self, rows: Bools, weights: Ints, plan: Plan) -> tuple[list[str], Ints, list[str]]:
        """The names among some rows, each of those rows' place among them, and a note."""
        present, codes = np.unique(self.codes[rows], return_inverse=True)
        spellings = [self.texts[at] for at in present.tolist()]
        keys = spellings if plan.exact else [self.folded[at] for at in present.tolist()]
        merged, places = names.merge(spellings, keys, np.bincount(codes, weights[rows]))
        return merged, places[codes], names.variants_note(spellings, merged, places)

    def binomials(self) -> "_Column":
        short = _Column.of([re.sub(BINOMIAL, r"\1 \2", text) for text in self.texts])
        return _Column(short.texts, short.folded, short.codes[self.codes])


def gather(
    keys: Mapping[str, Sequence[str]],
    records: Ints,
    totals: Floats | None,
    plan: Plan,
    place: Callable[[int], str],
) -> Counted:
    """Count groups, each with its keys, its number of records and their total count."""
    columns = {key: _Column.of(values) for key, values in keys.items()}
    kept, visited = np.ones(records.size, bool), np.ones(records.size, bool)
    aside: Counter[str] = Counter()
    for rule in plan.rules:
        hit = columns[rule.key].breaks(rule)
        aside[rule.reason] += int(records[hit & kept].sum())
        kept &= ~hit
        visited &= ~(hit & rule.wholly)

    at = kept.nonzero()[0]
    counts = records[kept] if totals is None else check(totals[kept], plan, lambda i: place(at[i]))
    found = kept.copy()
    found[kept] = counts > 0
    spelled = columns["species"].binomials() if plan.binomial else columns["species"]
    species_names, species, notes = spelled.merged(found, records, plan)
    samples, sample = [POOLED], np.zeros(visited.sum(), np.int64)
    if "sample" in columns:
        samples, sample, merged = columns["sample"].merged(visited, records, plan)
        samples, notes = [name or BLANK for name in samples], notes + merged
    unit = units = None
    if "unit" in columns:
        timing = None
        if "date" in keys:
            dates = [keys["date"][i] for i in visited.nonzero()[0].tolist()]
            timing = Timing(" and ".join(plan.keys["date"].columns), dates, plan.ordered, None)
        unit_names, places, _ = columns["unit"].merged(visited, records, plan)
        unit, units, undated = arrange(sample, places, unit_names, len(samples), timing)
        notes += undated
        unit = unit[found[visited]]
    entries = sample[found[visited]], species, counts[counts > 0]
    made = samples_of(samples, species_names, entries, unit, units)
    return Counted(made, int(records.sum()), +aside, notes)


def check(totals: Floats, plan: Plan, place: Callable[[int], str]) -> Ints:
    """The totals as counts. In units, any amount is a presence."""
    if np.isnan(totals).any():
        remedy = f"To count rows instead, give {option('count', ROWS)}."
    elif "unit" in plan.keys:
        as_amounts(totals, place)
        return np.where(totals % 1 == 0, totals, 1).astype(np.int64)
    else:
        remedy = f"To use them as presences, name the column of units with {option('unit')}."
    return as_counts(totals, place, remedy)
