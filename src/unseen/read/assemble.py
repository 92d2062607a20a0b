"""The last step of every reading: histograms to a survey, checked as a whole."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from unseen.arrays import Ints
from unseen.counts import build_sample, filtered_below, refuse_common_factor
from unseen.errors import option
from unseen.sample import Detail, Terms
from unseen.survey import Survey

POOLED = "sample"  # the name of a sample that the input does not name


@dataclass(frozen=True)
class Tally:
    """One sample's histogram, not yet checked."""

    name: str
    counts: Ints
    frequencies: Ints
    units: int | None = None
    detail: Detail | None = None

    @classmethod
    def of(cls, name: str, detail: Detail, units: int | None = None) -> "Tally":
        return cls(name, *histogram(detail.totals()[1]), units, detail)


def histogram(counts: Ints) -> tuple[Ints, Ints]:
    """The distinct values among positive counts, and how often each occurs."""
    if counts.max(initial=0) > 16 * counts.size:  # bins would be allocated by count
        return np.unique(counts, return_counts=True)
    bins = np.bincount(counts)
    found = (bins > 0).nonzero()[0]
    return found, bins[found]


def add_up(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, and the sum of the values of each."""
    distinct, at = np.unique(keys, return_inverse=True)
    sums = np.zeros(distinct.size, values.dtype)
    np.add.at(sums, at, values)
    return distinct, sums


def pool(tallies: Sequence[Tally]) -> tuple[Ints, Ints]:
    """The sum of the histograms. Copies of a histogram are no further evidence, and count once."""
    distinct = {(t.counts.tobytes(), t.frequencies.tobytes()): t for t in tallies}.values()
    return add_up(
        np.concatenate([tally.counts for tally in distinct]),
        np.concatenate([tally.frequencies for tally in distinct]),
    )


def assemble(
    tallies: Sequence[Tally],
    *,
    min_count: int | None = None,
    terms: Terms = Terms(),  # noqa: B008
    notes: Iterable[str] = (),
) -> Survey:
    """Scaling and filtering are done to whole tables, so the evidence for them is pooled."""
    caveats: tuple[str, ...] = ()
    if tallies and tallies[0].units is None:
        counts, frequencies = pool(tallies)
        refuse_common_factor(counts, frequencies)
        if min_count is None and len(tallies) > 1:
            min_count = filtered_below(counts, frequencies)
            if min_count > 1:
                caveats = (filter_note(f"Far too few counts are below {min_count}"),)
    elif min_count is None and len(tallies) > 1:
        min_count = 1
    samples = (
        build_sample(
            tally.counts,
            tally.frequencies,
            units=tally.units,
            min_count=min_count,
            name=tally.name,
            terms=terms,
            notes=caveats,
            detail=tally.detail,
        )
        for tally in tallies
    )
    return Survey(samples, notes=notes)


def filter_note(evidence: str) -> str:
    return (
        f"{evidence}, so the lowest counts are taken as filtered out. "
        f"To take the counts as they are, give {option('min_count', 1)}."
    )


def with_caveat(survey: Survey, caveat: str) -> Survey:
    """The survey with a note that goes with every answer about it."""
    samples = (replace(sample, notes=(*sample.notes, caveat)) for sample in survey.samples)
    return Survey(samples, notes=survey.notes)
