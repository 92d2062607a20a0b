"""Beta diversity, evenness and completeness against simulated communities whose truth is known.

    python -m benchmarks.accuracy.beta [beta | evenness] [--trials 100] [--seed 0] [--method NAME]

Each trial draws new communities and samples them once. A cell gives the error and, in brackets,
the percentage of 95% intervals that held the truth. For beta and gamma the error is the root mean
square of the log ratio; for the rest, of the difference.
"""

import argparse
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import xlogy
from scipy.stats import binom

import unseen

ORDERS = [0, 1, 2]


class Case(NamedTuple):
    """`apart` is the spread of a species' log share among the sites."""

    efforts: tuple[int, ...] = (300,) * 4
    apart: float = 1
    kept: tuple[float, ...] | None = None  # each site holds the species up to this share of a list
    own: float = 0  # the share of the species that are at one site alone
    drawn: str = "independent"
    taken: str | None = None  # how the sampling is declared, if not as it was drawn
    coverage: float | None = None


CASES = {
    "Identical": Case(apart=0),
    "Identical, unequal depth": Case((150, 300, 600, 1500), 0),
    "Identical, deep, at 80%": Case((5000,) * 4, 0, coverage=0.8),
    "Identical, clumped": Case(apart=0, drawn="clumped"),
    "Different": Case(),
    "Different, unequal depth": Case((150, 300, 600, 1500)),
    "Different, clumped": Case(drawn="clumped"),
    "Identical, unequal depth, clumped": Case((100, 300, 600, 1500), 0, drawn="clumped"),
    "Different, unequal depth, clumped": Case((100, 300, 600, 1500), drawn="clumped"),
    "Identical, deep, clumped": Case((3000,) * 4, 0, drawn="clumped", coverage=0.95),
    "Different, wrongly taken as clumped": Case(taken="clumped"),
    "Different, 12 sites": Case((300,) * 12),
    "Different, shallow, at 95%": Case((150,) * 4, coverage=0.95),
    "Different, 12 sites, shallow, at 95%": Case((150,) * 12, coverage=0.95),
    "Different, deep, at 95%": Case((3000,) * 4, coverage=0.95),
    "Pair, half replaced": Case((400, 1000), 0.3, own=0.5),
    "Pair, nested": Case((500, 500), 0, kept=(1, 0.3)),
    "Nothing shared": Case(own=1),
    "Incidence, identical": Case((8, 12, 20), 0, drawn="units"),
    "Incidence, different": Case((12,) * 4, drawn="units"),
}
SINGLES = {
    "100 individuals": Case((100,)),
    "500 individuals": Case((500,)),
    "5,000 individuals, at 90%": Case((5000,), coverage=0.9),
    "200 individuals, at 95%": Case((200,), coverage=0.95),
    "500 individuals, clumped": Case((500,), drawn="clumped"),
    "15 units": Case((15,), drawn="units"),
}


def communities(case, rng):
    """Each site's chance of each species in one draw: lognormal, gamma or Zipf-Mandelbrot."""
    sites, species = len(case.efforts), int(np.exp(rng.uniform(np.log(40), np.log(400))))
    base = [
        rng.lognormal(0, rng.uniform(0.8, 2), species),
        rng.gamma(rng.uniform(0.2, 1), size=species) + 1e-9,
        rng.permutation((np.arange(species) + rng.uniform(1, 5)) ** -rng.uniform(0.8, 1.6)),
    ][rng.integers(3)]
    shares = base * rng.lognormal(0, case.apart, (sites, species))
    if case.kept:
        shares *= np.arange(species) < species * np.array(case.kept)[:, None]
    home = np.where(rng.random(species) < case.own, np.arange(species) % sites, -1)
    shares *= (home < 0) | (home == np.arange(sites)[:, None])
    shares /= shares.sum(axis=1, keepdims=True)
    return -np.expm1(-25 * shares) if case.drawn == "units" else shares


