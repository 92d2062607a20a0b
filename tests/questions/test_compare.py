import math

import numpy as np
import pytest

import unseen


def even(species, size, rng):
    return unseen.from_counts(rng.multinomial(size, np.ones(species) / species), min_count=1)


@pytest.fixture
def samples():
    rng = np.random.default_rng(4)
    return {"poor": even(100, 900, rng), "rich": even(400, 500, rng), "middle": even(200, 300, rng)}


@pytest.mark.parametrize("method", ["mixture", "chao"])
def test_equal_coverage_keeps_the_true_ratios(samples, method):
    found = unseen.compare(samples, method=method)
    assert (found["sample"], found["rank"]) == (["rich", "middle", "poor"], [1, 2, 3])
    assert np.array(found["value"]) / found["value"][-1] == pytest.approx([4, 2, 1], rel=0.15)
    doubled = unseen.coverage(samples, size="2x", method=method)["value"]
    assert found["coverage"] == [min(doubled)] * 3
    assert min(found["difference_low"][:2]) > 0


def test_pairs_agree_with_the_ranking(samples):
    ranked, pairs = (unseen.compare(samples, base="size", pairs=p) for p in (False, True))
    assert set(ranked["size"]) == set(pairs["size"]) == {600}
    assert len(pairs) == 3
    assert pairs.where(sample="rich", other="middle").low == ranked["difference_low"][0]


@pytest.mark.parametrize("method", ["mixture", "chao"])
def test_odd_samples_do_not_move_the_others(samples, method):
    odd = {"empty": unseen.from_counts([0]), "stray": unseen.from_counts([1, 1])}
    found = unseen.compare(samples | odd, method=method)
    assert math.isnan(found.where(sample="empty").value)
    for row in unseen.compare(samples, method=method):
        assert found.where(sample=row["sample"]).value == row["value"]


def test_samples_of_one_community_seldom_differ():
    rng, shares = np.random.default_rng(8), 1 / np.arange(1, 201)
    held = []
    for _ in range(100):
        survey = unseen.from_table(rng.multinomial([400, 700], shares / shares.sum()))
        found = unseen.compare(survey, coverage=0.8, method="chao", pairs=True)
        held.append(found.low <= 0 <= found.high)
    assert np.mean(held) > 0.88


def test_bad_input_is_refused(samples):
    with pytest.raises(unseen.InputError, match="two samples"):
        unseen.compare(samples["poor"])
    with pytest.raises(unseen.InputError, match="equal coverage"):
        unseen.compare(samples | {"plots": unseen.from_counts([3, 1], units=4)}, size=2)
    for options in ({"size": "2x"}, {"coverage": [0.5, 0.6]}, {"size": 9, "base": "coverage"}):
        with pytest.raises(unseen.OptionError):
            unseen.compare(samples, **options)


def test_the_columns_are_there_even_when_nothing_can_be_ranked():
    sample = unseen.from_counts([5, 3, 2, 1, 1])
    found = unseen.compare({"a": sample, "b": sample}, coverage=1)
    assert found["rank"] == found["difference"] == [None, None]


@pytest.mark.parametrize("pairs", [False, True])
def test_it_says_when_no_difference_is_clear(samples, pairs):
    alike = {"a": unseen.from_counts([9, 7, 5, 2, 1]), "b": unseen.from_counts([9, 7, 3, 2, 1])}
    for data, unclear in ((alike, True), (samples, False)):
        notes = " ".join(unseen.compare(data, pairs=pairs).notes)
        assert ("No difference here is clear" in notes) == unclear
