"""Evenness and completeness: the peers' values, their definitions, and a known truth."""

import csv
from pathlib import Path

import numpy as np
import pytest

import unseen
from benchmarks.accuracy.beta import SINGLES, evenness_trial, scored

PEERS = Path(__file__).parents[1] / "methods/peers/related"
COUNTS = np.array([90, 40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1])
SAMPLE = unseen.from_counts(COUNTS)


@pytest.mark.parametrize("question", ["evenness", "completeness"])
@pytest.mark.parametrize("data", ["counts.csv", "plots.csv"])
def test_chao_gives_the_values_of_inext_4steps(question, data):
    how = {"coverage": 0.95} if question == "evenness" else {}
    found = getattr(unseen, question)(unseen.read(PEERS / data), q=[0, 1, 2], method="chao", **how)
    cases = csv.DictReader((PEERS / "between.csv").read_text().splitlines())
    cases = [case for case in cases if (case["question"], case["data"]) == (question, data)]
    assert len(cases) == len(found)
    for case in cases:
        row = found.where(sample=case["sample"], q=float(case["q"]))
        assert row.value == pytest.approx(float(case["value"]), rel=float(case["tolerance"]))


@pytest.mark.parametrize("q", [0.4, 2, 3])
def test_the_five_classes(q):
    s, d = unseen.diversity(SAMPLE, q=[0, q], coverage=0.95)["value"]
    expected = [
        (1 - d ** (1 - q)) / (1 - s ** (1 - q)),
        (1 - d ** (q - 1)) / (1 - s ** (q - 1)),
        (d - 1) / (s - 1),
        (1 - 1 / d) / (1 - 1 / s),
        np.log(d) / np.log(s),
    ]
    found = unseen.evenness(SAMPLE, q=q, coverage=0.95, quantity="all")
    assert found["value"] == pytest.approx(expected)


def test_completeness_between_the_whole_orders():
    """Chao and Jost's (2015) series for Σ p^q, term by term."""
    from scipy.special import binom, comb

    q, n, f1, f2 = 0.6, int(COUNTS.sum()), 6, 3
    a, k, tail = 2 * f2 / ((n - 1) * f1 + 2 * f2), np.arange(n), np.arange(n, 20_000)
    seen = sum(binom(k - q, k) @ comb(n - k - 1, x - 1) / comb(n, x) for x in COUNTS)
    total = seen + f1 / n * binom(tail - q, tail) @ (1 - a) ** (tail - n + 1)
    expected = 1 - f1 / n * a ** (q - 1) * (1 - a) / total
    assert unseen.completeness(SAMPLE, q=q, method="chao").value == pytest.approx(expected)


@pytest.mark.parametrize("method", ["mixture", "chao"])
def test_completeness_agrees_with_richness_and_coverage(method):
    species, share = unseen.completeness(SAMPLE, q=[0, 1], method=method)
    total, covered = unseen.richness(SAMPLE, method=method), unseen.coverage(SAMPLE, method=method)
    for own, other in ("value", "value"), ("low", "high"), ("high", "low"):
        assert species[own] == pytest.approx(17 / getattr(total, other))
        assert share[own] == pytest.approx(getattr(covered, own))


@pytest.mark.parametrize("method", ["mixture", "chao"])
@pytest.mark.parametrize("units", [None, 10**9])
@pytest.mark.parametrize(
    "counts", [[], [1], [7], [1] * 9, [2, 2], [50, 50, 50], [10**9, 1], [5, 1], COUNTS], ids=str
)
def test_odd_samples_keep_the_range(counts, units, method):
    sample = unseen.from_counts([*counts, 0], units=units and max(counts, default=1))
    how = {"q": [0, 0.3, 1, 2, 50], "method": method}
    for row in *unseen.evenness(sample, quantity="all", **how), *unseen.completeness(sample, **how):
        assert row["note"] if np.isnan(row["value"]) else 0 <= row["low"] <= row["value"], row
        assert not row["value"] > row["high"]
        assert not row["high"] > 1


def test_equally_common_species_are_even():
    counts = np.random.default_rng(0).multinomial(20_000, [0.02] * 50)
    assert unseen.evenness(unseen.from_counts(counts), q=2).value > 0.85


def test_intervals_hold_the_truth():
    scores = scored(evenness_trial, SINGLES["500 individuals"], "mixture", 15, 7)
    assert np.mean([held for _, held, _ in scores.values()]) > 0.85


@pytest.mark.parametrize(
    ("question", "title"), [("evenness", "E3"), ("completeness", "Completeness")]
)
def test_the_commands_show_the_orders_and_draw(question, title, cli, tmp_path):
    printed = cli(question, PEERS / "counts.csv", "--plot", tmp_path / "profile.svg").stdout
    assert printed.startswith(title)
    assert "q" in printed.splitlines()[1].split()
    assert "Order q" in (tmp_path / "profile.svg").read_text()


def test_one_species_has_no_evenness():
    assert np.isnan(unseen.evenness(unseen.from_counts([20]), q=1).value)


def test_what_is_missed_is_at_worst_one_species():
    found = unseen.completeness(unseen.from_counts([20, 9, 4]), q=[1, 2])
    assert found["low"][1] > found["low"][0]


def test_the_coverage_of_clumps_holds():
    scores = scored(evenness_trial, SINGLES["500 individuals, clumped"], "mixture", 20, 5)
    assert scores["completeness 1"][1].mean() >= 0.9
