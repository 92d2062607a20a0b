"""Splitting a sample into a part that is kept and a part that is hidden."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betaincc, softmax

from unseen.arrays import Ints
from unseen.data.checks import drop_below
from unseen.data.matrix import Matrix
from unseen.data.sample import Sample
from unseen.methods.base import Undefined, censored_below
from unseen.methods.numerics.censoring import spread_tail
from unseen.methods.numerics.cooccurrence import has_units

MAX_UNITS = 10**9 - 1  # of NumPy's hypergeometric draws


@dataclass(frozen=True)
class Split:
    """The hidden part took `ratio` times the kept part's effort, and added `new` species.

    The kept part is filtered as the whole was, so `new` counts species that pass the filter.
    """

    kept: Sample
    ratio: float
    new: int


def at_random(sample: Sample, hidden: float, rng: np.random.Generator) -> Split:
    """Hide at most this share of the individuals or units."""
    if has_units(sample):
        return by_units(sample, hidden, rng.permutation(sample.effort))
    keep = _kept_effort(sample, hidden)
    if sample.units and sample.units > MAX_UNITS:
        raise Undefined("A backtest takes fewer than 10^9 units.")
    counts, frequencies = _uncensored(sample, hidden, rng)
    whole = sample.units or int(counts @ frequencies)
    keep = keep if sample.units else min(math.ceil(whole * (1 - hidden)), whole - 1)
    while True:  # Given its size, a thinned sample is a uniform draw, so any size may be refused.
        kept, species = _thinned(counts, frequencies, keep, whole, bool(sample.units), rng)
        effort = keep if sample.units else int(kept @ species)
        if keep <= effort < whole:
            break
    # The sizes of a filtered sample leave out what was filtered, so their ratio would be off.
    ratio = whole / (effort if sample.min_count == 1 else keep) - 1
    return _split(sample, kept, species, keep, ratio)


def by_units(sample: Sample, hidden: float, rank: Ints) -> Split:
    """Hide the real units that come last, where unit u comes at place `rank[u]`."""
    detail, keep = sample.detail, _kept_effort(sample, hidden)
    assert detail
    assert detail.unit is not None
    unit = rank[detail.unit]
    early = unit < keep
    part = Matrix(detail.names, detail.species[early], detail.counts[early], unit[early])
    counts, frequencies = np.unique(part.totals()[1], return_counts=True)
    return _split(sample, counts, frequencies, keep, sample.effort / keep - 1, part)


def _kept_effort(sample: Sample, hidden: float) -> int:
    keep = math.ceil(sample.effort * (1 - hidden) * (1 - 1e-15))
    if not 2 <= keep < sample.effort:
        raise Undefined(f"There are too few {sample.effort_term} to hide this share of them.")
    return keep


def _split(
    sample: Sample,
    counts: Ints,
    frequencies: Ints,
    units: int,
    ratio: float,
    detail: Matrix | None = None,
) -> Split:
    size = int(counts @ frequencies)
    kept = Sample(counts, frequencies, size, sample.units and units, terms=sample.terms)
    kept = drop_below(replace(kept, detail=detail), sample.min_count)
    return Split(kept, ratio, sample.species - kept.species)


def _uncensored(sample: Sample, hidden: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Give the censored species counts, if the kept part's rare species hardly depend on them."""
    if not sample.censored:
        return sample.counts, sample.frequencies
    if reason := censored_below(sample, 3):
        raise Undefined(reason)
    rare, least = sample.min_count, sample.censored_above + 1
    doubtful = sample.censored * (
        betaincc(rare + 1, least - rare, 1 - hidden) if least > rare else 1
    )
    if doubtful**2 > 1 + sample.frequencies @ hidden**sample.counts:
        raise Undefined(
            "Hiding so much would make rare species of those whose counts are censored."
        )
    counts, frequencies = spread_tail(sample)
    tail = frequencies[sample.counts.size :]
    drawn = rng.multinomial(sample.censored, tail / tail.sum())
    return counts.astype(np.int64), np.r_[sample.frequencies, drawn]


def _thinned(
    counts: Ints,
    frequencies: Ints,
    keep: int,
    whole: int,
    incidence: bool,
    rng: np.random.Generator,
) -> tuple[Ints, Ints]:
    """The histogram of what is kept: binomial for individuals, hypergeometric for units."""
    share = keep / whole
    reach = (8 * np.sqrt(counts * share * (1 - share)) + 20).astype(np.int64)
    crowded = frequencies > 10 * reach
    each = np.repeat(counts[~crowded], frequencies[~crowded])
    own = rng.hypergeometric(each, whole - each, keep) if incidence else rng.binomial(each, share)
    kept, species = ([part] for part in np.unique(own, return_counts=True))
    # A class of many species is shared among the counts that it can get, in one draw.
    for count, members, wide in zip(
        *(x[crowded] for x in (counts, frequencies, reach)), strict=True
    ):
        least, most = (max(count + keep - whole, 0), min(count, keep)) if incidence else (0, count)
        centre = int(count * share)
        k = np.arange(max(least, centre - wide), min(most, centre + wide) + 1)
        odds = (keep - k) / (whole - count - keep + k + 1) if incidence else share / (1 - share)
        steps = np.log(((count - k) / (k + 1) * odds)[:-1])
        kept.append(k)
        species.append(rng.multinomial(members, softmax(np.r_[0, steps.cumsum()])))
    distinct, at = np.unique(np.concatenate(kept), return_inverse=True)
    totals = np.bincount(at, np.concatenate(species)).astype(np.int64)
    found = (distinct > 0) & (totals > 0)
    return distinct[found], totals[found]
