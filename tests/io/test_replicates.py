"""A sample that `by` pools keeps its sites."""

import numpy as np
import pandas as pd
import pytest

import unseen
from unseen.data.parts import parts_of

COUNTS = np.random.default_rng(3).poisson(np.geomspace(0.2, 20, 30), (6, 30))
SITES = pd.DataFrame(
    {"site": list("abcdef"), "habitat": ["wood", "heath"] * 3, "block": list("xxyyzz")}
)
TABLE = pd.concat([SITES, pd.DataFrame(COUNTS).add_prefix("Carabus sp")], axis=1)
RECORDS = TABLE.melt(list(SITES), var_name="species", value_name="count").query("count > 0")
PLOTS = pd.concat([RECORDS.assign(plot=1), RECORDS[::2].assign(plot=2)])


def read(tmp_path, frame, **options):
    frame.to_csv(tmp_path / "data.csv", index=False)
    return unseen.read(tmp_path / "data.csv", **options)


def sites_of(survey):
    return {
        part.name: (sample.name, part.species, part.effort, part.labels["block"])
        for sample in survey.samples
        for part in parts_of(sample)
    }


def expected(efforts):
    rows = zip(SITES.itertuples(), (COUNTS > 0).sum(axis=1), efforts, strict=True)
    return {site.site: (site.habitat, seen, effort, site.block) for site, seen, effort in rows}


@pytest.mark.parametrize("heading", ["site", "plot"])
@pytest.mark.parametrize("incidence", [None, False])
@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize("frame", [TABLE, RECORDS], ids=["table", "records"])
def test_the_sites_stay(tmp_path, frame, joined, incidence, heading):
    options = {"by": "habitat", "incidence": incidence}
    if joined:
        frame = frame.drop(columns=["habitat", "block"])
        options["sites"] = SITES.rename(columns={"site": heading})
    survey = read(tmp_path, frame.rename(columns={"site": heading}), **options)
    assert sites_of(survey) == expected(COUNTS.sum(axis=1))
    for detail in (True, False):
        saved = unseen.save(survey, tmp_path / "counts.json", detail=detail)
        assert sites_of(unseen.read(saved)) == sites_of(survey)


def test_a_frame_keeps_them():
    survey = unseen.from_records(RECORDS, species="species", by="habitat")
    assert sites_of(survey) == expected(COUNTS.sum(axis=1))


def test_plots_stay_the_units_of_their_sites(tmp_path):
    assert sites_of(read(tmp_path, PLOTS, by="habitat")).keys() == set("abcdef")
    assert not sites_of(read(tmp_path, PLOTS, by="site", unit="plot"))
    assert not sites_of(read(tmp_path, PLOTS.query("block == 'x'"), by="habitat"))


def test_visits_are_no_sites(tmp_path):
    visits = RECORDS.assign(visit=RECORDS.site.map(ord)).drop(columns=["site", "block"])
    assert not sites_of(read(tmp_path, visits, by="habitat", unit="visit"))


def test_a_filter_reaches_the_sites(tmp_path):
    survey = read(tmp_path, TABLE, by="habitat", min_count=2)
    assert sites_of(survey)["a"][1] == (COUNTS[0] > 1).sum()


def test_a_variant_of_a_groups_name_does_not_split_a_site(tmp_path):
    records = RECORDS.copy()
    records.iloc[-1, records.columns.get_loc("habitat")] = "Heath."
    assert sites_of(read(tmp_path, records, by="habitat")) == expected(COUNTS.sum(axis=1))
