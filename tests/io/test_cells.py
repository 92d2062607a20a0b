"""Samples from coordinates."""

import csv
import math
from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import unseen
from tests.io.helpers import LATIN, everything, histograms, named_counts, said, tabbed
from unseen.data.lattice import STRIDE, Lattice, bounds_of, is_too_poor
from unseen.io.containers.source import Source
from unseen.io.reduce import cells

CORNERS = [(90, 0), (-90, 10), (0, 180), (0, -180), (10, 0), (0, 10), (89.99, 179.99), (0.7, 0.3)]


def at(points, grid, **options):
    """Each point is a species of its own."""
    columns = {"species": [f"p{n}" for n in range(len(points))]}
    columns |= dict(zip(("lat", "lon"), np.array(points, float).T, strict=True))
    return unseen.from_records(pl.DataFrame(columns), species="species", grid=grid, **options)


def exact_area(west, south, east, north):
    """On WGS 84, in km², by the closed form."""
    a, f = 6378.137, 1 / 298.257223563
    e = math.sqrt(f * (2 - f))

    def q(latitude):
        sine = math.sin(math.radians(latitude))
        return (1 - e * e) * (sine / (1 - (e * sine) ** 2) + math.atanh(e * sine) / e)

    return a * a / 2 * math.radians(east - west) * (q(north) - q(south))


@pytest.mark.parametrize("grid", ["100m", "50km", "333km", "2500km", "0.1deg", "1deg", "7deg"])
def test_every_point_lies_in_its_cell(grid):
    rng = np.random.default_rng(1)
    points = [*CORNERS, *rng.uniform([-90, -180], [90, 180], (300, 2))]
    points += [*rng.uniform([89.9, -180], [90, 180], (20, 2))]
    found = 0
    for sample in at(points, grid).samples:
        west, south, east, north = bounds = bounds_of(sample.labels)
        assert sample.labels["area_km2"] == pytest.approx(exact_area(*bounds), rel=1e-3)
        for name in named_counts(sample):
            y, x = points[int(name[1:])]
            assert south <= y < north or y == north == 90
            assert west <= (-180 if x == 180 else x) < east
            found += 1
    assert found == len(points)


@pytest.mark.parametrize("size", [10, 50, 200])
def test_rows_of_equal_and_nearly_square_cells_cover_the_earth(size):
    lattice, edge = Lattice.of(f"{size}km"), -90
    for row in range(2 * lattice.rows):
        west, south, east, north = bounds = lattice.bounds(row * STRIDE)
        assert (west, south) == (-180, edge)
        assert 360 / (east - west) == pytest.approx(round(360 / (east - west)))
        assert exact_area(*bounds) == pytest.approx(size**2, rel=1e-4)
        assert (north - south) * 111.2 == pytest.approx(size, rel=0.12 if abs(south) > 80 else 0.04)
        edge = north
    assert edge == 90


def test_cells_are_named_for_their_centres_from_north_to_south():
    assert list(at([(-0.5, -0.1), (51, 3), (51.9, 2.2)], "1deg")) == [
        "51.5N 2.5E",
        "51.5N 3.5E",
        "0.5S 0.5W",
    ]


ODD = ["", "NA", "north", "nan", "inf", "51°30'N", "1_0", "0x10", "1d", "1,2,3", "91", "-1e3"]
FINE = {" 10.5 ": 10.5, "10,5": 10.5, "−3,25": -3.25, "+4": 4, "1e1": 10, ".5": 0.5, "7.": 7}


def untidy():
    rng = np.random.default_rng(2)
    rows = [
        (LATIN[rng.geometric(0.3) % 42], f"{y:.1f}".replace(".", ","), f"{x:.1f}", "30", f"v{v}")
        for y, x, v in zip(*rng.uniform(-2, 2, (2, 200)) + 20, rng.integers(0, 9, 200), strict=True)
    ]
    rows += [(LATIN[0], text, "5", "", "v1") for text in [*ODD, *FINE]]
    rows += [(LATIN[1], "0", "0.0", "", "v1"), (LATIN[1], "20", "20", "200000,5", "v1")]
    titles = ["species", "lat", "lon", "uncertainty_m", "visit"]
    return dict(zip(titles, map(list, zip(*rows, strict=True)), strict=True))


