"""A sample with its fit: what lies unseen, and what more effort will bring."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.methods.base import Confidence, Estimate
from unseen.methods.diversity.good_turing import GoodTuring
from unseen.methods.mixture import grid
from unseen.methods.mixture.grid import MISSED, RATES
from unseen.methods.mixture.posterior import Posterior
from unseen.results import show

Levels = Sequence[float]

RICHNESS_EFFORT = 100
TESTED = 100  # times the effort so far
FARTHEST = 1e6  # beyond it the grid's least rate would begin to show
LADDER = 2.0 ** np.arange(21) - 1


@dataclass(frozen=True, eq=False)
class Community:
    """`extra` is further effort, in individuals or units."""

    sample: Sample
    posterior: Posterior

    @cached_property
    def completed(self) -> Sample:
        """The sample with the species that a filter is inferred to have removed."""
        return self.sample if self.sample.min_count == 1 else self.completed_by(1)

    def completed_by(self, factor: float) -> Sample:
        """The same, had the filter removed so many times as many."""
        sample, counts = self.sample, np.arange(1, self.sample.min_count)
        chances = grid.exactly(counts, RATES, sample.units)
        frequencies = (
            (factor * chances @ self.posterior.mean).round().clip(0, 1e15).astype(np.int64)
        )
        return replace(
            sample,
            counts=np.append(counts[frequencies > 0], sample.counts),
            frequencies=np.append(frequencies[frequencies > 0], sample.frequencies),
            size=sample.size + int(counts @ frequencies),
            min_count=1,
            detail=None,
        )

    @property
    def effort(self) -> int:
        return self.completed.effort

    @cached_property
    def filtered(self) -> Floats:
        """The chance, at each rate, that a species was seen and then filtered out."""
        return grid.between(1, self.sample.min_count - 1, RATES, 1, self.sample.units)

    def inferred(self, levels: Levels) -> Estimate:
        """How many species the filter removed."""
        return self.predict(self.filtered[None], np.zeros(1), levels)

    def discovery(self, extra: Floats) -> Floats:
        """The chance, at each rate, of being missed so far and found in each extra effort."""
        return grid.discovered(extra[:, None] / self.effort)

    def novelty(self, extra: Floats) -> Floats:
        """The share of the next draws that a species of each rate gives if it is still unseen."""
        missed = np.exp(-RATES * (1 + extra[:, None] / self.effort))
        return np.asarray(missed * grid.yields(self.sample.units) / self.posterior.size)

    def predict(
        self,
        kernel: Floats,
        extra: Floats,
        levels: Levels,
        *,
        new: bool = True,
        slope: bool = False,
    ) -> Estimate:
        """A count of species. If they are `new`, each takes one of the extra individuals."""
        sample = self.sample
        bounded = new and sample.units is None and sample.min_count == 1
        error = self._error(extra, slope) + self._patchiness / extra.clip(1)
        limits = self.posterior.limits(kernel, levels, error, extra if bounded else None)
        value = kernel @ self.posterior.mean
        found = Estimate.of(value, limits[0], np.where(value > 0, limits[-1], 0))
        return found.stretched()  # quantiles of a small or very skewed count may miss its mean

    def new_species(self, extra: Floats, levels: Levels) -> Estimate:
        return self._rising(lambda more: self.predict(self.discovery(more), more, levels), extra)

    def new_rare_species(self, extra: Floats, times: Sequence[range], levels: Levels) -> Estimate:
        ratio = extra[:, None] / self.effort

        def kernel(counts: range) -> Floats:
            # Binomial for individuals too, so that no count can exceed the extra effort.
            return MISSED * grid.tabulate(
                lambda r: grid.between(counts[0], counts[-1], r, ratio, self.effort), counts[-1]
            )

        kernels = np.stack([kernel(counts) for counts in times], axis=1).reshape(-1, RATES.size)
        return self.predict(kernels, extra.repeat(len(times)), levels, slope=True)

    def coverage(self, extra: Floats, confidence: Confidence) -> Estimate:
        """The share of the next draws that is not new, after each extra effort.

        The prior expects more rare species than a small, even community has. Good and Turing's
        interval needs no prior, so the share missed may always be as low, in proportion, as theirs.
        """
        found = self._rising(lambda more: self._coverage(more, confidence.tails), extra)
        if GoodTuring().objection(self.sample):
            return found
        plain = GoodTuring().coverage(self.sample, np.array([float(self.effort)]), confidence)
        least = (1 - plain.high) / (self.novelty(np.zeros(1)) @ self.posterior.mean).clip(1e-300)
        return replace(
            found, high=np.maximum(found.high, 1 - least.clip(max=1) * (1 - found.value))
        )

    def _coverage(self, extra: Floats, levels: Levels) -> Estimate:
        posterior, kernel = self.posterior, self.novelty(extra)
        value = kernel @ posterior.mean
        # The share moves in steps the size of a typical unseen species.
        shares = grid.yields(self.sample.units) / posterior.size
        grain = (kernel @ (posterior.mean * shares) / value.clip(1e-300)).clip(shares[0], 1)
        low, high = posterior.limits(
            kernel, levels, self._error(extra, True), np.ones(extra.size), grain
        )
        # No sample can rule out one species whose share lets it be missed that often.
        draws = posterior.size * (1 + extra / self.effort)
        unnoticed = -np.expm1(np.log(levels[0] + 1 - levels[1]) / draws)
        return Estimate.of(
            (1 - value).clip(0), (1 - np.maximum(high, unnoticed)).round(15), 1 - low
        ).stretched()  # far ahead, one unlikely shape may hold most of the mean

    def _rising(self, estimate: Callable[[Floats], Estimate], extra: Floats) -> Estimate:
        """A quantity that more effort cannot lower, so neither can it lower its limits.

        They are held between their highest values up to the rungs of a fixed ladder of efforts.
        """
        rung = LADDER.searchsorted(extra / self.effort, "right").clip(max=LADDER.size - 1)
        ladder = self.effort * LADDER[: rung.max() + 1]
        efforts = np.union1d(extra, ladder)
        found = estimate(efforts)
        own = efforts.searchsorted(extra)

        def held(limit: Floats) -> Floats:
            best = np.maximum.accumulate(limit[efforts.searchsorted(ladder)])
            return limit[own].clip(best[rung - 1], best[rung])

        return Estimate.of(found.value[own], held(found.low), held(found.high))

    def richness(self, level: float) -> Estimate:
        """The total at 100 times the effort, and a lower limit for the true total.

        The limit must hold for communities that the weights think unusual, so it flattens them.
        """
        extra = np.array([(RICHNESS_EFFORT - 1.0) * self.effort])
        kernel = self.discovery(extra) + self.filtered
        weights = self.posterior.weights**self.posterior.prior.scepticism
        sceptic = replace(self, posterior=replace(self.posterior, weights=weights / weights.sum()))
        low = sceptic.predict(kernel, extra, [self.posterior.prior.lower_tail * (1 - level)]).low
        note = (
            f"The total is at least the lower limit. The value is what {RICHNESS_EFFORT} times "
            "the effort, in all, is expected to find; the data set no upper limit."
        )
        seen = self.sample.species
        return self.noted(
            Estimate.of(seen + kernel @ self.posterior.mean, seen + low, np.inf, note)
        )

    def _error(self, extra: Floats, slope: bool = False) -> Floats:
        """The variance that the fit cannot see; more for the curve's slope than its height."""
        drift = (
            self.posterior.prior.error
            * np.log1p(extra / self.effort) ** 1.5
            * (self.posterior.prior.slope if slope else 1)
        )
        floor = (
            self.posterior.prior.error_floor
            if self.sample.min_count == 1
            else self.posterior.prior.filtered_error
        )
        return np.asarray(floor**2 + drift**2 + self._patchiness / self.effort)

    @cached_property
    def _patchiness(self) -> float:
        """The squared variation, beyond chance, of the units' yields of rare species.

        Where the units are known, it is midway between the usual figure and their own.
        """
        units, detail = self.sample.units, self.sample.detail
        if units is None:
            return 0
        if detail is None or detail.unit is None or units < 2:
            return self.posterior.prior.patchiness
        species, counts = detail.totals()
        rare = np.isin(detail.species, species[counts == self.sample.min_count])
        if not rare.any():
            return self.posterior.prior.patchiness
        yields = np.bincount(detail.unit[rare], minlength=units)
        own = max(yields.var(ddof=1) - yields.mean(), 0) / yields.mean() ** 2
        return float(self.posterior.prior.patchiness + own) / 2

    def noted(self, found: Estimate, extra: Floats | None = None) -> Estimate:
        """Add what a reader must know of the sample and of how far the answer reaches."""
        sample, general = self.sample, ""
        if sample.min_count > 1:
            inferred = show(self.completed.species - sample.species)
            general = (
                f"Counts below {sample.min_count} were filtered out. The {sample.terms.species} "
                f"that had them are inferred from the rest (about {inferred}) and count as seen."
            )
        elif sample.species == sample.size:
            general = (
                "Nothing was seen twice, so the data set no upper limit on how much is unseen, "
                "and the value rests largely on what other communities are like."
            )
        ratio = np.zeros(found.value.size) if extra is None else extra / self.effort
        far = f"The method is not tested beyond {TESTED} times the effort so far, on top."
        notes = [
            " ".join(filter(None, (note, general, far if t > TESTED else "")))
            for note, t in zip(found.notes, ratio.tolist(), strict=True)
        ]
        found = replace(found, notes=notes, more={})
        if (ratio <= FARTHEST).all():
            return found
        too_far = Estimate.undefined(
            1, "Nothing can be said past a million times the effort, on top."
        )
        return too_far.where(ratio > FARTHEST, found)
