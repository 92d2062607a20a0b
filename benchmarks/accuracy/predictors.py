"""How often the classical predictors' intervals hold.

python -m benchmarks.accuracy.predictors [TRIALS]
"""

import sys

import numpy as np

import unseen

# Each gives the species' expected counts in the sample.
COMMUNITIES = {
    "even": lambda rng: np.full(400, 1.2),
    "gamma": lambda rng: rng.gamma(0.6, 4, 600),
    "log-series": lambda rng: rng.gamma(60 / 6000, 15, 6000),
    "lognormal": lambda rng: rng.lognormal(0, 1.5, 600),
}
RARE = ("bayesian-weight", "chao-unweighted", "naive")


def held(method, community, ratios, trials, units=None, level=0.95):
    """For each ratio, the share of the answers whose interval held what more sampling found."""
    rng = np.random.default_rng(1)
    ask = unseen.new_rare_species if method in RARE else unseen.new_species
    hits = []
    for _ in range(trials):
        rates = COMMUNITIES[community](rng)
        effort = units or round(rates.sum())
        chances = -np.expm1(-rates / units) if units else rates / rates.sum()
        draw = rng.binomial if units else rng.multinomial
        counts = draw(effort, chances)
        extra = [round(effort * ratio) for ratio in ratios]
        later = np.array([draw(more, chances)[counts == 0] for more in extra])
        truth = (later == 1 if method in RARE else later > 0).sum(axis=1)
        sample = unseen.from_counts(counts, units=units, min_count=1)
        found = ask(sample, extra=extra, method=method, level=level)
        hit = (found["low"] <= truth) & (truth <= found["high"])
        hits.append(np.ma.array(hit, mask=np.isnan(found["value"])))
    return np.ma.mean(hits, axis=0).filled(np.nan)


def main(trials):
    def cell(shares):
        return ", ".join("-" if np.isnan(share) else f"{100 * share:.0f}" for share in shares)

    print("| Method | Assumes | Abundance | Incidence | Lognormal abundance |")
    for method, community in {
        "good-toulmin": "gamma",
        "efron-thisted": "gamma",
        "smoothed-good-toulmin": "gamma",
        "linear-program": "gamma",
        "log-series": "log-series",
        "logarithmic": "log-series",
        "negative-binomial": "gamma",
        "pitman-yor": "log-series",
        "exponential": "even",
        "bayesian-weight": "gamma",
        "chao-unweighted": "even",
        "naive": "even",
    }.items():
        designs = [(community, None), (community, 12), ("lognormal", None)]
        cells = [cell(held(method, c, (0.5, 1, 3, 10), trials, units)) for c, units in designs]
        print(f"| `{method}` | {community} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
