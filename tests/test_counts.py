import numpy as np
import pytest

import unseen
from unseen import from_counts, from_frequencies

A = np.array([40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1])


def test_a_histogram_in_any_order_with_zeros():
    sample = from_frequencies({3: 1.0, 0: 9, 1: 4, 2: 0})
    assert (sample.histogram, sample.size, sample.species, sample.f(2)) == ({1: 4, 3: 1}, 7, 5, 0)


def test_the_tail_begins_after_the_last_key_even_if_it_is_empty():
    sample = from_frequencies({1: 4, 5: 0}, censored=2, size=30)
    assert (sample.censored_above, sample.species, sample.size) == (5, 6, 30)


@pytest.mark.parametrize(
    ("histogram", "options", "message"),
    [
        ({1: -2}, {}, "entry for 1 is -2"),
        ({1: float("nan")}, {}, "missing"),
        ({1.5: 2}, {}, "not a whole number"),
        ({"one": 2}, {}, "not a number"),
        ({1: 2, "1": 3}, {}, "listed twice"),
        ([3, 2], {}, "from_counts"),
        ({30: 1, 12: 1, 3: 1}, {"units": 8}, "abundances"),
        ({1: 2}, {"units": 0}, "units"),
        ({1: 2}, {"censored": 3}, "size"),
        ({1: 2}, {"censored": 3, "size": 7}, "at least 8"),
        ({1: 2}, {"size": 3}, "add up to 2"),
        ({10**10: 10**10}, {}, "limit"),
        ({1: 10**30}, {}, "limit"),
    ],
)
def test_bad_histograms_are_refused(histogram, options, message):
    with pytest.raises(unseen.UnseenError, match=message):
        from_frequencies(histogram, **options)


@pytest.mark.parametrize("values", [A * 20, A * 2, A / A.sum(), 100 * A / A.sum()])
def test_scaled_counts_are_refused(values):
    with pytest.raises(unseen.InputError, match="counts are needed"):
        from_counts(values)


def test_a_common_factor_that_chance_explains_is_accepted():
    assert from_counts([10, 20, 30]).size == 60


def test_a_plain_filter_is_found_and_can_be_overruled():
    histogram = {1: 3, 2: 4000, 3: 2000, 4: 1200}
    assert from_frequencies(histogram).plain_floor == 2
    assert from_frequencies({3: 2000, 4: 1200, 5: 800}).plain_floor == 3
    assert from_frequencies(histogram, min_count=1).plain_floor == 1


def test_many_singletons_are_never_taken_for_a_filter():
    assert from_frequencies({1: 480000, 2: 9000, 3: 4, 7: 1}).f(1) == 480000


def test_honest_samples_are_not_taken_for_filtered():
    rng = np.random.default_rng(0)
    for _ in range(1500):
        species, rate = int(10 ** rng.uniform(1, 3.5)), rng.uniform(1, 15)
        assert from_counts(rng.poisson(rate, species)).plain_floor == 1
        assert from_counts(rng.binomial(6, rate / 16, species), units=6).plain_floor == 1


def test_a_histogram_cannot_change_under_its_fit():
    with pytest.raises(ValueError, match="read-only"):
        from_counts(A).frequencies[0] = 9
