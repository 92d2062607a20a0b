from math import comb

import mpmath
import numpy as np
import pytest

from unseen import from_frequencies
from unseen.methods.diversity import hill
from unseen.methods.histograms import Histograms

HISTOGRAM = {1: 12, 2: 5, 3: 2, 7: 2, 30: 1, 400: 1}
ORDERS = [0.1, 0.5, 1, 1.5, 2, 3, 4.7, 25]


def batch(histogram):
    return Histograms.of([from_frequencies(histogram, min_count=1)])


@pytest.mark.parametrize("q", ORDERS)
def test_rarefaction_matches_the_full_sum(q):
    n, sizes = sum(x * f for x, f in HISTOGRAM.items()), [1, 2, 17, 119, 125, 300, 471]
    exact = []
    for m in sizes:
        k = np.arange(1, m + 1)
        expected = [
            sum(f * comb(x, j) * comb(n - x, m - j) for x, f in HISTOGRAM.items()) / comb(n, m)
            for j in k.tolist()
        ]
        shares = k / m
        exact.append(
            np.exp(-(shares * np.log(shares)) @ expected)
            if q == 1
            else (shares**q @ expected) ** (1 / (1 - q))
        )
    assert hill.at_size(batch(HISTOGRAM), q, np.array(sizes, float))[0] == pytest.approx(
        exact, 1e-7
    )


@pytest.mark.parametrize("q", [0.1, 0.5, 1.5, 3, 4.7])
def test_the_limit_matches_chao_and_josts_series(q):
    n = sum(x * f for x, f in HISTOGRAM.items())
    with mpmath.workdps(50):
        order, a = mpmath.mpf(q), mpmath.mpf(10) / ((n - 1) * 12 + 10)
        weights = [mpmath.binomial(order - 1, k) * (-1) ** k for k in range(n)]
        seen = sum(
            weight * f * x * comb(n - x, k) / (n * comb(n - 1, k))
            for k, weight in enumerate(weights)
            for x, f in HISTOGRAM.items()
        )
        rest = a ** (order - 1) - sum(weight * (1 - a) ** k for k, weight in enumerate(weights))
        exact = (seen + 12 * (1 - a) ** (1 - n) * rest / n) ** (1 / (1 - order))
    assert hill.at_size(batch(HISTOGRAM), q, np.array([np.inf]))[0] == pytest.approx(float(exact))


@pytest.mark.parametrize("q", [0, 0.5, 1, 2, 3])
@pytest.mark.parametrize("scale", [1, 10**9])
def test_the_curve_passes_smoothly_through_the_sample(q, scale):
    h = batch({x: f * scale for x, f in {1: 120, 2: 50, 3: 20, 7: 20, 30: 3}.items()})
    [[before, at, after]] = hill.at_size(h, q, (h.size * [0.99, 1, 1.01]).round())
    assert after - at == pytest.approx(at - before, rel=0.05)
    assert after > at


def test_orders_near_one_are_near_shannons():
    size = np.array([100, 472, 900, np.inf])
    at_one = hill.at_size(batch(HISTOGRAM), 1, size)
    for q in (1 - 1e-5, 1 + 1e-12, 1 + 1e-5):
        assert hill.at_size(batch(HISTOGRAM), q, size) == pytest.approx(at_one, rel=1e-4)
