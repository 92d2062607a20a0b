import numpy as np
from scipy.stats import binomtest

from benchmarks.accuracy.drift import alarms, plots
from unseen.methods.validation.drift import drift_p_value


def test_chances_are_uniform_without_drift():
    rng = np.random.default_rng(0)
    chances = np.array([drift_p_value(plots(rng, 15), rng) for _ in range(500)])
    for level in (0.01, 0.1, 0.5):
        assert binomtest(int((chances <= level).sum()), 500, level).pvalue > 0.005


def test_turnover_is_found():
    assert alarms(40, 30, turnover=0.5) > 0.9


def test_units_that_only_get_richer_are_not_drift():
    assert alarms(100, 30, richness=np.linspace(0.5, 1.5, 30)) < 0.08
