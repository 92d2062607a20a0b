"""Which column joins a table of sites, and its other columns as options."""

import io

import numpy as np
import pandas as pd
import pytest

import unseen
from tests.io.helpers import LATIN, everything, incidences, named_counts, said

NUMBERED = f"site,{LATIN[0]},{LATIN[1]}\n1,1,2\n2,1,0\n3,0,3\n"


def test_the_key_is_found_by_its_heading(read):
    from_r = io.StringIO('"",site,habitat\n1,3,bog\n2,1,forest\n3,2,open\n')
    survey = read(NUMBERED, sites=from_r)
    assert survey.sites["1"] == {"habitat": "forest"}
    assert "to the samples, by 'site'" in said(survey)


def test_numbers_do_not_match_by_chance(read):
    with pytest.raises(unseen.InputError, match=r"no row for '1', '2', '3'.* in 'site'"):
        read(NUMBERED, sites={"site": [11, 12, 13], "visits": [3, 1, 2]})
    with pytest.raises(unseen.InputError, match="no row for"):
        unseen.from_table(np.eye(3, dtype=int), sites={"soil": list("xyz"), "block": [2, 1, 3]})


def test_two_keys_that_disagree(read):
    with pytest.raises(unseen.AmbiguousInputError, match=r"'id'.*'rank'"):
        read(NUMBERED, sites={"rank": [1, 2, 3], "id": [3, 1, 2], "soil": list("xyz")})


def test_a_mapping_of_sites_to_groups(read):
    assert read(NUMBERED, sites={1: "BP", 2: "PP", 3: "BP"}).sites["2"] == {"group": "PP"}


def test_labels_of_units_are_not_dropped_silently(read):
    with pytest.raises(unseen.InputError, match="detail=True"):
        read(NUMBERED, incidence=True, detail=False, sites={1: "BP", 2: "PP", 3: "BP"})


def simulate():
    rng, size = np.random.default_rng(0), 300
    records = pd.DataFrame(
        {
            "site": rng.choice(list("abcdef"), size),
            "plot": rng.integers(1, 4, size),
            "year": rng.integers(2020, 2022, size),
            "species": rng.choice(LATIN, size),
            "n": rng.integers(1, 4, size),
        }
    )
    sites = {"site": list("fedcba"), "habitat": ["wood", "bog"] * 3, "rank": [3, 1, 2, 6, 5, 4]}
    return records, pd.DataFrame(sites)


RECORDS, SITES = simulate()


@pytest.mark.parametrize("named", [False, True])
def test_a_row_for_each_plot_of_each_site(named):
    records = RECORDS.assign(plot=RECORDS.site + RECORDS["plot"].astype(str)) if named else RECORDS
    plots = records[["plot", "site"]].drop_duplicates().reset_index(drop=True)
    plots["code"] = plots.site + "-" + plots["plot"].astype(str)
    survey = unseen.from_records(records, by="site", unit="plot", sites=plots)
    assert len(survey.sites) == 18
    assert survey.sites["b2" if named else "b / 2"]["code"] == ("b-b2" if named else "b-2")
    assert incidences(survey.select("c")) == {"c": (3, survey["c"].histogram)}


def test_a_row_for_each_site_in_all_its_years():
    survey = unseen.from_records(RECORDS, by=["site", "year"], incidence=False, sites=SITES)
    assert [survey.sites[f"c / {year}"]["rank"] for year in (2020, 2021)] == [6, 6]


@pytest.mark.parametrize(
    "options",
    [
        {"by": "habitat", "incidence": False},
        {"by": "habitat", "incidence": False, "detail": False},
        {"by": ["year", "habitat"], "incidence": False},
        {"by": "habitat", "unit": "site"},
        {"by": "habitat", "unit": "site", "units": 5},
        {"by": ["habitat", "year"], "unit": "site"},
        {"by": "habitat", "unit": "year"},
        {"by": "habitat", "unit": ["site", "plot"]},
        {"by": "habitat", "unit": "site", "order": "rank"},
        {"by": "none", "unit": "site", "order": "rank"},
        {"by": "none", "unit": "site", "where": {"habitat": "BOG"}},
        {"by": "site", "unit": "plot", "where": {"habitat": "bog", "year": 2020}},
    ],
    ids=str,
)
def test_its_columns_serve_as_if_the_records_had_them(read, options):
    def counts(survey):
        return {name: s.detail and named_counts(s) for name, s in survey.items()}

    joined = read(RECORDS.to_csv(index=False), sites=SITES, **options)
    merged = read(RECORDS.merge(SITES, how="left").to_csv(index=False), **options)
    assert (incidences(joined), counts(joined)) == (incidences(merged), counts(merged))
    in_frame = unseen.from_records(RECORDS, species="species", sites=SITES, **options)
    assert everything(in_frame) == everything(joined)
    for name, sample in joined.items():
        if "order" in options or options.get("unit") == "year":
            ours, theirs = sample.design, merged[name].design
            assert (ours.names, list(ours.position)) == (theirs.names, list(theirs.position))


def test_its_columns_serve_for_tables_and_saved_counts(read, tmp_path):
    table = RECORDS.pivot_table("n", "site", "species", "sum", fill_value=0)
    totals = RECORDS.merge(SITES).groupby("habitat").n.sum().to_dict()
    saved = unseen.save(unseen.from_table(table), tmp_path / "saved.json")
    for survey in (
        unseen.from_table(table, sites=SITES, by="habitat"),
        read(table.to_csv(), sites=SITES, by="habitat"),
        read(table.T.to_csv(), sites=SITES, by="habitat"),
        unseen.read(saved, sites=SITES, by="habitat"),
    ):
        assert {name: sample.size for name, sample in survey.items()} == totals
    assert list(read(table.to_csv(), sites=SITES, where={"rank": [1, 6]})) == ["c", "e"]
    in_units = read(table.to_csv(), sites=SITES, by="habitat", incidence=True, order="rank")
    assert in_units["bog"].design.names == ["e", "a", "c"]


def test_the_column_of_the_data_comes_first(read):
    survey = read(RECORDS.to_csv(index=False), sites=SITES.assign(year=1999), where={"year": 2021})
    assert sum(sample.size for sample in survey.samples) > 0
    assert "where 'year' is not '2021'" in said(survey)


def test_histograms_cannot_be_put_together(tmp_path):
    survey = unseen.from_records(RECORDS, incidence=False)
    saved = unseen.save(survey, tmp_path / "saved.json", detail=False)
    with pytest.raises(unseen.InputError, match="must name their species"):
        unseen.read(saved, sites=SITES, by="habitat")
