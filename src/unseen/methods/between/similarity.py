"""Pairs of samples: the species seen in both, and how similar the two communities are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.base import Confidence, Estimate, Method
from unseen.methods.numerics.resample import REPLICATES


@dataclass(frozen=True)
class Pairs:
    """Pairs of samples. A species seen in both of pair `pair[i]` has the counts `x[i]` and `y[i]`.

    `pair` ascends. `effort` and `size` have two rows, for the first and the second sample, and a
    column a pair.
    """

    pair: Ints
    x: Floats
    y: Floats
    effort: Floats
    size: Floats

    def total(self, term: Floats | Bools) -> Floats:
        """A sum over the shared species of each pair."""
        sharing = self.observed > 0
        sums = np.zeros(sharing.size)
        sums[sharing] = np.add.reduceat(term, self._starts[:-1][sharing], dtype=float)
        return sums

    @cached_property
    def observed(self) -> Floats:
        return np.diff(self._starts).astype(float)

    @cached_property
    def _starts(self) -> Ints:
        return self.pair.searchsorted(np.arange(self.effort.shape[1] + 1))


def _totals(sample: Sample) -> tuple[Ints, Floats]:
    assert sample.detail
    species, counts = sample.detail.totals()
    return species, counts.astype(float)


def with_later(samples: Sequence[Sample]) -> Iterator[Pairs]:
    """Each sample in turn, paired with all the later ones. They share one list of species."""
    found, totals = zip(*map(_totals, samples), strict=True)
    species, counts = np.concatenate(found), np.concatenate(totals)
    owner = np.repeat(np.arange(len(samples)), [own.size for own in found])
    effort, size = np.array([(sample.effort, sample.size) for sample in samples], float).T
    everyone = species.max(initial=0) + 1
    for at in range(len(samples) - 1):
        own = np.zeros(everyone)
        own[found[at]] = totals[at]
        start = owner.searchsorted(at + 1)
        both = start + np.flatnonzero((own > 0)[species[start:]])
        later = np.arange(at + 1, len(samples))
        members = np.array([np.full_like(later, at), later])
        yield Pairs(
            owner[both] - at - 1,
            own[species[both]],
            counts[both],
            effort[members].clip(1),
            size[members].clip(1),
        )


def similarities(pairs: Pairs) -> dict[str, Floats]:
    """Chao-Jaccard, UV/(U + V - UV), and Chao-Sørensen, 2UV/(U + V) (Chao et al. 2005).

    U is the share of the first community that belongs to shared species: the share seen, plus
    (m-1)/m × f+1/(2 f+2) × the share of those seen once among the second sample's m.
    """

    def share(own: Floats, other: Floats, size: Floats, effort: Floats) -> Floats:
        ratio = (1 - 1 / effort) * pairs.total(other == 1) / (2 * pairs.total(other == 2).clip(1))
        missed = ratio * pairs.total(own * (other == 1))
        return np.asarray(np.minimum((pairs.total(own) + missed) / size.clip(1), 1))

    u = share(pairs.x, pairs.y, pairs.size[0], pairs.effort[1])
    v = share(pairs.y, pairs.x, pairs.size[1], pairs.effort[0])
    return {
        "jaccard": u * v / (u + v - u * v).clip(1e-300),
        "sorensen": 2 * u * v / (u + v).clip(1e-300),
    }


class OfPairs(Method):
    def objection(self, sample: Sample) -> str | None:
        if sample.species and sample.plain_floor > 1:
            return "Unseen shared species are estimated from singletons, which were filtered out."
        return super().objection(sample)


class ChaoSimilarity(OfPairs):
    """Jaccard's and Sørensen's indices by abundance, allowing for unseen shared species."""

    name = "chao-similarity"
    aliases = ("chao",)
    citation = "Chao, Chazdon, Colwell and Shen (2005)"

    def similarity(
        self,
        index: str,
        pairs: Pairs,
        first: Sample,
        others: Sequence[Sample],
        confidence: Confidence,
    ) -> Estimate:
        """The interval is normal, with the spread of a bootstrap."""
        value = similarities(pairs)[index]
        replicates = (_resampled(first, other, confidence) for other in others)
        se = np.array([similarities(drawn)[index].std(ddof=1) for drawn in replicates])
        margin = confidence.z * se
        return Estimate.of(value, value - margin, value + margin, se=se).within(0, 1)


def _resampled(one: Sample, other: Sample, confidence: Confidence) -> Pairs:
    """Bootstrap replicates of one pair."""
    (these, x), (those, y) = _totals(one), _totals(other)
    everyone = np.union1d(these, those)
    first, second = np.zeros((2, everyone.size))
    first[everyone.searchsorted(these)], second[everyone.searchsorted(those)] = x, y
    effort = np.array([one.effort, other.effort], float).clip(1)
    # The order of the two samples, and of their species, must not change the draws.
    ways = [np.array(way)[:, np.lexsort(way)] for way in ((first, second), (second, first))]
    if (effort[0], ways[0].tolist()) > (effort[1], ways[1].tolist()):
        ways, effort = ways[::-1], effort[::-1]
    first, second = ways[0]
    rng, both = confidence.rng(), (first > 0) & (second > 0)
    drawn, sizes = [], []
    for counts, n in zip((first, second), effort.astype(np.int64), strict=True):
        kept, rest = counts[both] / n, counts[~both] / n
        if one.units is not None:
            drawn.append(rng.binomial(n, kept, (REPLICATES, kept.size)))
            chances, species = np.unique(rest, return_counts=True)
            others = rng.binomial(n * species, chances, (REPLICATES, chances.size))
            sizes.append(drawn[-1].sum(axis=1) + others.sum(axis=1))
        else:
            drawn.append(rng.multinomial(n, np.append(kept, 0), REPLICATES)[:, :-1])
            sizes.append(np.full(REPLICATES, n))
    x, y = np.array(drawn, float)
    found = (x > 0) & (y > 0)
    efforts = effort[:, None].repeat(REPLICATES, axis=1)
    return Pairs(found.nonzero()[0], x[found], y[found], efforts, np.array(sizes, float))
