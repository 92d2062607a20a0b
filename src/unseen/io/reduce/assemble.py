"""The last step of every reading: histograms to a survey, checked as a whole."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from unseen.arrays import Ints
from unseen.data.checks import (
    CHANCE,
    build_sample,
    filtered_below,
    refuse_common_factor,
    whole_numbers,
)
from unseen.data.sample import Detail, Sample, Terms
from unseen.data.survey import Survey
from unseen.data.units import Units
from unseen.errors import InputError, OptionError, option
from unseen.io.names import Numbered, fold

POOLED = "sample"  # the name of a sample that the input does not name


REPEATED = (
    "The counts share a factor, as if the data were repeated. If so, remove the copies: they hide "
    "what was seen only once."
)


@dataclass(frozen=True)
class Tally:
    """One sample's histogram, not yet checked."""

    name: str
    counts: Ints
    frequencies: Ints
    units: int | None = None
    detail: Detail | None = None
    design: Units | None = None

    @classmethod
    def of(cls, name: str, detail: Detail, design: Units | None = None) -> "Tally":
        units = len(design.names) if design else None
        return cls(name, *histogram(detail.totals()[1]), units, detail, design)


def histogram(counts: Ints) -> tuple[Ints, Ints]:
    """The distinct values above zero, and how often each occurs."""
    if counts.max(initial=0) > 16 * counts.size:  # bins would be allocated by count
        return np.unique(counts[counts > 0], return_counts=True)
    bins = np.bincount(counts)
    bins[:1] = 0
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


def tally_entries(
    samples: Sequence[str],
    names: Sequence[str],
    entries: tuple[Ints, Ints, Ints],
    unit: Ints | None = None,
    units: Sequence[Units] | None = None,
) -> list[Tally]:
    """A tally for each sample, from (sample, species, count) entries, which may repeat.

    For incidence, `unit` numbers each entry's unit within its sample, which has `units` in all.
    """
    sample, species, counts = entries
    keys = np.stack([sample, species] if unit is None else [sample, unit, species])
    order = np.lexsort(keys[::-1])
    keys = keys[:, order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
    keys, sums = keys[:, firsts], np.add.reduceat(counts[order].astype(float), firsts)
    counts = whole_numbers(sums, lambda at: f"The count of {names[keys[-1, at]]}")
    ends = keys[0].searchsorted(np.arange(len(samples) + 1)).tolist()
    return [
        Tally.of(
            name,
            Detail(names, keys[-1, a:b], counts[a:b], None if unit is None else keys[1, a:b]),
            units[at] if units else None,
        )
        for at, (name, (a, b)) in enumerate(zip(samples, pairwise(ends), strict=True))
    ]


def with_units(tallies: Sequence[Tally], units: int | None) -> Sequence[Tally]:
    """The tallies, each in the stated number of units: those beyond its own were empty."""
    if units is None:
        return tallies
    for tally in tallies:
        if (tally.units or 0) > units:
            raise OptionError(
                f"{tally.name} lists {tally.units:,} units, more than {option('units', units)}."
            )
    return [
        t
        if t.units == units
        else replace(t, units=units, design=t.design and replace(t.design, position=None))
        for t in tallies
    ]


def assemble(
    tallies: Sequence[Tally],
    *,
    min_count: int | None = None,
    terms: Terms = Terms(),  # noqa: B008
    notes: Iterable[str] = (),
    caveats: tuple[str, ...] = (),
    own_count: bool = False,
) -> Survey:
    """`notes` say how the input was read; `caveats` go with every answer about it.

    Scaling and filtering are done to whole tables, so the evidence for them is also pooled.
    `own_count` says that the counting was done here, so the counts cannot have been scaled.
    """
    assert all(tally.counts[:1].all() for tally in tallies), "a count of 0 is no species seen"
    if tallies and tallies[0].units is None:
        counts, frequencies = pool(tallies)
        try:
            refuse_common_factor(counts, frequencies)
            for tally in tallies:
                _refuse_scaled(tally, len(tallies))
        except InputError:
            if not own_count:
                raise
            caveats += (REPEATED,)
        floor = filtered_below(counts, frequencies)
        if min_count is None and len(tallies) > 1 and floor > 1:
            min_count = floor
            caveats += (filter_note(f"Far too few counts in all the samples are below {floor}"),)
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
            design=tally.design,
        )
        for tally in tallies
    )
    return Survey(samples, notes=notes)


def _refuse_scaled(tally: Tally, samples: int) -> None:
    """Among many samples, one may share a factor by chance: it takes that much more evidence."""
    if tally.counts.size and tally.counts[0] > 1:
        evidence = (tally.frequencies.sum() - 1) * math.log(np.gcd.reduce(tally.counts))
        if evidence > math.log(samples / CHANCE):
            try:
                refuse_common_factor(tally.counts, tally.frequencies)
            except InputError as error:
                raise InputError(f"{tally.name}: {error}") from None


def filter_note(evidence: str) -> str:
    return (
        f"{evidence}, so the lowest counts are taken as filtered out. "
        f"To take the counts as they are, give {option('min_count', 1)}."
    )


def with_shared_names(samples: Sequence[Sample]) -> list[Sample]:
    """Samples from different inputs, with one list of names. Nameless species match none."""
    places: dict[str, int] = {}
    names: list[str] = []

    def place(name: str) -> int:
        if (at := places.setdefault(fold(name), len(names))) == len(names):
            names.append(name)
        return at

    def shared(detail: Detail | None) -> Detail | None:
        if detail is None or isinstance(detail.names, Numbered):
            return None
        species = np.array([place(detail.names[at]) for at in detail.species.tolist()], np.int64)
        distinct = np.unique(species).size == np.unique(detail.species).size
        return replace(detail, names=names, species=species) if distinct else None

    return [replace(sample, detail=shared(sample.detail)) for sample in samples]
