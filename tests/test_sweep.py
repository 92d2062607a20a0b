"""Every question, by every method, on odd and random samples: the rules that always hold."""

import math
from dataclasses import replace

import numpy as np
import pytest

import unseen
from unseen import from_counts, from_frequencies

A = [40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1]
ODD = {
    "plain": from_counts(A),
    "filtered": from_counts(A, min_count=2),
    "filtered incidence": from_counts([8, 7, 5, 3, 2, 2, 2], units=8, min_count=2),
    "empty": from_counts([0, 0]),
    "empty incidence": from_counts([0, 0], units=5),
    "one individual": from_counts([1]),
    "two individuals": from_counts([1, 1]),
    "one doubleton": from_counts([2]),
    "singletons": from_counts([1] * 8),
    "one unit": from_counts([1, 1, 1], units=1),
    "two units": from_counts([1, 1, 2], units=2),
    "uniques": from_counts([1] * 9, units=4),
    "one species": from_counts([25]),
    "two species": from_counts([11, 4]),
    "abundant": from_counts([35, 18, 12]),
    "everywhere": from_counts([6, 6, 6], units=6),
    "no doubletons": from_counts([50, 30, 1, 1, 1]),
    "one giant": from_counts([3 * 10**9, 5, 2, 1, 1]),
    "many species": from_frequencies({1: 15 * 10**8, 2: 9 * 10**8, 3: 10**8}, min_count=1),
    "trillion": from_frequencies({1: 10**11, 2: 10**11, 7: 10**11}),
    "many units": from_counts([10**9, 10**6, 40, 3, 2, 2, 1, 1, 1], units=10**12),
    "shallow": from_frequencies({1: 480000, 2: 900, 3: 4}),
    "saturated": from_frequencies(dict(enumerate([300, 900, 1400, 1500, 1200, 800, 400, 200], 1))),
    "censored": unseen.datasets.corbet(),
    "censored incidence": from_frequencies({1: 9, 2: 5, 3: 2}, units=10, censored=3, size=50),
    "censored early": from_frequencies({1: 9}, censored=3, size=50),
}


def random_sample(seed):
    """Abundance or incidence, of any evenness and depth, sometimes filtered or censored."""
    rng = np.random.default_rng(seed)
    rates = rng.lognormal(rng.normal(), 3 * rng.random(), int(10 ** rng.uniform(0, 3)))
    units = int(10 ** rng.uniform(0, 2)) if seed % 2 else None
    counts = rng.binomial(units, -np.expm1(-rates / units)) if units else rng.poisson(rates)
    sample = from_counts(counts, units=units, min_count=2 if seed % 5 == 4 else 1)
    head = {k: f for k, f in sample.histogram.items() if k <= 6}
    if seed % 5 == 3 and (tail := sample.species - sum(head.values())) and head:
        return from_frequencies(head, units=units, censored=tail, size=sample.size, min_count=1)
    return sample


SAMPLES = ODD | {f"random {seed}": random_sample(seed) for seed in range(10)}
QUESTIONS = {
    "new_species": {"extra": [0, 1, "0.5x", "1x", "10x", "1000x"]},
    "new_rare_species": {"extra": [0, 1, "1x", "20x"], "times": [1, 3], "at_most": 5},
    "richness": {},
    "coverage": {"size": [0, "0.5x", "1x", "2x", "1000x"]},
    "diversity": {"q": [0, 0.3, 1, 2, 2.5, 100]},
    "diversity at a coverage": {"q": [0, 1], "coverage": [0.01, 0.95, 1]},
    "curve": {"q": [0, 1, 2], "points": 10},
    "curve by coverage": {"q": [0, 1], "points": 6, "base": "coverage"},
    "curve of repeats": {"times": 3, "points": 6},
    "effort": {"coverage": [0.5, 0.99], "new_species": [0, 1, 50]},
    "effort for a fraction": {"fraction": [0.5, 0.99, 1]},
    "backtest": {"hide": 0.5, "repeats": 1},
    "compare": {"q": [0, 2]},
}


def answer(question, sample):
    data = sample
    if question == "compare":
        data = {"odd": sample, "plain": replace(ODD["plain"])}
    return getattr(unseen, question.split()[0])(data, method="all", **QUESTIONS[question])


def allowed(row, sample):
    """The least and the most that a row's numbers can be."""
    quantity, individuals = row["quantity"], sample.units is None
    if quantity == "richness":
        return sample.species, math.inf
    if quantity == "coverage":
        return 0, 1
    if "extra" in row and (individuals or not row["extra"]):
        return 0, row["extra"] / (row.get("times") or 1)
    if "q" in row and individuals:
        # At a coverage the size is uncertain too, and so is no limit.
        at_size = "base" not in row and ("coverage_low" in row or "coverage" not in row)
        size = row["size"] if at_size else math.inf
        return quantity != "seen_at_least", size / row.get("times", 1)
    return 0, math.inf


def faults(result):
    for row in result:
        if math.isnan(row["value"]):
            if not row["note"]:
                yield "no reason", row
            continue
        least, most = allowed(row, result.source[row["sample"]])
        low, high = (
            (row["value"],) * 2 if row["method"] == "collector" else (row["low"], row["high"])
        )
        if not least * (1 - 1e-9) <= low <= row["value"] <= high <= most * (1 + 1e-9):
            yield "out of range", row
        if math.isinf(row["value"]) and row["quantity"] != "extra_effort":
            yield "infinite", row
        for name in ("share_found", "share_found_at_most", "share_new", "coverage", "held"):
            if row.get(name) is not None and (row[name] < 0 or row[name] > 1):
                yield f"{name} is no share", row


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("question", QUESTIONS)
def test_every_answer_is_possible_or_says_why_there_is_none(question, name):
    result = answer(question, SAMPLES[name])
    assert len(result)
    assert not list(faults(result))
    assert result.to_json()


@pytest.mark.parametrize("name", [name for name, sample in SAMPLES.items() if sample.species])
def test_the_default_answers_agree_with_each_other(name):
    sample = SAMPLES[name]
    ratios = np.array([0, 1, 2, 3, 4])
    new = np.array(unseen.new_species(sample, extra_ratio=ratios)["value"])
    curve = np.array(unseen.curve(sample, size=[f"{1 + t}x" for t in ratios])["value"])
    slack = 1e-9 * curve[-1]
    assert curve - curve[0] == pytest.approx(new, abs=slack)
    assert (np.diff(curve) >= -slack).all()
    assert (np.diff(curve, 2) <= slack).all()
    assert unseen.new_rare_species(sample, at_most=3).value <= new[1] + slack
    assert curve[-1] <= unseen.richness(sample).value + slack
    assert unseen.new_species(sample, extra_ratio=3).value == pytest.approx(new[3])
