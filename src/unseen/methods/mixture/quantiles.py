"""Quantiles of a count whose mean is uncertain under each of several shapes."""

import numpy as np

from unseen.arrays import Floats
from unseen.methods.numerics.roots import crossing


def error_cdf(z: Floats) -> Floats:
    """Student's t with 6 degrees of freedom and variance 1: real errors have heavy tails."""
    x = z / np.sqrt(4 + z * z)
    return 0.5 + x * (15 - x * x * (10 - 3 * x * x)) / 16


def quantiles(
    levels: Floats, weights: Floats, means: Floats, variances: Floats, most: Floats
) -> Floats:
    """The count's quantiles, as levels × points.

    Under each shape (the last axis) its mean is known up to `variances` on the scale
    log(mean / (1 - mean/most)), and it scatters around that as a binomial of `most` trials, or a
    Poisson where `most` is infinite. The count is smoothed over half a step each way.
    """
    rate = 1 / most[:, None]
    centres = np.log(means) - np.log((1 - means * rate).clip(1e-15))

    def count(scaled: Floats) -> Floats:
        """Invert scaled = log((y + 1/6) / (1 - (y - 1/6)/most)); y + 1/6 is a gamma's median."""
        odds = np.exp(scaled[..., None])
        return (odds * (1 + rate / 6) - 1 / 6) / (1 + odds * rate)

    def scatter(y: Floats) -> Floats:
        return 1 / (y + 0.25) + rate / (1 + (0.25 - y) * rate)

    # A count far short of its mean must not seem likelier for scattering more than the mean does.
    within = np.minimum(means, most[:, None])
    fewest, fullest = (within - 4) / 7, (6 * most[:, None] + within + 4) / 7

    def excess(scaled: Floats) -> Floats:
        z = (scaled[..., None] - centres) / np.sqrt(
            variances + scatter(count(scaled).clip(fewest, fullest))
        )
        return np.asarray(error_cdf(z) @ weights - levels[:, None])

    reach = np.sqrt(variances + scatter(within))
    reach *= 3 * min(levels.min(), 1 - levels.max()) ** (-1 / 6)
    low = (centres - reach).min(axis=1).clip(-2, 60)[None].repeat(levels.size, axis=0)
    high = (centres + reach).max(axis=1).clip(3, 60)
    found = count(crossing(excess, low, high, 12, weights.size))[..., 0]
    return found.clip(0, most)
