"""Do the default method's constants carry over to studies that did not help to choose them?

python -m benchmarks.accuracy.holdout FOLDER

Whole studies are left out in turn. On the others, the shapes' weights (from equal ones) and the
temper are fitted, and the locality and shifts of the curves' slope and curvature are chosen.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.accuracy import trials as make
from unseen.methods.mixture import grid, priors
from unseen.methods.mixture.fit import Binned, fit
from unseen.methods.mixture.posterior import FAR, central
from unseen.methods.mixture.shapes import Curves

FOLDS = 10
SHIPPED = (priors.LOCALITY, 0, 0)
CANDIDATES = list(product((3e-6, priors.LOCALITY, 3e-4), (-0.15, 0, 0.15), (-0.04, 0, 0.04)))
IMPORTANCE = {"abundance": 1, "incidence": 0.3, "simulated": 0.15}


def by_shape(trials, locality, slope, curvature):
    """Evidence, prediction and far prediction, each as trials × shapes."""
    curves = Curves(
        *(
            curve._replace(
                slope=np.add(curve.slope, (slope, 0)),
                curvature=np.add(curve.curvature, (curvature, 0)),
            )
            for curve in priors.CURVES.members
        )
    )
    parts = []
    for first in range(0, len(trials), 32):
        chunk = trials[first : first + 32]
        data = Binned.of([trial.sample for trial in chunk], priors.PRECISION, locality)
        fits = [fit(family, data) for family in (curves, priors.HUMPS)]
        species = np.hstack([f.species for f in fits])
        ratio = np.array([[trial.extra / trial.sample.effort] for trial in chunk])
        new = (species * grid.discovered(ratio)[:, None]).sum(2)
        parts.append([np.hstack([f.log_evidence for f in fits]), new, species @ FAR])
    return np.concatenate(parts, axis=1)


def errors(shapes, constants, incidence, truth):
    """`constants` are the log weights, the log of the doubt for incidence, and the temper."""
    evidence, new, far = shapes
    scores = constants[-1] * evidence + constants[:-2]
    scores[incidence, 1:] += constants[-2]
    guess = (central(softmax(scores, axis=1), far) * new).sum(axis=1)
    return abs(np.log1p(guess) - np.log1p(truth))


def held_out(trials, for_fitting):
    """Each trial's error with constants fitted without its study, and with the shipped ones."""
    kind, study = (np.array([getattr(t, name) for t in trials]) for name in ("kind", "study"))
    truth, incidence = np.array([trial.new.total() for trial in trials]), kind == "incidence"
    studies, number = np.unique(study, return_inverse=True)
    fold = np.random.default_rng(0).permutation(studies.size)[number] % FOLDS
    share = np.array([IMPORTANCE[k] for k in kind])
    for name in IMPORTANCE:
        share[kind == name] /= max((for_fitting & (kind == name)).sum(), 1)
    fitted = {candidate: by_shape(trials, *candidate) for candidate in CANDIDATES}
    neutral = np.r_[np.zeros(fitted[SHIPPED].shape[2] + 1), 1]

    def train(candidate, used):
        shapes, known = fitted[candidate][:, used], (incidence[used], truth[used])

        def loss(constants):
            return share[used] @ errors(shapes, constants, *known) + 1e-4 * constants @ constants

        bounds = [(None, None)] * (neutral.size - 1) + [(0.3, 1)]
        best = minimize(loss, neutral, bounds=bounds, options={"maxiter": 25})
        return best.fun, candidate, best.x

    found = np.zeros(len(trials))
    for left_out in range(FOLDS):
        tried = (train(candidate, for_fitting & (fold != left_out)) for candidate in CANDIDATES)
        _, candidate, constants = min(tried, key=lambda attempt: attempt[0])
        out = fold == left_out
        found[out] = errors(fitted[candidate], constants, incidence, truth)[out]
    weights = [*priors.CURVES.weights, *priors.HUMPS.weights, priors.INCIDENCE_DOUBT]
    return found, errors(fitted[SHIPPED], np.r_[np.log(weights), priors.TEMPER], incidence, truth)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    rng = np.random.default_rng(0)
    trials = [*make.from_folder(parser.parse_args().folder, rng, 3), *make.simulated(rng, 60)]
    found, shipped = held_out(trials, np.ones(len(trials), dtype=bool))
    for kind in sorted({trial.kind for trial in trials}):
        chosen = [trial.kind == kind for trial in trials]
        print(
            f"{kind:10} left out {found[chosen].mean():.3f}  shipped {shipped[chosen].mean():.3f}"
        )


if __name__ == "__main__":
    main()
