"""The species that two communities share, seen and unseen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol, runtime_checkable

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.counts import whole_option
from unseen.methods.base import Confidence, Estimate, Method
from unseen.methods.closed_form import Sums, linearised, log_normal
from unseen.methods.resample import REPLICATES
from unseen.sample import Sample


@dataclass(frozen=True)
class Pairs:
    """Pairs of samples. A species seen in both of pair `pair[i]` has the counts `x[i]` and `y[i]`.

    `effort` and `size` have two rows, for the first and the second sample, and a column a pair.
    """

    pair: Ints
    x: Floats
    y: Floats
    effort: Floats
    size: Floats

    def total(self, term: Floats | Bools) -> Floats:
        """A sum over the shared species of each pair."""
        return np.bincount(self.pair, term, self.effort.shape[1]).astype(float)

    @property
    def observed(self) -> Floats:
        return self.total(self.x > 0)


@runtime_checkable
class EstimatesShared(Protocol):
    def shared(self, pairs: Pairs, confidence: Confidence) -> Estimate:
        """The species that both communities hold, one point a pair."""


@dataclass(frozen=True)
class SharedForm(Method):
    """The shared species seen, plus u, with the variance and interval of `ClosedForm`."""

    def objection(self, sample: Sample) -> str | None:
        if sample.species and sample.min_count > 1:
            return "Unseen shared species are estimated from singletons, which were filtered out."
        return super().objection(sample)

    def terms(self, pairs: Pairs) -> Sequence[Floats | Bools]:
        raise NotImplementedError

    def unseen(self, sums: Sums, pairs: Pairs) -> Sums:
        raise NotImplementedError

    def shared(self, pairs: Pairs, confidence: Confidence) -> Estimate:
        terms, seen = np.array(self.terms(pairs), float), pairs.observed
        sums = np.array([pairs.total(term) for term in terms])
        unseen, gradient = linearised(lambda stepped: self.unseen(stepped, pairs), sums)
        slope = np.einsum("ts,ts->s", gradient[:, pairs.pair], terms)
        small = (pairs.total(slope) - unseen) ** 2 / (seen + unseen).clip(1)
        variance = (unseen + pairs.total(slope**2) - small).clip(0)
        low, high = log_normal(unseen, variance, confidence)
        notes = np.select(
            [np.isnan(unseen), unseen == 0],
            [
                "Too few of the rare shared species were seen twice: try chao-shared.",
                "The formula adds no unseen shared species, and the data set no upper limit.",
            ],
            "",
        )
        high = np.where(unseen == 0, np.inf, seen + high)
        return Estimate.of(seen + unseen, seen + low, high, notes.tolist(), se=np.sqrt(variance))


class ChaoShared(SharedForm):
    """u = k1 f1+²/(2 f2+) + k2 f+1²/(2 f+2) + k1 k2 f11²/(4 f22), with k = (n-1)/n. A lower bound.

    f1+ counts the shared species seen once in the first sample. If a doubleton count is 0, each
    term takes its bias-corrected form.
    """

    name = "chao-shared"
    citation = "Pan, Chao and Foissner (2009)"
    corrected: ClassVar[bool] = False

    def terms(self, pairs: Pairs) -> Sequence[Bools]:
        x, y = pairs.x, pairs.y
        return [term for k in (1, 2) for term in (x == k, y == k, (x == k) & (y == k))]

    def unseen(self, sums: Sums, pairs: Pairs) -> Sums:
        once, twice = sums[:3], sums[3:]
        correct = self.corrected | (twice.real == 0).any(axis=0)
        first, second, both = once * (once - correct) / (twice + correct)
        k1, k2 = 1 - 1 / pairs.effort
        return np.asarray(k1 * first / 2 + k2 * second / 2 + k1 * k2 * both / 4)


class ChaoSharedCorrected(ChaoShared):
    """Each f²/f2 is replaced by f(f-1)/(f2+1)."""

    name = "chao-shared-bc"
    corrected = True


@dataclass(frozen=True)
class HomogeneousShared(SharedForm):
    """The shared species seen at most `cutoff` times in both samples, divided by their coverage."""

    name = "homogeneous-shared"
    citation = "Chao, Hwang, Chen and Kuo (2000)"
    for_incidence = False
    cutoff: int = 10

    def __post_init__(self) -> None:
        whole_option("cutoff", self.cutoff, least=2, most=1000)

    def rare(self, pairs: Pairs) -> Bools:
        return (pairs.x <= self.cutoff) & (pairs.y <= self.cutoff)

    def terms(self, pairs: Pairs) -> Sequence[Floats | Bools]:
        x, y, rare = pairs.x, pairs.y, self.rare(pairs)
        return [rare, rare * x * y, rare * x * y * ((x == 1) | (y == 1))]

    def unseen(self, sums: Sums, pairs: Pairs) -> Sums:
        rare, products, single = sums[:3]
        unseen = np.where(single.real < products.real, rare * single / (products - single), np.nan)
        return np.where(single.real > 0, unseen, 0)


class ACEShared(HomogeneousShared):
    """The homogeneous estimate + (f1+ Γ1 + f+1 Γ2 + f11 Γ12)/C, with Γ the covariations."""

    name = "ace-shared"

    def terms(self, pairs: Pairs) -> Sequence[Floats | Bools]:
        x, y, rare = pairs.x, pairs.y, self.rare(pairs)
        moments = [x, y, x * (x - 1) * y, x * y * (y - 1), x * (x - 1) * y * (y - 1)]
        singles = [x == 1, y == 1, (x == 1) & (y == 1)]
        return [*super().terms(pairs), *(rare * term for term in (*moments, *singles))]

    def unseen(self, sums: Sums, pairs: Pairs) -> Sums:
        rare, t11, single, t10, t01, t21, t12, t22, f1x, f1y, f11 = sums
        equal = super().unseen(sums, pairs)
        total, common = rare + equal, ~self.rare(pairs)
        rest = pairs.effort - [pairs.total(common * pairs.x), pairs.total(common * pairs.y)]
        k1, k2 = 1 - 1 / rest.clip(2)
        first, second = total * t21 / (k1 * t10 * t11) - 1, total * t12 / (k2 * t01 * t11) - 1
        both = total * (total * t22 / (k1 * k2 * t11) - t11) / (t10 * t01) - first - second
        unseen = equal + (f1x * first + f1y * second + f11 * both) * total / rare
        return np.where(single.real > 0, unseen, 0)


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


def resampled(
    first: Floats, second: Floats, effort: Floats, incidence: bool, confidence: Confidence
) -> Pairs:
    """Bootstrap replicates of one pair, from each species' counts in the two samples."""
    # The order of the two samples, and of their species, must not change the draws.
    ways = [np.array(way)[:, np.lexsort(way)] for way in ((first, second), (second, first))]
    if (effort[0], ways[0].tolist()) > (effort[1], ways[1].tolist()):
        ways, effort = ways[::-1], effort[::-1]
    first, second = ways[0]
    rng, both = confidence.rng(), (first > 0) & (second > 0)
    drawn, sizes = [], []
    for counts, n in zip((first, second), effort.astype(np.int64), strict=True):
        kept, rest = counts[both] / n, counts[~both] / n
        if incidence:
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
