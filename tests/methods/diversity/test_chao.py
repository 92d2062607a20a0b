import math

import numpy as np
import pytest

import unseen
from tests.methods.reference_cases import close, sample_of
from unseen.methods.base import Confidence
from unseen.methods.diversity.chao import Chao

SURE = Confidence()


def test_reference_curves(reference):
    for case in reference("curves", "size_curve"):
        found = unseen.curve(
            sample_of(case), q=[0, 1, 2], size=case["args"]["sizes"], method="chao"
        )
        for q in range(3):
            assert found.where(q=q)["value"] == close(case, case["value"][f"q{q}"]), case["id"]
        assert found.where(q=0)["coverage"] == close(case, case["value"]["coverage"]), case["id"]


def test_reference_hill_numbers(reference):
    for case in reference("hill"):
        sample, expected = sample_of(case), case["value"]
        found = unseen.diversity(sample, q=[0, 1, 2], method="chao")
        column = "observed" if case["quantity"] == "observed_hill" else "value"
        assert found[column] == close(case, [expected[f"q{q}"] for q in range(3)]), case["id"]
        for index in set(expected) & {"shannon", "gini_simpson"}:
            found = unseen.diversity(sample, index=index.replace("_", "-"), method="chao")
            assert found.value == close(case, expected[index]), case["id"]


def test_reference_coverage(reference):
    for case in reference("coverage_standardised", "coverage"):
        found = unseen.coverage(sample_of(case), method=["chao", "good-turing"])
        assert found["value"] == close(case, list(case["value"].values())), case["id"]
    for case in reference("coverage_standardised", "at_coverage"):
        for q in range(3):
            levels = case["args"]["levels"]
            found = unseen.diversity(sample_of(case), q=q, coverage=levels, method="chao")
            assert found["value"] == close(case, case["value"][f"q{q}"]), case["id"]
            assert found["size"] == close(case, case["value"]["size"]), case["id"]


def test_reference_effort(reference):
    for case in reference("effort"):
        args, [expected] = case["args"], case["value"].values()
        if "levels" in args:
            found = Chao().size_for_coverage(sample_of(case), np.array(args["levels"]), SURE)
        else:
            fractions = np.array(args.get("fractions", [1.0]))
            found = Chao().extra_for_fraction(sample_of(case), fractions, SURE)
        assert found.value == close(case, np.array(expected, ndmin=1)), case["id"]


def test_new_species_is_the_rise_of_the_curve_and_effort_is_its_inverse():
    sample = unseen.datasets.rothamsted()
    new = unseen.new_species(sample, extra=9000, method="chao").value
    later = unseen.diversity(sample, q=0, size=sample.size + 9000, method="chao").value
    assert later == pytest.approx(sample.species + new)
    assert unseen.effort(sample, new_species=new, method="chao").value == 9000
    assert unseen.effort(sample, new_species=56, method="chao").value == math.inf


@pytest.mark.parametrize("units", [None, 12])
def test_intervals_hold_a_known_truth(units):
    rng, trials = np.random.default_rng(11), 150
    chances = rng.lognormal(0, 1, 150)
    chances, n = (
        (chances / chances.sum(), 400) if units is None else (-np.expm1(-chances / 8), units)
    )
    species = (1 - (1 - chances) ** (n // 2)).sum()
    simpson = chances.sum() ** 2 / (chances**2).sum()
    held = np.zeros(3)
    for _ in range(trials):
        counts = rng.binomial(n, chances) if units else rng.multinomial(n, chances)
        sample = unseen.from_counts(counts, units=units, min_count=1)
        found = Chao().diversity(sample, np.array([0, 2]), np.array([n // 2, np.inf]), SURE)
        covered = Chao().coverage(sample, np.array([float(n)]), SURE)
        truth = [species, simpson, chances[counts > 0].sum() / chances.sum()]
        held += (np.r_[found.low[[0, 3]], covered.low] <= truth) & (
            truth <= np.r_[found.high[[0, 3]], covered.high]
        )
    assert (held / trials > 0.89).all()  # three standard errors below 95%
