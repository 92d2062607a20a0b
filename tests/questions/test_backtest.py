import numpy as np
import pytest

import unseen
from benchmarks.accuracy.drift import plots
from unseen.datasets import rothamsted


def test_the_right_model_wins():
    counts = np.random.default_rng(0).poisson(2.0, 5000)
    found = unseen.backtest(unseen.from_counts(counts), method=["log-series", "exponential"])
    right, wrong = found.where(method="exponential"), found.where(method="log-series")
    assert max(right["error"]) < 0.12 < min(wrong["error"])
    assert np.mean(right["held"]) > 0.8
    assert max(wrong["held"]) == 0
    assert right["truth"] == wrong["truth"]
    assert right["extra_ratio"] == pytest.approx([1, 3, 9], rel=0.04)
    assert found.notes[0].startswith("Closest on random splits: exponential")


def test_same_call_same_answer_whatever_else_is_asked():
    def ask(**options):
        return unseen.backtest(rothamsted(), method="good-toulmin", **options)

    assert ask(hide=0.5)["trials"] == [20]
    assert ask(hide=0.5).value == ask(hide=[0.3, 0.5])["value"][1] != ask(hide=0.5, rng=1).value


def test_drift_is_named_and_predictions_fall_short():
    sample = plots(np.random.default_rng(0), 40, turnover=1)
    found = unseen.backtest(sample, hide=0.75, repeats=3, method="mixture")
    [ordered] = found.where(split="in order")
    assert ordered["drift_p"] <= 0.01
    assert ordered["value"] < ordered["truth"]
    assert "The community is drifting" in found.notes[-1]


@pytest.mark.parametrize(
    ("sample", "words"),
    [
        (plots(np.random.default_rng(0), 40), "no clear sign of drift"),
        (plots(np.random.default_rng(0), 4), "fewer than 6 units"),
        (unseen.from_counts([8, 7, 5, 2, 2, 1, 1, 1], units=8), "Only totals are known"),
        (unseen.datasets.corbet(), "censored counts"),
    ],
)
def test_caveats(sample, words):
    assert words in unseen.backtest(sample, repeats=1, method="log-series").notes[-1]


def test_a_filtered_sample_is_scored_on_what_passes_the_filter():
    rng = np.random.default_rng(0)
    sample = unseen.from_counts(rng.poisson(rng.lognormal(1, 1.3, 3000)), min_count=2)
    found = unseen.backtest(sample, hide=0.5, repeats=5, method=["mixture", "good-toulmin"])
    assert found["error"][0] < 0.15
    assert "singletons" in found["note"][1]


@pytest.mark.parametrize("counts", [[], [1], [2], [1, 1, 1], [11, 4]])
def test_tiny_samples_are_answered_or_explained(counts):
    found = unseen.backtest(unseen.from_counts(counts), repeats=2)
    assert all(row["note"] or row["trials"] == 2 for row in found)


@pytest.mark.parametrize("options", [{"hide": 1}, {"hide": 0}, {"repeats": 0}])
def test_bad_options(options):
    with pytest.raises(unseen.OptionError):
        unseen.backtest(rothamsted(), **options)
