"""Margins of error that several methods share."""

from collections.abc import Sequence

import numpy as np

from unseen.arrays import Floats
from unseen.methods.base import Confidence, Estimate
from unseen.methods.numerics.roots import reached


def with_scatter(
    mean: Floats,
    below: Floats,
    above: Floats,
    confidence: Confidence,
    notes: str | Sequence[str] = "",
    variance: Floats | None = None,
) -> Estimate:
    """Predict a Poisson count whose mean has limits so far `below` and `above` its estimate.

    On each side the two margins add in quadrature (Zou and Donner 2008). Give the `variance` of a
    count that scatters otherwise. The limits are whole counts, so 0 to 0 is stretched to a mean of
    0.003.
    """
    spread = confidence.z * np.sqrt(mean if variance is None else variance)
    skew = np.minimum((confidence.z**2 - 1) / 6, 2 * spread)
    low = mean - np.hypot(below, np.maximum(spread - skew, 0))
    high = mean + np.hypot(above, spread + skew)
    return Estimate.of(mean, np.maximum(np.round(low), 0), np.round(high), notes).stretched()


def log_normal(value: Floats, variance: Floats, confidence: Confidence) -> tuple[Floats, Floats]:
    """Chao's (1987) limits for a positive quantity, such as the number of unseen species."""
    factor = np.exp(confidence.z * np.sqrt(np.log1p(variance / value.clip(1e-100) ** 2)))
    return value / factor, value * factor


def log_normal_margins(value: Floats, se: Floats, confidence: Confidence) -> tuple[Floats, Floats]:
    """The distances down and up to those limits."""
    low, high = log_normal(value, se**2, confidence)
    return value - low, high - value


def effort_needed(
    value: Floats, efforts: Floats, band: Estimate, target: Floats, edge: Floats
) -> Estimate:
    """The effort that reaches each target, with those at which a curve's limits reach `edge`.

    The curve is a table, whose error in a large sample is more than the interval's width. So the
    step in which the value lies is bent to pass through it.
    """
    limits = np.array([reached(efforts, limit, edge) for limit in (band.high, band.low)])
    rough = reached(efforts, band.value, target)
    node = efforts[efforts.searchsorted(rough).clip(1, efforts.size - 1) - (limits < rough)]
    with np.errstate(divide="ignore", invalid="ignore"):  # infinite efforts stay as they are
        share = np.where(limits == rough, 0, (limits - rough) / (node - rough))
        near = (share < 1) & np.isfinite(value + rough)
        low, high = np.where(near, value + share * (node - value), limits)
    return Estimate.of(value, low, high).stretched()  # a limit that touches the curve may cross it
