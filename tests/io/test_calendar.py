"""Dates and real effort, against sets of days worked out one by one."""

import datetime as dt
import io
import random

import numpy as np
import pandas as pd
import pytest

import unseen
from unseen import AmbiguousInputError, InputError, OptionError
from unseen.prose.calendar import in_calendar_time
from unseen.prose.manuscript import of_counts

RECORDS = """station,timestamp,species,habitat,kind
A,2021-03-02 10:00:00,fox,wood,mammal
A,2021-03-02 10:20:00,fox,wood,mammal
A,2021-03-02 10:45:00,fox,wood,mammal
A,2021-03-02 11:16:00,fox,wood,mammal
A,2021-03-09 23:55:00,jay,wood,bird
B,2021-03-02 10:01:00,fox,moor,mammal
B,2021-03-05 01:00:00,hare,moor,mammal
"""
ACTIVE = {
    "station": ["A", "B", "C"],
    "start": ["2021-03-01", "2021-03-02", "2021-03-01"],
    "end": ["2021-03-10", "2021-03-06", "2021-03-03"],
}


def read(text=RECORDS, **options):
    return unseen.read(io.StringIO(text), **options)


def units(survey):
    return {sample.name: sample.units for sample in survey.samples}


def study(seed):
    rng, zero = random.Random(seed), dt.date(2019, 12, 1)
    periods, records = [], []
    for station in "ABCD":
        for _ in range(rng.randint(1, 3)):
            start, length = zero + dt.timedelta(rng.randrange(90)), rng.randrange(5, 60)
            periods.append((station, start, start + dt.timedelta(length)))
            for _ in range(20 * (station != "D")):
                day = start + dt.timedelta(rng.randrange(-2, length + 3))
                when = dt.datetime.combine(day, dt.time(rng.randrange(24), rng.randrange(60)))
                records.append((station, when, f"s{int(rng.paretovariate(0.6))}"))
    return records, periods


@pytest.mark.parametrize("every", ["day", "week", "month", "year"])
@pytest.mark.parametrize("engine", ["list", "pandas", "duckdb"])
def test_counts_are_those_of_sets_of_days(every, engine):
    records, periods = study(len(every) + len(engine))
    key = {
        "day": str,
        "week": lambda day: day.isocalendar()[:2],
        "month": lambda day: (day.year, day.month),
        "year": lambda day: day.year,
    }[every]
    ran = {(s, a + dt.timedelta(n)) for s, a, b in periods for n in range((b - a).days + 1)}
    finds = {(s, key(t.date()), name) for s, t, name in records if (s, t.date()) in ran}
    frame = pd.DataFrame(records, columns=["station", "timestamp", "species"])
    if engine == "duckdb":
        frame = pytest.importorskip("duckdb").from_df(frame)
    given = frame.to_dict("records") if engine == "list" else frame
    table = pd.DataFrame(periods, columns=["station", "start", "end"])
    options = {"species": "species", "order": "timestamp", "every": every, "deployments": table}
    survey = unseen.from_records(given, by="station", **options)
    assert set(survey) == set("ABCD")
    for station, sample in survey.items():
        assert sample.units == len({key(day) for s, day in ran if s == station})
        names = [name for s, _, name in finds if s == station]
        counts = sorted(map(names.count, set(names)))
        assert sample.counts.repeat(sample.frequencies).tolist() == counts
        assert (np.diff(sample.design.position) > 0).all()
    [pooled] = unseen.from_records(given, **options).samples
    assert (pooled.units, pooled.size) == (sum(units(survey).values()), len(finds))
    assert pooled.terms.units == f"station-{every}s"


def test_empty_days_stand_in_their_place():
    sample = read(deployments=ACTIVE)["A"]
    assert [sample.design.names[at] for at in sample.detail.unit] == ["2021-03-02", "2021-03-09"]
    assert sample.detail.unit.tolist() == [1, 8]


def test_without_deployments_the_words_say_so():
    survey = read(every="day")
    assert units(survey) == {"A": 2, "B": 2}
    assert survey.terms.units == "days with a detection"
    blank = read(RECORDS + "A,2021-03-04 01:00:00,,wood,\n", every="day")
    assert (blank.terms.units, units(blank)) == ("days with a record", {"A": 3, "B": 2})
    assert units(read(every="day", by="none")) == {"sample": 3}
    assert units(read(every="day", by="none", unit="station")) == {"sample": 4}


