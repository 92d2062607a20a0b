"""Counts and tables that are already in memory."""

from typing import Any

import numpy as np

from unseen.counts import whole_numbers
from unseen.read.assemble import POOLED, Tally, assemble
from unseen.sample import Detail, Sample
from unseen.survey import Survey


def from_counts(
    counts: Any, *, units: int | None = None, min_count: int | None = None, name: str = POOLED
) -> Sample:
    """A sample from one count a species."""
    if hasattr(counts, "items"):
        names, counts = [str(k) for k, _ in counts.items()], [v for _, v in counts.items()]
    else:
        names = [f"species {at + 1}" for at in range(len(counts))]
    values = whole_numbers(counts, lambda at: f"The count of {names[at]}")
    found = values.nonzero()[0]
    tally = Tally.of(name, Detail(names, found, values[found]), units)
    return assemble([tally], min_count=min_count).samples[0]


def from_table(
    table: Any, *, incidence: bool | None = None, min_count: int | None = None
) -> Survey:
    """A survey from a table of samples by species."""
    values = whole_numbers(table, lambda at: f"Cell {at}")
    names = [f"species {at + 1}" for at in range(values.shape[1])]
    if incidence or (incidence is None and values.max() == 1):
        unit, species = values.nonzero()
        tallies = [
            Tally.of(POOLED, Detail(names, species, values[unit, species], unit), len(values))
        ]
    else:
        tallies = [
            Tally.of(str(at + 1), Detail(names, found := (row != 0).nonzero()[0], row[found]))
            for at, row in enumerate(values)
        ]
    return assemble(tallies, min_count=min_count)
