"""Plans, against the other questions and against communities whose truth is known."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import unseen
from unseen import plot
from unseen.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def moths():
    return unseen.fit(unseen.read(EXAMPLES / "moths.csv", sites=EXAMPLES / "moth-sites.csv"))


def survey_of(table, sampling="independent"):
    rows = {
        f"site {at}": {f"species {s}": int(row[s]) for s in np.flatnonzero(row)}
        for at, row in enumerate(table)
    }
    return unseen.from_table(rows, sampling=sampling, incidence=False)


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


def test_fractions_for_each_sample_are_kept(moths):
    plan = unseen.plan(moths, budget=10, cost=0.01, fixed_cost=dict.fromkeys(moths, 0.99))
    assert sum(extra + 99 for extra in plan["extra"] if extra) == 1000
    assert unseen.plan(moths, budget=1, least={"East Fen": 0.5})["extra"][4] == 1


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
    assert f"out of reach for {6 - len(met)} of 6 samples" in plan.notes[0]


def test_a_targets_budget_has_the_interval_of_effort(moths):
    plan = unseen.plan(moths["Alder Carr"], coverage=0.9, cost=2).totals
    wanted = unseen.effort(moths["Alder Carr"], coverage=0.9)
    ends = [*plan["budget_low"], *plan["budget_high"]]
    assert ends == pytest.approx([2 * wanted.low, 2 * wanted.high], rel=0.05)


def test_a_targets_budget_holds_the_effort_that_meets_it():
    rng, shares, held = np.random.default_rng(3), 1 / np.arange(1, 501), []
    for _ in range(10):
        table = rng.multinomial(300, shares := shares / shares.sum(), size=4)
        [row] = unseen.plan(survey_of(table), new_species=20).totals
        waits = np.where(table, np.inf, rng.exponential(1 / shares, table.shape))
        held.append(row["budget_low"] <= np.sort(waits)[:, 19].sum() <= row["budget_high"])
        assert row["budget_high"] < 3 * row["budget_low"]
    assert sum(held) >= 9


def test_limits_may_name_the_unit_and_intervals_are_whole(moths):
    plan = unseen.plan(moths, so_far="1000 days", budget="9 days", least="1 day", most="2 days")
    assert sorted(plan["extra_own"]) == [1, 1, 1, 2, 2, 2]
    assert plan.where(sample="Chalk Pit").high == 1  # though two days hold 0.18 individuals


def test_a_total_is_not_below_its_samples():
    sure, vague = {1: 2000, 2: 3000, 3: 3000, 5: 900}, {1: 9000, 2: 900, 3: 90}
    both = {"sure": unseen.from_frequencies(sure), "vague": unseen.from_frequencies(vague)}
    plan = unseen.plan(both, budget="1G")
    assert total(plan).low >= sum(plan["low"])
    assert total(plan).high >= max(plan["high"])


def test_the_order_of_samples_does_not_matter(moths):
    first = {
        "Alder Carr": unseen.read(EXAMPLES / "moths.csv", sampling="independent")["Alder Carr"]
    }
    mixed = {**unseen.read(EXAMPLES / "moths.csv"), **first}
    one, other = (
        unseen.plan(dict(x), new_to="survey") for x in (mixed.items(), reversed(mixed.items()))
    )
    assert one["value"] == pytest.approx(other["value"][::-1], rel=0.01)


def test_species_of_several_sites_are_not_taken_for_clumps():
    rng, shares = np.random.default_rng(4), 0.97 ** np.arange(400)
    table = rng.multinomial(300, shares := shares / shares.sum(), size=30)
    found = total(unseen.plan(survey_of(table, "clumped"), budget=9000, new_to="survey"))
    truth = (1 - (1 - shares) ** 9000) @ ~table.any(axis=0)
    assert found.value == pytest.approx(truth, rel=0.3)


def test_cells_are_never_planned_without_their_species(monkeypatch):
    monkeypatch.setattr("unseen.io.reduce.in_engine.MAX_DETAIL", 10)
    path = EXAMPLES / "occurrences.csv"
    with pytest.raises(unseen.InputError, match="detail=True"):
        unseen.plan(unseen.read(path, grid="300km", detail=False))
    said = CliRunner().invoke(main, ["plan", str(path), "--grid", "300km", "--memory", "200MB"])
    assert "tempered" in said.output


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
    with pytest.raises(unseen.OptionError, match="'empty' can take"):
        unseen.plan({**moths, "empty": empty}, least={"empty": 50}, most=20, **options)


def test_a_population_is_not_overdrawn():
    plan = unseen.plan(unseen.from_counts([9, 5, 2, 1, 1, 1], population=25), budget=100)
    assert plan["extra"] == [6]
    assert "94 of the budget is left" in plan.notes[0]
    assert unseen.plan(plan.source, coverage=1)["extra"] == [6]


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
        ({"step": {"Chalk Pit": 2.5}}, "whole"),
        ({"cost": "2x"}, "no multiple"),
        ({"budget": "6m", "so_far": "9 months"}, "number of months"),
        ({"new_species": 5, "aim": "coverage"}, "Leave one out"),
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
    assert "counted in every sample" in drawn
    assert f"An equal split finds {round(total(plan, 'equal').value)} new" in drawn


def test_the_figure_shows_the_aim_and_targets_out_of_reach(moths, tmp_path):
    plan = unseen.plan(moths, aim="coverage")
    totals = replace(plan, columns=plan.totals.columns)
    assert "Least coverage" in plot.save(totals, tmp_path / "totals.svg").read_text()
    plan = unseen.plan(moths, coverage=0.99, most=300)
    assert "out of reach for 5 of 6" in plot.save(plan, tmp_path / "plan.svg").read_text()
