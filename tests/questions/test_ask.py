import numpy as np
import pytest

import unseen
from unseen.methods import METHODS

SAMPLE = unseen.datasets.corbet()


def test_options_follow_a_name_and_label_the_row():
    by_text = unseen.new_species(SAMPLE, extra_ratio=5, method="efron-thisted:k=4")
    by_object = unseen.new_species(SAMPLE, extra_ratio=5, method=unseen.methods.EfronThisted(k=4))
    assert by_text.value == by_object.value
    assert by_object["method"] == ["efron-thisted:k=4"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "good-tulmin"}, "Did you mean good-toulmin"),
        ({"method": "ace"}, "does not answer this question"),
        ({"method": "efron-thisted:j=2"}, "no option 'j'"),
        ({"method": "efron-thisted:k=0"}, "In efron-thisted, k=0"),
        ({"level": 95}, "0.95"),
        ({"rng": "seed"}, "rng"),
    ],
)
def test_bad_options_name_the_remedy(options, message):
    with pytest.raises(unseen.OptionError, match=message):
        unseen.new_species(SAMPLE, **options)


def test_bare_counts_are_pointed_to_a_constructor():
    with pytest.raises(unseen.InputError, match="from_counts"):
        unseen.new_species([3, 2, 1])


def test_an_empty_sample_does_not_stop_the_rest():
    empty, full = unseen.new_species({"empty": unseen.from_counts([0]), "full": SAMPLE})
    assert np.isnan(empty["value"])
    assert "empty" in empty["note"]
    assert full["value"] == unseen.new_species(SAMPLE).value


def test_every_method_names_its_source():
    assert all(method.citation for method in METHODS.values())
