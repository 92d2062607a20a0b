"""Intervals that several methods share."""

from collections.abc import Sequence

import numpy as np

from unseen.arrays import Floats
from unseen.methods.base import Confidence, Estimate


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


def log_normal(value: Floats, variance: Floats, confidence: Confidence) -> tuple[Floats, Floats]:
    """Chao's (1987) limits for a positive quantity, such as the number of unseen species."""
    factor = np.exp(confidence.z * np.sqrt(np.log1p(variance / value.clip(1e-100) ** 2)))
    return value / factor, value * factor


def log_normal_margins(value: Floats, se: Floats, confidence: Confidence) -> tuple[Floats, Floats]:
    """The distances down and up to those limits."""
    low, high = log_normal(value, se**2, confidence)
    return value - low, high - value
