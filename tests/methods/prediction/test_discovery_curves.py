import math

import numpy as np
import pytest
from scipy.optimize import curve_fit

import unseen
from benchmarks.accuracy.predictors import held

COUNTS = [40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1]
FORMS = {
    "logarithmic": lambda x, a, b: a * np.log1p(b * x),
    "exponential": lambda x, a, b: -a * np.expm1(-b * x),
}


@pytest.mark.parametrize("units", [None, 45])
@pytest.mark.parametrize("method", FORMS)
def test_against_a_general_least_squares_fit(method, units):
    n = units or sum(COUNTS)
    x = np.arange(1, n + 1)
    curve = [sum(1 - math.comb(n - c, m) / math.comb(n, m) for c in COUNTS) for m in x]
    best, _ = curve_fit(FORMS[method], x, curve, (10, 0.05), xtol=1e-13, ftol=1e-13)
    found = unseen.new_species(unseen.from_counts(COUNTS, units=units), extra=70, method=method)
    expected = FORMS[method](n + 70, *best) - FORMS[method](n, *best)
    assert found.value == pytest.approx(expected, rel=1e-4)


def test_exponential_finds_an_even_library_and_owns_up_elsewhere():
    even = unseen.from_frequencies({1: 303265, 2: 75816, 3: 12636, 4: 1580, 5: 158, 6: 13, 7: 1})
    found = unseen.new_species(even, extra=5e6 - even.size, method="exponential")
    assert found.low < 993262 - even.species < found.high
    assert not found.note
    assert "does not fit" in unseen.new_species(unseen.datasets.corbet(), method="exponential").note


@pytest.mark.parametrize("units", [None, 12])
@pytest.mark.parametrize(
    ("method", "world"), [("logarithmic", "log-series"), ("exponential", "even")]
)
def test_intervals_hold(method, world, units):
    assert np.abs(held(method, world, [1, 10], 150, units) - 0.95).max() < 0.048
