import math
import operator
from fractions import Fraction

import numpy as np
import pytest

from unseen.bounds.cells import exact_span


@pytest.mark.parametrize("operation", [operator.add, operator.mul, operator.truediv])
def test_a_range_is_the_tightest_pair_of_doubles_around_the_exact_one(operation):
    rng = np.random.default_rng(0)
    pool = np.r_[rng.normal(size=30), 1:9, 10 ** rng.uniform(-323, 308, 20)]
    for _ in range(2000):
        a, b = np.sort(rng.choice(pool, (2, 2)) * rng.choice([-1, 1], (2, 2))).tolist()
        corners = [operation(Fraction(x), Fraction(y)) for x in a for y in b]
        low, high = exact_span(operation, a, b)
        assert low <= min(corners) < math.nextafter(low, math.inf)
        assert math.nextafter(high, -math.inf) < max(corners) <= high
