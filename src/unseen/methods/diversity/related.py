"""Phylogenetic and functional diversity, by any method that estimates that of the species."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import boxcox, stdtrit

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.base import NO_POPULATION, Confidence, Estimate, Undefined
from unseen.methods.diversity import hill
from unseen.methods.diversity.at_coverage import at_least_one
from unseen.methods.diversity.chao import Chao, log_spread
from unseen.methods.diversity.items import Branches, Draws, Groups, Items
from unseen.methods.diversity.within_sample import Collector
from unseen.methods.histograms import Histograms
from unseen.methods.mixture.orders import WHOLE
from unseen.methods.numerics.cooccurrence import has_units
from unseen.methods.numerics.resample import REPLICATES

TYPICAL = 3  # singletons of the mean weight, which stand in where the real ones are few


@dataclass(frozen=True)
class Related:
    """The Hill numbers of one sample's weighted items (Chao et al. 2021).

    `Chao` has those formulas throughout. Any other method has them within the sample and at orders
    from 1, and beyond it turns its own species S into D = D_obs (S/S_obs)^α. The power α makes the
    first new species weigh what a singleton does now; later ones find more relatives, and add less.

    The interval is a bootstrap's, plus whatever the method's interval for the species has beyond
    the same bootstrap, at the weight of a rare species. So where no species is like another, the
    value is that of the species, and the interval is the wider of theirs and the bootstrap's.
    """

    method: Any
    sample: Sample
    relation: Branches | Groups
    places: Ints
    seed: int

    def observed(self, q: Floats) -> Floats:
        return np.array([self._items.shares @ hill.observed(self._items.plain, one) for one in q])

    def diversity(
        self, sample: Sample, q: Floats, size: Floats, confidence: Confidence
    ) -> Estimate:
        items, effort = self._items, self.method.effort(sample)
        # The others rest on order 0, and on the sample's own size, which goes last.
        orders, size = np.union1d(q, [0]), np.append(size, effort)
        whole = self.method.diversity(sample, orders, size, confidence)
        species = list(map(whole.take, np.arange(whole.value.size).reshape(orders.size, -1)))
        # The method's effort includes any individuals that it infers a filter to have removed.
        there = size.clip(max=self._population) * (sample.effort / effort)
        there[size == effort] = sample.effort

        def of_order(order: float, own: Estimate) -> Estimate:
            within = there if order else there.clip(max=sample.effort)
            value = centre = self._scaled(order, within, own.value)
            if isinstance(self.method, Chao):
                value = self._chao(order, there)
            elif order:  # as for species, it is joined to order 0, and falls from there
                top = self._scaled(0, there.clip(max=sample.effort), species[0].value)
                gap = np.nan_to_num(top / self._scaled(0, there, species[0].value), nan=1)
                centre = value * gap ** max(1 - order, 0) ** 3
                raised = np.fmax(centre / self._chao(order, there), 1)
                for lower in WHOLE[1:][WHOLE[1:] < order]:
                    top = np.fmin(top, raised * self._chao(lower, there))
                value = np.where(centre > top, top, centre)
            down, up = self._margins(order, within, own, confidence)
            up += self._bias(order)
            low, high = np.fmin(value, centre) / np.exp(down), np.fmax(value, centre) * np.exp(up)
            if isinstance(self.relation, Branches) and not order:
                low = np.where(np.isinf(size), low.clip(items.own.species, value), low)
            if sample.units is None:
                low, high = at_least_one(low, value), high.clip(max=np.maximum(value, size))
            value, low, high = np.where(size > 0, [value, low, high], 0).round(13)
            found = Estimate.of(value, low, high, [note or items.note for note in own.notes])
            return found.with_note(np.isnan(own.value) > np.isnan(value), items.note)

        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):  # NaN means undefined
            found = [of_order(order, species[orders.searchsorted(order)]) for order in q.tolist()]
        return Estimate.join(part.take(np.arange(size.size - 1)) for part in found)

    @cached_property
    def _draws(self) -> Draws:
        replicates = getattr(self.method, "replicates", REPLICATES)
        return Draws(self.sample, self.places, replicates, self.seed, self.relation.unseen)

    @cached_property
    def _items(self) -> Items:
        if isinstance(self.method, Collector):
            raise Undefined("This method counts species alone; use the default.")
        if not self.sample.detail:
            raise Undefined("Only this sample's histogram is known, and not its species' names.")
        return self.relation.items(self._draws)

    @cached_property
    def _species(self) -> tuple[Histograms, Histograms]:
        """The sample and the same replicates, with every species weighing 1."""
        counts = self._draws.counts()
        ones = np.ones(counts.shape[1])
        own = self._draws.exact(counts[:1], ones)
        return own, self._draws.rough([(counts[1:], ones)])

    @property
    def _population(self) -> float:
        heeded = self.sample.population and self.method.assumes(self.sample) != NO_POPULATION
        return (heeded and self.sample.population) or np.inf

    @cached_property
    def _power(self) -> tuple[float, Floats]:
        """α, and the variance of one rare species' part in it: downward, and upward."""
        items, sample = self._items, self.sample
        further = np.append(items.alone, 1)  # the next may be like none of them
        weight = items.shares @ items.own.weight(1) + TYPICAL * further.mean()
        scale = sample.species / (items.shares @ items.own.species)
        variances = np.array([[items.alone.var()], [further.var()]]) * scale**2
        return weight / (sample.f(1) + TYPICAL) * scale, variances

    def _chao(self, q: float, size: Floats) -> Floats:
        return np.asarray(self._items.shares @ hill.at_size(self._items.own, q, size))

    def _scaled(self, q: float, size: Floats, species: Floats) -> Floats:
        """Chao's value, moved as far as these effective species are from his."""
        power, [plain] = self._power[0], hill.at_size(self._species[0], q, size)
        ratio = np.where(plain > 0, species / plain, 1)
        return np.asarray(self._chao(q, size) * (1 + power * boxcox(ratio, min(power, 1))))

    def _bias(self, q: float) -> float:
        """The share by which the value tends to fall short. A census has none."""
        short, plain, shares = self._items.short, self._items.plain, self._items.shares
        if short is None:
            return 0
        part, whole = (h.frequencies @ (h.counts / plain.counts[-1]) ** q for h in (short, plain))
        mean = np.average(np.nan_to_num(part / whole), weights=shares * plain.species)
        return float(mean * (1 - self.sample.effort / self._population))

    def _margins(self, q: float, size: Floats, species: Estimate, confidence: Confidence) -> Floats:
        """How far the interval reaches down and up, on the log scale."""
        items, (power, uneven), n = self._items, self._power, self.sample.effort
        factor = confidence.z**2
        if has_units(self.sample):  # the spread of few units is itself uncertain
            freedom = max(n - 1, 1)
            factor = float(stdtrit(freedom, confidence.tails[1])) ** 2 * n / freedom
        factor *= 1 - n / self._population
        drawn = hill.at_size(items.drawn, q, size, rough=True)
        drawn = np.tensordot(items.shares, drawn.reshape(items.shares.size, -1, size.size), 1)
        own = factor * log_spread(drawn)[0] ** 2
        plain = factor * log_spread(hill.at_size(self._species[1], q, size, rough=True))[0] ** 2
        beyond = np.fmax(np.log([species.low, species.high] / species.value) ** 2 - plain, 0)
        if q:
            return np.asarray(np.sqrt(own + beyond * np.fmin(power**2, own / plain)))
        # The rare species differ in weight, and those that were seen only sample them.
        gained = np.log(np.fmax(species.value / species.value[-1], 1))
        doubt = np.minimum(beyond, beyond[:, -1:])
        doubt += (confidence.z * gained) ** 2 / (self.sample.f(1) + TYPICAL)
        return np.asarray(np.sqrt(own + beyond * power**2 + doubt * uneven))
