import numpy as np
import pytest

import unseen
from benchmarks.accuracy.predictors import RARE, held
from unseen.methods.histograms import Histograms
from unseen.methods.prediction.shen_chen import BayesianWeight, Shares

MITES = unseen.from_frequencies(
    dict(enumerate([139, 58, 27, 15, 13, 10, 7, 5, 4, 1, 2, 5, 0, 1, 0, 1], 1)), units=16
)


def sample_of(case):
    data = case["data"]
    return unseen.from_frequencies(dict(data["histogram"]), units=data.get("units"), min_count=1)


def test_mites():
    found = unseen.new_rare_species(MITES, extra=16, times=[1, 2, 3], method=RARE)
    expected = [72.4, 19.4, 4.8, 54.8, 22.1, 6.3, 20.8, 11.6, 4.5]
    assert found["value"] == pytest.approx(expected, abs=0.05)


def test_reference_tuning(reference):
    for case in reference("rare_species", "rare_tuning"):
        sample = sample_of(case)
        shares = Shares(Histograms.of([sample]))
        assert shares.lam[0] == pytest.approx(case["value"]["lambda"], rel=1e-8)
        if case["value"]["theta"] is not None:
            assert shares.theta[0] == pytest.approx(case["value"]["theta"], abs=1e-9)


def test_reference_predictions(reference):
    for case in reference("rare_species", "rare_new"):
        args, exact = case["args"], case["at_exact_tuning"]
        found = unseen.new_rare_species(
            sample_of(case), extra=args["m"], times=args["k"], method=RARE
        )
        expected = exact["bayesian_weight"] + exact["unweighted"] + case["value"]["naive"]
        assert found["value"] == pytest.approx(expected, **case["tolerance"])


@pytest.mark.parametrize("method", RARE)
def test_at_most_adds_up_the_exact_counts(method):
    each = unseen.new_rare_species(MITES, extra=20, times=range(1, 22), method=method)["value"]
    found = unseen.new_rare_species(MITES, extra=20, at_most=[1, 3, 10**12], method=method)
    assert found["value"] == pytest.approx([each[0], sum(each[:3]), sum(each)])
    assert each[20] == 0


def test_bootstrap_is_seeded_and_as_wide_as_real_samples_vary():
    rng = np.random.default_rng(0)
    shares = rng.dirichlet(np.full(5000, 0.7))
    samples = [unseen.from_counts(rng.multinomial(8000, shares)) for _ in range(60)]
    found = [unseen.new_rare_species(s, method=BayesianWeight(replicates=50)) for s in samples]
    values = np.array([f.value for f in found])
    width = np.mean([f.high - f.low for f in found]) / 3.92
    assert width == pytest.approx(np.sqrt(values.var() + values.mean()), rel=0.15)
    assert unseen.new_rare_species(samples[0], method=BayesianWeight(replicates=50)) == found[0]


def test_intervals_hold_where_the_unseen_species_are_alike():
    assert held("chao-unweighted", "even", [0.5, 1], 60, units=12).min() >= 0.88


def test_counts_in_a_censored_tail_are_not_guessed():
    found = unseen.new_rare_species(unseen.datasets.corbet(), times=[24, 25], method=RARE[0])
    assert found["value"][0] > 0
    assert np.isnan(found["value"][1])
    assert "censored" in found["note"][1]
