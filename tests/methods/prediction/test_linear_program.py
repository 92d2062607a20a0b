import math

import numpy as np
import pytest
from scipy import stats

import unseen
from benchmarks.accuracy.predictors import held
from unseen.datasets import shakespeare
from unseen.methods.base import Confidence
from unseen.methods.prediction.linear_program import LinearProgram


def test_shakespeare():
    found = unseen.new_species(shakespeare(), extra_ratio=[1, 10], method="linear-program")
    assert found["value"] == found["low"] == pytest.approx([11201, 35213], rel=0.002)
    assert found["high"] == pytest.approx([11727, 87429], rel=0.002)
    total = LinearProgram().richness([shakespeare()], Confidence())
    assert total.value - 31534 == pytest.approx([36250], rel=0.002)
    assert (total.low[0], total.high[0]) == (total.value[0], math.inf)


@pytest.mark.parametrize("species", [10**3, 10**6, 2.5e9])
@pytest.mark.parametrize("units", [None, 5, 40])
def test_bounds_hold_the_truth_of_expected_counts(species, units):
    rates, i = np.array([[0.1], [0.8], [3]]), np.arange(1, min(units or 30, 30) + 1)
    law = stats.binom(units, -np.expm1(-rates / units)) if units else stats.poisson(rates)
    table = dict(zip(i.tolist(), (species * law.pmf(i).sum(axis=0)).round(), strict=True))
    sample = unseen.from_frequencies(table, units=units)
    found = unseen.new_species(sample, extra_ratio=4, method="linear-program")
    assert found.low <= species * (np.exp(-rates) - np.exp(-5 * rates)).sum() <= found.high
    assert sample.species < LinearProgram().richness([sample], Confidence()).low[0] <= 3 * species


def test_band_widens_only_as_far_as_chance_explains():
    def note(table):
        return unseen.new_species(unseen.from_frequencies(table), method="linear-program").note

    assert "none is within 1" in note({1: 100, 2: 30, 3: 60, 4: 10, 5: 20})
    assert "No community" in note({1: 10000, 2: 100, 3: 10000})


def test_a_wider_band_holds_more_often():
    assert held(LinearProgram(errors=2), "gamma", [1, 5], 40).min() >= 0.95


@pytest.mark.parametrize("options", [{"terms": 1}, {"errors": 0}, {"errors": "two"}])
def test_bad_options(options):
    with pytest.raises(unseen.OptionError):
        LinearProgram(**options)
