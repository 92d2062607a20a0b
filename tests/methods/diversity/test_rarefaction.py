from math import comb

import mpmath
import numpy as np
import pytest

from unseen import datasets, from_frequencies
from unseen.methods.base import Confidence
from unseen.methods.diversity import rarefaction

SURE = Confidence()


@pytest.mark.parametrize("n", [7, 45, 10**4, 10**9, 10**12, 10**15])
def test_the_chance_of_a_miss_is_accurate_at_any_size(n):
    values = sorted({0, 1, 2, 5, n // 1000, n // 3, n - 5, n - 1, n})
    with mpmath.workdps(60):
        for x in values:
            for m in values:
                exact = mpmath.log(mpmath.binomial(n - x, m) / mpmath.binomial(n, m))
                found = rarefaction.log_missed(x, m, n)
                assert found == pytest.approx(float(exact), rel=1e-11, abs=1e-40)


@pytest.mark.parametrize("times", [1, 2, 5, 30])
def test_species_seen_several_times_match_exact_arithmetic(times):
    histogram = {1: 9, 2: 4, 5: 3, 31: 1, 200: 1}
    sample = from_frequencies(histogram)
    n, sizes = sample.size, [0, 1, 5, 40, 200, sample.size - 1, sample.size]
    exact = [
        sum(
            f * comb(x, k) * comb(n - x, m - k)
            for x, f in histogram.items()
            for k in range(times, min(x, m) + 1)
        )
        / comb(n, m)
        for m in sizes
    ]
    found = rarefaction.accumulation(sample, np.array(sizes, float), SURE, times)
    assert found.value == pytest.approx(exact, abs=1e-11)


def test_coverage_is_the_slope_of_the_curve():
    sample, size = datasets.rothamsted(), np.array([0.0, 1, 50, 9000, 15608])
    species = [rarefaction.accumulation(sample, m, SURE).value for m in (size, size + 1)]
    assert 1 - rarefaction.coverage(sample, size, SURE).value == pytest.approx(
        species[1] - species[0]
    )


@pytest.mark.parametrize("answer", [rarefaction.accumulation, rarefaction.coverage])
def test_a_censored_tail_is_bounded_where_it_matters_and_exact_elsewhere(answer):
    whole = datasets.rothamsted()
    kept = {x: f for x, f in whole.histogram.items() if x <= 25}
    cut = from_frequencies(kept, censored=whole.species - sum(kept.values()), size=whole.size)
    size = np.array([10.0, 100, 1000, 12000])
    truth, found = answer(whole, size, SURE).value, answer(cut, size, Confidence(1e-9))
    assert (found.low[:3] < truth[:3]).all()
    assert (truth[:3] < found.high[:3]).all()
    assert (abs(found.value - truth) < (found.high - found.low) / 4)[:3].all()
    assert found.value[3] == pytest.approx(truth[3], rel=1e-12)
    assert list(map(bool, found.notes)) == [True, True, True, False]
