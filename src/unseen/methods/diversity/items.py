"""From a sample's species to weighted items: the branches of a tree, or groups alike in traits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.data.tree import Tree
from unseen.errors import option
from unseen.methods.base import Undefined
from unseen.methods.histograms import Weighted
from unseen.methods.numerics.cooccurrence import has_units

CELLS = 2**21  # worked on at a time
EXACT = 50  # replicates' counts above this are shared between the nodes of a lattice
STEP = 1.04  # from one node to the next
CAPPED = (
    "Groups of similar species are capped at the number of units, which here inflates the value "
    f"toward the species in one unit. A lower {option('threshold')}, or abundances, avoid that."
)

Unseen = Callable[[Floats, Floats, Floats, Floats], Floats]  # of W1, W2, c1 and c2


class Items(NamedTuple):
    """A sample's items, with a row for each way of forming them.

    Attributes:
        plain: The same, with counts that are not rounded.
        drawn: For each way, a row for each replicate.
        shares: Of each way in the answer.
        alone: The weight that each species would add, were it a singleton.
        short: For groups, the weight by which they fall short on average. Branches have no bias.
    """

    own: Weighted
    plain: Weighted
    drawn: Weighted
    shares: Floats
    alone: Floats
    short: Weighted | None = None
    note: str = ""


@dataclass(frozen=True)
class Draws:
    """A sample, and after it its bootstrap replicates: of whole units, where those are known.

    `places` gives each of the survey's species its place in the tree or among the distances.
    """

    sample: Sample
    places: Ints
    replicates: int
    seed: int
    unseen: Unseen

    def found(self) -> tuple[Ints, Floats]:
        """The places of the species that it holds, which ascend, and their counts."""
        assert self.sample.detail
        species, counts = self.sample.detail.totals()
        order = self.places[species].argsort()
        return self.places[species][order], counts[order].astype(float)

    def counts(self, merge: Callable[[Floats], Floats] = np.asarray) -> Floats:
        """A column for each species, or for each of the sums that `merge` makes of them."""
        rng, n, (_, own) = np.random.default_rng(self.seed), self.sample.effort, self.found()
        if has_units(self.sample):
            return np.asarray(sum(times @ (merge(held) > 0) for held, times in self._units(rng)))
        if self.sample.units is None:
            drawn = rng.multinomial(n, own / n, self.replicates)
        else:
            drawn = rng.binomial(n, own / n, (self.replicates, own.size))
        return merge(np.vstack([own, drawn]))

    def _units(self, rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
        """Block by block: the species in each unit, and how often each row takes that unit."""
        assert self.sample.detail
        (unit, species, _), (kept, _) = self.sample.detail.entries, self.found()
        column, unit = kept.searchsorted(self.places[species]), np.unique_inverse(unit)[1]
        listed, n = int(unit.max()) + 1, self.sample.effort
        width = max(CELLS // (kept.size + self.replicates), 1)
        edges = np.append(np.arange(0, listed, width), listed)
        totals = rng.multinomial(n, np.diff(edges, append=n) / n, self.replicates)  # the empty last
        for start, size, total in zip(edges, np.diff(edges), totals.T, strict=False):
            held, inside = np.zeros((size, kept.size)), (start <= unit) & (unit < start + size)
            held[unit[inside] - start, column[inside]] = 1
            yield held, np.vstack([np.ones(size), rng.multinomial(total, np.full(size, 1 / size))])

    def exact(self, counts: Floats, weights: Floats) -> Weighted:
        """A row for each row of the items' counts and weights."""
        return self._weighted([(counts, weights)], np.union1d(counts, [0, 1, 2]))

    def rough(self, parts: Iterable[tuple[Floats, Floats]]) -> Weighted:
        """The same on a lattice, which keeps the spread of the rows and few columns."""
        steps = np.arange(np.log(max(self.sample.effort / EXACT, 1)) / np.log(STEP))
        lattice = np.r_[np.arange(EXACT), (EXACT * STEP**steps).round(), self.sample.effort]
        return self._weighted(parts, np.unique(lattice.clip(max=max(lattice[-1], 2))))

    def _weighted(self, parts: Iterable[tuple[Floats, Floats]], nodes: Floats) -> Weighted:
        tables: list[Floats] = []
        rare = []
        for counts, weights in parts:
            below = nodes[1:-1].searchsorted(counts, "right")
            above = weights * (counts - nodes[below]) / np.diff(nodes)[below]
            cells = (below + nodes.size * np.arange(len(counts))[:, None]).ravel()
            flat = np.bincount(cells, (weights - above).ravel(), len(counts) * nodes.size)
            flat += np.bincount(cells + 1, above.ravel(), flat.size)
            tables.append(flat.reshape(-1, nodes.size).astype(float, copy=False))
            rare.append([((counts == k) & (weights > 0)).sum(axis=1) for k in (1, 2)])
        table, (c1, c2) = np.vstack(tables), np.hstack(rare).astype(float)
        w1, w2 = (table[:, nodes.searchsorted(k)] for k in (1, 2))
        used = (nodes > 0) & table.any(axis=0)
        nodes, table, each = nodes[used], table[:, used], np.ones(len(table))
        with np.errstate(divide="ignore", invalid="ignore"):
            missed = np.where(c1 > 0, self.unseen(w1, w2, c1, c2), 0)
        sums = table.sum(axis=1), table @ nodes, each * self.sample.effort
        return Weighted(
            nodes, table, *sums, each * bool(self.sample.units) > 0, np.c_[c1, c2], missed
        )


