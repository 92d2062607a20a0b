import numpy as np
import pytest
from scipy import stats

from unseen.methods.base import Confidence
from unseen.methods.numerics.margins import with_scatter


@pytest.mark.parametrize("level", [0.5, 0.8, 0.95, 0.99])
def test_a_known_mean_gets_a_poisson_interval(level):
    mean = np.geomspace(0.001, 1e6, 400)
    found = with_scatter(mean, 0 * mean, 0 * mean, Confidence(level))
    law = stats.poisson(mean)
    inside = law.cdf(found.high) - law.cdf(np.ceil(found.low) - 1)
    assert inside.min() > level - 0.01
    assert inside[mean > 1e4].max() < level + 0.01