def test_problems_are_left_out_but_for_an_edge_with_a_record():
    problems = {"Problem1_from": ["2021-03-02", "", "2021-03-02"], "Problem1_to": ["2021-03-04"]}
    problems["Problem1_to"] += ["", ""]
    assert units(read(deployments=ACTIVE | problems)) == {"A": 8, "B": 5, "C": 1}


def test_a_period_with_no_end_runs_to_the_last_record():
    assert units(read(deployments=ACTIVE | {"end": ["", "2021-03-06", ""]})) == {"A": 9, "B": 5}


def test_records_outside_or_undated_are_counted():
    survey = read(
        RECORDS + "A,2021-04-01,elk,wood,mammal\nA,,elk,wood,mammal\n", deployments=ACTIVE
    )
    assert "elk" not in survey.species
    assert "1 record outside any deployment" in survey.notes[-1]
    assert "1 record with no date" in survey.notes[-1]


def test_selections_and_groups_keep_their_own_effort():
    labelled = ACTIVE | {"habitat": ["wood", "moor", "wood"]}
    assert units(read(deployments=labelled, by="habitat")) == {"wood": 13, "moor": 5}
    assert units(read(deployments=labelled, where={"habitat": "wood"})) == {"A": 10, "C": 3}
    assert units(read(deployments=ACTIVE, where={"kind": "bird"})) == {"A": 10, "B": 5, "C": 3}
    sites = {"station": ["A", "B", "C"], "zone": ["n", "n", "s"]}
    assert units(read(deployments=ACTIVE, sites=sites, by="zone")) == {"n": 15, "s": 3}
    for options in ({"by": "habitat"}, {"where": {"habitat": "wood"}}):
        with pytest.raises(InputError, match="needs the column 'habitat'"):
            read(deployments=ACTIVE, **options)


@pytest.mark.parametrize(("gap", "foxes"), [("30min", 3), (31, 2), ("1h", 2), ("60s", 5)])
def test_a_burst_counts_once_at_each_station(gap, foxes):
    assert read(gap=gap, by="none").samples[0].histogram == {1: 2, foxes: 1}


@pytest.mark.parametrize("when", ["44257.4167", "2021:03:02 10:00:00", "2 Mar 2021 10:00 AM"])
def test_dates_as_cameras_and_spreadsheets_write_them(when):
    [sample] = read(f"timestamp,species\n{when},fox\n", species="species", every="day").samples
    assert sample.design.names == ["2021-03-02"]


def test_a_time_beside_the_date_is_used():
    text = RECORDS.replace("timestamp", "date,time").replace(" ", ",")
    assert read(text, gap="30min", by="none").samples[0].histogram == {1: 2, 3: 1}


@pytest.mark.parametrize("options", [{"every": "day"}, {"order": "date"}, {"unit": "date"}])
def test_a_date_with_two_readings_is_a_question(options):
    text = "date,species\n03/04/2021,fox\n04/03/2021,jay\n05/04/2021,fox\n"
    with pytest.raises(AmbiguousInputError) as caught:
        read(text, **options)
    assert caught.value.choices == [{"day_first": True}, {"day_first": False}]
    last = [read(text, **options, **c).samples[0].design.date[-1] for c in caught.value.choices]
    assert last == [np.datetime64("2021-04-05"), np.datetime64("2021-05-04")]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"every": "night"}, OptionError, "makes no sense"),
        ({"outside": "station"}, OptionError, "goes with"),
        ({"gap": "soon"}, OptionError, "30min"),
        ({"every": "day", "incidence": False}, OptionError, "does not go with"),
        ({"every": "day", "order": "kind"}, InputError, "is no date"),
        ({"deployments": {"station": ["A"], "x": [1]}}, InputError, "'start' and 'end'"),
        ({"deployments": ACTIVE | {"station": ["A", "b2", "C"]}}, InputError, "lacks 'B'"),
        ({"deployments": ACTIVE | {"end": ["2020-01-01"] * 3}}, InputError, "row 1"),
        ({"deployments": ACTIVE | {"start": ["2021"] * 3}}, InputError, "does not tell the day"),
        ({"deployments": ACTIVE | {"end": ["9021-01-01"] * 3}}, unseen.LimitError, "its years"),
        ({"every": "day", "units": "nights"}, OptionError, "nights"),
    ],
)
def test_bad_input_is_refused(options, error, words):
    with pytest.raises(error, match=words):
        read(**options)


