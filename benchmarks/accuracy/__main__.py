"""How well each method predicts a hidden part of the data.

python -m benchmarks.accuracy             the bundled tables and simulated communities
python -m benchmarks.accuracy FOLDER      your own collections; see trials.from_folder
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

import unseen
from benchmarks.accuracy import trials as make

RIVALS = ("chao", "smoothed-good-toulmin", "negative-binomial", "log-series")
LEVELS = (0.5, 0.8, 0.95)


def error(guess, truth):
    return abs(np.log1p(guess) - np.log1p(truth))


def score(trial):
    """One trial's figures. Where a rival gives no answer, it is taken to predict none."""
    sample, extra, truth = trial.sample, trial.extra, trial.new.total()
    figures = {}
    for level in LEVELS:
        found = unseen.new_species(sample, extra=extra, level=level)
        figures[f"held {level:.0%}"] = found.low <= truth <= found.high
    figures = {"mixture": error(found.value, truth)} | figures
    rare = unseen.new_rare_species(sample, extra=extra)
    figures["rare held"] = rare.low <= trial.new[1] <= rare.high
    for row in unseen.new_species(sample, extra=extra, method=RIVALS):
        figures[row["method"]] = error(np.nan_to_num(row["value"]), truth)
        if row["method"] == "chao":
            figures["chao held"] = row["low"] <= truth <= row["high"]
    return figures


def richness(trial):
    ours, chao = unseen.richness(trial.sample, method=["mixture", "chao1"])["low"]
    return {
        "held": ours <= trial.richness,
        "gap": abs(np.log(ours / trial.richness)),
        "chao1 held": chao <= trial.richness,
        "chao1 gap": abs(np.log(chao / trial.richness)),
    }


def table(trials, measure):
    groups = {}
    for trial in trials:
        figures = measure(replace(trial, sample=unseen.fit(trial.sample)))
        slices = ["all", trial.domain]
        if trial.kind == "abundance" and trial.ratio in (1, 9, 49):
            slices.append(f"t = {trial.ratio:2}")
        for name in slices:
            groups.setdefault((trial.kind, name), []).append(figures)
    rows = [
        {"kind": kind, "slice": name, "trials": len(group)}
        | {key: round(float(np.mean([g[key] for g in group])), 3) for key in group[0]}
        for (kind, name), group in sorted(groups.items())
    ]
    return unseen.Result.from_rows("accuracy", rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="trials at each ratio")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    if args.folder:
        trials = list(make.from_folder(args.folder, rng, args.repeats))
        if not trials:
            parser.error(f"no usable .tsv files under {args.folder}")
    else:
        trials = [*make.bundled(rng, 10 * args.repeats), *make.simulated(rng, 50 * args.repeats)]
    print("Mean |log((guess + 1) / (truth + 1))| by method, and how often intervals held")
    print(table(trials, score).to_text())
    if known := [trial for trial in trials if trial.richness]:
        print("\nThe lower limit on richness: how often it held, and its mean |log(limit / truth)|")
        print(table(known, richness).to_text())


if __name__ == "__main__":
    main()
