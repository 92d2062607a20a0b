"""How often `compare` finds a difference between groups, beside rarefying and a t-test.

python -m benchmarks.accuracy.groups [TRIALS] [WORDS IN THE SCENARIOS' NAMES]

The rival draws one subsample of the smallest size from each site, and tests its Hill numbers by
Welch's t-test (adjusted by Šidák for several groups), the paired t-test or least squares.
"""

import sys
import warnings
import zlib
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

import unseen
from unseen.methods import Chao, Estimate
from unseen.methods.between.depth import coverage_at
from unseen.methods.diversity.hill import at_size
from unseen.methods.histograms import Histograms

POOL, ORDERS = 200, (0, 1, 2)
SPECIES = [f"sp{at}" for at in range(POOL)]


@dataclass(frozen=True)
class Scenario:
    """For each group: its sites, their depth, their share of the pool, and the spread of that."""

    sites: tuple = (8, 8)
    depth: tuple = (200, 800)
    share: tuple = (0.5, 0.5, 0.5, 0.5)
    spread: tuple = (0.1, 0.1, 0.1, 0.1)
    noise: float = 0.5  # of each species' log abundance at each site
    clump: float = 1
    geometric: bool = True
    floor: int = 1
    units: bool = False
    design: str = "groups"
    options: dict = field(default_factory=dict)


def newick(names, rng, height=1.0):
    """A random ultrametric tree, with the stem that brings it to this height."""
    if len(names) == 1:
        return f"{names[0]}:{height}"
    cut, node = rng.integers(1, len(names)), height * rng.uniform(0.6, 0.95)
    return f"({newick(names[:cut], rng, node)},{newick(names[cut:], rng, node)}):{height - node}"


DRAW = np.random.default_rng(0)
TREE = {"tree": newick(SPECIES, DRAW) + ";"}
TRAITS = {"traits": pd.DataFrame(DRAW.normal(size=(POOL, 3)), SPECIES, list("abc"))}
EQUAL, RICHER, POORER = (300, 300), (0.5, 0.62), (0.62, 0.5)
COVERAGE, PLOTS = {"base": "coverage"}, {"units": True, "depth": (6, 24)}
ALIKE = {"spread": (0, 0), "noise": 0}
ALONG = {"design": "gradient", "sites": (6, 6)}
NULL = {
    "Equal depths": Scenario(depth=EQUAL),
    "One group 4 times as deep": Scenario(),
    "The same, 20 identical sites a group": Scenario(sites=(20, 20), **ALIKE),
    "3 sites a group": Scenario(sites=(3, 3)),
    "4 shallow, variable sites against 12": Scenario(sites=(4, 12), spread=(0.25, 0.05)),
    "12 shallow sites against 4 variable": Scenario(sites=(12, 4), spread=(0.05, 0.25)),
    "Four groups of 4 to 10": Scenario(sites=(4, 6, 8, 10), depth=(200, 800, 200, 800)),
    "Pairs": Scenario(design="pairs"),
    "A gradient, deeper at one end": Scenario(**ALONG),
    "Incidence, 6 units against 24": Scenario(**PLOTS),
    "At equal coverage": Scenario(options=COVERAGE),
    "At equal coverage, incidence": Scenario(options=COVERAGE, **PLOTS),
    "Phylogenetic diversity": Scenario(options=TREE),
    "Functional diversity": Scenario(options=TRAITS),
    "Singletons filtered out": Scenario(floor=2),
    "Clumps of 1.3": Scenario(clump=1.3),
    "Clumps of 1.3, given as `clump=1.3`": Scenario(clump=1.3, options={"clump": 1.3}),
    "Clumps of 2": Scenario(clump=2),
    "Clumps of 4": Scenario(clump=4),
    "Clumps of 3, Poisson in size": Scenario(clump=3, geometric=False),
    "Clumps of 2, 4 sites against 12": Scenario(clump=2, sites=(4, 12)),
    "Clumps of 2, along a gradient": Scenario(clump=2, **ALONG),
    "Clumps of 2, at equal coverage": Scenario(clump=2, options=COVERAGE),
}
REAL = {
    "Richer, equal depths": Scenario(depth=EQUAL, share=RICHER),
    "The deeper group is richer": Scenario(share=RICHER),
    "The shallower group is richer": Scenario(share=POORER),
    "Richer, in pairs": Scenario(share=RICHER, design="pairs"),
    "Richer along a gradient": Scenario(share=RICHER, **ALONG),
    "Richer, incidence": Scenario(share=RICHER, **PLOTS),
    "Richer, at equal coverage": Scenario(share=RICHER, options=COVERAGE),
    "Richer, clumps of 2, equal depths": Scenario(depth=EQUAL, share=RICHER, clump=2),
    "The deeper is richer, clumps of 2": Scenario(share=RICHER, clump=2),
}


