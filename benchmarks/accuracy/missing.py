"""Hide records at every site of real tables, and score `missing` on what was hidden.

    python -m benchmarks.accuracy.missing TABLE...

A table has the columns unit, species and count. It is compared with how widespread each species
is. That ranking is given chances by a logistic curve fitted to the hidden records themselves.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import rankdata

import unseen

BINS = (0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1)
MOST_SITES, UNITS, TOP = 150, 12, 5


def load(path):
    rows = pd.read_csv(path, sep="\t")
    table = rows.pivot_table("count", "unit", "species", "sum", fill_value=0)
    return table.to_numpy(np.int64)


def trials(table, rng):
    """Each kind's shown counts, hidden counts, units shown and ratio of the efforts."""
    for ratio in (1, 3):
        if (table > 1).mean() > 0.1 * (table > 0).mean():
            sites = table[:: -(-len(table) // MOST_SITES)]
            shown = rng.binomial(sites, 1 / (1 + ratio))
            for kind in ("individuals at random", "at random, taken as clumped"):
                yield kind, shown, sites - shown, None, ratio
        if len(table) >= 4 * UNITS:  # consecutive units make a site
            sites = table[: len(table) // UNITS * UNITS].reshape(-1, UNITS, table.shape[1])
            sites, units = sites[:MOST_SITES], UNITS // (1 + ratio)
            mixed = np.array([rng.permutation(site) for site in sites])
            for kind, own in (("units at random", mixed), ("later units", sites)):
                shown, hidden = (own[:, :units] > 0).sum(axis=1), own[:, units:].sum(axis=1)
                yield kind, shown, hidden, units, ratio
            if (table > 1).mean() > 0.1 * (table > 0).mean():
                shown, hidden = mixed[:, :units].sum(axis=1), mixed[:, units:].sum(axis=1)
                yield "individuals in clumps", shown, hidden, None, ratio


def answer(kind, shown, hidden, units, ratio):
    sites = {
        str(at): unseen.from_counts(
            {f"s{j}": row[j] for j in np.flatnonzero(row)},
            units=units,
            min_count=1,
            sampling="clumped" if "clump" in kind else None,
        )
        for at, row in enumerate(shown)
        if row.sum() and np.gcd.reduce(row) == 1
    }
    rows = unseen.missing(sites, top="all", extra=f"{ratio}x").to_pandas().dropna(subset="value")
    rows["found"] = hidden[rows["sample"].astype(int), rows["species"].str[1:].astype(int)] > 0
    return rows


def log_loss(chance, found):
    return -np.log(np.where(found, chance, 1 - chance).clip(1e-9)).mean()


def scores(rows):
    found, x = rows["found"].to_numpy(), np.log(rows["found_at"].to_numpy(float))
    best = minimize(lambda b: log_loss(expit(b[0] + b[1] * x), found), [-2, 1]).fun
    ranked = defaultdict(list)
    for _, site in rows.groupby("sample"):
        hits, size = site["found"].to_numpy(), len(site)
        for name, column in (("ours", "value"), ("spread", "found_at")):
            low, high = (rankdata(-site[column].to_numpy(float), way) for way in ("min", "max"))
            within = ((TOP - low + 1) / (high - low + 1)).clip(0, 1)  # ties share the places
            ranked[f"top {name}"].append(within @ hits / min(TOP, size))
            if 0 < (n := hits.sum()) < size:
                wins = (size + 1 - (low + high) / 2)[hits].sum() - n * (n + 1) / 2
                ranked[f"AUC {name}"].append(wins / n / (size - n))
    return {name: np.mean(own) for name, own in sorted(ranked.items())} | {
        "loss ratio": log_loss(rows["value"].to_numpy(), found) / best,
        "found/said": found.sum() / rows["value"].sum(),
    }


def main(paths):
    results, pooled = [], []
    for path in map(Path, paths):
        for kind, *trial in trials(load(path), np.random.default_rng(0)):
            rows = answer(kind, *trial)
            if rows["found"].sum() >= 10:
                results.append({"kind": kind, "table": path.stem, **scores(rows)})
                pooled.append(rows.assign(kind=kind, weight=1 / rows["value"].sum()))
    table = pd.DataFrame(results).groupby(["kind", "table"]).mean()
    kinds = table.groupby("kind")
    better = (table["AUC ours"] > table["AUC spread"]).groupby("kind").sum()
    summary = kinds.mean().assign(tables=kinds.size(), better=better)
    summary = summary.assign(least=kinds["found/said"].min(), most=kinds["found/said"].max())
    print(summary.round(3).to_string())
    rows = pd.concat(pooled)
    rows = rows.assign(said=rows["value"] * rows["weight"], found=rows["found"] * rows["weight"])
    sums = rows.groupby(["kind", pd.cut(rows["value"], BINS)], observed=True)[
        ["said", "found", "weight"]
    ].sum()
    print(sums[["said", "found"]].div(sums["weight"], axis=0).unstack(0).round(3).to_string())


if __name__ == "__main__":
    main(sys.argv[1:])
