from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import unseen
from tests.io.helpers import everything

TABLE = pd.DataFrame(
    np.random.default_rng(2).poisson(np.linspace(0.2, 4, 12), (6, 12)),
    index=pd.Index(list("abcdef"), name="site"),
    columns=[f"sp{at}" for at in range(12)],
).assign(habitat=["wood", "bog", "Wood", None, "bog", "wood"], year=[2020, 2021] * 3)
SURVEY = unseen.from_table(TABLE)


@pytest.mark.parametrize(
    ("names", "labels", "kept"),
    [
        (None, {"habitat": "wood"}, "af"),
        (None, {"habitat": "WOOD"}, "acf"),
        (None, {"habitat": ["BOG", None]}, "bde"),
        (None, {"habitat": "wood", "year": "2020"}, "a"),
        (None, {"year": np.array([2021.0])}, "bdf"),
        (None, {"site": "b"}, "b"),
        (["e", "a"], {}, "ae"),
    ],
)
def test_select(names, labels, kept):
    part = SURVEY.select(names, **labels)
    assert dict(part.sites) == {name: SURVEY.sites[name] for name in kept}
    assert part.samples == tuple(SURVEY[name] for name in kept)
    assert part.notes[0] == SURVEY.notes[0]
    assert any(note.startswith(f"Then kept {len(kept)} of the 6 sites") for note in part.notes)
    assert ("Left out the habitat 'Wood'" in part.notes[-1]) == (labels.get("habitat") == "wood")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"soil": "clay"}, "no column 'soil'. Choose from 'habitat', 'year'"),
        ({"habitat": ["wood", "bgo"]}, "'bgo'.*Choose from 'wood', 'bog'"),
        ({"habitat": "boggy"}, "Did you mean 'bog'"),
        ({"yaer": 2020}, "Did you mean 'year'"),
        ({"habitat": None, "year": 2020}, "all these conditions"),
    ],
)
def test_a_selection_that_finds_nothing(labels, message):
    with pytest.raises(unseen.OptionError, match=message):
        SURVEY.select(**labels)


def test_groupby():
    groups = {key: "".join(part) for key, part in SURVEY.groupby("habitat").items()}
    assert groups == {"wood": "af", "bog": "be", "Wood": "c", None: "d"}
    assert list(SURVEY.groupby("habitat", "year")["wood", 2020]) == ["a"]
    assert SURVEY.groupby(["habitat", "year"]) == SURVEY.groupby("habitat", "year")


def test_a_question_takes_groups_of_units():
    groups = unseen.from_table(TABLE, incidence=True).groupby("year")
    assert [list(group) for group in groups.values()] == [["2020"], ["2021"]]
    together = unseen.richness(groups, method="chao2")
    assert list(together["sample"]) == ["2020", "2021"]
    assert list(together["value"]) == [
        unseen.richness(g, method="chao2").value for g in groups.values()
    ]
    with pytest.raises(unseen.InputError, match=r"'2020' holds 3 samples.*`by=`"):
        unseen.richness(SURVEY.groupby("year"))


def test_units_of_the_same_name_in_several_samples():
    first = unseen.from_table(TABLE, incidence=True)["sample"]
    second = unseen.from_table(TABLE.assign(habitat="heath"), incidence=True)["sample"]
    survey = unseen.Survey([replace(first, name="x"), replace(second, name="y")])
    assert len(survey.sites) == 12
    assert [survey.sites[name]["habitat"] for name in ("x / a", "y / a")] == ["wood", "heath"]
    for name, units in ("y", [6]), ("a", [1, 1]), ("x / a", [1]):
        assert [sample.units for sample in survey.select(name).samples] == units


def test_a_table_of_labels_shows_its_rows():
    assert SURVEY.sites.columns == ["habitat", "year"]
    assert "b: {'habitat': 'bog', 'year': 2021}" in repr(SURVEY.sites)
    assert repr(SURVEY.species).endswith("and 2 more")


@pytest.mark.parametrize("min_count", [1, 2])
def test_sites_that_are_units_are_selected_as_if_read_alone(min_count):
    options = {"incidence": True, "min_count": min_count}
    part = unseen.from_table(TABLE, **options).groupby("year")[2021]
    [alone] = unseen.from_table(TABLE[TABLE.year == 2021], **options).samples
    assert everything(part) == everything(unseen.Survey([replace(alone, name="2021")]))


def test_units_that_are_not_listed_cannot_be_shared_out():
    with pytest.raises(unseen.InputError, match="all its units"):
        unseen.from_table(TABLE, units=9).select(year=2021)


def test_the_tables_follow_the_samples():
    other = unseen.from_counts({"elm": 1, "sp11": 2}, name="z")
    survey = unseen.Survey([SURVEY["b"], other])
    assert survey.sites.by_heading == {"habitat": ["bog", None], "year": [2021, None]}
    assert set(survey.species) == {*SURVEY.select("b").species, "elm"}
    assert survey.sites.to_pandas().loc["b", "habitat"] == "bog"


def test_a_fit_of_all_the_units_is_not_used_for_some():
    survey = unseen.from_table(TABLE, incidence=True)
    parts = (data.select(year=2021) for data in (survey, unseen.fit(survey)))
    plain, fitted = (list(unseen.new_species(part, extra=3)["value"]) for part in parts)
    assert fitted == plain