def sampled(case, chances, rng):
    def one(effort, p):
        if case.drawn == "units":
            return unseen.from_table(rng.random((effort, p.size)) < p, incidence=True).samples[0]
        counts = rng.multinomial(effort // (2 if case.drawn == "clumped" else 1), p)
        if case.drawn == "clumped":  # geometric clumps of mean 2
            counts += rng.negative_binomial(counts.clip(1), 0.5) * (counts > 0)
        named = {f"s{at}": count for at, count in enumerate(counts.tolist())}
        return unseen.from_counts(named, sampling=case.taken or case.drawn)

    return {f"site {at}": one(case.efforts[at], p) for at, p in enumerate(chances)}


def size_at(p, coverage):
    return brentq(lambda m: p @ (1 - p) ** m / p.sum() - (1 - coverage), 0, 1e13)


def hill_at(p, coverage):
    """Orders 0, 1 and 2 of the expected histogram of a sample that has this coverage."""
    p = p[p > 0].clip(max=1 - 1e-12)
    m, total = max(size_at(p, coverage), 1), p.sum()

    def entropy(whole):
        """Term by term for the rare species, and by a series for the rest."""
        rare, common, k = p[whole * p < 15], p[whole * p >= 15], np.arange(1, 46)
        share, size = k / (whole * total), whole * total
        exact = -binom.pmf(k, whole, rare[:, None]).sum(axis=0) @ xlogy(share, share)
        bias = (1 - common) / (2 * size) + (1 - common**2) / (12 * size * whole * common)
        return exact - (xlogy(common / total, common / total) + bias).sum()

    first = np.interp(m % 1, [0, 1], np.exp([entropy(m // 1), entropy(m // 1 + 1)]))
    return np.array([(1 - (1 - p) ** m).sum(), first, total**2 / (total / m + (1 - 1 / m) * p @ p)])


def true_beta(chances, coverage):
    """Sites weigh the same; beta is 1 for like sites, and N for sites that share nothing."""
    sites, cells = len(chances), chances.ravel()
    gamma, apart = hill_at(chances.mean(axis=0), coverage), hill_at(cells / sites, coverage)
    alike = hill_at(cells, coverage) / sites
    beta = (sites ** (np.log(gamma / alike) / np.log(apart / alike))).clip(1, sites)
    species = (1 - (1 - chances / sites) ** size_at(cells / sites, coverage)).sum(axis=1)
    richest, total = species.max() / species.sum(), (beta[0] - 1) / (sites - 1)
    turnover = np.clip((beta[0] / sites - richest) / (1 - richest), 0, total)
    found = {"beta": beta, "gamma": gamma, "alpha": gamma / beta}
    return found | {"turnover": [turnover], "nestedness": [total - turnover]}


def beta_trial(case, method, rng):
    chances = communities(case, rng)
    result = unseen.beta(
        sampled(case, chances, rng), q=ORDERS, coverage=case.coverage, method=method
    )
    truth = true_beta(chances, result["coverage"][0])
    return [
        (row, truth[row["quantity"]][int(row["q"])]) for row in result if row["quantity"] in truth
    ]


def evenness_trial(case, method, rng):
    [p] = chances = communities(case, rng)
    [sample] = sampled(case, chances, rng).values()
    even = unseen.evenness(sample, q=[1, 2], coverage=case.coverage, method=method)
    species, *numbers = hill_at(p, even["coverage"][0])
    names, found = sample.detail.names, sample.detail.totals()[0]
    seen = found if case.drawn == "units" else [int(names[at][1:]) for at in found]
    complete = unseen.completeness(sample, q=[0, 0.5, 1, 2], method=method)
    return [
        *zip(even, (np.array(numbers) - 1) / (species - 1), strict=True),
        *((row, (p[seen] ** row["q"]).sum() / (p ** row["q"]).sum()) for row in complete),
    ]


def scored(trial, case, method, trials, seed):
    """For each quantity and order: the errors, and whether each interval held the truth."""
    scores = defaultdict(list)
    for at in range(trials):
        for row, truth in trial(case, method, np.random.default_rng([seed, at])):
            logs = row["quantity"] in ("alpha", "gamma", "beta")
            error = np.log(row["value"] / truth) if logs else row["value"] - truth
            width = np.log(row["high"] / row["low"]) if logs else row["high"] - row["low"]
            held = row["low"] - 1e-9 <= truth <= row["high"] + 1e-9
            scores[f"{row['quantity']} {row['q']:g}"].append((error, held, width))
    return {name: np.array(own).T for name, own in scores.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", nargs="?", choices=["beta", "evenness"], default="beta")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--method", default="mixture")
    options = parser.parse_args()
    trial, cases = (beta_trial, CASES) if options.what == "beta" else (evenness_trial, SINGLES)
    for at, (title, case) in enumerate(cases.items()):
        scores = scored(trial, case, options.method, options.trials, options.seed)
        if not at:
            print(f"| Case | {' | '.join(scores)} |\n|---{'|--:' * len(scores)}|")
        cells = (
            f"{np.nanmean(e**2) ** 0.5:.3f} ({100 * h.mean():.0f})" for e, h, _ in scores.values()
        )
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
