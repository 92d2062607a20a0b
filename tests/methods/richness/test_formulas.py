import math

import numpy as np
import pytest

import unseen
from tests.methods.reference_cases import close, sample_of

RENAMED = {"chao1_bc_nofactor": "chao1-vegan", "chao1_nofactor": "chao1-1984"}
CLASSICAL = [
    method
    for name, method in unseen.methods.METHODS.items()
    if hasattr(method, "richness") and name != "mixture"
]


def test_every_reference_case(reference):
    for case in reference("richness"):
        expected, quantity = case["value"], case["quantity"]
        if quantity == "matrix_se":
            found = unseen.richness(sample_of(case), method=["jackknife1", "bootstrap"])
            assert found["se_units"] == close(case, list(expected.values())), case["id"]
            continue
        method = RENAMED.get(quantity, quantity.replace("_", "-"))
        [row] = unseen.richness(sample_of(case), method=method)
        ours = {"estimate": row["value"], "se": row["se"], "ci": [row["low"], row["high"]]}
        for name, value in expected.items():
            assert ours[name] == close(case, value), (case["id"], name)


def test_fishers_alpha_for_the_rothamsted_moths():
    [row] = unseen.richness(unseen.datasets.rothamsted(), method="fisher-alpha")
    assert (row["quantity"], round(row["value"], 3)) == ("fisher_alpha", 40.247)


def test_a_survey_gets_the_answers_of_its_samples_alone():
    rng = np.random.default_rng(3)
    samples = {
        str(at): unseen.from_counts(counts.clip(max=9), units=9 if at % 2 else None, min_count=1)
        for at, counts in enumerate(rng.poisson(rng.lognormal(0, 1.2, (8, 25))))
    }
    together = unseen.richness(samples, method=CLASSICAL)
    for name, sample in samples.items():
        alone = unseen.richness(sample, method=CLASSICAL)
        for column in ("value", "low", "high"):
            assert together.where(sample=name)[column] == pytest.approx(alone[column], nan_ok=True)


def test_the_cutoff_can_be_set_and_must_not_pass_a_censored_tail():
    counts = [40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1]
    found = unseen.richness(unseen.from_counts(counts), method="homogeneous:cutoff=4")
    assert found.value == pytest.approx(5 + 11 / (1 - 6 / 19))
    beyond = unseen.richness(unseen.datasets.corbet(), method="ace:cutoff=30")
    assert math.isnan(beyond.value)
    assert "censored" in beyond.note
    with pytest.raises(unseen.OptionError, match="cutoff"):
        unseen.richness(unseen.datasets.corbet(), method="ace:cutoff=0")


@pytest.mark.parametrize("method", ["chao1", "ichao1", "ace", "ace1", "jackknife2"])
def test_the_standard_error_is_the_spread_among_samples(method):
    rng = np.random.default_rng(5)
    table = rng.poisson(rng.lognormal(0, 1, (400, 1500)))
    found = unseen.richness(unseen.from_table(table), method=method)
    assert np.mean(found["se"]) == pytest.approx(np.std(found["value"]), rel=0.15)
