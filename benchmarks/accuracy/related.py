"""How often the intervals of phylogenetic and functional diversity hold a known truth.

    python -m benchmarks.accuracy.related [COMMUNITIES] [SEED] [WORD ...]

Each community is drawn afresh: 30 to 300 lognormal species, in half of them with abundances that
run in clades; a Yule, coalescent or undated tree; four traits; and 100 to 3,000 individuals, or 8
to 60 plots of three habitats. The truth is worked out here, from the community's own shares.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import xlogy
from scipy.stats import binom

import unseen

KINDS = ("species", "tree", "AUC", "mean threshold", "threshold 0.1")
MULTIPLES = (0.5, 1, 2, 5)
COVERAGE = 0.9
PLACES = [*(f"{multiple}×" for multiple in MULTIPLES), "90% coverage", "limit"]
METHODS = ("mixture", "chao")


def random_tree(rng, species, shape):
    """Its Newick, which tips lie under each branch, and the branches' lengths."""
    nodes = [(f"s{at}", row, 0) for at, row in enumerate(np.eye(species, dtype=bool))]
    under, lengths, time = [], [], 0
    while (left := len(nodes)) > 1:
        time += rng.exponential(1 / left ** (2 if shape == "coalescent" else 1))
        pair = [nodes.pop(rng.integers(len(nodes))) for _ in range(2)]
        for _, tips, height in pair:
            under.append(tips)
            lengths.append((time - height) * (rng.lognormal(0, 0.7) if shape == "undated" else 1))
        text = ",".join(f"{node[0]}:{x!r}" for node, x in zip(pair, lengths[-2:], strict=True))
        nodes.append((f"({text})", pair[0][1] | pair[1][1], time))
    return nodes[0][0] + ";", np.array(under), np.array(lengths)


def hill(weights, chances, q, m):
    """Of the expected histogram of m draws, in which each item's count is binomial."""
    mean = weights @ chances
    if q == 2:
        return mean**2 / (mean / m + (1 - 1 / m) * weights @ chances**2)
    if m == np.inf:
        return np.exp(-weights @ xlogy(chances / mean, chances / mean)) if q else weights.sum()
    if q == 0:
        return weights @ (1 - (1 - chances) ** m)
    # Past a mean of 15, E k log k is within 2e-5 of its second-order expansion, relatively.
    k, expected = np.arange(50), m * chances
    terms, few = xlogy(expected, expected) + (1 - chances) / 2, expected < 15
    terms[few] = binom.pmf(k, m, chances[few, None]) @ xlogy(k, k)
    return m * mean * np.exp(-weights @ terms / (m * mean))


