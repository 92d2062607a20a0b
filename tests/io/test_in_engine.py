"""Every engine, with names and without, against counting by hand."""

import gzip
import tempfile
from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import unseen
from tests.io import test_field_exports as formats
from tests.io.helpers import LATIN, histograms, incidences, named_counts, said, tally
from unseen.io.containers import source
from unseen.io.reduce import duckdb_engine

ODD = 'a."b" * ^$'  # as a heading, it would be SQL or a pattern


def simulate(size=3000):
    rng = np.random.default_rng(5)
    names = [f"{name} {letter}" for name in LATIN for letter in "abcdefgh"]
    shares = rng.lognormal(0, 2, len(names))
    true = rng.choice(names, size, p=shares / shares.sum()).tolist()
    sites, traps = rng.choice(["east", "west"], size).tolist(), rng.integers(20, size=size).tolist()
    counts = rng.integers(4, size=size).tolist()
    clean = list(zip(sites, traps, true, counts, strict=True))
    spell = [str, str, str, str.upper, "{} ".format, lambda name: name.replace(" ", "\u00a0")]
    rows = [(s, t, spell[at % 6](name), n) for at, (s, t, name, n) in enumerate(clean)]
    rows[0] = (rows[0][0].upper(), *rows[0][1:])
    rows += [("east", 77, None, None), ("west", 1, "Amara sp.", 9), ("void", 1, "", 0)]
    rows += [("Total", None, None, 99)]
    rows += [("west", 1, "Isoëtes", 1), ("west", 1, "Isoe\u0308tes", 1)]
    clean += [("west", 1, "Isoëtes", 1)] * 2 + [("west", 1, "Amara sp.", 9)]
    columns = dict(zip(("site", "box", ODD, "n"), map(list, zip(*rows, strict=True)), strict=True))
    return columns, clean


COLUMNS, CLEAN = simulate()
ABUNDANCE = {"void": {}} | {
    site: tally(Counter(name for s, _, name, n in CLEAN if s == site for _ in range(n)).values())
    for site in ("east", "west")
}
INCIDENCE = {"void": (1, {})} | {
    site: (
        units,
        tally(Counter(n for _, n in {(t, n) for s, t, n, k in CLEAN if s == site and k}).values()),
    )
    for site, units in (("east", 21), ("west", 20))
}


def check(count, detail):
    survey = count(species=ODD, count="n", by="site", detail=detail)
    assert histograms(survey) == ABUNDANCE
    assert "2 records with no species" in said(survey)
    vague = count(species=ODD, count="n", by="site", detail=detail, keep_unidentified=False)
    assert "1 record not identif" in said(vague)
    assert vague["west"].size == survey["west"].size - 9
    assert (survey["east"].detail is not None) == bool(detail)
    assert (
        incidences(count(species=ODD, count="n", by="site", unit="box", detail=detail)) == INCIDENCE
    )
    pooled = count(
        species=ODD, count="rows", by="none", where={"site": ["east", "West"]}, detail=detail
    )
    assert pooled["sample"].histogram == tally(Counter(row[2] for row in CLEAN).values())


FRAMES = {
    "pandas": pd.DataFrame,
    "categories": lambda columns: pd.DataFrame(columns).astype(
        {"site": "category", ODD: "category"}
    ),
    "objects": lambda columns: pd.DataFrame(columns, dtype=object),
    "polars": pl.DataFrame,
    "lazy": pl.LazyFrame,
    "pyarrow": pa.table,
    "duckdb": lambda columns: duckdb.from_arrow(pa.table(columns)),
}


@pytest.mark.parametrize("detail", [True, False])
@pytest.mark.parametrize("library", FRAMES)
def test_frames(library, detail):
    frame = FRAMES[library](COLUMNS)
    check(lambda **options: unseen.from_records(frame, **options), detail)


def test_plain_python_records():
    check(lambda **options: unseen.from_records(COLUMNS, **options), True)
    assert unseen.from_records([{"species": "oak"}] * 2)["sample"].histogram == {2: 1}


@pytest.mark.parametrize("form", [list, iter, np.array, pd.Series, pl.Series, pa.array])
def test_one_label_a_record(form):
    assert named_counts(unseen.from_records(form(["a", "b", "a"]))["sample"]) == {"a": 2, "b": 1}


def test_naming_the_species_leaves_the_records_pooled():
    frame = pl.DataFrame({"site": ["b", "a"], "species": ["oak", "oak"]})
    assert list(unseen.from_records(frame)) == ["b", "a"]
    assert list(unseen.from_records(frame, species="species")) == ["sample"]


