"""Other predictors. Each gives its value and limits for the trials, as 3 × trials; NaN for none."""

import shutil
import subprocess
from functools import partial
from pathlib import Path

import numpy as np

import unseen


def classical(method, trials):
    found = [unseen.new_species(t.sample, extra=t.extra, method=method) for t in trials]
    return np.array([[f.value, f.low, f.high] for f in found]).T


def power_curve(trials):
    """Heaps's law, through the rarefied curve at half the effort and at all of it."""
    found = np.full((3, len(trials)), np.nan)
    for at, trial in enumerate(trials):
        half, whole = unseen.curve(trial.sample, size=["0.5x", "1x"], method="rarefaction")["value"]
        found[0, at] = whole * (
            (1 + trial.extra / trial.sample.effort) ** np.log2(whole / half) - 1
        )
    return found


def preseqr(trials):
    """Its ds.rSAC, where Rscript and the package are installed."""
    found = np.full((3, len(trials)), np.nan)
    if shutil.which("Rscript"):
        rows = (
            [1 + t.extra / t.sample.effort, *t.sample.counts, *t.sample.frequencies] for t in trials
        )
        run = subprocess.run(
            ["Rscript", Path(__file__).with_name("peers.R")],
            input="".join(" ".join(map(str, row)) + "\n" for row in rows),
            capture_output=True,
            text=True,
            check=True,
        )
        found[0] = np.array(run.stdout.split(), float)
    return found


METHODS = ("chao", "pitman-yor", "log-series", "negative-binomial", "smoothed-good-toulmin")
PEERS = {name: partial(classical, name) for name in METHODS}
PEERS |= {"power curve": power_curve, "preseqR": preseqr}
