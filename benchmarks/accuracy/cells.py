"""How little is too little to judge a cell of a map by.

    python -m benchmarks.accuracy.cells FOLDER

Small samples are drawn from each real ecological collection in FOLDER, whose own shares are the
truth. The estimate of coverage is set against one guess for all: the median truth at that size.
"""

import sys
from pathlib import Path

import numpy as np

import unseen

SIZES = (3, 5, 10, 20, 40, 80)
UNITS = (2, 3, 5, 10)
REPEATS = 6


def individuals(path, size, rng):
    counts, species = np.loadtxt(path, ndmin=2, dtype=int, skiprows=1).T
    shares = np.repeat(counts, species) / (counts @ species)
    drawn = rng.multinomial(size, shares)
    return unseen.from_counts(drawn), shares[drawn > 0].sum()


def presences(path):
    unit, species, _ = np.loadtxt(path, dtype=int, skiprows=1).T
    table = np.zeros((unit.max() + 1, species.max() + 1), bool)
    table[unit, species] = True
    return table[np.unique(unit)]


def units(table, size, rng):
    drawn = table[rng.integers(len(table), size=size)].sum(axis=0)
    return unseen.from_counts(drawn, units=size), table[:, drawn > 0].sum() / table.sum()


def report(label, trials):
    samples, truth = zip(*((s, t) for s, t in trials if s.size), strict=True)
    found = unseen.coverage({str(at): sample for at, sample in enumerate(samples)}, workers=1)
    value, low, high = (np.array(found[name], float) for name in ("value", "low", "high"))
    miss, blind = np.nanmean(abs(value - truth)), np.mean(abs(np.median(truth) - np.array(truth)))
    cells = (f"{100 * x:.0f}" for x in (miss, blind, np.nanmean(high - low)))
    print(f"| {label} | {len(truth)} | {' | '.join(cells)} |", flush=True)


def main(folder):
    rng = np.random.default_rng(0)
    paths = sorted((folder / "abundance").glob("ecology*"))
    tables = list(map(presences, sorted((folder / "incidence").glob("ecology*"))))
    print(f"{len(paths)} collections of individuals, and {len(tables)} of units. In points of %:")
    print("| Effort | Trials | Miss | Miss of one guess for all | Width of the interval |")
    print("|---|---|---|---|---|")
    for size in SIZES:
        report(f"{size} individuals", [individuals(path, size, rng) for path in paths * REPEATS])
    for size in UNITS:
        report(f"{size} units", [units(table, size, rng) for table in tables * REPEATS])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
