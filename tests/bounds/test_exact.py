"""Answers known in closed form: enclosed at every level, and closed in on as steps grow."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import special, stats

from unseen import bounds
from unseen.bounds import add, divide, interval, maximum, minimum, multiply, subtract
from unseen.errors import InputError, OptionError

KINDS = ["unknown", "independent", "perfect", "opposite", "positive", "negative"]
P = np.r_[np.arange(1, 2000) / 2000, np.random.default_rng(0).random(500)]


def same(quantile):
    return lambda p: (quantile(p), quantile(p))


def triangle(p):
    return np.where(p <= 0.5, np.sqrt(2 * p), 2 - np.sqrt(2 * (1 - p)))


# Each case is given U, which makes a uniform box, and gives a box; then its quantile bounds.
CASES = {
    "sum": (lambda U: U() + U(), lambda p: (p, 1 + p)),
    "difference": (lambda U: U() - U(), lambda p: (p - 1, p)),
    "independent sum": (lambda U: add(U(), U(), dependence="independent"), same(triangle)),
    "perfect sum": (lambda U: add(U(), U(), dependence="perfect"), same(lambda p: 2 * p)),
    "opposite sum": (lambda U: add(U(), U(), dependence="opposite"), same(np.ones_like)),
    "perfect difference": (lambda U: subtract(U(), U(), dependence="perfect"), same(np.zeros_like)),
    "sum of 3": (lambda U: add(*[U()] * 3), lambda p: (3 * p / 2, 3 * (1 + p) / 2)),
    "sum of 6": (lambda U: add(*[U()] * 6), lambda p: (3 * p, 3 * (1 + p))),
    "product": (lambda U: U() * U(), lambda p: (p**2 / 4, p)),
    "independent product": (
        lambda U: multiply(U(), U(), dependence="independent"),
        same(lambda p: np.exp(1 + special.lambertw(-p / math.e, -1).real)),  # z - z ln z = p
    ),
    "quotient": (lambda U: U(1, 2) / U(1, 2), lambda p: ((1 + p) / 2, 2 / (2 - p))),
    "product across zero": (lambda U: U(-1, 1) * U(-1, 1), lambda p: (p - 1, p)),
    "maximum": (lambda U: maximum(U(), U()), lambda p: (p, (1 + p) / 2)),
    "minimum": (lambda U: minimum(U(), U()), lambda p: (p / 2, p)),
    "square": (lambda U: U(-1, 1) ** 2, same(np.square)),
    "positive maximum": (
        lambda U: maximum(U(), U(), dependence="positive"),
        lambda p: (p, np.sqrt(p)),
    ),
    "negative maximum": (
        lambda U: maximum(U(), U(), dependence="negative"),
        lambda p: (np.sqrt(p), (1 + p) / 2),
    ),
    "positive sum": (
        lambda U: add(U(), U(), dependence="positive"),
        lambda p: (2 - 2 * np.sqrt(1 - p), 2 * np.sqrt(p)),
    ),
    "x times itself": (lambda U: bounds.evaluate("x * x", {"x": U(-1, 1)}), same(np.square)),
    "x(1 - x)": (
        lambda U: bounds.evaluate("x * (1 - x)", {"x": U()}, dependence="independent"),
        same(lambda p: (1 - (1 - p) ** 2) / 4),
    ),
    "a / (a + b)": (
        lambda U: bounds.evaluate("a / (a + b)", {"a": U(), "b": U()}, dependence="independent"),
        same(lambda p: np.where(p <= 0.5, 2 * p / (1 + 2 * p), 1 / (3 - 2 * p))),
    ),
    "range and mean": (
        lambda U: bounds.from_summary(low=0, high=1, mean=0.3, steps=U().steps),
        lambda p: (np.maximum(0, 1 - 0.7 / p), np.minimum(1, 0.3 / (1 - p))),
    ),
    "mean and sd": (
        lambda U: bounds.from_summary(mean=0, sd=1, steps=U().steps),
        lambda p: (-np.sqrt(1 / p - 1), np.sqrt(p / (1 - p))),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_enclosed_at_every_level_and_closing_in(name):
    make, answer = CASES[name]
    low, high = answer(P)
    excess = []
    for steps in (7, 100, 1000):
        found = make(lambda a=0, b=1, n=steps: bounds.uniform(a, b, steps=n)).quantile(P)
        assert (found.low <= low + 1e-15).all()
        assert (found.high >= high - 1e-15).all()
        excess.append(np.median(low - found.low + found.high - high))
    assert excess[2] < excess[1] / 3 < excess[0] / 9
    assert excess[2] < 0.02


def test_one_factor_across_zero():
    z = bounds.uniform(-1, 1) * bounds.uniform(1, 2)
    for p, (low, high) in {0.5: (0, 0), 0.75: (0.5, 1)}.items():
        assert low - 0.01 < z.quantile(p).low <= low
        assert high <= z.quantile(p).high < high + 0.01


@pytest.mark.parametrize("kind", KINDS[:3] + KINDS[4:5])
@pytest.mark.parametrize("x", [bounds.uniform(1, 2), interval(1, 2), bounds.normal(0, 1)])
def test_a_variable_is_itself(x, kind):
    assert bounds.evaluate("x - x", {"x": x}, dependence=kind).range == (0, 0)
    assert bounds.evaluate("x / x", {"x": x}, dependence=kind).range == (1, 1)


@pytest.mark.parametrize("kind", KINDS)
def test_intervals(kind):
    assert multiply(interval(-1, 1), interval(-1, 1), dependence=kind).median() == (-1, 1)
    assert multiply(interval(-2, -1), interval(1, 2), dependence=kind).median() == (-4, -1)
    low, high = bounds.power(interval(0.25, 0.5), interval(1, 2), dependence=kind).median()
    assert 0.0625 - 1e-14 < low <= 0.0625
    assert 0.5 <= high < 0.5 + 1e-14
    with pytest.raises(InputError, match="divisor runs from -1 to 1"):
        divide(interval(1, 2), interval(-1, 1), dependence=kind)
    low, high = add(0.1, 0.2, dependence=kind).range
    assert low < Fraction(0.1) + Fraction(0.2) < high == math.nextafter(low, 1)


def test_operators_hold_both_readings_of_one_box_given_twice():
    x = bounds.uniform(1, 2)
    for box, itself, another in ((x - x, 0, (P - 1, P)), (x / x, 1, ((1 + P) / 2, 2 / (2 - P)))):
        low, high = box.quantile(P)
        assert ((low <= itself) & (itself <= high)).all()
        assert ((low <= another[0]) & (another[1] <= high)).all()


def test_ten_independent_normals():
    coarse, fine = (
        add(*[bounds.normal(0, 1, steps=n)] * 10, dependence="independent") for n in (200, 1000)
    )
    for p, truth in {0.95: 5.20148, 0.99: 7.35656}.items():
        assert coarse.quantile(p).low < fine.quantile(p).low < truth
        assert truth < fine.quantile(p).high < coarse.quantile(p).high < truth + 1
        assert fine.quantile(p).high < truth + 0.2
    assert fine.range == (-math.inf, math.inf)
    assert fine.mean() == (0, 0)


@pytest.mark.parametrize("steps", [50, 500])
@pytest.mark.parametrize(
    ("operation", "operands", "truth"),
    [
        (add, [stats.gamma(k) for k in (0.3, 1, 2, 5)], stats.gamma(8.3)),
        (add, [stats.poisson(k) for k in (1, 2, 40)], stats.poisson(43)),
        (add, [stats.cauchy(1, k) for k in (1, 2, 3)], stats.cauchy(3, 6)),
        (add, [stats.norm(1e9, 3), stats.norm(-1e9, 4), stats.norm(0, 1e-9)], stats.norm(0, 5)),
        (multiply, [stats.lognorm(s) for s in (1, 2, 2)], stats.lognorm(3)),
    ],
)
def test_many_unbounded_independent_operands_lose_few_steps(operation, operands, truth, steps):
    boxes = [bounds.from_scipy(operand, steps=steps) for operand in operands]
    box = operation(*boxes, dependence="independent")
    low, high = box.quantile(P)
    assert ((low <= truth.ppf(P)) & (truth.ppf(P) <= high)).all()
    middle = P[abs(P - 0.5) < 0.35]
    low, high = box.quantile(middle)
    assert (low > truth.ppf(middle - 4 / steps) - 0.01).all()
    assert (high < truth.ppf(middle + 4 / steps) + 0.01).all()


def test_probabilities():
    assert interval(0, 1).cdf(0.5) == (0, 1)
    assert interval(0, 1).cdf(2) == (1, 1)
    assert interval(0, 1).exceedance(1) == (0, 0)
    low, high = bounds.normal(0, 1).cdf(-5)
    assert low <= 2.8665e-7 <= high < 0.0011
    low, high = bounds.uniform(0, 1).exceedance([0.25, 0.9])
    assert (low <= [0.75, 0.1]).all()
    assert (high >= [0.75, 0.1]).all()
    assert (high - low < 0.0021).all()


def test_rounding_leaves_exact_ends_where_they_are():
    u = bounds.uniform(0, 1)
    assert (u * u).range == (0, 1)
    assert bounds.sqrt(1 - u * u).range == (0, 1)
    assert bounds.evaluate("sqrt(1 - x / 3)", {"x": bounds.uniform(0, 3)}).range == (0, 1)
    assert bounds.log(u).range == (-math.inf, 0)
    assert (1 / u).range == (1, math.inf)
    assert (0 * bounds.normal(0, 1)).range == (0, 0)


def test_means_add_under_any_dependence():
    total = bounds.normal(1, 5) + 2 * bounds.uniform(0, 1) - bounds.from_summary(mean=(3, 4))
    assert total.mean() == (-2, -1)


def test_the_mean_of_a_product_with_an_interval_needs_independence():
    variables = {"x": bounds.uniform(-1, 1), "i": interval(1, 2)}
    assert bounds.evaluate("x * i", variables, dependence="independent").mean() == (0, 0)
    assert bounds.evaluate("x * i", variables).mean().high >= 0.25  # i = 2 just where x > 0


def test_numbers_on_either_side():
    u = bounds.uniform(1, 2)
    assert (np.float64(3) - u).range == (1, 2)
    assert (2**u).range == pytest.approx((2, 4))
    assert sum([u, u]).range == (2, 4)


def test_boxes_of_different_steps():
    low, high = (bounds.uniform(0, 1, steps=300) + bounds.uniform(0, 1, steps=700)).quantile(P)
    assert ((low > P - 0.01) & (low <= P) & (high >= 1 + P) & (high < 1.01 + P)).all()


def test_pairwise_is_wider_than_all_at_once():
    u = bounds.uniform(0, 1, steps=200)
    assert add(u, u, u, pairwise=True).median() == pytest.approx((0.5, 2.5), abs=0.02)
    negated = multiply(-(u + 1), u + 1, u + 1).median()
    assert negated == pytest.approx([-x for x in multiply(u + 1, u + 1, u + 1).median()[::-1]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda u: bounds.log(u - 1), "logarithm"),
        (lambda u: bounds.log(0), "of zero"),
        (lambda u: bounds.sqrt(u - 1), "square root"),
        (lambda u: (u - 1) ** 0.5, "fractional power"),
        (lambda u: (u - 1) ** u, "uncertain power"),
        (lambda u: u / 0, "divisor"),
        (lambda u: u + "1", "not str"),
        (lambda u: u + math.nan, "nan"),
        (lambda u: u.quantile(95), "from 0 to 1"),
        (lambda u: add(u, u, dependence="frechet"), "Choose from"),
        (lambda u: add(u, u, u, dependence="opposite"), "two quantities"),
        (lambda u: bounds.PBox([2, 1], [3, 3]), "ascending"),
        (lambda u: bounds.evaluate("1 / (u - 0.5)", {"u": u}), "u - 0.5: The divisor"),
    ],
)
def test_clear_errors(call, message):
    with pytest.raises((InputError, OptionError), match=message):
        call(bounds.uniform(0, 1))
