"""Each way to make a box, against 40-digit distribution functions, enumeration or SciPy."""

import itertools
import math
from fractions import Fraction

import mpmath as mp
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse, stats

import unseen
from unseen import bounds
from unseen.bounds.evidence import ks_distance
from unseen.errors import UnseenError

P = np.arange(1, 400) / 400


def triangular_cdf(x, a, m, b):
    if x <= m:
        return (x - a) ** 2 / ((b - a) * (m - a)) if x > a else 0
    return 1 - (b - x) ** 2 / ((b - a) * (b - m))


CDFS = {
    "uniform": (lambda x, a, b: (x - a) / (b - a), [(0.1, 0.7), (-1e9, 3), (1e9, 1e9 + 1)]),
    "triangular": (triangular_cdf, [(0.1, 0.2, 0.7), (-5, -5, 1e6), (-1, 3, 3)]),
    "loguniform": (lambda x, a, b: mp.log(x / a) / mp.log(b / a), [(0.3, 7), (1e-100, 1e100)]),
    "normal": (mp.ncdf, [(0, 1), (6.65, 0.45), (1e9, 1e-3)]),
    "lognormal": (lambda x, m, s: mp.ncdf(mp.log(x), m, s), [(0, 1), (600, 1e-3), (-3, 20)]),
    "exponential": (lambda x, mean: -mp.expm1(-x / mean), [(0.3,)]),
    "weibull": (lambda x, k, s: -mp.expm1(-((x / s) ** k)), [(0.01, 1), (2.5, 3), (1e6, 3)]),
    "gamma": (
        lambda x, k, s: mp.gammainc(k, 0, x / s, regularized=True),
        [(0.001, 1), (2.5, 3), (3000, 0.1)],
    ),
    "beta": (
        lambda x, a, b: mp.betainc(a, b, 0, x, regularized=True),
        [(0.001, 0.002), (0.5, 0.5), (2, 700)],
    ),
}


@pytest.mark.parametrize("name", CDFS)
def test_edges_are_outside_the_true_quantiles_and_barely(name):
    cdf, cases = CDFS[name]
    with mp.workdps(40):
        for parameters in cases:
            box = getattr(bounds, name)(*parameters, steps=40)
            exact = list(map(mp.mpf, parameters))
            for step in range(1, 40):
                left, right = box.left[step].item(), box.right[step - 1].item()
                assert cdf(mp.mpf(left), *exact) <= mp.mpf(step) / 40 <= cdf(mp.mpf(right), *exact)
                assert right - left <= 1e-8 * (abs(left) + max(map(abs, parameters)))


@pytest.mark.parametrize(
    ("name", "ranges", "frozen"),
    [
        ("uniform", [(0, 2), (1, 3)], lambda a, b: stats.uniform(a, b - a)),
        (
            "triangular",
            [(0, 2), (1, 3), (2, 5)],
            lambda a, m, b: stats.triang((m - a) / (b - a), a, b - a),
        ),
        ("loguniform", [(1, 2), (5, 9)], stats.loguniform),
        ("normal", [(-1, 1), (0.5, 2)], stats.norm),
        ("lognormal", [(-1, 1), (0.5, 2)], lambda m, s: stats.lognorm(s, scale=math.exp(m))),
        ("weibull", [(0.7, 4), (1, 2)], lambda k, s: stats.weibull_min(k, scale=s)),
        ("gamma", [(0.5, 4), (1, 2)], lambda k, s: stats.gamma(k, scale=s)),
        ("beta", [(0.5, 4), (1, 2)], stats.beta),
        ("poisson", [(0.5, 30)], stats.poisson),
    ],
)
def test_interval_parameters_hold_every_choice(name, ranges, frozen):
    box, rng = getattr(bounds, name)(*ranges), np.random.default_rng(0)
    low, high = box.quantile(P)
    assert ((low <= box.draw(P)) & (box.draw(P) <= high)).all()
    for _ in range(20):
        chosen = [rng.uniform(*ends) for ends in ranges]
        member = frozen(*(sorted(chosen) if name in ("uniform", "triangular") else chosen))
        assert ((low <= member.ppf(P)) & (member.ppf(P) <= high)).all()
        assert box.mean().low <= member.mean() <= box.mean().high


