"""Quantiles of a count whose mean is uncertain under each of several shapes."""

from collections.abc import Callable

import numpy as np

from unseen.arrays import Floats
from unseen.methods.base import Estimate
from unseen.methods.numerics.roots import crossing

# Ratios of effort: two rungs to each halving, and one to each doubling.
LADDER = 2 ** np.append(np.arange(-100, 0) / 2, np.arange(51))
ONE = 100  # the place of the ratio 1


def error_cdf(z: Floats) -> Floats:
    """Student's t with 6 degrees of freedom and variance 1: real errors have heavy tails."""
    x = z / np.sqrt(4 + z * z)
    return 0.5 + x * (15 - x * x * (10 - 3 * x * x)) / 16


def quantiles(
    levels: Floats, weights: Floats, means: Floats, variances: Floats, above: Floats, most: Floats
) -> Floats:
    """The count's quantiles, as levels × points. Rounded, they are those of the whole count.

    Under each shape (the last axis) its mean is known on the scale log(mean / (1 - mean/most)), up
    to `variances` below and `above` above. It scatters around that as a binomial of `most` trials,
    or a Poisson where `most` is infinite.
    """
    rate = 1 / most[:, None]
    centres = np.log(means) - np.log((1 - means * rate).clip(1e-15))

    def count(scaled: Floats) -> Floats:
        """Invert scaled = log((y + 1/6) / (1 - (y - 1/6)/most)); y + 1/6 is a gamma's median."""
        odds = np.exp(scaled[..., None])
        return (odds * (1 + rate / 6) - 1 / 6) / (1 + odds * rate)

    def scatter(y: Floats) -> Floats:
        return 1 / (y + 0.25) + rate / np.maximum(1 + (0.25 - y) * rate, 1e-15)

    def excess(scaled: Floats) -> Floats:
        # The scatter is skewed on this scale. Wilson and Hilferty's cube root allows for that,
        # over the part of the distance that the scatter is likeliest to explain.
        y, distance = count(scaled), scaled[..., None] - centres
        own, known = scatter(y), np.where(distance > 0, above, variances)
        skew = np.maximum(distance * (own * (1 - 2 * y * rate) / 3) / (own + known), -30) + 1e-12
        z = distance / np.sqrt(known + own * (skew / np.expm1(-skew)) ** 2)
        return np.asarray(error_cdf(z) @ weights - levels[:, None])

    reach = np.sqrt(variances + scatter(np.minimum(means, most[:, None])))
    reach *= 3 * min(levels.min(), 1 - levels.max()) ** (-1 / 6)
    low = (centres - reach).min(axis=1).clip(-2, 60)[None].repeat(levels.size, axis=0)
    high = (centres + reach).max(axis=1).clip(3, 60)
    found = count(crossing(excess, low, high, 12, weights.size))[..., 0]
    return found.clip(0, most)


def rising(estimate: Callable[[Floats], Estimate], ratio: Floats, value: Floats) -> Estimate:
    """The `value` of a quantity that more effort cannot lower, with limits that it cannot lower.

    They are estimated on a fixed ladder of ratios and made to rise, outward from a ratio of 1.
    Between its rungs they follow the value. So no answer depends on what else was asked.
    """
    first = max(int(LADDER.searchsorted(ratio.min(initial=1, where=ratio > 0), "right")) - 1, 0)
    ladder = np.append(0, LADDER[first : LADDER.searchsorted(ratio.max(initial=1)) + 1])
    rungs, one = estimate(ladder), 1 + ONE - first
    limits = np.array([rungs.low, rungs.high])
    limits[:, one:] = np.maximum.accumulate(limits[:, one:], axis=1)
    limits[:, one::-1] = np.minimum.accumulate(limits[:, one::-1], axis=1)
    to = ladder.searchsorted(ratio).clip(1, ladder.size - 1)
    at = to - 1
    rise = rungs.value[to] - rungs.value[at]
    flat = rise <= 1e-9 * rungs.value[to]
    gone = np.where(flat, ratio - ladder[at], value - rungs.value[at])
    share = (gone / np.where(flat, ladder[to] - ladder[at], rise)).clip(0, 1)
    return Estimate.of(value, *(limits[:, at] + share * (limits[:, to] - limits[:, at])))