def test_each_sample_has_its_own_units_and_time():
    sites = {"station": ["A", "B"], "nights": [40, 10], "hours": [2, 8]}
    survey = read(every="day", sites=sites, units="nights")
    assert (units(survey), survey.terms.units) == ({"A": 40, "B": 10}, "days")
    new = unseen.new_species(survey, so_far="hours", extra=[4, "3x"], method="chao")
    assert new["extra"] == [80, 120, 5, 30]
    table = "species,A,B\nfox,4,2\njay,1,1\nhare,0,7\n"
    counted = read(table, sites=sites, units="nights", layout="incidence-frequencies")
    assert (units(counted), counted["B"].histogram) == ({"A": 40, "B": 10}, {1: 1, 2: 1, 7: 1})


def test_calendar_time_follows_the_stations_that_ran():
    pooled = read(deployments=ACTIVE, by="none")  # 18 station-days in 10 days
    assert unseen.new_species(pooled, extra="5 days", method="chao")["extra"] == [9]
    needed = unseen.effort(pooled, coverage=0.9, so_far="weeks", method="chao")
    assert needed["extra_own"][0] == pytest.approx(needed.value / 1.8 / 7)
    assert "With as many stations running as so far" in str(unseen.in_words(unseen.summary(pooled)))


def test_the_timeline(tmp_path):
    result = unseen.timeline(read(deployments=ACTIVE))
    assert result["last_new"] == ["2021-03-09", "2021-03-05", None]
    assert (result["since_new"], result["with_a_find"]) == ([1, 1, 3], [2, 2, 0])
    assert unseen.plot.save(result, tmp_path / "timeline.svg").stat().st_size


def test_a_package_brings_its_deployments(tmp_path):
    (tmp_path / "deployments.csv").write_text(
        "deploymentID,locationName,deploymentStart,deploymentEnd\n"
        "d1,oak,2021-03-01T12:00:00+01:00,2021-03-10T09:00:00+01:00\n"
        "d2,oak,2021-03-10T09:10:00+01:00,2021-03-20T09:00:00+01:00\n"
        "d3,ash,2021-03-01T12:00:00+01:00,2021-03-05T09:00:00+01:00\n"
    )
    (tmp_path / "observations.csv").write_text(
        "deploymentID,eventStart,observationLevel,observationType,scientificName\n"
        "d1,2021-03-10T01:00:00+01:00,event,animal,Vulpes vulpes\n"
        "d2,2021-03-10T23:00:00+01:00,event,animal,Vulpes vulpes\n"
        "d2,2021-03-12T23:00:00+01:00,event,animal,Meles meles\n"
    )
    survey = unseen.read(tmp_path, every="day", by="locationName")
    assert (units(survey), survey["oak"].histogram) == ({"oak": 20, "ash": 5}, {1: 2})
    assert units(unseen.read(tmp_path, every="day")) == {"sample": 25}
    sites = {"locationName": ["oak", "ash"], "price": [3, 4]}
    assert (
        unseen.read(tmp_path, every="day", by="locationName", sites=sites).sites["ash"]["price"]
        == 4
    )


def test_effort_is_never_split_by_a_guess():
    frame = pd.DataFrame(
        {
            "station": ["A", "A", "B", "B"],
            "timestamp": [f"2021-03-0{day} 0{hour}:00" for day in "34" for hour in "12"],
            "species": ["fox", "jay", "elk", "hare"],
            "habitat": ["wood", "wood", "moor", "moor"],
            "family": ["one", "one", "other", "other"],
            "season": ["wet", "wet", "dry", "dry"],
            "year": 2021,
        }
    )
    both = {title: cells[:2] for title, cells in ACTIVE.items()}
    for table, options in [
        (both, {"where": {"habitat": "wood"}}),  # which the species would explain as well
        (both, {"where": {"year": 2021}}),
        (both, {"by": "season"}),
        ({"start": ["2021-03-01"], "end": ["2021-03-10"]}, {"by": "season"}),
    ]:
        with pytest.raises(InputError, match="needs the column"):
            unseen.from_records(frame, deployments=table, **options)
    for where in ({"family": "one"}, {"species": ["fox", "jay"]}):
        found = unseen.from_records(frame, deployments=both, where=where, by="station")
        assert units(found) == {"A": 10, "B": 5}
    twice = pd.concat([frame, frame.assign(timestamp=frame.timestamp.str[:-1] + "5", sure="y")])
    sure = unseen.from_records(twice, deployments=both, where={"sure": "y"}, gap=1, by="none")
    assert sure.samples[0].size == 4
    with pytest.raises(InputError, match="row 3, names no station"):
        read(deployments=ACTIVE | {"station": ["A", "B", ""]})


