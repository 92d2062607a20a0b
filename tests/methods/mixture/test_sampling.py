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
    z = [
        drift_z(species, np.array(order)[unit], np.ones(6, int)) for order in permutations(range(6))
    ]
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


def test_most_of_a_population_has_few_singletons_without_a_filter():
    sample = unseen.from_frequencies({1: 960, 2: 1920}, population=6000)  # of 3,000 pairs
    found = unseen.richness(sample)
    assert found.low <= 3000 <= found.high <= 2880 + 1200


def test_a_census_has_no_sampling_error():
    sample = unseen.from_frequencies({1: 6, 2: 3, 9: 2}, population=30)
    for found in (unseen.curve(sample, size=30), unseen.diversity(sample, q=1)):
        assert (found.low, found.high) == pytest.approx((found.value, found.value))


@pytest.mark.parametrize(("own", "rest"), [(20, 0.3), (0.3, 20), (4, 1)])
def test_a_sample_is_not_misled_by_others_of_another_depth(own, rest):
    rng, trials = np.random.default_rng(6), []
    for _ in range(40):
        rates = rng.lognormal(0, 1, 60)
        seen, later = rng.poisson(rates * own, (2, 60))
        survey = unseen.from_table(np.vstack([seen, rng.poisson(rates * rest, (8, 60))]))
        trials.append((survey.samples[0], later.sum(), ((seen == 0) & (later > 0)).sum()))
    assert holds(scored(trials)[1])


def test_the_listing_of_units_that_tie_does_not_matter():
    rng = np.random.default_rng(7)
    plot, species = visits(rng, 30, 3).nonzero()
    day = np.array([0] * 20 + [1] * 4 + [2] * 3 + [3] * 3)[plot]
    found = []
    for _ in range(3):
        rows = rng.permutation(plot.size)
        records = {"plot": plot[rows], "day": day[rows], "species": species[rows]}
        survey = unseen.from_records(records, species="species", unit="plot", order="day")
        found.append(unseen.new_species(survey).value)
    assert found == pytest.approx(found[:1] * 3)


def test_an_empty_visit_that_is_not_listed_leaves_the_order():
    visit, species = visits(np.random.default_rng(8), 30, 3).nonzero()
    records = {"visit": visit, "species": species}
    listed, more = (
        unseen.new_species(
            unseen.from_records(records, species="species", unit="visit", order="visit", units=n)
        )
        for n in (30, 31)
    )
    assert more.value == pytest.approx(listed.value, rel=0.05)


def test_the_least_total_and_the_coverage_hold_in_a_small_finite_community():
    rng, floors, coverages = np.random.default_rng(9), [], []
    for _ in range(150):
        shares = rng.lognormal(0, 1, 30)
        counts = rng.multinomial(50, shares / shares.sum())
        fit = unseen.fit(unseen.from_counts(counts))
        found = unseen.coverage(fit)
        floors.append(unseen.richness(fit).low <= 30)
        coverages.append(found.low <= shares[counts > 0].sum() / shares.sum() <= found.high)
    assert holds(floors)
    assert holds(coverages)
