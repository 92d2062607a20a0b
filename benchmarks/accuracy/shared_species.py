"""How often the intervals for shared species hold, in pairs of communities that are known.

python -m benchmarks.accuracy.shared_species [SAMPLES]
"""

import sys
from collections import defaultdict

import numpy as np

import unseen

SPECIES, SHARED = 200, 100
DESIGNS = ((0.5, 400), (1, 400), (1, 1500), (1.5, 1500))  # the lognormal's σ, and individuals


def held(sigma, size, samples, rng):
    shares = np.zeros((2, 2 * SPECIES - SHARED))
    shares[0, :SPECIES], shares[1, -SPECIES:] = rng.lognormal(0, sigma, (2, SPECIES))
    shares /= shares.sum(axis=1, keepdims=True)
    u, v = shares[:, shares.all(axis=0)].sum(axis=1)
    hits = defaultdict(list)
    for _ in range(samples):
        survey = unseen.from_table(rng.multinomial(size, shares), min_count=1)
        for row in unseen.shared_species(survey, method="all"):
            hits[row["method"]].append(row["low"] <= SHARED <= row["high"])
        found = unseen.shared_species(survey, index="jaccard")
        hits["Chao-Jaccard"].append(found.low <= u * v / (u + v - u * v) <= found.high)
    return {method: np.mean(hit) for method, hit in hits.items()}


def main(samples):
    rng = np.random.default_rng(1)
    columns = [held(*design, samples, rng) for design in DESIGNS]
    print(f"| Method | {' | '.join(f'σ = {sigma}, n = {size:,}' for sigma, size in DESIGNS)} |")
    for method in columns[0]:
        print(f"| {method} | {' | '.join(f'{column[method]:.0%}' for column in columns)} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