def saved(columns, folder):
    with (folder / "records.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return folder / "records.csv"


def aside(survey):
    return next(note for note in survey.notes if note.startswith("Set aside"))


def test_what_has_no_cell_is_set_aside_and_counted(tmp_path):
    columns = untidy()
    survey = unseen.read(saved(columns, tmp_path), grid="1deg", incidence=False)
    for part in (
        "5 records with no coordinates",
        "5 records with coordinates that are not decimal degrees",
        "2 records with impossible coordinates",
        "1 record at 0,0",
        "1 record with an uncertainty larger than a cell",
    ):
        assert part in aside(survey)
    points = [*zip(columns["lat"][:200], columns["lon"], strict=False)]
    points = [(float(y.replace(",", ".")), float(x)) for y, x in points]
    points += [(y, 5) for y in FINE.values()]
    sizes = {(s.labels["south"], s.labels["west"]): s.size for s in survey.samples}
    assert sizes == Counter((math.floor(y), math.floor(x)) for y, x in points)
    kept = unseen.read(tmp_path / "records.csv", grid="1deg", incidence=False, uncertainty="none")
    assert sum(sample.size for sample in kept.samples) == len(points) + 1


@pytest.mark.parametrize("options", [{"grid": "1deg", "incidence": False}, {"unit": "visit"}])
def test_engines_agree(options, tmp_path, monkeypatch):
    columns, options = untidy(), {"grid": "100km", "species": "species"} | options
    expected = unseen.read(path := saved(columns, tmp_path), **options)
    monkeypatch.setattr(Source, "is_small", False)
    table = pa.table(columns)
    frames = pd.DataFrame(columns), pl.DataFrame(columns), table, duckdb.from_arrow(table)
    surveys = [unseen.from_records(frame, **options) for frame in (*frames, columns)]
    for survey in [*surveys, unseen.read(path, **options)]:
        assert everything(survey) == everything(expected)
        assert aside(survey) == aside(expected)
    bare = unseen.read(path, detail=False, **options)
    assert list(histograms(bare).items()) == list(histograms(expected).items())
    assert (aside(bare), dict(bare.sites)) == (aside(expected), dict(expected.sites))


def test_spark_agrees(spark):
    columns = untidy()
    frame = spark.createDataFrame(pd.DataFrame(columns))
    options = {"grid": "100km", "species": "species", "incidence": False}
    found, expected = (unseen.from_records(each, **options) for each in (frame, columns))
    assert (everything(found), aside(found)) == (everything(expected), aside(expected))


@pytest.mark.parametrize("kind", [pa.float32(), pa.float64()])
def test_typed_columns_give_the_cells_of_their_digits(kind):
    lat = pa.array([0.7, 0.3, None, math.nan, math.inf], kind)
    table = pa.table({"species": LATIN[:5], "lat": lat, "lon": pa.array([1, 1, 1, 1, None])})
    for frame in (table, table.to_pandas(), pl.from_arrow(table), duckdb.from_arrow(table)):
        survey = unseen.from_records(frame, species="species", grid="0.1deg")
        assert list(survey) == ["0.75N 1.05E", "0.35N 1.05E"]
        assert "3 records with no coordinates" in said(survey)


def test_exports_are_known(read):
    gbif = """gbifID|species|decimalLatitude|decimalLongitude|coordinateUncertaintyInMeters
        1|Parus major|51.1|4.1|10
        2|Parus major|51.1|4.1|10000
        3|Pica pica|51.1|4.1|10001"""
    [cell] = read(tabbed(gbif), grid="10km").samples
    assert named_counts(cell) == {"Parus major": 2}
    inaturalist = """quality_grade|scientific_name|latitude|longitude|coordinates_obscured
        research|Parus major|51.1|4.1|false
        research|Pica pica|51.1|4.1|true"""
    sizes = [read(tabbed(inaturalist), grid=grid).samples[0].size for grid in ("10km", "50km")]
    assert sizes == [1, 2]
    ebird = """Submission ID|Scientific Name|Count|Latitude|Longitude
        S1|Parus major|2|51.1|4.1
        S2|Parus major|X|51.2|4.1
        S3|Pica pica|1|40.2|4.1"""
    assert [s.units for s in read(tabbed(ebird), grid="1deg").samples] == [2, 1]


def test_plain_records_with_counts_and_decimal_commas(read):
    text = "Art;Anzahl;gps_lat;gps_lon\nParus major;3;51,123;4,5\nPica pica;1;51,9;4,25\n"
    assert histograms(read(text, grid="1deg")) == {"51.5N 4.5E": {1: 1, 3: 1}}


@pytest.mark.parametrize(
    ("headings", "cells", "message"),
    [
        ("lat,lon", "5712345,412345", "projected"),
        ("northing,easting", "5712345,412345", "projected"),
        ("lat,lon", "151.2,-33.9", "swapped"),
        ("lat,lon", "51°30'N,0°7'W", "not plain numbers"),
        ("lat,lon", "10,2{n}0.5", "0 to 360"),
        ("lat,lon", ",", "5 records with no coordinates"),
        ("y,x", "51.5,4.5", "latitude='y'"),
        ("a,b", "51.5,4.5", "Name them with"),
    ],
)
def test_other_coordinates_are_refused(read, headings, cells, message):
    rows = (f"{name},{cells.format(n=n)}\n" for n, name in enumerate(LATIN[:5]))
    with pytest.raises(unseen.InputError, match=message):
        read(f"species,{headings}\n{''.join(rows)}", grid="50km")


@pytest.mark.parametrize(
    "options",
    [
        *({"grid": size} for size in (50, "0km", "1mile", "90deg")),
        {"grid": "1deg", "by": "species"},
        {"grid": "1deg", "latitude": "lon"},
        {"grid": "1deg", "uncertainty": "species"},
        {"latitude": "lat"},
    ],
)
def test_bad_options(read, options):
    with pytest.raises(unseen.OptionError):
        read("species,lat,lon\nParus major,1,2\n", **options)


def test_a_bad_count_is_named_by_its_line(read):
    with pytest.raises(unseen.InputError, match=r"line 3.*'many'"):
        read("species,count,lat,lon\na,1,1,2\nb,many,1,2\nc,2,1,2\n", grid="1deg", count="count")


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr(cells, "MOST_CELLS", 3)
    with pytest.raises(unseen.LimitError, match="larger"):
        at(CORNERS, "1km")


def test_cells_keep_their_place_when_selected_and_saved(tmp_path):
    survey = at(CORNERS, "50km")
    names = list(survey)[1:3]
    again = unseen.read(unseen.save(survey.select(names), tmp_path / "counts.json"))
    assert dict(again.sites) == {name: survey.sites[name] for name in names}


@pytest.mark.parametrize("engine", ["file", "polars"])
def test_a_cell_is_judged_by_its_records_and_not_by_its_herds(engine, tmp_path):
    herds = [("Orcinus orca", 30, 10.5)] * 2 + [("Orcinus orca", 0, 10.5)] * 30
    many = [(LATIN[n % 4], 1 + n % 3, 20.5) for n in range(25)]
    each_once = [(f"Genus s{chr(97 + n)}a", 5 + n, 30.5) for n in range(25)]
    frame = pl.DataFrame(herds + many + each_once, ["species", "count", "lat"], orient="row")
    frame = frame.with_columns(lon=pl.lit(1.5))
    frame.write_csv(path := tmp_path / "herds.csv")
    reader, given = (unseen.read, path) if engine == "file" else (unseen.from_records, frame)
    survey = reader(given, grid="1deg", count="count")
    assert [(s.size, is_too_poor(s)) for s in survey.samples] == [
        (425, True),
        (49, False),
        (60, True),
    ]
    assert "30 records with a count of 0" in said(survey)
    trees = reader(given, grid="1deg", count="count", sampling="independent")
    assert not any(map(is_too_poor, trees.samples))

    names = {"species": "scientificName", "count": "individualCount"}
    frame.rename(names).with_columns(basisOfRecord=pl.lit("HumanObservation")).write_csv(path)
    survey = unseen.read(path, grid="1deg")
    assert [sample.size for sample in survey.samples] == [25, 25, 2]
    assert "30 records of absence" in said(survey)
