import math

import pytest

import unseen

MOTHS = unseen.datasets.rothamsted()


@pytest.mark.parametrize("method", ["mixture", "chao"])
def test_the_answer_is_the_least_whole_effort_that_meets_the_target(method):
    sample = unseen.from_counts([40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1])
    extra = unseen.effort(sample, coverage=0.97, method=method).value
    assert isinstance(extra, int)
    short, enough = unseen.coverage(sample, extra=[extra - 1, extra], method=method)["value"]
    assert short < 0.97 <= enough
    extra = unseen.effort(sample, new_species=3, method=method).value
    short, enough = unseen.new_species(sample, extra=[extra - 1, extra], method=method)["value"]
    assert short < 3 <= enough


def test_targets_as_people_write_them():
    found = unseen.effort(MOTHS, coverage=[0.999, 99.9, "99.9%", " 99.9 % "])
    assert len(set(found["value"])) == 1
    assert unseen.effort(MOTHS, new_species="2k")["goal"] == [2000]


def test_a_target_that_is_met_or_out_of_reach_is_explained():
    met, whole, far = unseen.effort(MOTHS, coverage=[0.9, 1.0], new_species=10**6)
    assert (met["value"], whole["value"], far["value"]) == (0, math.inf, math.inf)
    assert "already met" in met["note"]
    assert "100% coverage cannot be reached" in whole["note"]
    assert "may never" in far["note"]


def test_a_fraction_of_the_richness_is_chaos():
    [row] = unseen.effort(MOTHS, fraction="90%", so_far="4 years")
    total = unseen.richness(MOTHS, method="chao").value
    found = unseen.diversity(MOTHS, q=0, size=MOTHS.size + row["value"], method="chao").value
    assert found == pytest.approx(0.9 * total, abs=0.01)
    assert row["extra_own"] == pytest.approx(4 * row["value"] / MOTHS.size)
    assert row["extra_own_low"] < row["extra_own"] < row["extra_own_high"]


@pytest.mark.parametrize("coverage", [0, -1, 101, "most", "99,5", math.nan, []])
def test_a_senseless_target_is_refused(coverage):
    with pytest.raises(unseen.OptionError, match="coverage"):
        unseen.effort(MOTHS, coverage=coverage)
