import pickle
from dataclasses import replace

import numpy as np
import pytest

import unseen
from unseen.methods import Mixture, Prior
from unseen.methods.mixture import posterior

TABLE = np.random.default_rng(0).negative_binomial(0.4, 0.1, (3, 80))
QUESTIONS = "summary describe new_species new_rare_species richness coverage effort diversity curve"


@pytest.mark.parametrize("name", [*QUESTIONS.split(), "compare", "shared_species"])
def test_a_question_takes_a_fit_and_fits_nothing_again(name, monkeypatch):
    survey, question = unseen.from_table(TABLE), getattr(unseen, name)
    wanted, fit = question(survey), pickle.loads(pickle.dumps(unseen.fit(survey)))
    monkeypatch.delattr(posterior, "fit")
    assert question(fit).to_text() == wanted.to_text()


def test_a_fit_shows_its_weights_and_frequencies():
    sample = unseen.datasets.corbet()
    fit = unseen.fit(sample)
    assert sum(fit.weights["weight"]) == pytest.approx(1)
    assert fit.expected["observed"][:3] == [118, 74, 44]
    assert sum(fit.expected["observed"]) == 501
    assert sum(fit.expected["expected"]) == pytest.approx(501, rel=0.02)
    assert "log-series" in str(fit)


def test_a_prior_stays_with_its_fit_and_its_method():
    sample, usual = unseen.datasets.rothamsted(), Prior()
    other = replace(usual, curves=usual.curves[1:2])
    wanted = unseen.new_species(sample, method=Mixture(prior=other)).value
    assert wanted != pytest.approx(unseen.new_species(sample).value, rel=1e-3)
    assert unseen.new_species(unseen.fit(sample, prior=other)).value == wanted
    assert unseen.new_species(unseen.fit(sample), method=Mixture(prior=other)).value == wanted


def test_a_sample_that_cannot_be_fitted():
    empty = unseen.from_counts([0])
    with pytest.raises(unseen.InputError, match="empty"):
        unseen.fit(empty)
    fits = unseen.fit({"empty": empty, "full": unseen.from_counts([3, 1])})
    assert np.isnan(unseen.coverage(fits)["value"]).tolist() == [True, False]


def test_a_fitted_survey_of_one_serves_as_its_fit():
    fits = unseen.fit(unseen.read("corbet"))
    assert list(fits.weights["weight"]) == list(fits["corbet"].weights["weight"])
    assert list(fits.expected["observed"])[:2] == [118, 74]
    with pytest.raises(unseen.InputError, match=r"fits\['corbet'\].plot\(\)"):
        unseen.fit(unseen.read(["corbet", "rothamsted"])).plot()


def test_a_class_is_no_method():
    with pytest.raises(unseen.OptionError, match=r"Give Mixture\(\)"):
        unseen.richness(unseen.read("corbet"), method=unseen.methods.Mixture)
