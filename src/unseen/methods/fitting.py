"""What the classical predictors share: a search, a prediction interval and checks."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from unseen.arrays import Floats
from unseen.methods.base import Confidence, Estimate, Undefined
from unseen.sample import Sample

STEPS = np.linspace(0, 1, 33)


def best_between(low: float, high: float, score: Callable[[Floats], Floats]) -> float:
    """Where a vectorised score is highest, ends included, to a billionth of the range."""
    for _ in range(7):
        grid = low + (high - low) * STEPS
        at = int(score(grid).argmax())
        low, high = grid[max(at - 1, 0)], grid[min(at + 1, grid.size - 1)]
    return float(grid[at])


def with_scatter(
    mean: Floats,
    below: Floats,
    above: Floats,
    confidence: Confidence,
    notes: str | Sequence[str] = "",
) -> Estimate:
    """Predict a Poisson count whose mean has limits so far `below` and `above` its estimate.

    On each side the two margins add in quadrature (Zou and Donner 2008).
    """
    spread = confidence.z * np.sqrt(mean)
    skew = np.minimum((confidence.z**2 - 1) / 6, 2 * spread)
    low = mean - np.hypot(below, np.maximum(spread - skew, 0))
    high = mean + np.hypot(above, spread + skew)
    return Estimate.of(mean, np.maximum(np.round(low), 0), np.round(high), notes)


def need_counts(sample: Sample, up_to: int) -> None:
    """Refuse a table that is censored before the counts that a method rests on."""
    if sample.censored and sample.censored_above < up_to:
        raise Undefined(f"This method needs the counts up to {up_to}, which are censored.")


def misfit(sample: Sample, singletons: float) -> str:
    """A warning if a model implies the wrong number of singletons: they set the discovery rate."""
    f1 = sample.f(1)
    known = sample.censored_above or not sample.censored
    if not known or abs(singletons - f1) <= 3 * math.sqrt(max(singletons, f1, 1)):
        return ""
    return (
        f"The model does not fit: it implies {singletons:,.0f} singletons where {f1:,} were seen. "
        "Its interval does not allow for that."
    )


def lognormal_margins(mean: Floats, se: Floats, confidence: Confidence) -> tuple[Floats, Floats]:
    """The distances to the limits of a positive estimate, by the delta method on its logarithm."""
    relative = np.divide(se, mean, out=np.zeros_like(mean), where=mean > 1e-100)
    reach = confidence.z * np.sqrt(np.log1p(relative**2))
    return -mean * np.expm1(-reach), mean * np.expm1(reach)
