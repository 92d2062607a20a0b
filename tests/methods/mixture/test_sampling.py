"""Clumps, drift, surveys and finite populations, where the truth is known."""

from itertools import permutations

import numpy as np
import pytest
from scipy import stats

import unseen
from tests.methods.mixture.cases import in_order, visits
from unseen.methods.mixture.departure import drift_z


def holds(outcomes):
    return stats.binomtest(int(sum(outcomes)), len(outcomes), 0.95, "less").pvalue > 0.001


def scored(trials):
    """The mean log of prediction over truth, and whether each interval held."""
    found = [(unseen.new_species(sample, extra=extra), new) for sample, extra, new in trials]
    bias = np.mean([np.log1p(f.value) - np.log1p(new) for f, new in found])
    return bias, [f.low <= new <= f.high for f, new in found]


def test_the_drift_statistic_is_standard_over_all_orders():
    unit, species = visits(np.random.default_rng(0), 6, 3).nonzero()
    species = np.unique(species, return_inverse=True)[1]
    z = [drift_z(species, np.array(order)[unit], 6) for order in permutations(range(6))]
    assert (np.mean(z), np.std(z)) == pytest.approx((0, 1), abs=1e-9)


def ordered_and_not(drift):
    rng, trials = np.random.default_rng(1), []
    for table in (visits(rng, 20, drift) for _ in range(60)):
        seen, later = table[:10], table[10:]
        new = (~seen.any(axis=0) & later.any(axis=0)).sum()
        totals = unseen.from_counts(seen.sum(axis=0), units=10)
        trials.append([(in_order(seen), 10, new), (totals, 10, new)])
    return map(scored, zip(*trials, strict=True))


def test_an_order_corrects_the_shortfall_that_drift_causes():
    (bias, held), (unordered, _) = ordered_and_not(drift=4)
    assert unordered < -0.2
    assert abs(bias) < abs(unordered) / 2
    assert holds(held)


def test_an_order_without_drift_costs_little():
    (bias, held), (unordered, _) = ordered_and_not(drift=0)
    assert 0 < bias - unordered < 0.2
    assert holds(held)


def test_drift_is_spoken_of_only_where_it_shows():
    rng = np.random.default_rng(2)
    said = {
        drift: np.mean(
            [bool(unseen.new_species(in_order(visits(rng, 40, drift))).note) for _ in range(40)]
        )
        for drift in (0, 3)
    }
    assert said[0] <= 0.15
    assert said[3] >= 0.9


def test_clumped_counts_are_predicted_as_clumps():
    rng, trials = np.random.default_rng(3), {"clumped": [], "independent": []}
    for _ in range(80):
        seen, later = rng.negative_binomial(rng.lognormal(-1, 1.8, 200), 0.3, (2, 200))
        for sampling, own in trials.items():
            sample = unseen.from_counts(seen, sampling=sampling)
            own.append((sample, later.sum(), ((seen == 0) & (later > 0)).sum()))
    (bias, held), (textbook, _) = map(scored, trials.values())
    assert textbook < -0.3
    assert abs(bias) < 0.2
    assert holds(held)


def test_the_samples_of_a_small_fauna_gain_from_each_other():
    rng = np.random.default_rng(4)
    shares = rng.dirichlet([2] * 54)
    table, later = rng.multinomial(45, shares, (2, 60))
    truth, survey = ((table == 0) & (later > 0)).sum(axis=1), unseen.from_table(table)
    together, apart = (
        np.array(unseen.new_species(survey, method=method)["value"])
        for method in ("mixture", "mixture:samples=apart")
    )
    assert abs(together - truth).mean() < 0.9 * abs(apart - truth).mean()
    assert together.mean() == pytest.approx(truth.mean(), rel=0.2)
    assert apart[0] == pytest.approx(unseen.new_species(unseen.from_counts(table[0])).value)


@pytest.mark.parametrize("share", [0.01, 0.1, 0.5])
@pytest.mark.parametrize("kind", ["pairs", "uniform", "lognormal"])
def test_a_populations_richness_lies_between_its_limits(kind, share):
    rng, held = np.random.default_rng(5), []
    for _ in range(30):
        counts = {
            "pairs": lambda: np.full(50_000, 2),
            "uniform": lambda: rng.poisson(4, 20_000),
            "lognormal": lambda: rng.poisson(rng.lognormal(0, 1.8, 20_000)),
        }[kind]()
        drawn = rng.multivariate_hypergeometric(counts, int(share * counts.sum()), method="count")
        found = unseen.richness(unseen.from_counts(drawn, population=counts.sum()))
        assert found.high <= (drawn > 0).sum() + counts.sum() - drawn.sum()
        held.append(found.low <= (counts > 0).sum() <= found.high)
    assert holds(held)


def test_a_census_leaves_nothing_unseen():
    sample = unseen.from_counts([5, 3, 1, 1], population=10)
    total, new = unseen.richness(sample), unseen.new_species(sample, extra=5)
    assert (total.low, total.value, total.high, new.high) == (4, 4, 4, 0)
    assert unseen.coverage(sample).value == 1
    assert "population" in new.note
    assert not unseen.coverage(unseen.from_counts([5, 3, 1, 1]), size=13.3).note
