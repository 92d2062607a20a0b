"""Fisher's log-series."""

import math


def fisher_alpha(species: float, size: float) -> float:
    """The α of S = α ln(1 + n/α) (Fisher 1943). It is infinite where all are singletons."""
    if species >= size:
        return math.inf
    # With x = ln(1 + n/α), solve ln((e^x - 1)/x) = ln(n/S). That is convex, so Newton's steps
    # fall to the root from above.
    target = math.log1p((size - species) / species)
    x = 2 * target
    while x > 1e-4:
        step = (x + math.log(-math.expm1(-x) / x) - target) / (-1 / math.expm1(-x) - 1 / x)
        x -= step
        if step < 1e-10 * x:
            return species / x
    return species / (2 * target - target**2 / 3)
