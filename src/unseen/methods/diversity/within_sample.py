"""Curves that stop at the sample: over all its subsamples, or in the order of its units."""

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.errors import option
from unseen.methods.base import Confidence, Estimate, Method, Undefined
from unseen.methods.diversity import rarefaction
from unseen.methods.numerics.cooccurrence import has_units, pair_counts, presences


class WithinSample(Method):
    """A curve of species that ends at the sample."""

    extrapolates = False
    counts_needed = 2

    def seen_at_least(
        self, sample: Sample, times: int, size: Floats, confidence: Confidence
    ) -> Estimate:
        beyond = size > sample.effort
        found = self.curve(sample, times, size.clip(max=sample.effort), confidence)
        return found.without(beyond, "This method stops at the sample; use the default.")

    def diversity(
        self, sample: Sample, q: Floats, size: Floats, confidence: Confidence
    ) -> Estimate:
        found = self.seen_at_least(sample, 1, size, confidence)
        other = Estimate.undefined(size.size, f"This method answers only for {option('q', 0)}.")
        return Estimate.join(other if order else found for order in q)

    def curve(self, sample: Sample, times: int, size: Floats, confidence: Confidence) -> Estimate:
        raise NotImplementedError


class Rarefaction(WithinSample):
    """The exact mean over all subsamples.

    The interval and `se` describe a fresh sample. `se_conditional` is the exact spread among the
    subsamples of this one (Heck, van Belle and Simberloff 1975), which is 0 at its full size.
    """

    name = "rarefaction"
    citation = "Hurlbert (1971); Colwell et al. (2012)"

    def curve(self, sample: Sample, times: int, size: Floats, confidence: Confidence) -> Estimate:
        found = rarefaction.accumulation(sample, size, confidence, times)
        if times > 1 or not (pairs := pair_counts(sample)):
            return found

        n, (draws, frequencies) = sample.effort, pairs

        def variance(m: Floats) -> Floats:
            mean = sample.frequencies @ rarefaction.seen(sample.counts[:, None], m, n)
            either = [frequencies @ rarefaction.seen(draws, one, n) for one in m]
            varies = (m > 1) | (sample.units is not None)
            return np.where(varies, (2 * sample.species - mean) * mean - either, 0)

        spread = np.sqrt(rarefaction.between(size, variance).clip(0))
        return found.with_columns(se_conditional=spread)


class Collector(WithinSample):
    """The species found as the units are added in the order of the input. It has no interval."""

    name = "collector"
    citation = "Gotelli and Colwell (2001)"
    for_abundance = False

    def curve(self, sample: Sample, times: int, size: Floats, confidence: Confidence) -> Estimate:
        if not has_units(sample):
            raise Undefined("This method needs the species of each unit, not only their totals.")
        species, unit = presences(sample)
        order = np.lexsort((unit, species))
        nth = np.arange(species.size) - species[order].searchsorted(species[order])
        reached = np.sort(unit[order][nth == times - 1])
        return Estimate.of(
            rarefaction.between(size, lambda m: reached.searchsorted(m).astype(float))
        )
