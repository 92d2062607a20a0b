"""A method's answers to trials, and their scores."""

import numpy as np

from benchmarks.accuracy.trials import weights
from unseen.methods import Confidence, Mixture


def answers(trials, prior, *, whole=True, level=0.95):
    """The value and its limits, as 3 × trials. Limits that are not `whole` move smoothly."""
    method, confidence, found = Mixture(prior=prior), Confidence(level), []
    for first in range(0, len(trials), 256):
        batch = trials[first : first + 256]
        for trial, fit in zip(batch, method.fit([trial.sample for trial in batch]), strict=True):
            extra, community = np.array([float(trial.extra)]), fit.community
            new = (
                method.new_species(fit, extra, confidence)
                if whole
                else community.new_species(community.ratio(extra), confidence)
            )
            found.append([new.value[0], new.low[0], new.high[0]])
    return np.array(found).T


def losses(trials, found):
    """Each trial's figures, on the scale log(count + 1). The score is Winkler's, for 95%."""
    value, low, high = np.log1p(found.clip(0)) - np.log1p([trial.new.total() for trial in trials])
    return {
        "error": abs(value),
        "bias": value,
        "held": (low <= 0) & (high >= 0),
        "score": high - low + 40 * (low.clip(0) + (-high).clip(0)),
    }


def figures(trials, found):
    """A row for each kind of trial."""
    kinds, shares, each = np.array([t.kind for t in trials]), weights(trials), losses(trials, found)
    return [
        {"kind": kind, "trials": int((kinds == kind).sum())}
        | {name: round(float(shares @ (x * (kinds == kind))), 3) for name, x in each.items()}
        for kind in dict.fromkeys(kinds.tolist())
    ]
