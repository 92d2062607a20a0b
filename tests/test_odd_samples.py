"""Samples that trip up estimators, and what the classical methods must make of them."""

import math

import numpy as np
import pytest

import unseen
from unseen import from_counts, from_frequencies

A = [40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1]
NO_REPEATS = [from_counts([1] * 8), from_counts([1]), from_counts([1, 1, 1], units=1)]
FLAT = [from_counts([25]), from_counts([35, 18, 12]), from_counts([6, 6, 6], units=6)]
HUGE = [
    from_counts([3 * 10**9, 5, 2, 1, 1]),
    from_frequencies({1: 15 * 10**8, 2: 9 * 10**8, 3: 10**8}, min_count=1),
    from_frequencies({1: 10**11, 2: 10**11, 7: 10**11}),
]
OTHERS = [
    from_counts([11, 4]),
    from_counts([0, 0]),
    from_counts([50, 30, 1, 1, 1]),
    from_counts([1, 1, 2], units=2),
    from_counts(A, min_count=2),
    from_frequencies({1: 480000, 2: 900, 3: 4}),
    from_frequencies({1: 9, 2: 5, 3: 2}, units=10, censored=3, size=50),
    from_frequencies({1: 9}, censored=3, size=50),
    unseen.datasets.corbet(),
]


def random_samples():
    rng = np.random.default_rng(0)
    for at in range(12):
        counts = rng.poisson(rng.lognormal(rng.normal(), 3 * rng.random(), rng.integers(1, 60)))
        units = int(rng.integers(1, 12)) if at % 3 == 0 else None
        yield from_counts(counts.clip(max=units), units=units)


def test_the_plain_sample():
    sample = from_counts(A)
    found = unseen.richness(sample, method="chao1")
    assert found.value == pytest.approx(21.94495, abs=1e-5)
    assert (found.low, found.high) == pytest.approx((17.06, 49.34), abs=0.005)
    assert unseen.coverage(sample, method="chao").value == pytest.approx(0.945459, abs=1e-6)
    needed = unseen.effort(sample, coverage=0.99, method="chao")
    assert needed.low < needed.value == 185 < needed.high < math.inf


def test_methods_that_need_singletons_decline_filtered_data():
    sample = from_counts(A, min_count=2)
    for question in (unseen.richness, unseen.coverage, unseen.effort, unseen.diversity):
        found = question(sample, method="chao")
        assert math.isnan(found.value)
        assert "singletons" in found.note


@pytest.mark.parametrize("method", ["chao", "good-turing"])
def test_no_singletons_does_not_make_coverage_certain(method):
    found = unseen.coverage(from_counts([11, 4]), method=method)
    assert found.low <= 0.82 < found.value == 1


@pytest.mark.parametrize("sample", NO_REPEATS, ids=repr)
def test_with_no_repeats_the_data_set_no_limit(sample):
    total, covered = unseen.richness(sample, method="chao"), unseen.coverage(sample, method="chao")
    assert total.low >= sample.species
    assert total.high == math.inf
    assert "no upper limit" in total.note
    assert covered.low == 0 <= covered.value < 0.05
    assert not unseen.effort(sample, method="chao").high < math.inf


@pytest.mark.parametrize("sample", FLAT, ids=repr)
def test_a_sample_with_no_rare_species_has_a_flat_curve(sample):
    found = unseen.curve(sample, size=["0.8x", "1x", "2x", "50x"], method="chao")
    assert found["value"] == pytest.approx([sample.species] * 4)


def test_one_undefined_estimate_or_empty_site_stops_no_other():
    survey = unseen.from_table(np.array([[50, 30, 1, 1, 1], [5, 3, 2, 1, 1], [0, 0, 0, 0, 0]]))
    found = unseen.richness(survey, method="ace")
    assert found["value"] == pytest.approx([math.nan, 6.65455, math.nan], abs=1e-5, nan_ok=True)
    assert "singleton" in found["note"][0]
    assert "empty" in found["note"][2]


@pytest.mark.parametrize(
    ("counts", "units", "expected"),
    [([4, 2, 1, 1], 4, 5.5), ([8, 7, 5, 2, 2, 1, 1, 1], 8, 9.96875)],
)
def test_chao2_in_few_units(counts, units, expected):
    assert unseen.richness(from_counts(counts, units=units), method="chao2").value == expected


def test_large_frequencies_do_not_overflow():
    sample = from_frequencies({1: 60000, 2: 48000, 3: 9000, 4: 2000})
    assert unseen.richness(sample, method="chao1").value == pytest.approx(156499.80, abs=0.005)


def test_half_of_a_trillion_individuals_is_exact():
    found = unseen.diversity(HUGE[2], q=0, size="0.5x", method="chao")
    assert found.value == pytest.approx(1e11 * (1 / 2 + 3 / 4 + 127 / 128), rel=1e-11)


def test_deep_and_shallow_libraries():
    shallow = from_frequencies({1: 480000, 2: 900, 3: 4})
    doubled = unseen.diversity(shallow, q=0, size="2x", method="chao")
    assert doubled.value == pytest.approx(960008, rel=1e-4)
    saturated = from_frequencies(dict(enumerate([300, 900, 1400, 1500, 1200, 800, 400, 200], 1)))
    assert unseen.coverage(saturated, method="chao").value == pytest.approx(0.99, abs=0.002)
    even = from_frequencies(dict(enumerate([303265, 75816, 12636, 1580, 158, 13, 1], 1)))
    deep = unseen.diversity(even, q=0, size="5M", method="chao")
    assert deep.low < 993262 < deep.high


@pytest.mark.parametrize("method", ["chao", "mixture"])
@pytest.mark.parametrize(
    "sample", [*NO_REPEATS, *FLAT, *HUGE, *OTHERS, *random_samples()], ids=repr
)
def test_the_rules_that_hold_for_every_input(sample, method):
    curve = unseen.curve(sample, q=[0, 1, 2], points=12, method=method)
    results = [
        curve,
        unseen.richness(
            sample, method=[method, "ace1", "ice", "ichao1", "jackknife2", "bootstrap"]
        ),
        unseen.coverage(sample, size=[0, "0.5x", "1x", "1000x"], method=method),
        unseen.diversity(sample, q=[0, 0.3, 2.5, 100], method=method),
        unseen.diversity(sample, q=[0, 1], coverage=[0.01, 0.95, 1], method=method),
        unseen.effort(sample, coverage=[0.5, 0.99], new_species=[0, 50], method=method),
    ]
    for row in (row for result in results for row in result):
        if math.isnan(row["value"]):
            assert row["note"]
            continue
        least = sample.species if row["quantity"] == "richness" else 0
        most = 1 if row["quantity"] == "coverage" else math.inf
        assert least <= row["low"] <= row["value"] <= row["high"] <= most, row
    for q in range(3):
        values = np.array(curve.where(q=q)["value"])
        assert not (np.diff(values) < -1e-9 * values[1:]).any()
