import math

import numpy as np
import pytest

import unseen
from tests.methods.reference_cases import close

RENAMED = {"shared_homogeneous": "homogeneous-shared", "chao_similarity": "chao-shared"}


def test_every_reference_case(reference):
    for case in reference("shared_species"):
        data, quantity = case["data"], case["quantity"]
        samples = {
            side: unseen.from_counts(data[side], units=units, min_count=1)
            for side, units in zip("xy", data.get("units", [None, None]), strict=True)
        }
        [row] = unseen.shared_species(
            samples, method=RENAMED.get(quantity, quantity.replace("_", "-"))
        )
        ours = {
            "estimate": row["value"],
            "se": row["se"],
            "ci": [row["low"], row["high"]],
            "jaccard": row["chao_jaccard"],
            "sorensen": row["chao_sorensen"],
        }
        for name in ours.keys() & case["value"].keys():
            assert ours[name] == close(case, case["value"][name]), (case["id"], name)


@pytest.fixture
def survey():
    rng = np.random.default_rng(2)
    table = rng.poisson(rng.lognormal(0, 1.5, 80) * rng.lognormal(0, 1, (4, 80)))
    table[2] = 0
    return unseen.from_table(table)


@pytest.mark.parametrize("options", [{"method": "all"}, {"index": "jaccard"}])
def test_all_pairs_equal_each_pair_alone_and_an_empty_sample_stops_nothing(survey, options):
    empty = list(survey)[2]
    for row in unseen.shared_species(survey, **options):
        pair = (row["sample"], row["other"])
        alone = unseen.shared_species(survey, pair=pair, **options).where(method=row["method"])
        assert [alone.value, alone.high] == pytest.approx([row["value"], row["high"]], nan_ok=True)
        assert math.isnan(row["value"]) == (empty in pair)
        assert empty in pair or row["low"] <= row["value"] <= row["high"]


def test_species_are_matched_by_name_and_not_by_place():
    first = unseen.from_counts({"ant": 5, "bee": 3, "fly": 1})
    [row] = unseen.shared_species({"a": first, "b": unseen.from_counts({"moth": 4, "ant": 7})})
    assert row["observed"] == 1
    [row] = unseen.shared_species({"a": first, "b": unseen.from_counts({"moth": 4, "wasp": 7})})
    assert (row["value"], row["chao_jaccard"], row["low"]) == (0, 0, 0)
    assert 2 <= row["high"] < 3  # the second has two species, and neither is rare


def test_bad_input_names_the_remedy(survey):
    with pytest.raises(unseen.InputError, match="names"):
        unseen.shared_species({"a": unseen.datasets.corbet(), "b": unseen.datasets.rothamsted()})
    with pytest.raises(unseen.InputError, match="two samples"):
        unseen.shared_species(survey.samples[0])
    with pytest.raises(unseen.OptionError, match="two different samples"):
        unseen.shared_species(survey, pair=("nowhere", "else"))


@pytest.mark.parametrize("index", [None, "sorensen"])
def test_the_order_of_samples_and_species_changes_nothing(index):
    table = np.random.default_rng(1).multinomial(90, np.arange(1, 41) / 820, 2)
    one, other = (
        unseen.shared_species(unseen.from_table(cells), index=index)
        for cells in (table, table[::-1, ::-1])
    )
    assert (one.value, one.low, one.high) == pytest.approx((other.value, other.low, other.high))


def test_the_note_names_what_the_limit_is_held_to():
    [row] = unseen.shared_species(unseen.from_table([[312, 329, 0, 0], [40, 31, 1, 1]]))
    assert "by chao1" in row["note"]
    assert np.isnan(row["se"])