@pytest.mark.parametrize(
    ("when", "finest"),
    [
        ("2021-03-05T22:00/2021-03-06T06:00", "day"),
        ("2021-03-05/09", "week"),
        ("2021-03-05T10:00:00/2021-03-25T10:00:00", "month"),
        ("2021-03", "month"),
        ("2021-03-05/06-01", "year"),
        ("2021-03/2021-05", "year"),
        ("2021", "year"),
        ("1990/2021", None),
        ("1990-01-01/2021-12-31", None),
    ],
)
def test_a_date_that_is_longer_than_a_unit_is_set_aside(when, finest):
    lengths, text = ["day", "week", "month", "year", None], RECORDS + f"A,{when},elk,wood,mammal\n"
    for at, every in enumerate(lengths[:-1]):
        frame = pd.read_csv(io.StringIO(text))
        for survey in (read(text, every=every), unseen.from_records(frame, every=every)):
            assert ("elk" in survey.species) == (at >= lengths.index(finest))
            assert ("elk" in survey.species) != ("1 record with a date that" in survey.notes[-1])


def test_too_many_dated_records_are_refused_unless_asked_for(monkeypatch):
    monkeypatch.setattr("unseen.io.reduce.in_engine.MAX_DATED", 2)
    frame = pd.read_csv(io.StringIO(RECORDS))
    with pytest.raises(unseen.LimitError, match="into memory"):
        unseen.from_records(frame, every="day")
    assert units(unseen.from_records(frame, every="day", detail=True)) == {"A": 2, "B": 2}


def test_mostly_vague_dates_are_refused():
    with pytest.raises(InputError, match="'2021' does not tell the week"):
        read("date,species\n2021,fox\n2021,jay\n2021-03-04,fox\n", every="week")


def test_a_date_at_midnight_takes_the_time_beside_it():
    text = RECORDS.replace("timestamp", "date,time").replace(" ", " 00:00:00,")
    assert read(text, gap="30min", by="none").samples[0].histogram == {1: 2, 3: 1}
    assert "midnight, 1 record can" in read(RECORDS + "A,2021-03-04,elk,wood,\n", gap=5).notes[-1]


@pytest.mark.parametrize("engine", ["file", "pandas", "polars"])
def test_a_silent_station_counts_in_its_cell(engine):
    frame = pd.read_csv(io.StringIO(RECORDS + "D,2021-03-02 10:00:00,elk,wood,mammal\n"))
    frame = frame.assign(lat=frame.station.map({"A": 10.1, "B": 12.1}), lon=20.1)
    table = {"station": [*"ABCDE"], "start": ["2021-03-01"] * 5}
    table["end"] = [f"2021-03-{day}" for day in range(10, 15)]
    spots = {"latitude": [10.1, 12.1, 10.9, 12.1, -3], "longitude": [20.1] * 5}

    def cells(table):
        if engine == "file":
            return read(frame.to_csv(index=False), grid="1deg", deployments=table)
        given = pytest.importorskip("polars").from_pandas(frame) if engine == "polars" else frame
        return unseen.from_records(given, grid="1deg", deployments=table)

    assert units(cells(table | spots)) == {"12.5N 20.5E": 11, "10.5N 20.5E": 22, "2.5S 20.5E": 14}
    with pytest.raises(InputError, match="'C' is not known to be in one cell"):
        cells(table)


def test_units_of_several_stations_are_not_taken_for_calendar_days():
    sites = {"station": ["A", "B", "C"], "zone": ["n", "n", "s"]}
    assert read(deployments=ACTIVE, sites=sites, by="zone").terms.units == "station-days"
    totals = {"kind": ["mammal", "bird"], "nights": [40, 10]}
    own = read(every="day", by="kind", unit="station", sites=totals, units="nights")
    assert unseen.timeline(own)["since_new"] == [None, None]
    with pytest.raises(OptionError, match="not known"):
        unseen.new_species(own, extra="2 weeks")


