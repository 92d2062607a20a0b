"""Plans made on a small part of each site of real tables, and scored on the rest.

    python -m benchmarks.accuracy.planning [FOLDER] [--trials 4] [--seed 0] [--visits]

FOLDER holds .tsv files with the columns unit, species and count. A unit with enough individuals is
a site; smaller ones are joined with their neighbours. A trial shows 3% to 30% of up to 30 sites,
and its budget is twice what was shown, or a third of what is hidden if that is less. A plan's
yield is the exact mean over draws from the hidden part, as a multiple of an equal split's.
With no FOLDER, the tables are simulated, and their sites differ much.
With --visits, sites are shown and revealed in whole units with their counts, which come in real
clumps, and only the promised totals are scored.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

import unseen
from unseen.methods.planning.allocate import Limits, best, levelled
from unseen.methods.planning.gains import Gains

# What is counted. Individuals are always drawn at random, but may be declared to come in clumps.
KINDS = ("independent", "clumped", "units")
ORDERS = ("at random", "in turn", "by season")  # in which a site's units come


class Trial(NamedTuple):
    """`hidden` is sites × species, and `left` the individuals or units in it."""

    survey: unseen.Survey
    shown: np.ndarray
    hidden: np.ndarray
    left: np.ndarray
    budget: int

    def missed(self, site, extra):
        """The log of the chance that each of the extra efforts misses each species of a site."""
        counts, places = np.unique(self.hidden[site], return_inverse=True)
        n, x = self.left[site], np.asarray(extra, float)[..., None]
        rest = n - x - counts
        log = (
            gammaln(n - counts + 1)
            - gammaln(rest.clip(0) + 1)
            - gammaln(n + 1)
            + gammaln(n - x + 1)
        )
        return np.where(rest >= 0, log, -np.inf), places

    def each(self, extra):
        """The species new to each site."""
        found = []
        for site, lacks in enumerate(self.shown == 0):
            log, places = self.missed(site, extra[..., site])
            found.append(-np.expm1(log) @ np.bincount(places, lacks))
        return np.stack(found, axis=-1)

    def total(self, extra, new_to):
        if new_to == "sample":
            return self.each(extra).sum()
        log = sum(log[places] for log, places in map(self.missed, range(len(extra)), extra))
        return -np.expm1(log) @ (self.shown.sum(axis=0) == 0)

    def drawn(self, extra, new_to, rng):
        """The species new in one real draw, by site or in all."""
        if self.survey.samples[0].units:  # sites' units are not kept, so species are drawn apart
            logs = map(self.missed, range(len(extra)), extra)
            found = np.array([rng.random(p.size) > np.exp(log[p]) for log, p in logs])
        else:
            pairs = zip(self.hidden, extra.astype(int), strict=True)
            found = np.array([rng.multivariate_hypergeometric(*pair) for pair in pairs]) > 0
        if new_to == "sample":
            return (found & (self.shown == 0)).sum(axis=1)
        return (found.any(axis=0) & (self.shown.sum(axis=0) == 0)).sum(keepdims=True)


def table_of(path):
    unit, species, count = np.loadtxt(path, skiprows=1, dtype=int).T
    unit, species = unit - unit.min(), species - species.min()
    table = np.zeros((unit.max() + 1, species.max() + 1), int)
    np.add.at(table, (unit, species), count)
    return table


def simulated(rng, shared):
    """Sites of 5 to 300 species, even or uneven, from one list of 400 or each from its own."""
    table, usual = np.zeros((30, 30 * 400), int), rng.normal(size=400)
    for at, row in enumerate(table):
        species = rng.permutation(400)[: int(np.exp(rng.uniform(np.log(5), np.log(300))))]
        shares = np.exp(rng.uniform(0.2, 1.4) * (usual[species] + rng.normal(size=species.size)))
        row[species + 400 * at * (not shared)] = rng.multinomial(3000, shares / shares.sum())
    return table[:, table.any(axis=0)]


def trial(table, rng, sites, kind):
    """None where the table is too small."""
    in_units = kind == "units"
    if in_units:
        blocks = np.array_split(table > 0, np.clip(len(table) // 30, 1, 30))
    elif table.max() > 1 and np.median(table.sum(axis=1)) >= 150:
        blocks = table[table.sum(axis=1) >= 60, None]
    else:
        blocks = np.array_split(table, min(np.clip(table.sum() // 150, 6, 30), len(table)))
    if len(blocks) < 3:
        return None
    blocks = [blocks[at] for at in rng.permutation(len(blocks))[:sites]]
    shares = np.geomspace(0.03, 0.3, 100)[rng.integers(100, size=len(blocks))]
    whole, samples = np.array([block.sum(axis=0) for block in blocks]), {}
    efforts = np.array(list(map(len, blocks))) if in_units else whole.sum(axis=1)
    sizes = (efforts * shares).astype(int).clip(3 if in_units else 5, 2000)
    shown = np.array(
        [
            rng.permutation(block)[:n].sum(axis=0)
            if in_units
            else rng.multivariate_hypergeometric(row, n)
            for block, row, n in zip(blocks, whole, sizes, strict=True)
        ]
    )
    for at, (row, n) in enumerate(zip(shown, sizes.tolist(), strict=True)):
        counts = {f"species {s}": int(row[s]) for s in np.flatnonzero(row)}
        samples[f"site {at}"] = (
            unseen.from_counts(counts, units=n, min_count=1) if in_units else counts
        )
    if not in_units:
        samples = unseen.from_table(samples, sampling=kind, min_count=1, incidence=False)
    left = efforts - sizes
    budget = int(min(2 * sizes.sum(), left.sum() // 3))
    return Trial(unseen.fit(samples), shown, whole - shown, left, budget)


def rivals(case):
    """Each rival's plan, with no site given more than it has left."""
    ones = np.ones(case.left.size)
    limits = Limits(ones, 0 * ones, ones, 0 * ones, case.left * 1.0)
    chao = unseen.richness(case.survey, method="chao2" if case.survey.samples[0].units else "chao1")
    missing = np.nan_to_num(chao["value"] - (case.shown > 0).sum(axis=1)).clip(1e-6)
    top = np.where(missing >= np.quantile(missing, 0.75), 1, 1e-6)
    return {
        "equal": levelled(np.log1p, limits, case.budget),
        "Chao, top quarter": levelled(lambda x: np.log1p(x / top), limits, case.budget),
        "Chao, in proportion": levelled(lambda x: np.log1p(x / missing), limits, case.budget),
        "untempered": Gains([fit.community for fit in case.survey.samples], None).best(
            limits, case.budget
        ),
        "hindsight": best(case.each, limits, case.budget),
    }


