"""Random untidy records give one survey, whichever engine counts them."""

import csv
from collections import Counter
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest

import unseen
from tests.io.helpers import LATIN, everything, incidences, said
from unseen.io.containers.source import Source
from unseen.io.reduce import engine, in_engine

NAMES = [*LATIN[:14], "οδος", 'İzmir\'s "snail", \\d', "Isoëtes"]
VARIANTS = {"οδος": "ΟΔΟΣ", "Isoëtes": "Isoe\u0308tes"}
SITES = {
    "ridge": ("heath", 410.5, "001"),
    "Åby": ("wood", 12.0, "1"),
    "bog 10": ("heath", 3.0, "2"),
}
READINGS = [
    {"by": "site", "incidence": False},
    {"by": "site", "unit": "visit", "ignore": "when"},
    {"by": "site", "unit": "visit", "order": "when"},
    {"by": ["site", "year"], "unit": "visit", "order": "visit"},
    {"by": "none", "unit": "site", "where": {"year": 2021}},
    {"by": "site"},
]


def simulate(seed, size=150):
    rng = np.random.default_rng(seed)
    rows = []
    for _ in range(size):
        site, visit = str(rng.choice(list(SITES))), int(rng.integers(1, 13))
        name = NAMES[min(int(rng.geometric(0.2)) + visit // 3, len(NAMES)) - 1]
        name = rng.choice(
            [name, VARIANTS.get(name, name.upper()), f" {name}.", "Amara sp.", "Total", None],
            p=[0.5, 0.25, 0.1, 0.05, 0.05, 0.05],
        )
        when = date(2021, 5, 1) + timedelta(visit * 5 % 7 + int(rng.integers(2)))
        habitat, height, code = SITES[site]
        site = site.upper() if rng.random() < 0.2 else site
        habitat = rng.choice([habitat, habitat.upper(), None], p=[0.8, 0.1, 0.1])
        year, n, sex = (int(x) for x in rng.integers([2020, 0, 0], [2022, 4, 2]))
        rows.append((site, float(visit), when, year, name, n, habitat, height, code, bool(sex)))
    titles = ["site", "visit", "when", "year", "taxon", "n", "habitat", "height", "code", "male"]
    return dict(zip(titles, map(list, zip(*rows, strict=True)), strict=True))


def as_csv(columns, folder):
    with (folder / "records.csv").open("w", encoding="utf-8", newline="") as file:
        visits = {
            "visit": map(int, columns["visit"]),
            "height": (f"{h:g}" for h in columns["height"]),
        }
        csv.writer(file).writerows([columns, *zip(*(columns | visits).values(), strict=True)])
    return folder / "records.csv"


def large_csv(columns, folder, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Source, "is_small", False)
        return unseen.read(as_csv(columns, folder), **options)


def parquet(columns, folder, **options):
    pyarrow.parquet.write_table(pa.table(columns), folder / "records.parquet", row_group_size=20)
    return unseen.read(folder / "records.parquet", **options)


def in_frame(make):
    def count(columns, folder, ignore=None, **options):
        kept = {title: cells for title, cells in columns.items() if title != ignore}
        return unseen.from_records(make(kept), **options)

    return count


ENGINES = {
    "large csv": large_csv,
    "parquet": parquet,
    "dict": in_frame(dict),
    "pandas": in_frame(pd.DataFrame),
    "polars": in_frame(pl.DataFrame),
    "lazy": in_frame(pl.LazyFrame),
    "pyarrow": in_frame(pa.table),
    "duckdb": in_frame(lambda columns: duckdb.from_arrow(pa.table(columns))),
}


def check(count, columns, folder, reading):
    options = {"species": "taxon", "count": "n", **reading}
    small, found = (
        unseen.read(as_csv(columns, folder), **options),
        count(columns, folder, **options),
    )
    assert everything(found) == everything(small)
    assert everything(unseen.read(unseen.save(found, folder / "saved.json"))) == everything(small)
    assert found.notes[-1] == small.notes[-1]  # what was set aside
    if "order" not in reading:
        bare = count(columns, folder, detail=False, **options)
        assert list(incidences(bare).items()) == list(incidences(small).items())
        assert [s.labels for s in bare.samples] == [s.labels for s in small.samples]
        assert bare.notes[-1] == small.notes[-1]
    return found


@pytest.mark.parametrize("seed", range(len(READINGS)))
@pytest.mark.parametrize("library", ENGINES)
def test_one_answer(library, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "BATCH", 7)
    monkeypatch.setattr(in_engine, "PREVIEW", 3 + 30 * (seed % 2))
    check(ENGINES[library], simulate(seed), tmp_path, READINGS[seed])


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_one_answer_on_spark(spark, seed, tmp_path):
    def on_spark(columns):
        pyarrow.parquet.write_table(pa.table(columns), tmp_path / "spark.parquet")
        return spark.read.parquet(str(tmp_path / "spark.parquet"))

    columns = simulate(seed)
    if seed == 2:  # ties go by name on Spark
        columns = pl.DataFrame(columns).sort("visit").to_dict(as_series=False)
    survey = check(in_frame(on_spark), columns, tmp_path, READINGS[seed])
    assert ("keeps no order" in said(survey)) == (seed > 0)
    if seed == 0:
        with pytest.raises(unseen.InputError, match="in every row"):
            in_frame(on_spark)(MERGED, tmp_path, by="site")


@pytest.mark.parametrize("by", ["none", "site"])
@pytest.mark.parametrize("library", ENGINES)
def test_tidy_records_need_no_verdicts(library, by, tmp_path):
    columns = {"site": ["b", "a", "b"], "taxon": ["oak", "oak", "ash"], "n": [2, 1, 2]}
    columns |= {"visit": [1, 1, 1], "height": [1, 2, 1]}
    survey = ENGINES[library](columns, tmp_path, species="taxon", count="n", by=by, detail=False)
    expected = [{2: 2}, {1: 1}] if by == "site" else [{2: 1, 3: 1}]
    assert [sample.histogram for sample in survey.samples] == expected


def test_that_answer_is_right(tmp_path):
    columns = simulate(0, 600)
    survey = unseen.read(
        as_csv(columns, tmp_path), species="taxon", count="n", by="site", incidence=False
    )
    assert dict(survey.sites) == {
        name: dict(zip(("habitat", "height", "code"), labels, strict=True))
        for name, labels in SITES.items()
    }
    true = {
        spelling: name
        for name in NAMES
        for spelling in (name, VARIANTS.get(name, name.upper()), f" {name}.")
    }
    true["Amara sp."] = "Amara sp."
    expected = Counter()
    for site, name, n in zip(columns["site"], columns["taxon"], columns["n"], strict=True):
        if site.lower() == "ridge" and name in true:
            expected[true[name]] += n
    assert survey["ridge"].histogram == Counter((+expected).values())


MERGED = {
    "site": ["a", None, " ", None, "b", None, None],
    "species": [LATIN[at] for at in (0, 1, 2, 0, 0, 1, 3)],
    "n": [1, 2, 3, 1, 1, 2, 1],
    "soil": ["clay", None, None, None, "peat", None, None],
    "sex": [None, "male", None, None, None, None, "female"],
    "family": ["Aidae", "Bidae", None, None, "Aidae", "Bidae", "Didae"],
    "class": ["adult", "adult", "adult", "larva", "adult", "adult", "adult"],
}


def as_plain_csv(columns, folder, **options):
    pl.DataFrame(columns).write_csv(folder / "plain.csv")
    return unseen.read(folder / "plain.csv", **options)


def as_large_csv(columns, folder, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Source, "is_small", False)
        return as_plain_csv(columns, folder, **options)


ANY_COLUMNS = {**ENGINES, "csv": as_plain_csv, "large csv": as_large_csv}


@pytest.mark.parametrize("library", ANY_COLUMNS)
def test_merged_cells_stray_remarks_and_families(library, tmp_path):
    survey = ANY_COLUMNS[library](MERGED, tmp_path, species="species", count="n", by="site")
    assert {name: sample.size for name, sample in survey.items()} == {"a": 7, "b": 4}
    assert dict(survey.sites) == {"a": {"soil": "clay"}, "b": {"soil": "peat"}}
    families = dict(zip(LATIN, ["Aidae", "Bidae", None, "Didae"], strict=False))
    assert dict(survey.species) == {name: {"family": own} for name, own in families.items()}
    assert "same as the one above" in said(survey)


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow", "duckdb", "parquet"])
def test_columns_that_no_file_could_hold(library, tmp_path):
    columns = {"site": ["a", "b"], "species": ["oak", "ash"], "soil": ["clay", "peat"]}
    columns |= {"shape": [b"\xff\x00", b"\xfe"], "family": [b"\xff", b"\xfe"]}
    if library != "parquet":  # in which a duration is a plain number
        columns |= {"spent": [timedelta(2), timedelta(1)]}
        with pytest.raises(unseen.InputError, match="needs numbers or dates"):
            ENGINES[library](columns, tmp_path, species="species", unit="site", order="spent")
    survey = ENGINES[library](columns, tmp_path, species="species", count="rows", by="site")
    assert (survey.sites.columns, survey.species.columns) == (["soil"], [])


@pytest.mark.parametrize("library", list(ENGINES)[1:])
def test_zoned_times_owe_nothing_to_the_machine(library, tmp_path):
    late = datetime(2021, 5, 31, 23, 30, tzinfo=ZoneInfo("America/Los_Angeles"))
    columns = {"trap": ["a", "b"], "species": ["oak", "oak"], "at": [late, late + timedelta(1)]}
    duckdb.execute("SET TimeZone = 'Asia/Tokyo'")
    try:
        survey = ENGINES[library](columns, tmp_path, species="species", unit="trap", order="at")
    finally:
        duckdb.execute("RESET TimeZone")
    in_utc = library in ("duckdb", "parquet")
    first = "2021-06-01T06:30:00" if in_utc else "2021-05-31T23:30:00"
    assert (str(survey["sample"].design.date[0]), "in UTC" in said(survey)) == (first, in_utc)


def test_drift_is_the_same_in_a_file_padded_until_it_is_large(read):
    rng = np.random.default_rng(1)
    visits = [f"v{number}" for number in rng.permutation(30)]
    rows = [
        (visit, f"kind {at + rng.integers(12)}")
        for at, visit in enumerate(visits)
        for _ in range(20)
    ]

    def drift(padding):
        text = "".join(f"{visit},{name},{'z' * padding}\n" for visit, name in rows)
        survey = read("visit,species,notes\n" + text, unit="visit")
        assert survey["sample"].design.names == visits
        return unseen.backtest(survey, method="good-toulmin", hide=0.5, repeats=1)["drift_p"][-1]

    assert drift(1) == drift(4000) == 0.001
