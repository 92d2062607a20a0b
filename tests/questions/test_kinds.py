"""Phylogenetic and functional diversity."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import unseen
from benchmarks.accuracy.related import trial
from unseen.questions.common import kinds

EXAMPLES = Path(__file__).parents[2] / "examples"
BEETLES = unseen.read(EXAMPLES / "beetles.csv")
DATED, MEASURED = {"tree": EXAMPLES / "beetles.nwk"}, {"traits": EXAMPLES / "beetle-traits.csv"}
TREE = "(((a:1,b:1):2,c:3):1,(d:2,e:2):2);"
BRANCHES = {"a": 1, "b": 1, "ab": 2, "c": 3, "abc": 1, "d": 2, "e": 2, "de": 2}
COUNTS = {"a": 4, "b": 1, "c": 2, "d": 1, "e": 1}
SAMPLE = unseen.from_counts(COUNTS)

RNG = np.random.default_rng(3)
NAMES = [f"s{at}" for at in range(60)]
PLOTS = pd.DataFrame(RNG.poisson(RNG.lognormal(-2, 1.5, 60), (20, 60)), columns=NAMES)
TOTALS = PLOTS.sum().to_dict()
STAR = {"tree": f"({','.join(f'{name}:7' for name in NAMES)});"}
UNLIKE = {"traits": pd.DataFrame(1 - np.eye(60), NAMES, NAMES), "threshold": 0.5}
SAMPLES = {
    "abundance": unseen.from_counts(TOTALS),
    "clumped": unseen.from_counts(TOTALS, sampling="clumped"),
    "filtered": unseen.from_counts(TOTALS, min_count=2),
    "finite": unseen.from_counts(TOTALS, population=1000),
    "singletons": unseen.from_counts(dict.fromkeys(NAMES, 1)),
    "incidence": unseen.from_table(PLOTS, incidence=True),
}


def faith(species):
    return sum(length for tips, length in BRANCHES.items() if set(tips) & set(species))


def observed(data=SAMPLE, q=0, **options):
    return unseen.diversity(data, q=q, size="1x", **options)


@pytest.mark.parametrize(
    ("data", "draws"),
    [
        (SAMPLE, "aaaabccde"),
        (
            unseen.from_records(
                {"plot": list("11223334"), "species": list("abacadeb")}, unit="plot", units=6
            ),
            ["ab", "ac", "ade", "b", "", ""],
        ),
    ],
)
def test_rarefaction_is_the_mean_faiths_pd_of_all_subsamples(data, draws):
    sizes = range(1, len(draws) + 1)
    means = [np.mean([faith("".join(part)) for part in combinations(draws, m)]) for m in sizes]
    for method in "chao", "rarefaction":
        found = unseen.curve(data, size=list(sizes), tree=TREE, method=method)
        assert 4 * np.array(found["value"]) == pytest.approx(means)


def test_order_2_is_raos_entropy_transformed():
    p = np.array(list(COUNTS.values())) / 9
    apart = np.array([[faith(a + b) / 4 - 1 for a in COUNTS] for b in COUNTS])
    assert observed(q=2, tree=TREE).value == pytest.approx(1 / (1 - p @ apart @ p))


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("unlike", [STAR, UNLIKE], ids=["tree", "traits"])
def test_species_that_are_all_unlike_give_the_answer_for_species(name, unlike):
    for place in {"size": [1, "0.5x", "1x", "3x"]}, {"coverage": 0.9}, {}:
        asked = {"q": [0, 0.5, 1, 2], **place}
        plain, found = (unseen.diversity(SAMPLES[name], **asked, **o) for o in ({}, unlike))
        assert found["value"] == pytest.approx(plain["value"], rel=1e-7, nan_ok=True)
        for limit, sign in ("low", -1), ("high", 1):
            ours, theirs = np.array(found[limit]), np.array(plain[limit])
            assert not (sign * ours < sign * theirs - 1e-6).any()
            if name != "singletons":
                assert ours == pytest.approx(theirs, rel=0.12)


@pytest.mark.parametrize("options", [DATED, MEASURED, MEASURED | {"threshold": "mean"}])
def test_curves_rise_with_effort_fall_with_order_and_stay_under_the_species(options):
    asked = {"q": [0, 0.5, 1, 2], "points": 12, "end": "10x"}
    found, plain = (unseen.curve(BEETLES["meadow"], **asked, **o) for o in (options, {}))
    value, low, high = (np.reshape(found[name], (4, -1)) for name in ("value", "low", "high"))
    assert (np.diff(value) > -1e-9).all()
    assert (np.diff(value, axis=0) < 1e-9).all()
    assert ((low <= value) & (value <= high)).all()
    assert (value.ravel() <= np.array(plain["value"]) + 1e-9).all()


def test_intervals_hold_a_known_truth():
    rng = np.random.default_rng(0)
    found = np.array([[*trial(rng, at % 2, ["tree"], ["mixture"])] for at in range(10)])
    _, low, high = found[:, 0, 0].swapaxes(0, 1)
    assert ((low <= 1 + 1e-6) & (high >= 1 - 1e-6)).mean() > 0.87
    assert np.median(high / low) < 1.3


def test_the_depth_is_that_of_the_whole_survey():
    near, far = unseen.from_counts({"a": 2, "b": 1}), unseen.from_counts({"C": 3})
    assert observed(near, tree=TREE).value == 2
    both = observed({"near": near, "far": far}, tree=TREE)
    assert (both["tree_depth"], both["value"]) == ([3, 3], pytest.approx([4 / 3, 1]))
    assert observed(far, tree=TREE).value == 1


@pytest.mark.parametrize(("depth", "length"), [(0.5, 2.5), (2.5, 10.5), (4, 14), (10, 20)])
def test_a_given_depth_cuts_the_tree_or_adds_a_stem(depth, length):
    assert observed(tree=TREE, tree_depth=depth).value == pytest.approx(length / depth)


def test_a_tree_that_is_not_ultrametric_is_used_as_it_stands():
    found = observed(tree="((a:1,b:5,c:-0.1):1,(d:2,e:2):2);")
    assert found.value == pytest.approx(13 / 6)
    assert "not ultrametric: its tips lie 1 to 6 from the root" in repr(found)
    assert "Negative branch lengths (1)" in repr(found)
    assert "ultrametric" not in repr(observed(tree=TREE))


def test_lengths_are_needed_only_between_the_species_found():
    assert observed(tree=f"({TREE[:-1]},(x,y));").value == 3.5
    with pytest.raises(unseen.InputError, match=r"on the way to 'a' and 'b'.*equal_lengths=True"):
        observed(tree="((a:1,b:1),c:1,d:1,e:1);")
    assert observed(tree="((a,b),c,d,e);", equal_lengths=True).value == 3


def test_a_threshold_and_its_mean():
    sample, traits = unseen.from_counts({"a": 6, "b": 2}), {"a": 0, "b": 1, "unfound": 4}
    found = observed(sample, traits=traits, threshold=0.5)
    assert found.value == pytest.approx(6 / 7 + 2 / 5)
    assert observed(sample, traits=traits, threshold="mean")["threshold"] == [2 * 12 / 64 / 4]


def test_the_auc_does_not_depend_on_the_unit_of_large_distances():
    apart = abs(np.subtract.outer(*[np.array([0, 1, 3, 7, 8.3])] * 2))
    a, b = (observed(traits=pd.DataFrame(apart * x, [*COUNTS], [*COUNTS])) for x in (1, 1 / 8.3))
    assert a.value == pytest.approx(b.value)


def test_the_cap_on_units_is_noted_where_it_matters():
    traits = {name: at for at, name in enumerate(NAMES)}
    wide, narrow = (observed(SAMPLES["incidence"], traits=traits, threshold=x) for x in (1, 0.01))
    assert wide.value == pytest.approx((PLOTS > 0).sum(axis=1).mean())
    assert ("capped" in wide.note, narrow.note) == (True, "")


@pytest.mark.parametrize(
    "options",
    [{"tree": "((A:1,b:1):1,(c:1,Dd:1):1);"}, {"traits": dict(zip("abc", "xyy", strict=True))}],
)
def test_missing_species_are_listed_or_left_out(options):
    with pytest.raises(unseen.InputError, match=r"2 of the 5 species.*22.*'d', 'e'.*drop_missing"):
        observed(**options)
    found = unseen.curve(SAMPLE, drop_missing=True, **options)
    rest = unseen.curve(unseen.from_counts({"a": 4, "b": 1, "c": 2}), **options)
    assert found.columns == rest.columns
    assert "Left out" in repr(found)


def test_a_sample_that_cannot_answer_does_not_stop_the_others():
    data = {
        "named": SAMPLE,
        "bare": unseen.from_frequencies({1: 3, 2: 1}),
        "totals": unseen.from_counts(COUNTS, units=5),
        "emptied": unseen.from_counts({"z": 2}),
    }
    found = observed(data, tree=TREE, drop_missing=True)
    assert np.isnan(found["value"]).tolist() == [False, True, True, True]
    assert all(found["note"][1:])
    assert observed(data["totals"], traits=dict(zip("abcde", "vwxyz", strict=True))).value > 4.9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tree": TREE, "traits": {"a": 1}}, "not both"),
        ({"tree": TREE, "index": "shannon", "q": None}, "not both"),
        ({"threshold": 0.2}, "needs `traits=`"),
        ({"tree": TREE, "trait_columns": "x"}, "needs `traits=`"),
        ({"traits": {"a": 1}, "tree_depth": 3}, "needs `tree=`"),
        ({"drop_missing": True}, "needs `tree=` or `traits=`"),
        ({"tree": TREE, "tree_depth": 0}, "above 0"),
        ({"traits": {"a": 1}, "threshold": "median"}, "mean or auc"),
        ({"tree": "(x:1,y:1);"}, "No species of the data is in the tree"),
        ({"tree": "(a:1,a:1,b:1);"}, "'a' is in the tree 2 times"),
        ({"tree": "(a:0,b:0,c:0,d:0,e:0);"}, "has no length"),
        ({"traits": {n: {"xy"[n == "a"]: 2} for n in COUNTS}}, "no distance from 'a' to 'b'"),
        ({"data": unseen.datasets.corbet(), "tree": TREE}, "only histograms"),
        ({"data": unseen.from_counts({"a b": 1, "a_b": 2}), "tree": "(A_B:1,c:1);"}, "one name"),
    ],
)
def test_what_is_refused(options, message):
    with pytest.raises(unseen.UnseenError, match=message):
        observed(**options)


@pytest.mark.parametrize(("keyword", "given"), [("tree", TREE), ("traits", COUNTS)])
def test_the_limits(monkeypatch, keyword, given):
    monkeypatch.setattr(kinds, f"MAX_WITH_{keyword.upper()}", 4)
    with pytest.raises(unseen.LimitError, match=r"up to 4 species.* 5\."):
        observed(**{keyword: given})


def test_a_deep_sample_has_the_spread_of_the_delta_method():
    counts = np.array([4_000_001, 900_000, 2_500_000, 70_000, 1_300_000])
    p = counts / counts.sum()
    apart = np.array([[faith(a + b) / 4 - 1 for a in COUNTS] for b in COUNTS])
    error = np.sqrt(np.cov(2 * apart @ p, aweights=p, ddof=0) / counts.sum()) / (1 - p @ apart @ p)
    sample = unseen.from_counts(dict(zip(COUNTS, counts.tolist(), strict=True)))
    found = observed(sample, q=2, tree=TREE, method="chao:replicates=2000")
    assert np.log(found.high / found.low) / 3.92 == pytest.approx(error, rel=0.1)


@pytest.mark.parametrize(
    ("flags", "options", "name"),
    [
        (["--tree-depth", 50], DATED | {"tree_depth": 50}, "Mean phylogenetic diversity"),
        (["--trait-columns", "diet,wings"], MEASURED | {"trait_columns": ["diet", "wings"]}, "AUC"),
        (["--threshold", 0.2], MEASURED | {"threshold": 0.2}, "Functional diversity"),
    ],
)
def test_the_command_the_heading_and_the_axis(cli, flags, options, name):
    found = unseen.curve(BEETLES, points=3, **options)
    flag, path = next(iter(options.items()))
    asked = "--points", 3, f"--{flag}", path, *flags, "--format", "json"
    rows = json.loads(cli("curve", EXAMPLES / "beetles.csv", *asked).stdout)["rows"]
    assert [row["high"] for row in rows] == found["high"]
    assert name in found.to_text().splitlines()[0]
    assert name in found.plot(Figure().subplots()).get_ylabel().replace("\n", " ")
    assert path.absolute() in found.source.paths  # so no output replaces it
