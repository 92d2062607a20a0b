"""Phylogenetic and functional diversity, by any method that estimates that of the species."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import boxcox

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.base import Confidence, Estimate, Undefined
from unseen.methods.diversity import hill
from unseen.methods.diversity.at_coverage import at_least_one
from unseen.methods.diversity.chao import Chao, log_spread
from unseen.methods.diversity.items import Branches, Draws, Groups, Items, unseen_length
from unseen.methods.diversity.within_sample import Collector
from unseen.methods.histograms import Histograms
from unseen.methods.numerics.resample import REPLICATES

PSEUDO_SINGLETONS = 3  # of the mean weight, which stand in where the real ones are few


@dataclass(frozen=True)
class Related:
    """The Hill numbers of one sample's weighted items (Chao et al. 2021).

    `Chao` has those formulas throughout. Any other method has them at orders from 1 and within
    the sample, and beyond it turns its own species S into D0 = D (S/S_obs)^α. The power α makes the
    first new species weigh what a singleton does now; later ones find more relatives, and add less.

    The interval is the bootstrap's, plus whatever the method's interval for the species has beyond
    the same bootstrap, at the weight of a rare species. So where no species is like another, both
    the value and the interval are those of the species.
    """

    method: Any
    sample: Sample
    relation: Branches | Groups
    places: Ints
    seed: int

    @cached_property
    def draws(self) -> Draws:
        replicates = getattr(self.method, "replicates", REPLICATES)
        return Draws(self.sample, self.places, replicates, self.seed)

    @cached_property
    def items(self) -> Items:
        if isinstance(self.method, Collector):
            raise Undefined("This method counts species alone; use the default.")
        if not self.sample.detail:
            raise Undefined("Only this sample's histogram is known, and not its species' names.")
        return self.relation.items(self.draws)

    @cached_property
    def _species(self) -> tuple[Histograms, Histograms]:
        """The sample and the same replicates, with every species weighing 1."""
        counts = self.draws.counts()
        ones = np.ones(counts.shape[1])
        own = self.draws.exact(counts[:1], ones, unseen_length)
        return own, self.draws.rough([(counts[1:], ones)], unseen_length)

    @cached_property
    def _power(self) -> tuple[float, float, float]:
        """α; the variance of one species' part in it; and the singletons that it rests on."""
        items, sample = self.items, self.sample
        alone = np.append(items.alone, 1)  # the next may be like none of them
        singletons = sample.f(1) + PSEUDO_SINGLETONS
        weight = (
            items.shares @ items.own.weight(1) + PSEUDO_SINGLETONS * alone.mean()
        ) / singletons
        scale = sample.species / (items.shares @ items.own.species)
        return weight * scale, alone.var() * scale**2, singletons

    def observed(self, q: Floats) -> Floats:
        return np.array([self.items.shares @ hill.observed(self.items.plain, order) for order in q])

    def diversity(
        self, sample: Sample, q: Floats, size: Floats, confidence: Confidence
    ) -> Estimate:
        items, effort, by_chao = (
            self.items,
            self.method.effort(sample),
            isinstance(self.method, Chao),
        )
        # The last size is the sample's own, and the first order 0.
        size, orders = np.append(size, effort), np.union1d(q, [0])
        species = self.method.diversity(sample, orders, size, confidence)
        rows = dict(
            zip(orders, np.arange(species.value.size).reshape(orders.size, -1), strict=True)
        )
        if sample.population and not by_chao:
            size = size.clip(max=sample.population)
        size = np.where(size == effort, sample.effort, size * (sample.effort / effort))
        found: dict[float, Estimate] = {}
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            for order in orders.tolist():
                own = species.take(rows[order])
                within = size if order else size.clip(max=sample.effort)
                value = centre = self._scaled(order, within, own.value)
                if by_chao:
                    value = self._chao(order, size)
                elif order:
                    gap = found[0].value / self._scaled(0, size, species.value[rows[0]])
                    joined = value * np.nan_to_num(gap, nan=1) ** max(1 - order, 0) ** 3
                    value = centre = np.where(joined > found[0].value, found[0].value, joined)
                down, up = self._margins(order, within, own, confidence.z)
                low = np.fmin(value, centre) / np.exp(down)
                high = np.fmax(value, centre) * np.exp(up)
                if items.fixed and not order:
                    low = np.where(np.isinf(size), low.clip(items.own.species, value), low)
                if sample.units is None:
                    low, high = (
                        at_least_one(low, value),
                        high.clip(max=np.maximum(value, size * effort / sample.effort)),
                    )
                lost = np.isnan(own.value) & ~np.isnan(value)  # its note explains no value
                notes = [
                    items.note if gone or not note else note
                    for note, gone in zip(own.notes, lost, strict=True)
                ]
                value, low, high = np.where(size > 0, [value, low, high], 0).round(13)
                found[order] = Estimate.of(value, low, high, notes)
        return Estimate.join(found[order].take(np.arange(size.size - 1)) for order in q.tolist())

    def _chao(self, q: float, size: Floats) -> Floats:
        return np.asarray(self.items.shares @ hill.at_size(self.items.own, q, size))

    def _scaled(self, q: float, size: Floats, species: Floats) -> Floats:
        """Chao's value, moved as far as these effective species are from his."""
        power, [plain] = self._power[0], hill.at_size(self._species[0], q, size)
        ratio = np.where(plain > 0, species / plain, 1)
        return np.asarray(self._chao(q, size) * (1 + power * boxcox(ratio, min(power, 1))))

    def _margins(self, q: float, size: Floats, species: Estimate, z: float) -> Floats:
        """How far the interval reaches down and up, on the log scale."""
        items, (power, uneven, singletons) = self.items, self._power
        drawn = hill.at_size(items.drawn, q, size, rough=True)
        drawn = np.tensordot(items.shares, drawn.reshape(items.shares.size, -1, size.size), 1)
        own = (z * log_spread(drawn)[0]) ** 2
        plain = (z * log_spread(hill.at_size(self._species[1], q, size, rough=True))[0]) ** 2
        whole = np.log([species.low, species.high] / species.value) ** 2
        whole = np.where(np.isnan(whole), plain, whole)
        beyond = (whole - plain).clip(0)
        squares = own * np.fmin(whole / plain, 1) + beyond * (
            np.fmin(power**2, own / plain) if q else power**2
        )
        if not q:  # the rare species differ in weight, and those seen only sample them
            gained = np.log((species.value / species.value[-1]).clip(1))
            squares += uneven * np.minimum(beyond, beyond[:, -1:])
            squares += uneven / singletons * (z * np.nan_to_num(gained)) ** 2
        return np.asarray(np.sqrt(squares))
