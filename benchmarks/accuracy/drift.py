"""How often the backtest's exact test finds drift, where there is some and where there is none.

python -m benchmarks.accuracy.drift [TRIALS]
"""

import sys
from dataclasses import replace

import numpy as np

import unseen
from unseen.data.matrix import Matrix
from unseen.methods.validation.drift import drift_p_value
from unseen.prose.backtest import DRIFT_LEVEL


def plots(rng, units, turnover=0.0, richness=None):
    """300 species in plots that differ in richness. `turnover` of them come or go on the way."""
    rates = rng.lognormal(-2.5, 1.3, 300) * rng.lognormal(0, 0.5, (units, 1))
    if richness is not None:
        rates *= richness[:, None]
    later = np.arange(units)[:, None] >= rng.integers(1, units, 300)
    absent = (later == (rng.random(300) < 0.5)) & (rng.random(300) < turnover)
    unit, species = np.nonzero((rng.random(rates.shape) < -np.expm1(-rates)) & ~absent)
    detail = Matrix([str(s) for s in range(300)], species, np.ones_like(species), unit)
    return replace(unseen.from_counts(detail.totals()[1], units=units), detail=detail)


def alarms(trials, units, **design):
    rng = np.random.default_rng(2)
    chances = [drift_p_value(plots(rng, units, **design), rng) for _ in range(trials)]
    return np.mean(np.array(chances) <= DRIFT_LEVEL)


def main(trials):
    print("| Units | No drift | Units get richer | 10% turnover | 25% | 50% |")
    for units in (6, 12, 30, 100):
        rates = [
            alarms(5 * trials, units),
            alarms(trials, units, richness=np.linspace(0.5, 1.5, units)),
            *(alarms(trials, units, turnover=share) for share in (0.1, 0.25, 0.5)),
        ]
        print(f"| {units} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
