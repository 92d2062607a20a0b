"""How well each method predicts a hidden part of the data.

python -m benchmarks.accuracy             the bundled tables and simulated communities
python -m benchmarks.accuracy FOLDER      your own collections; docs/accuracy.md gives the formats
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import unseen
from benchmarks.accuracy import trials as make
from benchmarks.accuracy.peers import PEERS
from benchmarks.accuracy.scores import answers, losses
from unseen.methods import Prior


def against_peers(trials):
    """The default's figures, and the peer that it leads least on the trials that both answer."""
    ours, weights = losses(trials, answers(trials, Prior())), make.weights(trials)
    row = {name: weights @ loss for name, loss in ours.items()}
    for level in (0.5, 0.8):
        row[f"held {level:.0%}"] = (
            weights @ losses(trials, answers(trials, Prior(), level=level))["held"]
        )
    leads = {}
    for name, peer in PEERS.items():
        found = peer(trials)
        able = np.isfinite(found[0])
        if weights @ able > 0.5:
            theirs, share = losses(trials, np.nan_to_num(found)), weights * able / (weights @ able)
            leads[name] = share @ theirs["error"] / (share @ ours["error"])
            if name == "chao":
                row["chao held"] = share @ theirs["held"]
    best = min(leads, key=leads.get)
    return row | {"best peer": best, "lead": leads[best], "lead on chao": leads["chao"]}


def rare(trials):
    """Of the new species seen once."""
    found = [unseen.new_rare_species(trial.sample, extra=trial.extra) for trial in trials]
    once = [replace(trial, new=Counter({1: trial.new[1]})) for trial in trials]
    each = losses(once, np.array([[f.value, f.low, f.high] for f in found]).T)
    return {name: make.weights(trials) @ loss for name, loss in each.items()}


def at_least(trials):
    limits = [unseen.richness(t.sample, method=["mixture", "chao1"])["low"] for t in trials]
    ours, chao = np.log(np.transpose(limits) / [trial.richness for trial in trials])
    return {
        "held": np.mean(ours <= 0),
        "gap": abs(ours).mean(),
        "chao1 held": np.mean(chao <= 0),
        "chao1 gap": abs(chao).mean(),
    }


def show(title, trials, measure, by_domain):
    groups = {}
    for trial in trials:
        groups.setdefault((trial.kind, trial.domain if by_domain else "all"), []).append(trial)
    rows = [
        {"kind": kind, "domain": domain, "studies": len({t.study for t in own}), "trials": len(own)}
        | {k: v if isinstance(v, str) else round(float(v), 3) for k, v in measure(own).items()}
        for (kind, domain), own in sorted(groups.items())
    ]
    print(f"\n{title}\n{unseen.Result.from_rows('accuracy', rows).to_text()}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--repeats", type=int, default=2, help="trials of each design")
    parser.add_argument("--by-domain", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    if args.folder:
        trials = list(make.from_folder(args.folder, rng, args.repeats))
        if not trials:
            parser.error(f"no usable collections under {args.folder}")
    else:
        trials = [*make.bundled(rng, 10 * args.repeats), *make.simulated(rng, 50 * args.repeats)]
    show("New species", trials, against_peers, args.by_domain)
    show("New species seen once", trials, rare, args.by_domain)
    if known := [trial for trial in trials if trial.richness]:
        show("The lower limit on richness, and |log(limit / truth)|", known, at_least, True)


if __name__ == "__main__":
    main()
