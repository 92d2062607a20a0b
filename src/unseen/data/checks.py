"""Counts in memory to a sample, with the checks that keep wrong numbers out."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from unseen.arrays import Ints
from unseen.data.matrix import Matrix
from unseen.data.sample import Sample
from unseen.errors import InputError, LimitError, OptionError, option

MAX_SIZE = 10**15  # whole numbers stay exact as doubles
CHANCE = 1e-4  # a pattern less likely than this is not taken for chance


def from_frequencies(
    histogram: Mapping[int, int],
    *,
    units: int | None = None,
    censored: int = 0,
    size: int | None = None,
    min_count: int | None = None,
    sampling: str = "independent",
    population: int | None = None,
    name: str = "sample",
) -> Sample:
    """A sample from {times seen: species}.

    Args:
        units: For incidence, the number of units; the keys then count units.
        censored: How many more species lie above the last key.
        size: With `censored`, the size of the whole sample.
        min_count: Species seen fewer times were filtered out, or are not trusted. By default
            this is found from the data where it is plain; 1 takes the counts as they are.
    """
    if not hasattr(histogram, "items"):
        raise InputError(
            "Give a mapping of {times seen: species}. For one count a species, use from_counts."
        )
    pairs = list(histogram.items())
    counts = whole_numbers([k for k, _ in pairs], lambda at: f"The key {pairs[at][0]!r}")
    frequencies = whole_numbers([f for _, f in pairs], lambda at: f"The entry for {pairs[at][0]}")
    order = counts.argsort()
    counts, frequencies = counts[order], frequencies[order]
    if (np.diff(counts) == 0).any():
        raise InputError(f"The count {counts[np.diff(counts).argmin()]} is listed twice.")
    above = int(counts.max(initial=0))
    found = (counts > 0) & (frequencies > 0)
    counts, frequencies = counts[found], frequencies[found]
    censored = whole_option("censored", censored, least=0)
    if not censored:
        refuse_common_factor(counts, frequencies, units)
    if size is None and censored:
        raise OptionError(f"With a censored tail, give the whole sample's {option('size')}.")
    tail = {"censored": censored, "censored_above": above} if censored else {}
    sample = Sample.of_histogram(counts, frequencies, units=units, name=name, **tail)
    if size is not None:
        sample = replace(sample, size=whole_option("size", size, least=0))
    return checked(replace(sample, sampling=sampling, population=population), min_count)


def checked(sample: Sample, min_count: int | None = None) -> Sample:
    """Check a histogram (ascending counts, no zeros) against its units, size, tail and filter."""
    counts, frequencies, name, terms = sample.counts, sample.frequencies, sample.name, sample.terms
    if (units := sample.units) is not None:
        units = whole_option("units", units, least=0 if counts.size == 0 else 1)
        sample = replace(sample, units=units)
        if counts.size and counts[-1] > units:
            raise InputError(
                f"{name}: a species is counted {counts[-1]:,} times in {units:,} units. These look "
                "like abundances: give the number of units that each species was found in, "
                f"or leave out {option('units')}."
            )
        if sample.censored and sample.censored_above >= units:
            raise InputError(f"{name}: no species can be found in more than {units:,} units.")
    _check_size(sample)
    if min_count is not None:
        floor = whole_option("min_count", min_count, least=1)
        return drop_below(replace(sample, unfiltered=floor == 1), floor)
    floor = filtered_below(counts, frequencies, units)
    if floor == 1:
        return sample
    note = (
        f"Far too few {terms.species} have a count below {floor} for an unfiltered sample, so "
        f"those counts are taken as filtered out. To use them, give {option('min_count', 1)}."
    )
    return replace(drop_below(sample, floor), notes=(*sample.notes, note))


def drop_below(sample: Sample, min_count: int) -> Sample:
    """The sample without the species seen fewer than `min_count` times."""
    if min_count <= sample.min_count:
        return sample
    if sample.censored and min_count > sample.censored_above:
        raise OptionError(f"{option('min_count', min_count)} is above the last count. Lower it.")
    cut = int(sample.counts.searchsorted(min_count))
    return replace(
        sample,
        counts=sample.counts[cut:],
        frequencies=sample.frequencies[cut:],
        size=sample.size - int(sample.counts[:cut] @ sample.frequencies[:cut]),
        min_count=min_count,
        detail=sample.detail and _detail_from(sample.detail, min_count),
        unfiltered=False,
        blocks=None,
    )


def _detail_from(detail: Matrix, min_count: int) -> Matrix:
    species, totals = detail.totals()
    return detail.where(np.isin(detail.species, species[totals >= min_count]))


def take_units(sample: Sample, places: Ints) -> Sample:
    """The sample of the units at these places, which ascend."""
    if not (sample.design and sample.detail) or len(sample.design.names) != sample.units:
        raise InputError(
            f"{sample.name} does not list all its units, so it cannot be divided. "
            f"List the empty ones too, in place of {option('units')}."
        )
    part = Sample.of_detail(sample.detail.take_rows(places), sample.design.take(places))
    counted = {"counts", "frequencies", "size", "units", "min_count", "detail", "design"}
    # It starts as a plain sample, since a fit of the whole does not hold for a part.
    kept = {f.name: getattr(sample, f.name) for f in fields(Sample) if f.name not in counted}
    return drop_below(replace(part, **kept), sample.min_count)


def _check_size(sample: Sample) -> None:
    counts, frequencies, censored = sample.counts, sample.frequencies, sample.censored
    total = np.add.reduce(counts * frequencies.astype(float))  # @ would wake idle threads
    if total > MAX_SIZE:
        raise LimitError(f"{sample.name}: the counts add up to more than the limit of 10^15.")
    least = int(total) + censored * (sample.censored_above + 1)
    if sample.size < least or (sample.size > least and not censored):
        raise InputError(
            f"{sample.name}: the counts add up to {'at least ' if censored else ''}{least:,}, not "
            f"to {sample.size:,}. Correct {option('size')} or {option('censored')}."
        )


def filtered_below(counts: Ints, frequencies: Ints, units: int | None = None) -> int:
    """The count below which species were plainly filtered out; 1 if none were.

    By Cauchy-Schwarz every community has E f(k-1) E f(k+1) >= c (E f(k))², with c = k/(k+1), times
    (T-k)/(T-k+1) for incidence. A filter leaves f(k-1) near zero: under a tenth of f(k) and a 25th
    of that bound, and too low for chance given the three classes' species and individuals.
    """
    if counts.size < 2:
        return 1
    lowest = dict(zip(counts[:3].tolist(), frequencies[:3].tolist(), strict=True))
    k = max(min(lowest), 2)
    below, at, above = lowest.get(k - 1, 0), lowest.get(k, 0), lowest.get(k + 1, 0)
    if not above:
        return 1
    c = k / (k + 1) * (1 if units is None else (units - k) / (units - k + 1))
    if 10 * below > at or 25 * below * above > c * at**2:
        return 1
    odds = 1.0  # of one more species in each outer class and two fewer between, step by step
    for step in range(1, min(at // 2, 100) + 1):
        odds *= c * (at - 2 * step + 2) * (at - 2 * step + 1) / ((below + step) * (above + step))
        if odds > 1 / CHANCE:
            return k
    return 1


def refuse_common_factor(counts: Ints, frequencies: Ints, units: int | None = None) -> None:
    """Refuse abundances that were scaled up: they have lost their singletons."""
    if units is not None or counts.size < 3:
        return
    factor, species = int(np.gcd.reduce(counts)), frequencies.sum(dtype=float)
    if species >= 6 and (species - 1) * math.log(factor) > -math.log(CHANCE):
        raise InputError(
            f"All {species:,.0f} values are multiples of {factor:,}, which chance cannot explain: "
            "they look scaled or rounded. Raw counts are needed, since the species seen once or "
            f"twice carry the answer. If each individual was counted as {factor:,}, divide by it."
        )


def whole_numbers(values: Any, place: Callable[[int], str]) -> Ints:
    """The values as 64-bit counts. `place` names the value at a flat index, for the error."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        cells: Sequence[Any] = array.ravel().tolist()
        array = np.array([_number(cell, place, at) for at, cell in enumerate(cells)]).reshape(
            array.shape
        )
    wrong = array < 0
    if array.dtype.kind == "f":
        wrong |= array != np.floor(array)
    if wrong.any():
        at = int(wrong.argmax())
        value = array.flat[at]
        if np.isnan(value):
            why = "is missing. Give 0 for a species that was not found"
        elif value < 0:
            why = f"is {value:g}. Counts cannot be negative"
        else:
            why = (
                f"is {value:.10g}, not a whole number. Raw counts are needed: proportions, "
                "percentages, cover and biomass do not say which species were seen only once"
            )
        raise InputError(f"{place(at)} {why}.")
    if float(array.max(initial=0)) > MAX_SIZE:
        raise LimitError(f"{place(int(array.argmax()))} is above the limit of 10^15.")
    return array.astype(np.int64, copy=False)


def _number(cell: Any, place: Callable[[int], str], at: int) -> float:
    try:
        return math.nan if cell is None else float(cell)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{place(at)} is {cell!r}, not a number. Counts are needed.") from None


def whole_option(name: str, value: Any, *, least: int, most: int = MAX_SIZE) -> int:
    """An option's value as a whole number within its range."""
    try:
        if least <= value <= most and value == int(value):
            return int(value)
    except (TypeError, ValueError):
        pass
    allowed = f"of {least:,} or more" if most == MAX_SIZE else f"from {least:,} to {most:,}"
    raise OptionError(f"{option(name, value)} makes no sense. Give a whole number {allowed}.")
