"""The report with groups, another method, a tree and traits."""

from pathlib import Path

import pytest

import unseen
from tests.pages.test_page import download, words
from unseen.pages.of_diversity import Diversity
from unseen.prose import groups, manuscript

EXAMPLES = Path(__file__).parents[2] / "examples"
QUICK = "chao:replicates=20"


def bees(**options):
    return unseen.read(EXAMPLES / "bees.csv", sites=EXAMPLES / "bee-sites.csv", **options)


def test_pooled_sites_stay_the_replicates(tmp_path):
    survey = bees(by="margin")
    page = unseen.report(survey, tmp_path / "a.html", block="farm", method=QUICK).read_text("utf-8")
    expected = unseen.compare(bees(), group="margin", block="farm", q=[0, 1, 2], method=QUICK)
    found = [float(row["p"]) for row in download(page, "groups-difference")]
    assert found == pytest.approx(expected.where(quantity="difference")["p"])
    assert {row["method"] for row in download(page, "effort")} == {QUICK}
    assert {row["sample"] for row in download(page, "beta")} == set(survey)
    text = words(page)
    assert text.index("Do the groups differ?") < text.index("What was seen")
    for phrase in ("paired t-test", "107 individuals", "20 bootstrap", "Šidák, Z.", "Evenness at"):
        assert phrase in text
    assert 'data-name="compare"' not in page


def test_a_tree_and_traits_each_get_a_section():
    options = {"tree": EXAMPLES / "beetles.nwk", "traits": EXAMPLES / "beetle-traits.csv"}
    survey = unseen.read(EXAMPLES / "beetles.csv").select(["meadow"])
    diversity = Diversity(survey, None, options | {"threshold": "mean"}, {}, None)
    assert list(diversity.relatives()) == ["Phylogenetic diversity", "Functional diversity"]
    assert "Gower" in " ".join(diversity.of_relatives)
    assert options["tree"] in diversity.kinds["tree"][0].paths


@pytest.mark.parametrize(
    ("options", "phrases"),
    [
        ({"group": "margin"}, ["Welch's t-test (Welch 1947)", "analysis of variance"]),
        ({"group": "elevation", "base": "coverage"}, ["slope along", "to 91.4% coverage"]),
        ({"group": "margin", "clump": 2}, ["clumps of about 2 individuals"]),
    ],
)
def test_the_methods_say_what_was_done(options, phrases):
    found = unseen.compare(bees(), method=QUICK, **options)
    text = " ".join(manuscript.of_groups(found))
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert "nan" not in " ".join([text, *groups.findings(found), groups.caption(found)])


def test_a_p_value_keeps_its_side():
    assert [groups.p_value(p) for p in (0.04996, 1e-5)] == ["p = 0.04996", "p < 0.001"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "all"}, "one `method=`"),
        ({"group": "colour"}, "names no column"),
        ({"threshold": 0.3}, "needs `traits=`"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, message):
    with pytest.raises(unseen.OptionError, match=message):
        unseen.report(bees().select(farm="A"), tmp_path / "a.html", **options)