def community(rng, incidence):
    """A sample; its species' chances; and for each kind, its keywords and its sets of items."""
    species = int(10 ** rng.uniform(1.5, 2.5))
    names = [f"s{at}" for at in range(species)]
    text, under, lengths = random_tree(rng, species, rng.choice(["yule", "coalescent", "undated"]))

    def evolved(share):
        inherited = rng.normal(0, lengths**0.5) @ under
        inherited = (inherited - inherited.mean()) / inherited.std()
        return share**0.5 * inherited + (1 - share) ** 0.5 * rng.normal(size=species)

    shares = np.exp(rng.uniform(0.7, 2) * evolved(rng.choice([0, 0.5])))
    shares /= shares.sum()
    if incidence:
        rates = rng.uniform(5, 40) * shares * np.exp([0.5 * evolved(0.7) for _ in range(3)])
        chances, branches = (1 - np.exp(-x).mean(axis=0) for x in (rates, rates @ under.T))
        table = rng.poisson(rates[rng.integers(3, size=int(8 * 7.5 ** rng.random()))]) > 0
    else:
        chances, branches = shares, (under @ shares).clip(max=1)
        table = rng.multinomial(int(100 * 30 ** rng.random()), shares)[None]
    data = pd.DataFrame(table.astype(int), columns=names)
    reading = {"incidence": True} if incidence else {"sampling": "independent"}
    sample = unseen.from_table(data, species_in="columns", min_count=1, **reading)

    numbers = np.array([np.exp(evolved(0.5) / 2), evolved(0.5), evolved(0)])
    diet = np.digitize(evolved(0.5), [-0.5, 1])
    gaps = abs(numbers[:, None] - numbers[..., None]) / np.ptp(numbers, axis=1)[:, None, None]
    distances = (gaps.sum(axis=0) + (diet[:, None] != diet)) / 4
    traits = {"species": names, "diet": [f"diet {d}" for d in diet]}
    traits |= dict(zip("xyz", numbers.tolist(), strict=True))

    def groups(threshold, share=1):
        sizes = ((1 - distances / threshold).clip(0) @ chances).clip(max=1)
        return share, chances / sizes, sizes

    depth, mean = (lengths @ under).max(), chances @ distances @ chances / chances.sum() ** 2
    steps = np.convolve(np.full(49, 1 / 49), [0.5, 0.5])
    kinds = [
        ({}, [(1, np.ones(species), chances)]),
        ({"tree": text}, [(1, lengths / depth, branches)]),
        ({"traits": traits}, list(map(groups, np.linspace(1e-8, 1, 50), steps))),
        ({"traits": traits, "threshold": mean}, [groups(mean)]),
        ({"traits": traits, "threshold": 0.1}, [groups(0.1)]),
    ]
    return sample, chances, dict(zip(KINDS, kinds, strict=True)), depth


def trial(rng, incidence, kinds, methods=METHODS):
    """Over the truth: kinds × methods × (value, low, high) × orders × places."""
    survey, chances, known, depth = community(rng, incidence)
    sizes = [max(round(multiple * survey.samples[0].effort), 1) for multiple in MULTIPLES]
    grid = np.geomspace(1, 1e6, 400)
    covered = 1 - (1 - chances) ** grid[:, None] @ chances / chances.sum()
    places = [*sizes, round(np.interp(COVERAGE, covered, grid)), np.inf]
    for kind in kinds:
        options, items = known[kind]
        truth = [
            [sum(share * hill(*own, q, m) for share, *own in items) for m in places]
            for q in range(3)
        ]
        answers = []
        for method in methods:
            parts = [
                unseen.diversity(survey, q=[0, 1, 2], method=method, **options, **place)
                for place in ({"size": sizes}, {"coverage": COVERAGE}, {})
            ]
            # The tree's depth is that of the species found, so lengths are what is compared.
            scale = parts[0]["tree_depth"][0] / depth if kind == "tree" else 1
            answers.append(
                [
                    np.hstack([np.reshape(part[name], (3, -1)) for part in parts]) * scale / truth
                    for name in ("value", "low", "high")
                ]
            )
        yield answers


def main(communities, seed, words):
    kinds = [kind for kind in KINDS if not words or any(word in kind for word in words)]
    print("The share of 95% intervals that held the truth, and the median error.\n")
    print(f"| Data | Kind | Method | q | {' | '.join(PLACES)} |\n|{'---|' * (4 + len(PLACES))}")
    for incidence in False, True:
        rng = np.random.default_rng([seed, incidence])
        found = np.array([list(trial(rng, incidence, kinds)) for _ in range(communities)])
        for (k, kind), (m, method), q in product(enumerate(kinds), enumerate(METHODS), range(3)):
            value, low, high = found[:, k, m, :, q].swapaxes(0, 1)
            held = ((low <= 1 + 1e-6) & (high >= 1 - 1e-6)).mean(axis=0)
            error = np.nanmedian(value, axis=0) - 1
            cells = " | ".join(f"{h:.0%} ({e:+.1%})" for h, e in zip(held, error, strict=True))
            data = "incidence" if incidence else "abundance"
            print(f"| {data} | {kind} | {method} | {q} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*map(int, [*sys.argv[1:3], *[300, 1][len(sys.argv[1:3]) :]]), sys.argv[3:])
