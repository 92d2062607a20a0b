"""Allocations against brute force."""

from itertools import product

import numpy as np
import pytest

from unseen.methods.planning.allocate import Limits, best, levelled


def case(seed, samples, steps):
    """Limits, a budget, every plan within them, and rising curves."""
    rng = np.random.default_rng(seed)
    step = rng.integers(1, 4, samples) * 1.0
    least = step * (rng.random(samples) < 0.2)
    most = step * rng.integers(steps // 2, steps + 1, samples)
    fixed = rng.uniform(0, 2 * steps, samples) * (rng.random(samples) < 0.6)
    limits = Limits(rng.uniform(0.3, 3, samples), fixed, step, least, most)
    budget = limits.cost(least).sum() + rng.uniform(0, 0.8) * limits.cost(most).sum()
    plans = np.array(list(product(*map(np.arange, least, most + 1, step))))
    size, scale = rng.uniform(1, 10, samples), rng.uniform(0.1, 2, samples) * steps
    plans = plans[limits.cost(plans).sum(axis=1) <= budget]
    return limits, budget, plans, lambda extra: size * np.log1p(extra / scale)


def among(plans, plan):
    return (plans == plan).all(axis=1).any()


@pytest.mark.parametrize(("samples", "steps"), [(1, 9), (3, 20), (6, 4), (2, 150)])
def test_the_best_plan_is_that_of_brute_force(samples, steps):
    for seed in range(25):
        limits, budget, plans, worth = case(seed, samples, steps)
        plan = best(worth, limits, budget)
        assert among(plans, plan)
        assert worth(plan).sum() == pytest.approx(worth(plans).sum(axis=1).max(), rel=1e-9)


def test_a_worth_may_rise_and_fall():
    for seed in range(25):
        limits, budget, plans, _ = case(seed, 3, 12)

        def worth(extra):
            return extra * np.exp(-extra / [3, 6, 9])

        assert worth(best(worth, limits, budget)).sum() == pytest.approx(worth(plans).sum(1).max())


def test_the_least_is_raised_as_far_as_brute_force_can():
    for seed in range(60):
        limits, budget, plans, rise = case(seed, 3, 12)

        def worth(extra, rise=rise):
            return rise(extra) + np.array([0, 1, 3])

        plan = levelled(worth, limits, budget)
        assert among(plans, plan)
        assert worth(plan).min() == pytest.approx(worth(plans).min(axis=1).max())
        assert (limits.furthest(plan, budget) == plan).all()


def free(samples, price=1):
    ones = np.ones(samples)
    return Limits(price * ones, 0 * ones, ones, 0 * ones, 1e15 * ones)


def test_a_vast_budget_meets_the_calculus():
    weights = np.arange(1.0, 31)
    plan = best(lambda extra: weights * np.log1p(extra), free(30), 1e12)
    assert plan.sum() == 1e12
    assert plan == pytest.approx(1e12 * weights / weights.sum(), rel=0.01)


@pytest.mark.parametrize("split", [best, levelled])
def test_samples_that_tie_share_the_whole_budget(split):
    plan = split(np.log1p, free(300), 1000)
    assert (plan.sum(), plan.min(), plan.max()) == (1000, 3, 4)
    assert split(np.log1p, free(3, 0.1), 0.3).tolist() == [1, 1, 1]
