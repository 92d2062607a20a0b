"""What the species of a survey's other samples say of each one's prospects."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import digamma

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample, histogram
from unseen.methods.mixture import Mixture
from unseen.methods.mixture.community import Community
from unseen.methods.mixture.departure import SLOPE

ALIKE = 8  # species' worth of belief that a site is like the others
ROUNDS = 40


@dataclass(frozen=True, eq=False)
class Region:
    """Each cell of the table has a `site`, a `species` and a `count`.

    The sites' shares are Dirichlet about the region's, each with its own concentration α: a
    hierarchical Dirichlet process (Teh et al. 2006). A site's n individuals then amount to
    α log(1 + n/α) draws from the region, and only those can bring it a new species.
    """

    site: Ints
    species: Ints
    count: Ints
    pool: Community

    @classmethod
    def of(cls, samples: Sequence[Sample], communities: Sequence[Community]) -> "Region | None":
        """None unless the samples are of one kind, with all their species named from one list."""
        cells = [s.detail.totals() for s in samples if s.detail and not s.censored]
        filtered = np.mean([community.floor > 1 for community in communities]) > 0.5
        if filtered or len(cells) < len(samples) or len({s.units is None for s in samples}) > 1:
            return None
        site = np.arange(len(cells)).repeat([species.size for species, _ in cells])
        named, count = map(np.concatenate, zip(*cells, strict=True))
        species = np.unique(named, return_inverse=True)[1]
        pooled = Sample.of_histogram(
            *histogram(np.bincount(species, count).astype(np.int64)),
            units=samples[0].units and sum(sample.effort for sample in samples),
            sampling=samples[0].sampling,
            unfiltered=True,
        )
        return cls(site, species, count, Mixture(communities[0].prior).community(pooled))

    def _by_site(self, cells: Floats | Ints | np.typing.NDArray[np.bool_]) -> Floats:
        return np.bincount(self.site, cells).astype(float)

    @cached_property
    def _totals(self) -> Floats:
        """For each cell, its species' count in the whole survey."""
        return np.bincount(self.species, self.count).astype(float)[self.species]

    @cached_property
    def shared(self) -> Floats:
        """The share of each site's species that another has too."""
        return self._by_site(self._totals > self.count) / np.bincount(self.site)

    @cached_property
    def novel(self) -> Floats:
        """The share of a site's next new species that no site has, judged by its singletons."""
        alone, once = self._by_site(self._totals == 1), self._by_site(self.count == 1)
        usual = (alone.sum() + 1 - self.shared.mean() + 1e-3) / (once.sum() + 1 + 1e-3)
        return np.asarray((alone + ALIKE * usual) / (once + ALIKE))

    @cached_property
    def overlap(self) -> float:
        """How far the sites draw on one stock of rare species, from 0 to 1.

        It is the share of the survey's doubletons that lie at two sites, over that by chance.
        """
        twice = self._totals == 2
        rare = self._by_site(self.count * (self._totals <= 2)) + 1e-9
        chance = 1 - ((rare / rare.sum()) ** 2).sum()
        apart, pairs = (self.count[twice] == 1).sum() / 2, self.count[twice].sum() / 2
        return float(min((apart + self.shared.mean()) / (pairs * chance + 1), 1))

    def leverage(self, slopes: Floats) -> Floats:
        """Each site's share of the survey's rate of discovery, given its own rate."""
        own = self.novel * slopes
        return np.asarray(own / own.sum())

    @cached_property
    def _fitted(self) -> tuple[Floats, Floats]:
        """Each site's α and each species' draws, by expectation and maximisation (Minka 2000)."""
        size, alpha = self._by_site(self.count), np.bincount(self.site).astype(float)
        draws, unseen = np.ones(self.count.size), float(SLOPE @ self.pool.independent.mean)
        several = self.count > 1
        site, species, count = self.site[several], self.species[several], self.count[several]
        for _ in range(ROUNDS):
            usual = np.exp(np.log(alpha).mean())
            exposure = digamma(alpha + size) - digamma(alpha)
            alpha = (self._by_site(draws) + ALIKE) / (exposure + ALIKE / usual)
            own = alpha[site] * np.bincount(self.species, draws)[species] / (draws.sum() + unseen)
            draws[several] = own * (digamma(own + count) - digamma(own))
        return alpha, np.bincount(self.species, draws).astype(float)

    @cached_property
    def lacking(self) -> tuple[Floats, Floats]:
        """The known species in classes by their draws: those, and how many each site lacks."""
        draws = self._fitted[1]
        kind = np.unique((3 * np.log(draws)).round(), return_inverse=True)[1]
        each = np.bincount(kind)
        has = np.zeros((self.site[-1] + 1, each.size))
        np.add.at(has, (self.site, kind[self.species]), 1)
        return np.bincount(kind, draws) / each, each - has

    @cached_property
    def _pace(self) -> tuple[Floats, Floats]:
        (alpha, draws), size = self._fitted, self._by_site(self.count)
        return alpha / draws.sum(), size / (alpha + size)

    def draws(self, ratio: Floats) -> Floats:
        """What more effort at each site draws from the region, over all the draws so far."""
        scale, rate = self._pace
        return np.asarray(scale * np.log1p(ratio * rate))
