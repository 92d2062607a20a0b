import csv
import io
import json
import math

import pytest

import unseen
from unseen.results import Result, show

NAMES = ["=1+1", "<b>\x1b[2J"]
RESULT = Result.from_rows(
    "richness",
    [
        {"sample": NAMES[0], "value": 0.1 + 0.2, "low": -1.0, "high": math.inf, "note": ""},
        {"sample": NAMES[1], "value": math.nan, "low": math.nan, "high": math.nan, "note": "Why."},
    ],
    ["A remark."],
)


def test_json_is_strict():
    read = json.loads(RESULT.to_json(), parse_constant=pytest.fail)
    assert [(r["sample"], r["value"], r["high"]) for r in read["rows"]] == [
        (NAMES[0], 0.1 + 0.2, None),
        (NAMES[1], None, None),
    ]
    assert read["notes"] == ["A remark."]


def test_csv_keeps_every_digit_and_holds_no_formula():
    first, second = csv.DictReader(io.StringIO(RESULT.to_csv()))
    assert (first["sample"], float(first["value"]), first["low"]) == ("'=1+1", 0.1 + 0.2, "-1.0")
    assert second["value"] == ""


def test_names_stay_text():
    assert "<b>" not in RESULT._repr_html_()
    assert "\x1b" not in repr(RESULT)
    assert "[1] Why." in repr(RESULT)


def test_frames():
    assert RESULT.to_pandas()["sample"].tolist() == RESULT.to_polars()["sample"].to_list() == NAMES


def test_only_one_row_has_a_value():
    assert RESULT.where(sample=NAMES[0]).low == -1
    with pytest.raises(unseen.OptionError, match="2 rows"):
        _ = RESULT.value


@pytest.mark.parametrize(
    ("cell", "text"),
    [(12345.6, "12,346"), (0.123456, "0.1235"), (0.99999812, "0.99999812"), (math.nan, "-")],
)
def test_numbers_as_people_read_them(cell, text):
    assert show(cell) == text


def test_what_all_rows_share_goes_in_an_escaped_caption():
    found = unseen.effort({"<i>\x1b": unseen.datasets.corbet()}, coverage=0.995, so_far="2 years")
    caption, header, row = repr(found).splitlines()
    assert caption.startswith("Extra individuals needed (<i>\\x1b, own unit years")
    assert "extra_own_low" not in header
    assert f"({show(found['extra_own_low'][0])} to {show(found['extra_own_high'][0])})" in row
    assert "<i>" not in found._repr_html_()
    assert "value" in repr(found.where(sample="nowhere"))


def test_printed_tables_use_plain_headings_and_the_users_words():
    words = unseen.datasets.shakespeare()
    assert repr(unseen.new_species(words)).startswith("New distinct words (shakespeare,")
    headings = repr(unseen.richness(words)).splitlines()[1].split()
    assert headings[:3] == ["observed", "at_least", "at_100x_effort"]
