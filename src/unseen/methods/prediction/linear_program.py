"""Efron and Thisted's bounds, which assume nothing about how abundances are spread."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import binom, factorial

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.methods import settings
from unseen.methods.base import Confidence, Estimate, Method, Undefined, each

ROOM = 0.5  # standard errors left between the nearest fit and the edge of the band, if it widens
MAX_ERRORS = 5


@dataclass(frozen=True)
class LinearProgram(Method):
    """The least and greatest U = ∫ e^-r (1 - e^-rt) dG(r) over all intensities G that fit.

    G fits if each expected f_i = ∫ e^-r r^i / i! dG(r) is near the observed one (Efron and Thisted
    1976). The value is the least. At t = ∞ that is a lower bound on the unseen species.

    Attributes:
        terms: How many of the counts f_1, f_2, ... must fit.
        errors: Within how many standard errors, √f_i. This, and not the level, sets the bounds.
    """

    name = "linear-program"
    citation = "Efron and Thisted (1976), Biometrika 63:435-447"
    counts_needed = 2
    terms: int = settings.whole(9, least=2, most=20)
    errors: float = settings.number(1.0, least=0.001, most=MAX_ERRORS)

    def new_species(self, sample: Sample, extra: Floats, confidence: Confidence) -> Estimate:
        program = Program(self, sample)
        rates = program.rates
        gains = [-np.expm1(-rates * t) / np.expm1(rates) for t in extra / sample.effort]
        low = [program.least(gain) for gain in gains]
        return Estimate.of(low, low, [-program.least(-gain) for gain in gains], program.note)

    def richness(self, samples: Sequence[Sample], confidence: Confidence) -> Estimate:
        def at_least(sample: Sample) -> Estimate:
            program = Program(self, sample)
            rates = np.maximum(program.rates, program.rates[1])
            total = sample.species + program.least(1 / np.expm1(rates))
            return Estimate.of(total, total, math.inf, f"{program.note} There is no upper bound.")

        return each(samples, at_least)


class Program:
    """The unknowns are the species seen at each rate. Each row is in its own standard errors."""

    def __init__(self, method: LinearProgram, sample: Sample) -> None:
        known = sample.censored_above if sample.censored else math.inf
        i = np.arange(1, min(method.terms, known, sample.units or math.inf) + 1)[:, None]
        observed = np.array([sample.f(count) for count in i[:, 0]], float)
        se = np.sqrt(np.maximum(observed, 1))
        self.scale = se.max()
        self.rates = rates = _rates(self.scale)
        if sample.units is None:
            kernel = rates**i / factorial(i)
        else:
            odds = np.expm1(rates / sample.units)
            kernel = binom(sample.units, i) * odds**i
        rows = kernel / np.expm1(rates) * (self.scale / se)[:, None]
        self.rows, self.centre = np.r_[rows, -rows], np.r_[observed / se, -observed / se]
        # Chance alone often leaves no community within one standard error of nine counts.
        widening = np.c_[self.rows, -np.ones(self.centre.size)]
        nearest = _minimum(np.r_[np.zeros(rates.size), 1], widening, self.centre)
        if nearest > MAX_ERRORS:
            raise Undefined("No community, sampled at random, gives counts like these.")
        self.errors = method.errors if nearest < method.errors - 1e-6 else nearest + ROOM
        self.note = (
            f"Bounds on the expected number, over every community whose first {i.size} counts are "
            f"within {self.errors:.2g} standard error{'s' * (self.errors != 1)} of the data"
            + (f" (none is within {method.errors:g})" if self.errors != method.errors else "")
            + ". The value is the lower bound, and the level does not apply."
        )

    def least(self, gain: Floats) -> float:
        size = abs(np.median(gain[self.rates < 1])) or 1  # the solver's tolerances are absolute
        limits = self.centre + self.errors
        return float(_minimum(gain / size, self.rows, limits) * size * self.scale)


def _rates(largest_se: float) -> Floats:
    """Expected counts in the sample, on a grid whose error stays well under the data's.

    The first stands for species as rare as can be.
    """
    points = round(40 * np.clip(math.sqrt(largest_se / 200), 1, 40))
    rare = np.geomspace(1e-5, 0.05, points, endpoint=False)
    return np.concatenate([[1e-14], rare, np.geomspace(0.05, 40, 4 * points)])


def _minimum(costs: Floats, rows: Floats, limits: Floats) -> float:
    from scipy.optimize import LinearConstraint, milp

    solved = milp(costs, constraints=LinearConstraint(rows, ub=limits))
    if not solved.success:
        raise Undefined("The linear program has no solution for these counts; use the default.")
    return float(solved.fun)
