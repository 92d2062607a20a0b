"""Answers that rest on which species occur together: the spread among subsets, and their order."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy.special import xlog1py

from unseen.arrays import Bools, Floats, Ints
from unseen.errors import option
from unseen.methods import rarefaction
from unseen.methods.base import Confidence, Estimate, Method, Undefined
from unseen.methods.closed_form import censored_below
from unseen.sample import Sample

MAX_KINDS = 4000  # distinct counts, or species in units, whose pairs are all taken
MAX_CELLS = 2 * 10**7  # species × units


class WithinSample(Method):
    """A curve of species that ends at the sample."""

    extrapolates: ClassVar[bool] = False

    def objection(self, sample: Sample) -> str | None:
        return super().objection(sample) or censored_below(sample, 2)

    def seen_at_least(
        self, sample: Sample, times: int, size: Floats, confidence: Confidence
    ) -> Estimate:
        beyond = size > sample.effort
        found = self.within(sample, times, size.clip(max=sample.effort), confidence)
        return found_except(found, beyond, "This method stops at the sample; use the default.")

    def diversity(
        self, sample: Sample, q: Floats, size: Floats, confidence: Confidence
    ) -> Estimate:
        found = self.seen_at_least(sample, 1, size, confidence)
        other = Estimate.undefined(size.size, f"This method answers only for {option('q', 0)}.")
        return Estimate.join(other if order else found for order in q)

    def within(self, sample: Sample, times: int, size: Floats, confidence: Confidence) -> Estimate:
        raise NotImplementedError


class Rarefaction(WithinSample):
    """The exact mean over all subsamples.

    The interval and `se` describe a fresh sample. `se_conditional` is the exact spread among the
    subsamples of this one (Heck, van Belle and Simberloff 1975), which is 0 at its full size.
    """

    name = "rarefaction"
    citation = "Hurlbert (1971); Colwell et al. (2012)"

    def within(self, sample: Sample, times: int, size: Floats, confidence: Confidence) -> Estimate:
        found = rarefaction.accumulation(sample, size, confidence, times)
        if times > 1 or not (pairs := _pair_counts(sample)):
            return found

        n, (draws, frequencies) = sample.effort, pairs

        def variance(m: Floats) -> Floats:
            mean = sample.frequencies @ rarefaction.seen(sample.counts[:, None], m, n)
            either = [frequencies @ rarefaction.seen(draws, one, n) for one in m]
            varies = (m > 1) | (sample.units is not None)
            return np.where(varies, (2 * sample.species - mean) * mean - either, 0)

        spread = np.sqrt(rarefaction.between(size, variance).clip(0))
        return replace(found, more={**found.more, "se_conditional": spread})


class Collector(WithinSample):
    """The species found as the units are added in the order of the input. It has no interval."""

    name = "collector"
    citation = "Gotelli and Colwell (2001)"
    for_abundance = False

    def within(self, sample: Sample, times: int, size: Floats, confidence: Confidence) -> Estimate:
        if not (presences := _presences(sample)):
            raise Undefined("This method needs the species of each unit, not only their totals.")
        species, unit = presences
        order = np.lexsort((unit, species))
        nth = np.arange(species.size) - species[order].searchsorted(species[order])
        reached = np.sort(unit[order][nth == times - 1])
        return Estimate.of(
            rarefaction.between(size, lambda m: reached.searchsorted(m).astype(float))
        )


def found_except(found: Estimate, undefined: Bools, reason: str) -> Estimate:
    """The estimate with some points undefined."""
    blank = np.where(undefined, np.nan, 1)
    return Estimate(
        found.value * blank,
        found.low * blank,
        found.high * blank,
        [reason if gone else note for gone, note in zip(undefined, found.notes, strict=True)],
        {name: column * blank for name, column in found.more.items()},
    )


def with_se_units(
    found: Estimate, samples: Sequence[Sample], error: Callable[[Sample], float]
) -> Estimate:
    errors = np.array([error(sample) for sample in samples])
    return (
        found if np.isnan(errors).all() else replace(found, more={**found.more, "se_units": errors})
    )


def jackknife_se(sample: Sample) -> float:
    """√((T-1) × the variance of the units' own singletons) (Heltshe and Forrester 1983)."""
    if not (presences := _presences(sample)):
        return np.nan
    species, unit = presences
    _, own = np.unique(unit[np.bincount(species)[species] == 1], return_counts=True)
    return math.sqrt((1 - 1 / sample.effort) * (own @ own - own.sum() ** 2 / sample.effort))


def bootstrap_se(sample: Sample) -> float:
    """The spread of the species in T units drawn with replacement (Smith and van Belle 1984)."""
    if sample.units is None or not (pairs := _pair_counts(sample)):
        return np.nan
    missed = sample.frequencies @ missed_on_resampling(sample.counts, sample.effort)
    both = pairs[1] @ missed_on_resampling(pairs[0], sample.effort)
    return math.sqrt(max(float(both - missed**2), 0))


def missed_on_resampling(counts: Floats | Ints, n: Floats | float) -> Floats:
    return np.asarray(np.exp(xlog1py(n, -np.minimum(counts / n, 1))))


def _presences(sample: Sample) -> tuple[Ints, Ints] | None:
    """The species, numbered from 0, and the unit of each presence."""
    detail = sample.detail
    if sample.units is None or detail is None or detail.unit is None:
        return None
    return np.unique(detail.species, return_inverse=True)[1], detail.unit


def _pair_counts(sample: Sample) -> tuple[Floats, Floats] | None:
    """The histogram, over ordered pairs of species, of the draws that hold either of the two."""
    if sample.units is None and not sample.censored and sample.counts.size <= MAX_KINDS:
        x, f = sample.counts * 1.0, sample.frequencies * 1.0
        either = np.append(np.add.outer(x, x), x)
        distinct, at = np.unique(either, return_inverse=True)
        return distinct, np.bincount(at, np.append(np.outer(f, f) - np.diag(f), f)).astype(float)
    presences = _presences(sample)
    if not presences or sample.species > MAX_KINDS or sample.species * sample.effort > MAX_CELLS:
        return None
    table = np.zeros((sample.species, sample.effort), np.float32)
    table[presences] = 1
    own = table.sum(axis=1)
    pairs = np.bincount((own[:, None] + own - table @ table.T).astype(np.int64).ravel())
    return np.flatnonzero(pairs).astype(float), pairs[pairs > 0].astype(float)
