import math
from itertools import combinations

import numpy as np
import pytest

import unseen
from tests.methods.reference_cases import close, sample_of

UNITS = np.array(
    [[1, 1, 0, 0, 0], [1, 0, 0, 0, 0], [0, 0, 0, 0, 0], [1, 1, 1, 1, 0], [0, 0, 1, 0, 1]]
)
COLUMNS = {
    "richness": "value",
    "se": "se_conditional",
    "sd": "se_conditional",
    "sd_unconditional": "se",
}


def test_reference_cases(reference):
    kinds = ("rarefy", "sample_accumulation", "sample_accumulation_conditional_sd")
    for case in reference("curves", *kinds):
        found = unseen.curve(sample_of(case), size=case["args"]["sizes"], method="rarefaction")
        for name, expected in case["value"].items():
            assert found[COLUMNS[name]] == close(case, expected), (case["id"], name)


def test_the_mean_and_spread_are_those_of_all_subsets():
    found = unseen.curve(unseen.from_table(UNITS, incidence=True), method="rarefaction")
    assert found["size"] == [1, 2, 3, 4, 5]
    for row in found:
        species = [np.any(part, axis=0).sum() for part in combinations(UNITS, int(row["size"]))]
        assert row["value"] == pytest.approx(np.mean(species))
        assert row["se_conditional"] == pytest.approx(np.std(species), abs=1e-7)


def test_the_collectors_curve_follows_the_order_of_the_units():
    survey = unseen.from_table(UNITS, incidence=True)
    assert unseen.curve(survey, method="collector")["value"] == [2, 2, 2, 4, 5]
    assert unseen.curve(survey, method="collector", times=2)["value"] == [0, 1, 1, 2, 3]
    assert math.isnan(unseen.curve(survey, method="collector", size=6).value)
    totals = unseen.from_counts(UNITS.sum(axis=0), units=5)
    assert "each unit" in unseen.curve(totals, method="collector", size=2).note
