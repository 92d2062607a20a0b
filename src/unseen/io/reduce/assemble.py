"""The last step of every reading: histograms to a survey, checked as a whole."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from unseen.arrays import Ints
from unseen.data.checks import CHANCE, checked, filtered_below, refuse_common_factor, whole_numbers
from unseen.data.matrix import Entries, Matrix
from unseen.data.sample import Sample, Terms
from unseen.data.survey import Survey
from unseen.data.units import Units
from unseen.errors import InputError, OptionError, option

REPEATED = (
    "The counts share a factor, as if the data were repeated. If so, remove the copies: they hide "
    "what was seen only once."
)


def add_up(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, and the sum of the values of each."""
    distinct, at = np.unique(keys, return_inverse=True)
    sums = np.zeros(distinct.size, values.dtype)
    np.add.at(sums, at, values)
    return distinct, sums


def pool(samples: Sequence[Sample]) -> tuple[Ints, Ints]:
    """The sum of the histograms. Copies of a histogram are no further evidence, and count once."""
    distinct = {(s.counts.tobytes(), s.frequencies.tobytes()): s for s in samples}.values()
    return add_up(
        np.concatenate([sample.counts for sample in distinct]),
        np.concatenate([sample.frequencies for sample in distinct]),
    )


def samples_of(
    samples: Sequence[str],
    names: Sequence[str],
    entries: Entries,
    unit: Ints | None = None,
    designs: Sequence[Units] | None = None,
) -> list[Sample]:
    """The samples, not yet checked, from (sample, species, count) entries, which may repeat.

    For incidence, `unit` numbers each entry's unit within its sample's design.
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
        Sample.of_detail(
            Matrix(names, keys[-1, a:b], counts[a:b], None if unit is None else keys[1, a:b]),
            designs[at] if designs else None,
            name=name,
        )
        for at, (name, (a, b)) in enumerate(zip(samples, pairwise(ends), strict=True))
    ]


def with_units(sample: Sample, units: int | None) -> Sample:
    """The sample in the stated number of units. Those beyond its own were empty, and undated."""
    if units is None or units == sample.units:
        return sample
    if (sample.units or 0) > units:
        raise OptionError(
            f"{sample.name} lists {sample.units:,} units, more than {option('units', units)}."
        )
    design = sample.design and replace(sample.design, position=None)
    return replace(sample, units=units, design=design)


def assemble(
    samples: Sequence[Sample],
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
    assert all(sample.counts[:1].all() for sample in samples), "a count of 0 is no species seen"
    if samples and samples[0].units is None:
        counts, frequencies = pool(samples)
        try:
            refuse_common_factor(counts, frequencies)
            for sample in samples:
                _refuse_scaled(sample, len(samples))
        except InputError:
            if not own_count:
                raise
            caveats += (REPEATED,)
        floor = filtered_below(counts, frequencies)
        if min_count is None and len(samples) > 1 and floor > 1:
            min_count = floor
            caveats += (filter_note(f"Far too few counts in all the samples are below {floor}"),)
    if caveats or terms != Terms():
        samples = [replace(s, terms=terms, notes=(*s.notes, *caveats)) for s in samples]
    return Survey(together([checked(sample, min_count) for sample in samples]), notes=notes)


def together(samples: Sequence[Sample]) -> list[Sample]:
    """The samples of one reading. Those with whole counts of individuals get their pooled sum."""
    whole = {s for s in samples if s.units is None and not s.censored and not s.blocks}
    if len(whole) < 2:
        return list(samples)
    [(floor, _)] = Counter(s.min_count for s in samples if s in whole).most_common(1)
    alike = {sample for sample in whole if sample.min_count == floor}
    pooled = Sample.of_histogram(*pool(list(alike)), min_count=floor)
    return [replace(sample, pooled=pooled) if sample in alike else sample for sample in samples]


def _refuse_scaled(sample: Sample, samples: int) -> None:
    """Among many samples, one may share a factor by chance: it takes that much more evidence."""
    if sample.counts.size and sample.counts[0] > 1:
        evidence = (sample.frequencies.sum() - 1) * math.log(np.gcd.reduce(sample.counts))
        if evidence > math.log(samples / CHANCE):
            try:
                refuse_common_factor(sample.counts, sample.frequencies)
            except InputError as error:
                raise InputError(f"{sample.name}: {error}") from None


def filter_note(evidence: str) -> str:
    return (
        f"{evidence}, so the lowest counts are taken as filtered out. "
        f"To take the counts as they are, give {option('min_count', 1)}."
    )


def without_detail(survey: Survey) -> Survey:
    """Only the histograms, and the samples' own labels."""
    return survey.with_samples(replace(s, detail=None, design=None) for s in survey.samples)