def scores(case, others, new_to, rng):
    most = dict(zip(case.survey, case.left.tolist(), strict=True))
    plan = unseen.plan(case.survey, budget=case.budget, most=most, new_to=new_to)
    extra, total = np.array(plan["extra"], float), plan.totals.where(split="plan")
    plans = {"plan": extra} | others
    if new_to == "survey":
        del plans["hindsight"]
    yields = {name: case.total(x, new_to) for name, x in plans.items()}
    equal, drawn = yields.pop("equal"), case.drawn(extra, new_to, rng)
    row = {name: (found + 0.01) / (equal + 0.01) for name, found in yields.items()}
    row["beats equal"] = yields["plan"] > equal
    row["log bias"] = np.log((total.value + 1) / (yields["plan"] + 1))
    row["total held"] = total.low <= drawn.sum() <= total.high
    if new_to == "sample":
        row["rows held"] = ((plan["low"] <= drawn) & (drawn <= plan["high"]))[extra > 0].mean()
    return row


def visited(table, rng, sites, order):
    """Each site shows up to 6 units and then twice as many. By season, all share their dates."""
    if table.max() < 2 or len(table) < 24 or not (n := min(len(table) // sites // 3, 6)):
        return None
    start = rng.integers(len(table) - 3 * n * sites + 1)
    blocks = np.array_split(table, sites)
    if order == "by season":
        blocks = [table[start + at :: sites] for at in range(sites)]
    elif order == "at random":
        blocks = list(map(rng.permutation, blocks))
    shown, hidden = (np.array([b[a:z].sum(0) for b in blocks]) for a, z in ((0, n), (n, 3 * n)))
    names = [f"site {at}" for at in range(sites)]
    counts = {
        name: {f"species {s}": int(row[s]) for s in np.flatnonzero(row)}
        for name, row in zip(names, shown, strict=True)
    }
    survey = unseen.fit(unseen.from_table(counts, sampling="clumped", min_count=1, incidence=False))
    extra, row = dict(zip(names, hidden.sum(axis=1).tolist(), strict=True)), {}
    truths = ((hidden > 0) & (shown == 0)).sum(), (hidden.any(axis=0) & ~shown.any(axis=0)).sum()
    for new_to, truth in zip(("sample", "survey"), truths, strict=True):
        plan = unseen.plan(survey, budget=hidden.sum(), least=extra, new_to=new_to)
        total = plan.totals.where(split="plan")
        row[f"{new_to} bias"] = np.log((total.value + 1) / (truth + 1))
        row[f"{new_to} held"] = total.low <= truth <= total.high
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--trials", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--visits", action="store_true")
    options, rows = parser.parse_args(), defaultdict(list)
    rng = np.random.default_rng(options.seed)
    if options.folder:
        tables = map(table_of, sorted(options.folder.glob("*.tsv*")))
        cases = (
            (kind, table, kind)
            for table in tables
            for kind in (ORDERS if options.visits else KINDS)
        )
    else:
        lists = {"one list": True, "a list each": False}
        cases = ((name, simulated(rng, lists[name]), "independent") for name in [*lists] * 10)
    for name, table, kind in cases:
        for at in range(options.trials):
            if options.visits:
                if row := visited(table[table.any(axis=1)], rng, (12, 4)[at % 2], kind):
                    rows["sample or survey", name].append(row)
            elif case := trial(table, rng, (30, 6)[at % 2], kind):
                others = rivals(case)
                # Generators of their own, so that a change of plan leaves the later trials alone.
                for new_to, own in zip(("sample", "survey"), rng.spawn(2), strict=True):
                    rows[new_to, name].append(scores(case, others, new_to, own))
    for (new_to, name), scored in sorted(rows.items()):
        means = (f"{score} {np.mean([row[score] for row in scored]):.3f}" for score in scored[0])
        print(f"New to the {new_to}, {name}, {len(scored)} trials: {'; '.join(means)}")


if __name__ == "__main__":
    main()