@pytest.mark.parametrize(
    ("box", "truth"),
    [
        (bounds.poisson(4.2), stats.poisson(4.2)),
        (bounds.poisson(1e6), stats.poisson(1e6)),
        (bounds.binomial(12, 0.3), stats.binom(12, 0.3)),
        (bounds.from_scipy(stats.gumbel_r(3, 2)), stats.gumbel_r(3, 2)),
        (bounds.from_scipy(stats.nbinom(3, 0.2)), stats.nbinom(3, 0.2)),
        (bounds.from_scipy(stats.hypergeom(30, 12, 6)), stats.hypergeom(30, 12, 6)),
        (bounds.truncate(bounds.normal(0, 1), -1, 2), stats.truncnorm(-1, 2)),
        (bounds.truncate(bounds.normal(0, 1), low=4), stats.truncnorm(4, math.inf)),
        (bounds.truncate(bounds.uniform(0, 10), 1, 7), stats.uniform(1, 6)),
        (bounds.from_scipy(stats.t(7.5, 3, 2)), stats.t(7.5, 3, 2)),
        (
            bounds.mixture(bounds.uniform(0, 1), bounds.uniform(1, 4), weights=[1, 3]),
            stats.uniform(0, 4),
        ),
    ],
)
def test_precise_boxes_hug_the_truth(box, truth):
    low, high = box.quantile(P)
    assert ((truth.ppf(P - 0.0024) <= low) & (low <= truth.ppf(P))).all()
    assert ((truth.ppf(P) <= high) & (high <= truth.ppf(P + 0.0024))).all()
    assert box.range == pytest.approx(truth.support())
    assert box.mean().low <= truth.mean() <= box.mean().high
    assert not box.is_imprecise


def test_a_faulty_inverse_is_repaired():
    """SciPy's is far off here. The sum is the binomial tail that equals this beta's CDF."""
    a, b = 1000, 10**9

    def cdf(x):
        n, x = a + b - 1, mp.mpf(x.item())
        return 1 - mp.fsum(mp.binomial(n, k) * x**k * (1 - x) ** (n - k) for k in range(700, a))

    with mp.workdps(40):
        for box in (bounds.beta(a, b, steps=10), bounds.from_scipy(stats.beta(a, b), steps=10)):
            for step in (1, 7):
                assert cdf(box.left[step]) <= step / 10 <= cdf(box.right[step - 1]) < step / 9.99


def test_a_distribution_without_a_mean_is_given_none():
    for symmetric in (stats.cauchy(), stats.tukeylambda(-1.5)):
        assert bounds.from_scipy(symmetric).mean() == (-math.inf, math.inf)
    for shape in (0.4, 0.8):  # SciPy's formula gives a finite mean here
        assert bounds.from_scipy(stats.invweibull(shape)).mean().high == math.inf


def test_truncation_keeps_atoms_at_the_ends():
    low, high = bounds.truncate(bounds.binomial(2, 0.5), 1, 2).cdf(1)
    assert 0.66 < low <= 2 / 3 <= high < 0.67


def test_truncating_a_wide_box_holds_each_truncated_member():
    low, high = bounds.truncate(bounds.normal((0, 1), 1), 0, 2).quantile(P)
    for mean in (0, 0.4, 1):
        truth = stats.truncnorm(-mean, 2 - mean, mean).ppf(P)
        assert ((low <= truth) & (truth <= high)).all()


def test_winsorizing_moves_only_the_tails():
    box = bounds.winsorize(bounds.normal(0, 1, steps=100), 0.005, 0.995)
    assert box.range == pytest.approx((-2.5758293, 2.5758293))
    assert box.quantile(0.3) == bounds.normal(0, 1, steps=100).quantile(0.3)