@dataclass(frozen=True)
class Branches:
    """Each branch weighs its length over the `depth`, and counts what its descendants do.

    This gives mean phylogenetic diversity (Chao et al. 2015).
    """

    tree: Tree
    depth: float

    @staticmethod
    def unseen(w1: Floats, w2: Floats, c1: Floats, c2: Floats) -> Floats:
        """Hsieh and Chao (2017). With every weight 1 it is Chao1."""
        return np.where(w2 > w1 * c2 / (2 * c1), w1**2 / w2, w1 * (c1 - 1) / (c2 + 1)) / 2

    def items(self, draws: Draws) -> Items:
        if draws.sample.units and not has_units(draws.sample):
            raise Undefined("A tree needs the species of each unit, not only their totals.")
        tree = self.tree.pruned(draws.found()[0])
        counts, weights = draws.counts(tree.sums), tree.lengths / self.depth
        if not weights.any():
            raise Undefined("The branches that lead to these species have no length.")
        own = draws.exact(counts[:1], weights)
        blocks = np.array_split(counts[1:], min(1 + counts.size // CELLS, draws.replicates))
        drawn = draws.rough((block, weights) for block in blocks)
        return Items(own, own, drawn, np.ones(1), weights[tree.terminal])


@dataclass(frozen=True)
class Groups:
    """Species i heads a group of a = Σ x_j max(0, 1 - d_ij/τ), and weighs x_i/a (Chao et al. 2019).

    The count a is rounded and held to the effort, as in iNEXT.3D. Over several `thresholds` τ the
    answer is the mean by the trapezoid rule.
    """

    distances: Floats
    thresholds: Sequence[float]

    @staticmethod
    def unseen(w1: Floats, w2: Floats, c1: Floats, c2: Floats) -> Floats:
        return np.where(c2 > 0, w1**2 / w2, w1**2) / 2

    def items(self, draws: Draws) -> Items:
        kept, x, n = draws.found()[0], draws.counts(), draws.sample.effort
        distances, alike = self.distances[np.ix_(kept, kept)], np.empty((kept.size, kept.size))
        firsts = []

        def rounded(sizes: Floats, x: Floats) -> tuple[Floats, Floats]:
            counts = sizes.clip(max=n).round()
            return counts, x / counts.clip(1)

        def replicates() -> Iterator[tuple[Floats, Floats]]:
            for threshold in self.thresholds:
                np.subtract(1, np.divide(distances, threshold, out=alike), out=alike)
                sizes = x @ alike.clip(0, out=alike)
                firsts.append([sizes[0].copy(), x[0] @ np.square(alike, out=alike)])
                yield rounded(sizes[1:], x[1:])

        drawn = draws.rough(replicates())
        (sizes, squares), shares = np.swapaxes(firsts, 0, 1), np.ones(len(firsts))
        if shares.size > 1:
            steps = np.diff(self.thresholds) / self.thresholds[-1]
            shares = np.convolve(steps, [0.5, 0.5])
        own = draws.exact(*rounded(sizes, x[0]))
        held = sizes.clip(max=n)
        plain = draws.exact(held, x[0] / held)
        # A sum of partial likenesses varies less than a count, which lowers the mean of x/a.
        short = draws.exact(held, x[0] / held * (sizes - squares).clip(0) / sizes**2 * (sizes < n))
        capped = shares @ plain.species > 1.1 * shares @ (x[0] / sizes).sum(axis=1)
        alone = shares @ (sizes - x[0] < 0.5)
        return Items(own, plain, drawn, shares, alone, short, CAPPED * capped.item())
