"""Plans, against the other questions and against communities whose truth is known."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

import unseen
from unseen import plot

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def moths():
    return unseen.fit(unseen.read(EXAMPLES / "moths.csv", sites=EXAMPLES / "moth-sites.csv"))


def survey_of(table):
    rows = {
        f"site {at}": {f"species {s}": int(row[s]) for s in np.flatnonzero(row)}
        for at, row in enumerate(table)
    }
    return unseen.from_table(rows, sampling="independent", incidence=False)


def total(plan, split="plan"):
    return plan.totals.where(split=split)


@pytest.mark.parametrize(
    "options", [{}, {"new_to": "survey"}, {"aim": "coverage"}, {"at_most": 2}], ids=str
)
def test_the_budget_is_spent_in_whole_numbers(moths, options):
    plan = unseen.plan(moths, budget=1501, **options)
    assert plan["sample"] == list(moths)
    assert {type(extra) for extra in plan["extra"]} == {int}
    assert sum(plan["extra"]) == sum(plan["equal_extra"]) == 1501
    assert max(plan["equal_extra"]) - min(plan["equal_extra"]) == 1
    assert total(plan).value == pytest.approx(sum(plan["value"]))
    assert all(row["low"] <= row["value"] <= row["high"] for row in (*plan, *plan.totals))
    better = "least_coverage" if "aim" in options else "value"
    assert plan.totals[better][0] > plan.totals[better][1]


def test_costs_steps_and_bounds_come_from_the_sites(moths):
    given = {"cost": "price", "fixed_cost": "Travel", "most": "capacity", "step": 25}
    plan = unseen.plan(moths, budget=2000, least={"Dune Slack": 30}, **given)
    for row in plan:
        site = moths.sites[row["sample"]]
        assert row["extra"] % 25 == 0
        assert row["extra"] <= site["capacity"]
        assert row["cost"] == row["extra"] * site["price"] + site["travel"] * (row["extra"] > 0)
    assert 1975 < sum(plan["cost"]) <= 2000
    assert plan.where(sample="Dune Slack")["extra"] == [50]
    assert plan.where(sample="Far Island")["equal_extra"] == [0]  # the journey is over its share


def test_a_plan_in_days_is_that_with_a_days_catch_as_the_step(moths):
    plan = unseen.plan(moths, budget="20 days", so_far="10 days")
    catch = {name: sample.size / 10 for name, sample in moths.items()}
    same = unseen.plan(moths, budget=20, step=catch, cost={n: 1 / x for n, x in catch.items()})
    assert sum(plan["extra_own"]) == 20
    assert plan["extra"] == same["extra"]
    assert plan["value"] == pytest.approx(same["value"])
    assert "20 more days" in plan.notes[0]


def test_samples_with_no_names_follow_predict_and_brute_force():
    counts = {"a": {1: 9, 2: 3, 5: 2}, "b": {1: 30, 2: 12, 3: 9, 9: 5}, "c": {1: 2, 4: 3, 30: 2}}
    fits = unseen.fit({name: unseen.from_frequencies(f) for name, f in counts.items()})
    curves = np.reshape(unseen.new_species(fits, extra=range(0, 210, 10))["value"], (3, -1))
    price, fixed = np.array([2, 3, 1]), np.array([30, 100, 5])
    plans = np.array(list(product(range(21), repeat=3)))
    plans = plans[(10 * plans * price + fixed * (plans > 0)).sum(axis=1) <= 400]
    wanted = plans[curves[range(3), plans].sum(axis=1).argmax()]
    cost, travel = (dict(zip(counts, x.tolist(), strict=True)) for x in (price, fixed))
    plan = unseen.plan(fits, budget=400, cost=cost, fixed_cost=travel, step=10, most=200)
    assert plan["extra"] == (10 * wanted).tolist()
    assert plan["value"] == pytest.approx(curves[range(3), wanted])


def test_rare_species_follow_the_question_of_that_name():
    corbet = unseen.datasets.corbet()
    plan = unseen.plan(corbet, budget=3000, at_most=2)
    wanted = unseen.new_rare_species(corbet, extra=plan["extra"], at_most=2)
    assert plan.value == pytest.approx(wanted.value, rel=0.02)


def test_a_target_of_coverage_takes_what_effort_says(moths):
    plan = unseen.plan(moths, coverage="95%", cost="price")
    assert plan["extra"] == pytest.approx(unseen.effort(moths, coverage=0.95)["value"], abs=1)
    assert total(plan)["budget"] == [sum(plan["cost"])]


def test_a_target_of_species_is_just_met_or_is_noted(moths):
    plan = unseen.plan(moths, new_species=10, most=500)
    met = [row for row in plan if not row["note"]]
    assert 0 < len(met) < len(plan)
    assert all(10 <= row["value"] < 11 for row in met)
    assert all(row["extra"] == 0 for row in plan if row["note"])


def test_a_tiny_sample_is_not_promised_more_than_the_region_holds():
    rng, shares = np.random.default_rng(0), 0.93 ** np.arange(54)
    table = rng.multinomial(400, shares / shares.sum(), size=20)
    table[0] = np.isin(np.arange(54), range(0, 26, 2))  # 13 records, of 13 species
    survey = survey_of(table)
    assert unseen.new_species(survey["site 0"], extra=300).value > 54
    row = unseen.plan(survey, budget=300, least={"site 0": 300}).where(sample="site 0")
    truth = (1 - (1 - shares / shares.sum()) ** 300) @ (table[0] == 0)
    assert row.low <= truth <= row.high <= 45
    assert row.value <= 54 - 13 + 1


def test_a_site_that_is_exhausted_gets_little_among_rich_ones():
    rng, shares = np.random.default_rng(1), 1 / np.arange(1, 301)
    table = rng.multinomial(300, shares / shares.sum(), size=5)
    table[0] = 30 * (np.arange(300) < 10)
    for new_to in ("sample", "survey"):
        assert unseen.plan(survey_of(table), budget=1500, new_to=new_to)["extra"][0] < 30


def test_a_species_that_two_sites_would_find_counts_once():
    rng, shares = np.random.default_rng(2), np.arange(1, 801) ** -1.1
    table = rng.multinomial(500, shares := shares / shares.sum(), size=4)
    plan = unseen.plan(survey_of(table), budget=4000, new_to="survey")
    truth = (1 - (1 - shares) ** 4000) @ ~table.any(axis=0)
    assert total(plan).value == pytest.approx(truth, rel=0.2)
    assert total(plan).low < truth < total(plan).high
    assert total(unseen.plan(survey_of(table), budget=4000)).value > 2 * truth
    apart = survey_of(np.eye(4, dtype=int).repeat(800, axis=1) * np.tile(table, 4))
    each, once = (unseen.plan(apart, budget=4000, new_to=to) for to in ("sample", "survey"))
    assert total(once).value == pytest.approx(total(each).value, rel=0.15)


@pytest.mark.parametrize("options", [{}, {"coverage": 0.9}, {"aim": "coverage"}, {"at_most": 1}])
def test_an_empty_sample_gets_its_least_and_stops_nothing(moths, options):
    empty = survey_of(np.array([[3, 1, 1], [0, 0, 0]]))["site 1"]
    plan = unseen.plan({**moths, "empty": empty}, least=5, **options)
    assert (plan["extra"][-1], plan["note"][-1]) == (5, "The sample is empty.")
    assert np.isnan(plan["value"]).tolist() == [False] * 6 + [True]
    assert unseen.plan(empty, **options)["extra"] == [0]


def test_a_population_is_not_overdrawn():
    plan = unseen.plan(unseen.from_counts([9, 5, 2, 1, 1, 1], population=50), budget=100)
    assert plan["extra"] == [31]
    assert "69 of the budget is left" in plan.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 10, "coverage": 0.9}, "not both"),
        ({"budget": -1}, "budget"),
        ({"budget": 10, "least": 5}, "takes 30, which is over the budget"),
        ({"least": 12, "most": 18, "step": 10}, "No whole number of steps"),
        ({"cost": "prize"}, "Choose from 'price'"),
        ({"cost": {"Chalk Pit": 1}}, "above 0 for 'Alder Carr'"),
        ({"cost": {"Chalk": 1}}, "no such sample"),
        ({"most": {"Chalk Pit": "many"}}, "'many' for 'Chalk Pit'"),
        ({"step": 2.5}, "whole"),
        ({"aim": "fame"}, "not known"),
        ({"new_to": "survey", "at_most": 2}, "Leave one out"),
    ],
)
def test_bad_options_are_named(moths, options, message):
    with pytest.raises(unseen.OptionError, match=message):
        unseen.plan(moths, **options)


def test_new_to_the_survey_needs_names():
    both = dict.fromkeys("ab", unseen.datasets.corbet())
    with pytest.raises(unseen.InputError, match="which species"):
        unseen.plan(both, new_to="survey")


def test_the_figure_has_each_sample_and_both_totals(moths, tmp_path):
    plan = unseen.plan(moths, budget=1500)
    drawn = plot.save(plan, tmp_path / "plan.svg").read_text()
    assert all(name in drawn for name in moths)
    assert f"An equal split finds {round(total(plan, 'equal').value)} new" in drawn
