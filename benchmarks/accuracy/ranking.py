"""How far a sample can be extrapolated, and from how few repeats, for a place in a ranking.

python -m benchmarks.accuracy.ranking [SAMPLES]
"""

import sys

import numpy as np

import unseen

MULTIPLES = (1, 2, 3, 5, 10, 46)
REPEATS = ((0, 2), (3, 9), (10, 29), (30, 99), (100, np.inf))


def misses(rng, method):
    """A sample's repeats, and the log of its estimated species over the truth at equal coverage."""
    shares = rng.lognormal(0, rng.uniform(0.5, 2), int(10 ** rng.uniform(1.7, 3.7)))
    shares /= shares.sum()
    sample = unseen.from_counts(rng.multinomial(int(10 ** rng.uniform(1.2, 3)), shares))
    missed = (1 - shares) ** np.geomspace(1, 1e8, 300)[:, None]
    sizes = [f"{multiple}x" for multiple in MULTIPLES]
    curve = unseen.curve(sample, size=sizes, method=method)
    truth = np.interp(curve["coverage"], 1 - missed @ shares, (1 - missed).sum(axis=1))
    return sample.size - sample.species, np.log(curve["value"] / truth)


def main(samples):
    for method in ("mixture", "chao"):
        rng = np.random.default_rng(0)
        found = [misses(rng, method) for _ in range(samples)]
        repeats, errors = map(np.array, zip(*found, strict=True))
        print(f"| Repeats ({method}) | {' | '.join(f'{m}×' for m in MULTIPLES)} |")
        for least, most in REPEATS:
            own = errors[(least <= repeats) & (repeats <= most)]
            off = [f"{share:.0%}" for share in (abs(own) > np.log(1.5)).mean(axis=0)]
            print(f"| {least} to {most} ({len(own)} samples) | {' | '.join(off)} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