def test_answers_of_never_and_of_now_are_drawn_in_the_own_unit():
    pyplot = pytest.importorskip("matplotlib.pyplot")
    survey = read(deployments=ACTIVE).select(["A", "B"])
    for goal, words in [(1, 2), (0.01, 0)]:
        needed = unseen.effort(survey, coverage=goal, so_far="weeks", method="chao")
        assert "Extra weeks needed" in needed.to_text()
        assert needed["extra_weeks"] == needed["extra_own"]
        left, right = needed.plot().figure.axes
        assert left.get_xlabel() == "Weeks"
        assert left.dataLim.x1 == pytest.approx(2 * 10 / 7)
        assert [text.get_text() for text in right.texts] == ["may never be reached"] * words
        pyplot.close(left.figure)


def test_detections_keep_their_calendar_time(tmp_path):
    pooled = read(deployments=ACTIVE, by="none", gap="30min")  # 5 detections in 10 days
    for survey in (pooled, unseen.read(unseen.save(pooled, tmp_path / "saved.json"))):
        for extra in ("20 days", "20 nights"):
            new = unseen.new_species(survey, extra=extra, method="chao")
            assert new["extra"] == [10]
            assert "1.8 stations run at once" in " ".join(new.notes)
    assert "(1.8 on average), that is about" in str(unseen.in_words(unseen.summary(pooled)))
    each = unseen.effort(read(deployments=ACTIVE, gap="30min"), so_far="days", method="chao")
    assert each["so_far_own"] == [10, 5, 3]
    span = unseen.effort(read(by="none", gap="30min"), so_far="days", method="chao")
    assert span["so_far_own"] == [7 * 3 / 2]


def test_a_station_with_a_wrong_clock_is_a_question():
    text = (
        RECORDS + "C,2017-01-01 10:00:00,elk,wood,mammal\n" * 9 + "B,2021-04-01,elk,moor,mammal\n"
    )
    text += "C,2021-03-01 09:00:00,,wood,\n"  # a blank, from before the clock was reset
    with pytest.raises(AmbiguousInputError, match="All the finds at 'C'") as caught:
        read(text, deployments=ACTIVE, by="none")
    without, kept = (read(text, deployments=ACTIVE, by="none", **c) for c in caught.value.choices)
    assert (units(without), units(kept)) == ({"sample": 15}, {"sample": 18})
    for notes in (" ".join(without.notes), " ".join(kept.notes)):
        assert "Nothing was recorded" not in notes
        assert "Some records of 'B' are outside" in notes
        assert "10 records outside" in notes
    sites = {"station": ["A", "B", "C"], "price": [1, 2, 3]}
    for gap in (None, 30):
        assert list(read(text, deployments=ACTIVE, outside="station", gap=gap, sites=sites)) == [
            "A",
            "B",
        ]


def test_each_end_of_a_range_of_time_has_its_own_unit():
    sample = read(deployments=ACTIVE)["A"]  # 10 days
    said = in_calendar_time([(sample, 2.7), (sample, 480)])
    assert said == " That is about 4 weeks to 13 years more."
    assert in_calendar_time([(sample, 2.7), (sample, 7)]) == " That is about 4 to 10 more weeks."


def test_nights_are_not_taken_for_weeks():
    sites = {"station": ["A", "B"], "trap_nights": [40, 10], "weeks": [6, 2]}
    with pytest.raises(OptionError, match="seems to count days"):
        read(every="week", sites=sites, units="trap_nights")
    assert units(read(every="week", sites=sites, units="weeks")) == {"A": 6, "B": 2}


def test_the_methods_say_what_the_reading_did():
    text = RECORDS + "A,2021-04-01 10:00:00,elk,wood,mammal\nA,2021-03-03 10:00:00,Mus sp.,wood,\n"
    said = of_counts(read(text, deployments=ACTIVE, every="day", gap=30, keep_unidentified=False))
    for words in ("read 9 records", "1 record outside", "1 record not ident", "within 30 minutes"):
        assert words in said
    assert "keep_unidentified" not in said
    assert "We read" not in of_counts(read())
