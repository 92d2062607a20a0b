"""Surveys of every size and kind, and every question asked of them."""

from functools import cache

import numpy as np

import unseen
from unseen import datasets
from unseen.questions.summary import summary

NAMES = ["$x_$", "_hidden", "<script>alert(1)</script>", "Αθήνα & Київ", "=1+1", r"a\$b$ {{7*7}}"]


def simulated(names, units=None):
    rng, samples = np.random.default_rng(1), {}
    for name in names:
        rates = rng.lognormal(0, 1.5, rng.integers(60, 200))
        counts = rng.binomial(units, -np.expm1(-rates / units)) if units else rng.poisson(rates)
        samples[name] = unseen.from_counts(np.pad(counts, (0, 200 - counts.size)), units=units)
    return samples


def sites(count, units=None):
    return simulated([f"site {number}" for number in range(count)], units)


@cache
def survey(kind):
    return {
        "one": datasets.corbet,
        "seven": lambda: sites(7, units=20),
        "thirty": lambda: sites(30),
        "crowd": lambda: sites(120),
        "names": lambda: simulated(NAMES),
        "empty": lambda: unseen.from_counts([0]),
        "reads": lambda: unseen.from_frequencies({1: 4 * 10**8, 2: 2 * 10**8, 3: 6 * 10**7, 9: 50}),
        "odd": lambda: {
            "censored": datasets.corbet(),
            "singletons": unseen.from_counts([1] * 30),
            "empty": unseen.from_counts([0]),
            "filtered": unseen.from_frequencies({2: 40, 3: 22, 4: 12, 9: 4}, min_count=2),
            "a name that goes on and on and on, and then some more": unseen.from_counts([50, 9]),
        },
    }[kind]()


QUESTIONS = {
    "summary": summary,
    "describe": unseen.describe,
    "new_species": lambda data: unseen.new_species(data, extra=["1x", "3x"]),
    "rare": unseen.new_rare_species,
    "richness": unseen.richness,
    "coverage": unseen.coverage,
    "diversity": lambda data: unseen.diversity(data, q=0, coverage=0.9),
    "curve": lambda data: unseen.curve(data, points=10),
    "effort": lambda data: unseen.effort(data, coverage=0.99),
    "backtest": lambda data: unseen.backtest(data, method=["mixture", "log-series"], repeats=1),
}
