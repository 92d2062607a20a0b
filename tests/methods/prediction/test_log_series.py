import math

import mpmath
import numpy as np
import pytest

import unseen
from benchmarks.accuracy.predictors import held
from unseen.methods.prediction.log_series import fisher_alpha


def test_rothamsted():
    assert fisher_alpha(240, 15609) == pytest.approx(40.247, abs=5e-4)
    found = unseen.new_species(unseen.datasets.rothamsted(), method="log-series")
    assert found.value == pytest.approx(40.247 * math.log1p(2 * 15609 / 40.247) - 240, abs=0.005)
    assert not found.note


@pytest.mark.parametrize(
    ("species", "size"), [(1, 2), (5, 10**15), (999, 1000), (10**9, 10**9 + 1), (10**6, 1000060)]
)
def test_alpha_against_high_precision(species, size):
    alpha = float(fisher_alpha(species, size))
    with mpmath.workdps(60):
        exact = mpmath.findroot(lambda a: a * mpmath.log1p(size / a) - species, mpmath.mpf(alpha))
    assert alpha == pytest.approx(float(exact), rel=1e-7)


def test_all_singletons():
    assert fisher_alpha(8, 8) == math.inf
    assert "seen twice" in unseen.new_species(unseen.from_counts([1] * 8), method="log-series").note


def test_incidence_tends_to_abundance_in_many_small_units():
    counts = [40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1]
    both = [unseen.from_counts(counts), unseen.from_counts(counts, units=10**7)]
    plain, spread = (unseen.new_species(s, extra_ratio=3, method="log-series") for s in both)
    assert spread.value == pytest.approx(plain.value, rel=1e-5)


def test_says_when_it_does_not_fit():
    note = unseen.new_species(unseen.datasets.shakespeare(), method="log-series").note
    assert "does not fit" in note
    assert "14,376" in note


@pytest.mark.parametrize("units", [None, 12])
def test_intervals_hold(units):
    assert np.abs(held("log-series", "log-series", [1, 20], 200, units) - 0.955).max() < 0.04