def test_envelope_and_intersection():
    a, b = bounds.interval(0, 2), bounds.uniform(1, 2)
    assert bounds.envelope(a, b, 5).median() == (0, 5)
    assert bounds.intersection(a, b).median() == b.median()
    assert bounds.intersection(a, bounds.interval(1, 3)).range == (1, 2)


def test_any_figures_of_any_distribution_give_a_box_that_holds_it():
    rng = np.random.default_rng(0)
    for _ in range(300):
        data = np.sort(rng.choice(rng.normal(3, 2, rng.integers(2, 5)), 20))
        figures = {
            "low": data[0],
            "high": data[-1],
            "mean": np.clip(data.mean() + np.array([-1e-12, 1e-12]), data[0], data[-1]),
            "median": np.median(data),
            "sd": (max(data.std() - 1e-12, 0), data.std() + 1e-12),
        }
        box = bounds.from_summary(
            **{k: v for k, v in figures.items() if rng.random() < 0.6}, steps=20
        )
        assert ((box.left <= data) & (data <= box.right)).all()
        low, high = box.quantile(P)
        assert ((low <= box.draw(P) + 1e-9) & (box.draw(P) <= high + 1e-9)).all()


@pytest.mark.parametrize(
    "ends",
    [{}, {"low": 0}, {"high": 9}, {"low": 0, "high": 9}, {"high": 1e9}, {"low": 0, "high": 1e15}],
)
def test_simulations_keep_a_stated_mean_and_sd(ends):
    draws = bounds.from_summary(mean=3, sd=2, **ends).draw((np.arange(20000) + 0.5) / 20000)
    assert (draws.mean(), draws.std()) == pytest.approx((3, 2), rel=2e-3)


def test_kolmogorov_smirnov_critical_values():
    found = [ks_distance(n, 0.95) for n in (4, 5, 6, 10, 20)]
    assert found == pytest.approx([0.62394, 0.56328, 0.51926, 0.40925, 0.29408], abs=5e-6)


def test_the_band_is_the_empirical_curve_give_or_take_the_critical_value():
    data = np.random.default_rng(0).random(20)
    x = np.linspace(0.001, 0.999, 50)
    empirical = (data <= x[:, None]).mean(axis=1)
    low, high = bounds.ks_band(data, low=0, high=1).cdf(x)
    assert low == pytest.approx(np.maximum(empirical - 0.29408, 0), abs=0.0011)
    assert high == pytest.approx(np.minimum(empirical + 0.29408, 1), abs=0.0011)
    assert bounds.ks_band(data).range == (-math.inf, math.inf)


def test_bootstrap_against_every_resample():
    data = [0.3, 1.7, 2.2, 9.1, -4.0]
    means = sorted(sum(map(Fraction, draw)) / 5 for draw in itertools.product(data, repeat=5))
    box = bounds.bootstrap_mean(data, steps=len(means))
    assert all(
        a <= x <= b for a, x, b in zip(box.left.tolist(), means, box.right.tolist(), strict=True)
    )
    assert np.median(box.right - box.left) < 1e-3
    assert bounds.bootstrap_mean([2, 2, 2]).range == (2, 2)