@pytest.mark.parametrize("detail", [True, False])
@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow", "duckdb"])
@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([5, -1], "is -1"),
        ([0.5, 0.5], r"is 0\.5"),
        ([1, None], "missing"),
        ([1.0, np.nan], "missing"),
    ],
)
def test_a_bad_count_does_not_vanish_in_a_sum(library, detail, counts, message):
    frame = FRAMES[library]({"species": ["oak", "oak"], "n": counts})
    with pytest.raises(unseen.InputError, match=f"'oak'.*{message}"):
        unseen.from_records(frame, detail=detail)


def test_narrow_counts_do_not_overflow():
    frame = pl.DataFrame({"species": ["oak"] * 3, "n": pl.Series([2 * 10**9] * 3, dtype=pl.Int32)})
    assert unseen.from_records(frame)["sample"].size == 6 * 10**9


@pytest.fixture
def large(monkeypatch, tmp_path):
    """Makes any file count as large, and checks that no temporary file is left."""
    monkeypatch.setattr(source.Source, "is_small", False)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert not list(scratch.iterdir())


TEXT = pl.DataFrame(COLUMNS).write_csv()


@pytest.mark.parametrize("detail", [True, False])
@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        gzip.compress(TEXT.encode(), mtime=0),
        ("Catches\n\n" + TEXT.replace(",", ";")).encode(),
        ("Catches\n\n\n" + TEXT).replace("\n", "\r\n").encode("utf-8-sig"),
        ("Catches\n" + TEXT).encode(),
        ("Catches\r\r" + TEXT).encode(),
        TEXT.replace("\n", "\r\n", 9).encode() + b"\nSource: a simulation\n",
        TEXT.encode("utf-16"),
    ],
    ids=range(8),
)
def test_large_text_files(read, large, tmp_path, content, detail):
    (tmp_path / "g1.csv").write_text("species\ndecoy\n")
    check(lambda **options: read(content, "g[1].csv", **options), detail)


@pytest.mark.parametrize("detail", [True, False])
@pytest.mark.parametrize("name", ["DARWIN", "ARCHIVE", "INATURALIST", "EBIRD", "MY_EBIRD"])
def test_a_formats_rules_hold_at_any_size(read, request, name, detail):
    small = incidences(read(getattr(formats, name)))
    request.getfixturevalue("large")
    assert incidences(read(getattr(formats, name), detail=detail)) == small


def test_a_large_file_cut_for_a_look_within_a_character(read):
    content = "species,n\n" + "".join(f"ééé{n % 7}é,{n % 3}\n" for n in range(200_000))
    for encoding in "utf-8", "utf-16", "cp1252":
        assert named_counts(read(content.encode(encoding))["sample"]).keys() >= {"ééé0é"}


def test_grouped_digits_in_a_large_file(read, large):
    assert read("species;n\noak;1.000\nash;2\nelm;1\n")["sample"].size == 1003


@pytest.mark.parametrize("detail", [True, False])
def test_parquet(tmp_path, detail):
    (folder := tmp_path / "n=7").mkdir()
    pl.DataFrame(COLUMNS).write_parquet(folder / "it's [1]*.parquet")
    check(lambda **options: unseen.read(folder / "it's [1]*.parquet", **options), detail)
    pl.DataFrame(COLUMNS).write_parquet(tmp_path / "parts", partition_by="site")
    check(lambda **options: unseen.read(tmp_path / "parts", **options), detail)


def test_a_table_in_parquet(tmp_path):
    pl.DataFrame({"species": LATIN[:3], "a": [3, 1, 0], "b": [1, 1, 2]}).write_parquet(
        tmp_path / "t"
    )
    assert named_counts(unseen.read(tmp_path / "t")["a"]) == {LATIN[0]: 3, LATIN[1]: 1}


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (RuntimeError("Query interrupted"), KeyboardInterrupt),
        (duckdb.OutOfMemoryException("no room"), unseen.LimitError),
        (duckdb.IOException("No space left on device"), unseen.InputError),
    ],
)
def test_spill_is_removed_however_counting_ends(read, large, monkeypatch, fault, raised):
    def fail(database, frame):
        (database.scratch.folder / "spilled").write_text("rows")
        raise fault

    monkeypatch.setattr(duckdb_engine.Database, "keep", fail)
    with pytest.raises(raised):
        read("species,n\noak,1\n")


def test_spark_equals_duckdb(spark, tmp_path):
    path = tmp_path / "records.parquet"
    pl.DataFrame(COLUMNS).write_parquet(path)
    frame = spark.read.parquet(str(path)).repartition(4)
    for options in ({"count": "n"}, {"count": "n", "unit": "box"}):
        survey = unseen.from_records(frame, species=ODD, by="site", detail=False, **options)
        assert incidences(survey) == incidences(
            unseen.read(path, species=ODD, by="site", **options)
        )
        assert survey["east"].detail is None
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3  # with the driver