class Quick(Chao):
    """The default's values without the sites' own intervals, which play no part in the tests."""

    def diversity(self, sample, q, size, confidence):
        values = np.ravel([at_size(Histograms.of([sample]), order, size) for order in q])
        return Estimate.of(values, values, values)

    def coverage(self, sample, size, confidence):
        values = coverage_at(Histograms.of([sample]), size)
        return Estimate.of(values, values, values)


def simulate(s, rng):
    """For each site: its group, its place in that, and its counts (for units, a row a unit)."""
    pool, rank = rng.lognormal(0, 1.2, POOL), rng.permutation(POOL)
    blocks = rng.lognormal(0, 0.2 * (s.design == "pairs"), max(s.sites))
    for group, sites in enumerate(s.sites):
        for at in range(sites):
            share = s.share[group] * blocks[at] * (1 + s.spread[group] * rng.normal())
            p = pool * rng.lognormal(0, s.noise, POOL) * (rank < max(share, 0.05) * POOL)
            p, depth = p / p.sum(), s.depth[group] * rng.uniform(0.8, 1.2)
            if s.units:
                yield group, at, rng.random((round(depth), POOL)) < -np.expm1(-30 * p)
                continue
            x = rng.multinomial(round(depth / s.clump), p)
            more = rng.gamma(x) if s.geometric else x
            x += rng.poisson(more * (s.clump - 1))
            yield group, at, x * (x >= s.floor)


def ours(s, sites, place):
    if s.units:
        made = [unseen.from_counts(x.sum(axis=0), units=len(x)) for *_, x in sites]
    else:
        table = pd.DataFrame([x for *_, x in sites], columns=SPECIES)
        made = unseen.from_table(table, min_count=s.floor).samples
    labels = [{"x": x, "pair": at} for x, (_, at, _) in zip(place.tolist(), sites, strict=True)]
    survey = {str(at): replace(sample, labels=labels[at]) for at, sample in enumerate(made)}
    found = unseen.compare(
        survey,
        group="x",
        block="pair" if s.design == "pairs" else None,
        categorical=s.design != "gradient",
        q=ORDERS,
        workers=1,
        method=Quick(replicates=20),
        **s.options,
    )
    kinds = ("difference", "overall")[: 1 + (len(s.sites) > 2)]
    return [min(found.where(quantity=kind, q=q)["p"]) for kind in kinds for q in ORDERS]


def rival(s, sites, place, rng):
    least = min(len(x) if s.units else x.sum() for *_, x in sites)
    drawn = np.array(
        [
            x[:least].sum(axis=0) if s.units else rng.multivariate_hypergeometric(x, least)
            for *_, x in sites
        ]
    )
    p = drawn / drawn.sum(axis=1, keepdims=True)
    values = np.array([(p > 0).sum(axis=1), np.exp(stats.entropy(p.T)), 1 / (p**2).sum(axis=1)])
    if s.design == "gradient":
        return [stats.linregress(place, y).pvalue for y in values]
    groups = [values[:, place == group].T for group in range(len(s.sites))]
    if s.design == "pairs":
        return stats.ttest_rel(*groups).pvalue
    each = [stats.ttest_ind(a, b, equal_var=False).pvalue for a, b in combinations(groups, 2)]
    return 1 - (1 - np.min(each, axis=0)) ** len(each)


def rejections(name, s, trials):
    """The share of trials with p < 0.05: the rival's by order, ours, and any overall test's."""
    rng, found = np.random.default_rng(zlib.crc32(name.encode())), []
    for _ in range(trials):
        sites = list(simulate(s, rng))
        place = np.array([group for group, *_ in sites], float)
        if s.design == "gradient":
            place += rng.random(place.size)
        found.append([*rival(s, sites, place, rng), *ours(s, sites, place)])
    return np.mean(np.array(found) < 0.05, axis=0).reshape(-1, len(ORDERS))


def main(trials="1000", *words):
    warnings.filterwarnings("ignore", "Precision loss")  # SciPy's, where a group's values tie
    print("| Scenario | `compare`, q = 0, 1, 2 | Rarefying and a t-test |\n|---|---|---|")
    for name, scenario in (NULL | REAL).items():
        if not words or any(word in name for word in words):
            shares = rejections(name, scenario, int(trials))
            theirs, *own = (", ".join(f"{100 * x:.1f}" for x in row) for row in shares)
            print(f"| {name} | {'; overall '.join(own)} | {theirs} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