@pytest.mark.parametrize("n", [30, 400, 50_000])
def test_bootstrap_of_zeros_and_ones_is_binomial(n):
    truth = stats.binom(n, 0.3)
    low, high = bounds.bootstrap_mean(np.arange(n) % 10 // 7).quantile(P)
    assert ((low <= truth.ppf(P) / n) & (truth.ppf(P) / n <= high)).all()
    assert np.median(high - low) < 0.15 * truth.std() / n


HOSTS = np.array([[5, 0, 0, 0], [1, 2, 0, 0], [3, 1, 9, 0], [0, 0, 0, 0], [0, 1, 0, 0]])


@pytest.mark.parametrize(
    "table",
    [
        HOSTS,
        HOSTS > 0,
        HOSTS.tolist(),
        sparse.csr_array(HOSTS),
        pd.DataFrame(HOSTS, columns=list("wxyz"), index=list("abcde")),
        pd.DataFrame(HOSTS),
        pl.DataFrame({"beetle": list("abcde"), **dict(zip("wxyz", HOSTS.T, strict=True))}),
        np.vstack([HOSTS, np.zeros(4)]),
    ],
)
def test_a_beetle_counts_one_over_its_hosts(table):
    hosts = unseen.from_table(table, species_in="rows")
    assert bounds.specialists_by_host(hosts) == pytest.approx([11 / 6, 11 / 6, 1 / 3, 0])
    assert bounds.effective_specialisation(hosts).mean() == pytest.approx((1, 1))


@pytest.mark.parametrize("species_in", ["rows", "columns"])
def test_unlabelled_totals_are_not_taken_for_a_beetle_or_a_host(species_in):
    hosts = unseen.from_table(np.vstack([HOSTS, HOSTS.sum(axis=0)]), species_in=species_in)
    with pytest.raises(UnseenError, match="total"):
        bounds.specialists_by_host(hosts)


def test_a_beetle_on_several_trees_of_one_host_counts_once():
    records = pd.DataFrame({"beetle": list("aaab"), "host": list("xxyy"), "tree": list("1234")})
    hosts = unseen.from_records(records, species="beetle", by="host", unit="tree")
    assert bounds.specialists_by_host(hosts) == pytest.approx([0.5, 1.5])


def test_hosts_in_rows():
    assert bounds.specialists_by_host(unseen.from_table(HOSTS.T)).size == 4


def test_an_estimate_is_an_interval():
    def estimate(low, high):
        return unseen.Result.from_rows("richness", [{"value": 5, "low": low, "high": high}])

    assert (2 * bounds.interval(estimate(4, 9))).range == (8, 18)
    assert (bounds.uniform(1, 2) * estimate(4, math.inf)).range == (4, math.inf)
    with pytest.raises(UnseenError, match="no interval"):
        bounds.interval(estimate(math.nan, math.nan))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.interval(2, 1), "Swap"),
        (lambda: bounds.interval(math.inf, math.inf), "finite end"),
        (lambda: bounds.uniform(2, 1), "low ≤ high"),
        (lambda: bounds.uniform(0, math.inf), "high is inf"),
        (lambda: bounds.uniform(0, 1, steps=0), "steps"),
        (lambda: bounds.uniform(0, 1, steps=10**9), "at most 20,000"),
        (lambda: bounds.normal(0, -1), "sd is -1"),
        (lambda: bounds.normal("0", 1), "mean is '0'"),
        (lambda: bounds.from_scipy(stats.gamma), "frozen"),
        (lambda: bounds.from_scipy(stats.norm(0, -1)), "parameters"),
        (lambda: bounds.from_summary(low=0, high=1, mean=2), "mean is 2"),
        (lambda: bounds.from_summary(low=0, high=1, sd=0.6), "sd"),
        (lambda: bounds.from_summary(low=0, high=1, mean=0.1, median=0.9), "median"),
        (lambda: bounds.from_summary(median=-math.inf), "median is -inf"),
        (lambda: bounds.ks_band([1, 5], low=2), "Widen"),
        (lambda: bounds.ks_band([1, math.nan]), "data"),
        (lambda: bounds.bootstrap_mean([]), "data"),
        (lambda: bounds.truncate(bounds.uniform(0, 1), 2, 3), "none of the mass"),
        (lambda: bounds.intersection(bounds.uniform(0, 1), bounds.uniform(0, 2)), "contradict"),
        (lambda: bounds.mixture(1, 2, weights=[1]), "2 weights"),
        (lambda: bounds.specialists_by_host(HOSTS), "from_table"),
        (lambda: bounds.specialists_by_host(unseen.from_table([[1, 2]])), "two hosts"),
    ],
)
def test_clear_errors(call, message):
    with pytest.raises(UnseenError, match=message):
        call()
