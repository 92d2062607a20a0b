"""Beta diversity: the peers' values, exact cases, ranges, and a known truth."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import unseen
from benchmarks.accuracy.beta import CASES, beta_trial, scored

PEERS = Path(__file__).parents[1] / "methods/peers/related"
RNG = np.random.default_rng(4)
SHARES = RNG.lognormal(0, 1.3, 80) * RNG.lognormal(0, 1, (6, 80))
SHARES /= SHARES.sum(axis=1, keepdims=True)
TABLE = RNG.multinomial([300, 200, 400, 300, 250, 500], SHARES)
SCALED = ("1-C", "1-U", "1-V", "1-S", "turnover", "nestedness")


def survey_of(table, names="abcdefgh", **how):
    rows = ({f"s{at}": int(x) for at, x in enumerate(row)} for row in table)
    samples = (unseen.from_counts(row, **how) for row in rows)
    return dict(zip(names, samples, strict=False))


def values(result):
    return dict(zip(result["quantity"], result["value"], strict=True))


SURVEY = survey_of(TABLE)


def test_chao_gives_the_values_of_inext_beta3d():
    survey = unseen.read(PEERS / "counts.csv")
    found = unseen.beta(survey, q=[0, 1, 2], coverage=[0.8, 0.95, 0.99], method="chao")
    cases = csv.DictReader((PEERS / "between.csv").read_text().splitlines())
    cases = [case for case in cases if case["question"] == "beta"]
    assert len(cases) == 63
    for case in cases:
        row = found.where(
            quantity=case["quantity"], q=float(case["q"]), coverage=float(case["coverage"])
        )
        assert row.value == pytest.approx(float(case["value"]), rel=float(case["tolerance"]))


def test_chao_merges_the_units_of_incidence_in_order():
    plots = RNG.random((3, 10, 80)) < 8 * SHARES[:3, None]
    sites = {
        f"{at}": unseen.from_table(own, incidence=True).samples[0] for at, own in enumerate(plots)
    }
    how = {"q": 1, "coverage": 0.9, "method": "chao"}
    gamma, joint = (
        unseen.diversity(unseen.from_counts(counts, units=10), **how).value
        for counts in (plots.any(axis=0).sum(axis=0), plots.sum(axis=1).ravel())
    )
    found = values(unseen.beta(sites, **how))
    assert (found["gamma"], found["alpha"]) == pytest.approx((gamma, joint / 3))
    sites["short"] = unseen.from_table(plots[0, :6], incidence=True).samples[0]
    assert "as many units" in unseen.beta(sites, quantity="beta", **how).note
    assert 1 < unseen.beta(sites, q=1, quantity="beta").value < 4


@pytest.mark.parametrize("coverage", [0.7, 0.98])
def test_gamma_is_the_diversity_of_the_pool(coverage):
    table, how = RNG.multinomial(150, SHARES[:3]), {"q": [0, 1, 2], "coverage": coverage}
    pool = unseen.diversity(unseen.from_counts(table.sum(axis=0)), **how)
    gamma = unseen.beta(survey_of(table), quantity="gamma", **how)
    assert gamma["value"] == pytest.approx(pool["value"], rel=2e-3)


def test_sites_that_share_nothing_are_wholly_different():
    table = np.kron(np.eye(3, dtype=int), RNG.multinomial(200, SHARES[0]))
    for row in unseen.beta(survey_of(table), q=[0, 0.5, 2], coverage=[0.6, 0.95]):
        expected = {"beta": 3, "nestedness": 0}.get(row["quantity"], 1)
        assert row["quantity"] in ("alpha", "gamma") or row["value"] == pytest.approx(expected)


@pytest.mark.parametrize("shares", [[1], [0.6, 0.3, 0.1], SHARES[0]], ids=["one", "three", "many"])
def test_one_community_sampled_unequally_does_not_differ(shares):
    survey = survey_of(RNG.multinomial([20_000, 50_000, 100_000], shares))
    result = unseen.beta(survey, q=[0, 1, 2], coverage=0.95, quantity="beta")
    assert result["value"] == pytest.approx([1] * 3, abs=0.03)


def test_a_nested_pair_has_no_turnover():
    table = RNG.multinomial(5000, [[1 / 40] * 40, [0.1] * 10 + [0] * 30])
    found = values(unseen.beta(survey_of(table), coverage=0.999))
    assert (found["turnover"], found["nestedness"]) == pytest.approx((0, 30 / 50), abs=0.02)


@pytest.mark.parametrize("seed", range(15))
def test_odd_tables_keep_every_range(seed):
    rng = np.random.default_rng(seed)
    sites, species = rng.integers(2, 5), rng.choice([1, 2, 5, 60])
    table = rng.poisson(rng.lognormal(rng.uniform(-2, 3), 1.5, (sites, species)))
    table[:, 0] += 2
    how = {"units": int(table.max()) + 1} if seed % 3 == 0 else {"sampling": "clumped"}
    survey = survey_of(table, min_count=1, **how)
    result = unseen.beta(survey, q=[0, 0.5, 1, 3, 100], coverage=[0.3, 0.9, 1], min_size=2)
    for row in result:
        if np.isnan(row["value"]):
            assert row["note"]
            continue
        name = row["quantity"]
        least, most = (1, sites) if name == "beta" else (0, 1 if name in SCALED else np.inf)
        assert least <= row["low"] <= row["value"] <= row["high"] <= most, row
    found = values(result.where(q=0, coverage=0.9))
    assert found["alpha"] * found["beta"] == pytest.approx(found["gamma"], nan_ok=True)
    assert found["turnover"] + found["nestedness"] == pytest.approx(found["1-C"], nan_ok=True)


@pytest.mark.parametrize("kind", ["counts", "twins", "totals", "units", "sparse units"])
def test_names_and_the_order_of_sites_units_and_species_do_not_matter(kind):
    rng = np.random.default_rng(8)
    if "units" in kind:
        each = 1.5 if "sparse" in kind else 10
        sites = [rng.random((n, 80)) < each * p for n, p in zip((20, 30, 45), SHARES, strict=False)]
    else:  # twins have the same counts, of other species
        sites = [rng.permutation(TABLE[0]), *TABLE[:2]] if kind == "twins" else TABLE

    def answer(**how):
        species, turned = rng.permutation(80), [sites[at] for at in rng.permutation(len(sites))]
        if "units" in kind:
            tables = (rng.permutation(own)[:, species] for own in turned)
            made = (unseen.from_table(own, incidence=True).samples[0] for own in tables)
            survey = dict(zip("abc", made, strict=True))
        else:
            units = {"units": 200} if kind == "totals" else {}
            survey = survey_of(np.array(turned)[:, species], **units)
        found = unseen.beta(survey, q=[0, 1], **how)
        return np.array([found[column] for column in ("value", "low", "high")])

    first = answer()
    assert np.isfinite(first).all()
    for _ in range(3):
        assert answer() == pytest.approx(first, rel=1e-6)
    assert answer(rng=1) != pytest.approx(first, rel=1e-6)


@pytest.mark.parametrize("method", ["mixture", "chao"])
def test_turnover_that_is_held_at_zero_has_a_note_and_an_interval(method):
    """One site is the other with a dominant species, so their pool seems poorer than it."""
    shares = np.array([SHARES[0], 0.3 * SHARES[0] + 0.7 * (np.arange(80) == 0)])
    survey = survey_of(np.random.default_rng(0).multinomial(20_000, shares))
    found = unseen.beta(survey, coverage=0.8, method=method)
    turnover = found.where(quantity="turnover")
    assert turnover.value == turnover.low == 0 < turnover.high
    assert "held at 0" in turnover.note
    assert not found.where(quantity="beta").note


@pytest.mark.parametrize("method", ["mixture", "chao"])
@pytest.mark.parametrize(
    "table",
    [np.kron(np.eye(2, dtype=int), TABLE[0]), [TABLE[0]] * 2, [[35, 18, 12], [30, 21, 11]]],
    ids=["disjoint", "copies", "abundant"],
)
def test_every_interval_has_width(table, method):
    found = unseen.beta(survey_of(table), q=[0, 1], coverage=[0.8, 0.97], method=method)
    assert [row for row in found if not row["low"] < row["high"]] == []


def test_groups_and_pairs_are_their_own_sites_alone():
    how = {"q": 1, "coverage": 0.9, "quantity": "1-C"}
    records = [
        {"site": site, "habitat": "wet" if site in "ab" else "dry" if site < "f" else "bog"}
        | {"species": f"s{at}", "count": int(count)}
        for site, row in zip("abcdef", TABLE, strict=True)
        for at, count in enumerate(row)
        if count
    ]
    survey = unseen.from_records(records, by="site", sampling="independent")
    alone = unseen.beta(survey.select(["a", "b"]), **how).value
    groups = unseen.beta(survey, group="habitat", **how)
    assert (groups["sample"], groups["sites"]) == (["wet", "dry", "bog"], [2, 3, 1])
    assert groups.where(sample="wet").value == pytest.approx(alone)
    assert "two sites" in groups.where(sample="bog").note
    matrix = unseen.beta(survey, pairs=True, **how).to_matrix()
    assert matrix.loc["a", "b"] == pytest.approx(alone)
    assert list(matrix.index) == list(matrix.columns) == list("abcdef")
    squareform(matrix.to_numpy())  # refuses all but exact symmetry and a zero diagonal


def test_the_command_prints_the_matrix(cli, tmp_path):
    names = ["note", "=sum", "a, b"]
    with (path := tmp_path / "records.csv").open("w") as file:
        rows = ([names[site], f"s{at}", x] for (site, at), x in np.ndenumerate(TABLE[:3]) if x)
        csv.writer(file).writerows([["site", "species", "count"], *rows])
    how = "beta", path, "--matrix"
    printed = cli(*how, "--format", "csv", "--plot", tmp_path / "m.svg")
    head, *rows = csv.reader(io.StringIO(printed.stdout))
    assert head == ["", *(row[0] for row in rows)]
    expected = unseen.beta(unseen.read(path), pairs=True).to_matrix()
    assert (np.array(rows)[:, 1:].astype(float) == expected.to_numpy()).all()
    assert cli(*how, "--q", "0,1").exit_code == 2


def test_lists_give_the_classical_indices():
    present = TABLE > 0
    lists = unseen.from_table(present, incidence=True)
    pairs = unseen.beta(lists, pairs=True, quantity="all")
    assert pairs.where(quantity="1-C")["value"] == pytest.approx(pdist(present, "dice"))
    assert pairs.where(quantity="1-U")["value"] == pytest.approx(pdist(present, "jaccard"))
    simpson = pdist(present, lambda a, b: 1 - a @ (1.0 * b) / min(a.sum(), b.sum()))
    assert pairs.where(quantity="turnover")["value"] == pytest.approx(simpson)
    whittaker = present.any(axis=0).sum() / present.sum(axis=1).mean()
    assert unseen.beta(lists, quantity="beta").value == pytest.approx(whittaker)
    with pytest.raises(unseen.OptionError, match="no coverage"):
        unseen.beta(lists, coverage=0.9)


def test_shallow_sites_are_named_and_set_aside():
    survey = SURVEY | survey_of([[3, 1], [0, 0]], ["tiny", "bare"])
    result = unseen.beta(survey)
    assert result["value"] == unseen.beta(SURVEY)["value"]
    assert any("'tiny', 'bare'" in note for note in result.notes)
    assert set(unseen.beta(survey, min_size=2)["sites"]) == {7}
    assert set(unseen.beta({name: survey[name] for name in ("f", "tiny")})["sites"]) == {2}


def test_presences_read_as_counts_get_no_estimate():
    result = unseen.beta(survey_of(TABLE > 0), quantity="beta")
    assert np.isnan(result.value)
    assert "incidence=True" in result.note


def test_workers_change_nothing():
    survey = unseen.from_table(np.vstack([TABLE, TABLE[:3] + 1]), min_count=1)
    assert unseen.beta(survey, pairs=True, workers=2) == unseen.beta(survey, pairs=True, workers=1)


def test_filtered_counts_get_no_estimate():
    result = unseen.beta(survey_of(TABLE * (TABLE > 1), min_count=2), quantity="beta")
    assert np.isnan(result.value)
    assert "singletons" in result.note


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (SURVEY["a"], {}, "two sites"),
        ({"a": SURVEY["a"], "b": unseen.datasets.corbet()}, {}, "which species"),
        (SURVEY | survey_of([[1, 2]], "z", units=3), {}, "all of abundance"),
        (SURVEY, {"pairs": True, "group": "habitat"}, "not both"),
        (SURVEY, {"group": "habitat"}, "no column"),
        (SURVEY, {"quantity": "bray"}, "turnover"),
        (SURVEY, {"quantity": "turnover", "q": 1}, "order 0"),
        (survey_of([[10**9, 1], [1, 1]]), {}, "10\\^9"),
        (unseen.from_table(np.full((501, 2), 2)), {"pairs": True}, "limit is 500"),
    ],
)
def test_refusals(data, options, message):
    with pytest.raises(unseen.UnseenError, match=message):
        unseen.beta(data, **options)


@pytest.mark.parametrize("case", ["Identical, unequal depth", "Different, clumped"])
def test_intervals_hold_the_truth(case):
    scores = scored(beta_trial, CASES[case], "mixture", 8, 7)
    assert np.mean([held for _, held, _ in scores.values()]) > 0.9


@pytest.mark.parametrize(
    "options", [{}, {"q": [0, 1], "coverage": [0.6, 0.7, 0.8, 0.9]}, {"pairs": True}]
)
def test_figures_name_what_they_show(options, tmp_path):
    drawn = unseen.plot.save(unseen.beta(SURVEY, **options), tmp_path / "beta.svg").read_text()
    assert "1-C" in drawn


@pytest.mark.parametrize("table", [TABLE, np.array([[2, 0], [1, 1]])])
def test_the_limits_of_alpha_are_possible(table):
    found = unseen.beta(survey_of(table, sampling="clumped"), q=[0, 2])
    alpha, gamma = (found.where(quantity=name) for name in ("alpha", "gamma"))
    assert np.all(np.array(alpha["high"]) <= gamma["high"])
    assert min(alpha["low"]) >= 1


def test_rarefying_breaks_up_clumps():
    """So deep sites that share little are not said to be possibly alike."""
    table = np.random.default_rng(1).multinomial([150, *[5000] * 5], SHARES)
    found = unseen.beta(survey_of(table, sampling="clumped"), q=1, quantity="beta", min_size=2)
    assert found.low > 1


@pytest.mark.parametrize("question", [unseen.beta, unseen.shared_species])
def test_unnamed_counts_of_unequal_length_are_not_matched_by_place(question):
    sites = {"a": unseen.from_counts([9, 4, 1, 1]), "b": unseen.from_counts([7, 3, 2, 1, 1])}
    with pytest.raises(unseen.InputError, match="which species"):
        question(sites)


def test_the_split_has_the_colour_of_order_zero():
    sites = dict(zip("123456", "xxxyyy", strict=True))
    survey = unseen.from_table(TABLE, species_in="columns", sites=sites)
    axes = np.ravel(unseen.beta(survey, q=[0, 1], group="group").plot())
    first, *_, last = ({line.get_color() for line in ax.lines} for ax in axes[0].figure.axes)
    assert last <= first


def grouped_by(labels, **how):
    sites = {"site": list("123456"), "area": np.repeat(labels, 2).tolist()}
    survey = unseen.from_table(TABLE, species_in="columns", sites=pd.DataFrame(sites))
    return unseen.beta(survey, group="area", method="chao", **how)


def test_numeric_groups_are_sorted_and_drawn_at_their_values():
    result = grouped_by([100, 9, 20.5], quantity="beta")
    assert result["sample"] == ["9", "20.5", "100"]
    ax = result.plot()
    assert ax.get_xlabel() == "area"
    assert ax.lines[0].get_xydata().T.tolist() == [[9, 20.5, 100], result["value"]]


def test_named_groups_keep_their_order_on_a_titled_axis():
    ax = grouped_by(["wet", "dry", "bog"], quantity="beta").plot()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["wet", "dry", "bog"]
    assert ax.get_ylabel() == "area"


@pytest.mark.parametrize("labels", [None, [f"a very long name of habitat {x}" for x in "abc"]])
def test_labels_leave_room_for_the_panels(labels):
    how = {"q": [0, 1, 2], "coverage": [0.8, 0.9]}
    result = grouped_by(labels, **how) if labels else unseen.beta(SURVEY, method="chao", **how)
    figure = result.plot().figure
    figure.draw_without_rendering()
    for ax in figure.axes:
        assert ax.get_position().width > 0.25
        assert ax.xaxis.label.get_window_extent().x1 < figure.bbox.x1
