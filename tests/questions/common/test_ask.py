import numpy as np
import pytest

import unseen
from unseen.methods import METHODS
from unseen.methods.numerics.margins import with_scatter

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


@pytest.mark.parametrize(
    ("method", "labels"),
    [
        ("chao, Log_Series", ["chao", "log-series"]),
        (["chao", "chao"], ["chao"]),
        ("linear-program:terms=5,errors=2,chao", ["linear-program:terms=5,errors=2", "chao"]),
        ("chao,efron-thisted:k=4.0", ["chao", "efron-thisted:k=4"]),
        ("chao:replicates=2e2", ["chao"]),
    ],
)
def test_methods_as_people_list_them(method, labels):
    assert unseen.new_species(SAMPLE, method=method)["method"] == labels


def test_chao_jost_is_chaos_coverage():
    assert unseen.coverage(SAMPLE, method="chao-jost")["method"] == ["chao"]


@pytest.mark.parametrize("extra", [iter([9031, 18062]), np.array(["1x", "2x"]), ("1x", 18062)])
def test_several_amounts_come_in_any_container(extra):
    assert unseen.new_species(SAMPLE, extra=extra)["extra_ratio"] == [1, 2]


def test_a_share_a_little_over_one_is_not_taken_for_a_percentage():
    with pytest.raises(unseen.OptionError, match="95%"):
        unseen.effort(SAMPLE, coverage=1.5)


def test_a_new_method_needs_only_its_class_and_its_registration(monkeypatch):
    class Linear(unseen.methods.Method):
        name = "linear"

        def new_species(self, sample, extra, confidence):
            return with_scatter(extra * sample.f(1) / sample.effort, 0, 0, confidence)

    monkeypatch.setitem(METHODS, "linear", Linear())
    assert unseen.new_species(SAMPLE, method="all").where(method="linear").value == 118
    assert unseen.backtest(SAMPLE, hide=0.5, repeats=1, method="linear").value > 0
