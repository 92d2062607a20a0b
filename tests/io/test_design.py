"""The order of the units, and the labels of sites and species."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import unseen
from tests.io.helpers import LATIN, everything, said
from unseen.io.dates import as_seconds
from unseen.io.numbers import as_values


def visits(*when, **options):
    records = {"visit": list("abcdef")[: len(when)], "species": ["oak"] * len(when), "date": when}
    return unseen.from_records(records, species="species", unit="visit", **options)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *(
            (text, "2021-05-31")
            for text in (
                "2021-05-31",
                "31/5/2021",
                "5/31/2021",
                "31.05.2021",
                "2021/5/31",
                "May 31st, 2021",
                "31 MAY 2021",
                "5/31/21",
                "31/05/21",
                "31.05.21",
                "20210531",
                "31052021",
                "5312021",
                "2021-05-31/2021-06-02",
            )
        ),
        ("2021-05-03T14:05:09.5+02:00", "2021-05-03T14:05:09"),
        ("5/31/2021 12:30 AM", "2021-05-31T00:30"),
        ("5/31/2021 2:30 PM", "2021-05-31T14:30"),
        ("03-May-21", "2021-05-03"),
        ("31-May-68", "1968-05-31"),
        ("22/07/31", "2031-07-22"),
        ("Mar.90", "1990-03-01"),
        ("Mar-00", "2000-03-01"),
        ("May 1850", "1850-05-01"),
        ("2021-05", "2021-05-01"),
    ],
)
def test_dates_as_people_type_them(text, meant):
    assert as_seconds([text]) == [np.datetime64(meant, "s").astype(int)]


@pytest.mark.parametrize(
    ("when", "names", "position"),
    [
        ([30, -2, 7], "bca", [-2, 7, 30]),
        ([19700201, 19700102, 19700105], "bca", [1, 4, 31]),
        ([10000003, 10000001, 10000002], "bca", [10000001, 10000002, 10000003]),
        (["10", "09", "10"], "bac", [9, 10, 10]),
        ([0.5, 0.25, 9], "bac", [0, 1, 2]),
        (["13/1/1970", "2/1/1970", "1/2/1970"], "bac", [1, 12, 31]),
        (["1970-01-02 18:00", "1970-01-02 06:00", "1969-12-31 23:00"], "cba", [-1, 1, 1]),
    ],
)
def test_positions_keep_what_was_read(when, names, position):
    design = visits(*when, order="date")["sample"].design
    assert ("".join(design.names), design.position.tolist()) == (names, position)


def test_a_unit_takes_its_earliest_date(read):
    text = "trap,species,day\nb,oak,2020-03-01\na,ash,2020-04-01\na,elm,2020-02-01\na,oak,\n"
    sample = read(text, unit="trap", order="day")["sample"]
    assert sample.design.date.astype("M8[D]").astype(str).tolist() == ["2020-02-01", "2020-03-01"]
    assert (sample.design.names, sample.detail.unit.tolist()) == (["a", "b"], [0, 0, 0, 1])


@pytest.mark.parametrize(
    ("when", "message"),
    [
        (["2021-05-01", "spring"], "'spring' is no date"),
        (["2021-05-01", "2021-02-30"], "'2021-02-30' is no date"),
        (["13/01/2021", "01/13/2021"], "not written as the others"),
        (["Mar.15", "Jan.20"], "may be a day or a year"),
    ],
)
def test_an_unclear_order_is_refused_if_given_and_otherwise_unknown(when, message):
    with pytest.raises(unseen.InputError, match=message):
        visits(*when, order="date")
    survey = visits(*when)
    assert (survey["sample"].design.names, survey["sample"].design.position) == (["a", "b"], None)
    assert message in said(survey)


@pytest.mark.parametrize(
    "when", [["03/04/2021", "01/05/2021"], ["03042021", "01052021"], ["21-05-28", "20-05-29"]]
)
@pytest.mark.parametrize("order", ["date", None])
def test_dates_whose_two_readings_differ_in_order_are_asked_about(when, order):
    with pytest.raises(unseen.AmbiguousInputError, match="two ways") as caught:
        visits(*when, order=order)
    ways = [visits(*when, order=order, **choice)["sample"] for choice in caught.value.choices]
    assert [sample.design.names for sample in ways] == [["a", "b"], ["b", "a"]]


def test_dates_whose_two_readings_agree_give_an_order_and_no_date():
    design = visits("01/05/2021", "01/04/2021")["sample"].design
    assert (design.names, design.position.tolist(), design.date) == (["b", "a"], [0, 1], None)


@pytest.mark.parametrize("when", [["2021.9", "2021.10"], ["31.05", "1.06"], ["310521", "010621"]])
def test_numbers_under_date_need_not_rise_with_time(when):
    survey = visits(*when)
    assert (survey["sample"].design.names, survey["sample"].design.position) == (["a", "b"], None)
    assert "need not rise with time" in said(survey)


@pytest.mark.parametrize(
    "when", [[2021, 2020], [202101, 202012], [44400.5, 44347], ["01062021", "31052021"]]
)
def test_numbers_that_surely_rise_with_time(when):
    survey = visits(*when)
    assert survey["sample"].design.names == ["b", "a"]
    assert "in 'date'." in said(survey)


def test_an_undated_unit_comes_last_in_its_own_sample(read):
    text = "site,visit,species,date\n"
    text += "x,a,oak,2021-05-03\nx,b,oak,\nx,c,oak,2021-05-01\n"
    text += "y,a,oak,2021-05-03\ny,c,oak,2021-05-01\n"
    x, y = read(text, unit="visit").samples
    assert (x.design.names, x.design.position, y.design.names) == (list("cab"), None, ["c", "a"])
    assert any("1 unit with no 'date'" in note for note in unseen.coverage(x, method="chao").notes)
    assert not y.notes
    with pytest.raises(unseen.InputError, match="'b' of 'x' has no value"):
        read(text, unit="visit", order="date")


def test_ties_keep_the_order_of_the_input(read):
    text = "month,year,species\nApr.91,1991,oak\nMar.90,1990,oak\nAug.90,1990,oak\n"
    for order, told in ("year", "numbers in 'year'. Some tie"), ("month", "dates in 'month'."):
        survey = read(text, unit="month", order=order)
        assert survey["sample"].design.names == ["Mar.90", "Aug.90", "Apr.91"]
        assert told in said(survey)


def test_a_day_is_not_taken_for_a_blank_month(read):
    text = "trap,species,year,month,day\na,oak,2021,3,2\nb,oak,2021,,5\nc,oak,2021,NA,6\n"
    dates = read(text, unit="trap")["sample"].design.date
    assert dates.astype("M8[D]").astype(str).tolist() == ["2021-01-01", "2021-01-01", "2021-03-02"]
    with pytest.raises(unseen.OptionError, match="Leave it out for columns headed year"):
        read(text, unit="trap", order=["year", "month", "day"])


def test_a_blank_date_in_a_table_is_not_filled_from_above(read):
    text = f"plot,date,{LATIN[0]},{LATIN[1]}\na,2021-05-01,1,2\nb,,1,0\nc,2020-01-01,0,3\n"
    with pytest.raises(unseen.InputError, match="'b' has no value"):
        read(text, incidence=True, order="date")


@pytest.mark.parametrize("title", ["seq", "percent"])
def test_the_order_is_no_count(read, title):
    text = f"plot,species,{title}\na,{LATIN[0]},3\na,{LATIN[1]},3\nb,{LATIN[0]},1\n"
    assert read(text, unit="plot", order=title)["sample"].design.names == ["b", "a"]


def test_the_order_of_a_table_by_position(read):
    frame = pd.DataFrame({"plot": ["p", "q"], "round": [2, 1], LATIN[0]: [1, 3], LATIN[1]: [0, 2]})
    for survey in (
        read(frame.to_csv(index=False), incidence=True, order="2"),
        unseen.from_table(frame, incidence=True, order=2),
    ):
        assert (survey["sample"].design.names, survey["sample"].species) == (["q", "p"], 2)


def test_units_that_are_not_listed_leave_the_order_of_the_rest(tmp_path):
    unseen.save(visits(2, 1, order="date", units=3), tmp_path / "saved.json")
    sample = unseen.read(tmp_path / "saved.json")["sample"]
    assert (sample.units, sample.design.position.tolist()) == (3, [1, 2])


def test_the_order_of_a_table(read):
    rows = f"plot,round,{LATIN[0]},{LATIN[1]}\np1,20,1,0\np2,10,3,2\np3,15,0,1\n"
    columns = f"species,p1,p2,p3\nround,20,10,15\n{LATIN[0]},1,3,0\n{LATIN[1]},0,2,1\n"
    for text in rows, columns:
        sample = read(text, incidence=True, order="round")["sample"]
        assert (list(sample.design.names), sample.species) == (["p2", "p3", "p1"], 2)
        assert sample.detail.counts.tolist() == [3, 2, 1, 1]


COUNTS = f"site,habitat,elevation,{','.join(LATIN[:3])}\n"
COUNTS += "north,wood,12,5,1,0\n001,bog,7,2,0,0\n1,wood,,1,1,4\n"
SITES = "Soils\n\nsoil;pH;code;Name\nclay;6,5;001;NORTH \npeat;4;2;001\n;NA;3;1\n"
SOILS = {
    "north": {"soil": "clay", "pH": 6.5, "code": "001"},
    "001": {"soil": "peat", "pH": 4, "code": "2"},
    "1": {"soil": None, "pH": None, "code": "3"},
}
OWN = {
    "north": {"habitat": "wood", "elevation": 12},
    "001": {"habitat": "bog", "elevation": 7},
    "1": {"habitat": "wood", "elevation": None},
}


@pytest.mark.parametrize("incidence", [None, True])
@pytest.mark.parametrize("form", ["file", "rows", "pandas", "polars"])
def test_a_table_of_sites(read, tmp_path, form, incidence):
    (path := tmp_path / "sites.csv").write_text(SITES)
    sites = {
        "file": path,
        "rows": SOILS,
        "pandas": pd.DataFrame.from_dict(SOILS, orient="index"),
        "polars": pl.DataFrame([{**row, "id": name} for name, row in SOILS.items()]),
    }
    assert dict(read(COUNTS, incidence=incidence).sites) == OWN
    survey = read(COUNTS, sites=sites[form], incidence=incidence)
    assert dict(survey.sites) == {name: OWN[name] | SOILS[name] for name in OWN}
    assert everything(unseen.read(unseen.save(survey, tmp_path / "saved"))) == everything(survey)


def test_sites_for_data_in_memory():
    sites = {"plot": ["b", "a"], "soil": ["peat", "clay"]}
    table = unseen.from_table({"a": {"oak": 2}, "b": {"ash": 3}}, sites=sites)
    records = unseen.from_records({"site": ["a", "b"], "species": ["oak", "ash"]}, sites=sites)
    assert (
        dict(table.sites) == dict(records.sites) == {"a": {"soil": "clay"}, "b": {"soil": "peat"}}
    )


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["north", "01"], "no row for '001', '1'; it has rows that match no site: '01'"),
        (["north", "001", "1", "east"], "match no site: 'east'"),
        (["north", "001", "1", "North"], "repeats 'north'"),
    ],
)
def test_unmatched_sites_are_listed(read, names, message):
    with pytest.raises(unseen.InputError, match=message):
        read(COUNTS, sites={"name": names, "soil": ["clay"] * len(names)})


def test_the_sites_file_is_never_replaced(read, tmp_path):
    (path := tmp_path / "sites.csv").write_text(SITES)
    with pytest.raises(unseen.OptionError, match="is the input"):
        unseen.save(read(COUNTS, sites=path).select(soil="clay"), path)
    assert path.read_text() == SITES


def test_a_label_that_varies_only_far_on_is_no_label():
    frame = pl.DataFrame(
        {"site": ["a"] * 3000, "species": "oak", "soil": "clay", "crew": ["x"] * 2999 + ["y"]}
    )
    assert unseen.from_records(frame).sites["a"] == {"soil": "clay"}


def test_the_labels_of_species(read, tmp_path):
    table = f"species,family,s1,s2\n{LATIN[0]},Carabidae,3,1\n"
    table += f"{LATIN[1]},,0,2\n{LATIN[2]},Silphidae,0,0\n"
    survey = read(table)
    assert dict(survey.species) == {LATIN[0]: {"family": "Carabidae"}, LATIN[1]: {"family": None}}
    assert list(survey.select("s1").species) == [LATIN[0]]
    assert everything(unseen.read(unseen.save(survey, tmp_path / "saved"))) == everything(survey)


@pytest.mark.parametrize("form", ["json", "hdf5"])
def test_the_labels_in_biom(read, tmp_path, form):
    path = tmp_path / "table.biom"
    if form == "json":
        rows = [
            {"id": "o1", "metadata": {"taxonomy": ["k__A", "p__B"]}},
            {"id": "o2", "metadata": None},
        ]
        columns = [{"id": "s1", "metadata": {"depth": 5}}]
        path.write_text(
            json.dumps(
                {"rows": rows, "columns": columns, "matrix_type": "dense", "data": [[3], [1]]}
            )
        )
    else:
        with pytest.importorskip("h5py").File(path, "w") as file:
            file["sample/ids"], file["observation/ids"] = ["s1"], ["o1", "o2"]
            for name, values in {"indptr": [0, 2], "indices": [0, 1], "data": [3, 1]}.items():
                file[f"sample/matrix/{name}"] = values
            file["observation/metadata/taxonomy"] = [["k__A", "p__B"], ["", ""]]
            file["sample/metadata/depth"] = [5]
    survey = unseen.read(path)
    assert dict(survey.species) == {"o1": {"taxonomy": "k__A; p__B"}, "o2": {"taxonomy": None}}
    assert dict(survey.sites) == {"s1": {"depth": 5}}


def test_a_bundled_data_set_unless_a_file_has_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert unseen.read("corbet")["corbet"].species == 620
    assert unseen.read(["corbet", "rothamsted"], min_count=2)["corbet"].species == 620 - 118
    (tmp_path / "corbet").write_text("species,n\noak,2\nash,1\n")
    assert unseen.read("corbet")["sample"].species == 2


@pytest.mark.parametrize(
    "call",
    [
        lambda read: read(COUNTS, order="elevation"),
        lambda read: read("species,day\noak,1\noak,2\n", incidence=False, order="day"),
        lambda read: read("Call me by my name, and I will come to you.", "a.txt", decimal=","),
        lambda read: read('{"format":"unseen-counts"}', layout="table"),
        lambda read: read(b"PAR1", header=False),
        lambda read: unseen.read("corbet", by="site"),
        lambda read: visits(1, 2, order="date", detail=False),
        lambda read: unseen.from_table([[1, 2]], species="name"),
        lambda read: unseen.from_table({"a": {"oak": 1}}, ignore="oak"),
        lambda read: unseen.from_records(pl.DataFrame({"species": ["oak"]}), memory="1GB"),
    ],
)
def test_an_option_is_never_ignored(read, call):
    with pytest.raises(unseen.OptionError):
        call(read)


def test_a_column_of_an_export_can_be_ignored(read):
    text = f"occurrenceID,scientificName,individualCount\n1,{LATIN[0]},5\n2,{LATIN[1]},1\n"
    assert read(text)["sample"].size == 6
    assert read(text, ignore="individualCount")["sample"].size == 2


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,200.5", "12", "NA"], [1200.5, 12, None]),
        (["1.200", "12,5", "1 000"], [1200, 12.5, 1000]),
        (["52.123", "-0.500"], [52.123, -0.5]),
        (["1,200", "12"], ["1,200", "12"]),
        (["001", "1", ""], ["001", "1", None]),
        (["none", "5"], ["none", "5"]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["4", "4.0", "1e+20"], [4, 4, 1e20]),
        (["pitfall", "NA", "n/a"], ["pitfall", None, None]),
        (["EU", "NA", ""], ["EU", "NA", None]),
        (["NA"], [None]),
    ],
)
def test_labels_are_numbers_only_if_plainly_so(cells, values):
    assert as_values(cells, ".") == values


def test_a_missing_label_in_some_records(read):
    text = "site,depth,wind,species\na,NA,NA,oak\na,4,NA,oak\na,4,NA,ash\nb,NA,NA,elm\n"
    assert read(text).sites.by_heading == {"depth": [4, None]}


def test_a_huge_number_in_a_frame_stays_a_number():
    frame = pl.DataFrame({"site": ["a", "b"], "species": "oak", "area": [1e20, 2.5]})
    assert unseen.from_records(frame).sites.by_heading == {"area": [1e20, 2.5]}


def test_numbers_that_are_neither_counted_nor_kept_are_named(read):
    text = "site,species,count,juveniles,rain\nA,oak,1,3,7\nA,ash,1,5,7\nB,oak,2,7,9\nB,ash,3,1,9\n"
    notes = read(text).notes
    assert "Did not use 'juveniles'." in notes
    assert "Kept as labels, with one value for each site: 'rain'." in notes
