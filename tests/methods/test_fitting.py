import numpy as np
import pytest
from scipy import stats

from unseen.methods.base import Confidence
from unseen.methods.fitting import best_between, with_scatter


@pytest.mark.parametrize(("peak", "best"), [(1.2345678, 1.2345678), (-9, -3), (99, 5)])
def test_search_finds_a_peak_or_an_end(peak, best):
    assert best_between(-3, 5, lambda x: -abs(x - peak)) == pytest.approx(best, abs=1e-8)


@pytest.mark.parametrize("level", [0.5, 0.8, 0.95, 0.99])
def test_a_known_mean_gets_a_poisson_interval(level):
    mean = np.geomspace(0.001, 1e6, 400)
    found = with_scatter(mean, 0 * mean, 0 * mean, Confidence(level))
    law = stats.poisson(mean)
    inside = law.cdf(found.high) - law.cdf(np.ceil(found.low) - 1)
    assert inside.min() > level - 0.01
    assert inside[mean > 1e4].max() < level + 0.01
