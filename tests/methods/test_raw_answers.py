"""Each method's own answers, before a question holds them to any range."""

import numpy as np
import pytest

from tests.test_sweep import ODD, random_sample
from unseen.methods import METHODS, Confidence, Estimate
from unseen.methods.base import attempt
from unseen.methods.diversity.at_coverage import at_coverage
from unseen.methods.protocols import ReachesCoverage

RATIOS = np.array([0, 0.001, 0.1, 0.5, 1, 2, 10, 50])
SHARES = np.array([0.01, 0.5, 0.9, 0.99, 0.9999])
ORDERS = np.array([0, 0.5, 1, 2, 3])
TIMES = [range(1, 2), range(3, 4), range(1, 6)]
# The series are free to go below 0 and past the extra effort, and the row then says so.
SERIES = ("good-toulmin", "efron-thisted", "smoothed-good-toulmin")


def answers(method, sample, confidence):
    """Each answer that the method gives, with the least and the most that it can be."""
    n = method.effort(sample)
    extra, size = np.append(1, n * RATIOS), np.append([1, n - 1, n + 1], n * RATIOS)
    asked = {
        "new_species": ((extra,), -np.inf if method.name in SERIES else 0, np.inf),
        "new_rare_species": ((extra, TIMES), 0, np.inf),
        "coverage": ((size,), 0, 1),
        "diversity": ((ORDERS, np.append(size, np.inf)), 0, np.inf),
        "seen_at_least": ((2, size), 0, np.inf),
        "size_for_coverage": ((SHARES,), 0, np.inf),
        "extra_for_species": ((np.array([0.0, 1, 5, 500]),), 0, np.inf),
        "extra_for_fraction": ((np.array([0.5, 0.9, 0.99, 1]),), 0, np.inf),
    }
    if sample.min_count > 1:
        asked["newly_passing"] = ((extra,), 0, np.inf)
    for name, (given, least, most) in asked.items():
        if hasattr(method, name):
            yield name, attempt(getattr(method, name), sample, *given, confidence), least, most
    if hasattr(method, "richness"):
        least = 0 if method.name == "fisher-alpha" else sample.species
        yield "richness", method.richness([sample], confidence), least, np.inf
    if isinstance(method, ReachesCoverage):
        found = attempt(at_coverage, method, sample, ORDERS[::2], SHARES, confidence)
        yield "at_coverage", found, 0, np.inf


def faults(method, sample, level, slack=None):
    [sample] = method.fit([sample])
    for name, found, least, most in answers(method, sample, Confidence(level)):
        value, room = found.value, (slack or {}).get(name, 0)
        low, high = (value, value) if method.name == "collector" else (found.low, found.high)
        sound = (least <= low) & (low <= value + room) & (value <= high + room) & (high <= most)
        for at in np.flatnonzero(~sound & ~np.isnan(value)):
            yield name, at, low[at], value[at], high[at]


def able(method, seeds):
    samples = ODD | {seed: random_sample(seed) for seed in seeds}
    found = [(name, sample) for name, sample in samples.items() if not method.objection(sample)]
    assert found
    return found


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_value_lies_in_its_interval_at_any_level_and_both_are_possible(method):
    for at, (name, sample) in enumerate(able(method, range(100, 120))):
        assert not list(faults(method, sample, (0.5, 0.1, 0.999)[at % 3])), name


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_at_95_percent_only_the_rounding_of_a_count_is_ever_stretched(method, monkeypatch):
    monkeypatch.setattr(Estimate, "stretched", lambda found: found)
    counts = ("new_species", "new_rare_species", "newly_passing", "extra_for_species")
    for name, sample in able(method, range(30)):
        found = faults(method, sample, 0.95, dict.fromkeys(counts, 0.6))
        # At the last effort an even community has no rare species left, unless it has errors,
        # which are unlikely and many: the mean of such a count lies above its upper limit.
        skewed = range(RATIOS.size * len(TIMES), (RATIOS.size + 1) * len(TIMES))
        skewed = skewed if method.name == "mixture" else ()
        assert not [f for f in found if f[0] != "new_rare_species" or f[1] not in skewed], name


def test_an_estimate_keeps_a_faulty_interval_as_it_was_given():
    found = Estimate.of([1, np.nan], low=2, high=0)
    assert (found.low[0], found.high[0]) == (2, 0)
    assert np.isnan([found.low[1], found.high[1]]).all()


@pytest.mark.parametrize("method", ["mixture", "chao"])
def test_the_effort_for_a_coverage_has_room_on_both_sides_in_a_huge_sample(method):
    found = METHODS[method].size_for_coverage(ODD["trillion"], SHARES[:3], Confidence())
    assert (found.low < found.value).all()
    assert (found.value < found.high).all()
