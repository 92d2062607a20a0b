import json
from pathlib import Path

import pytest

import unseen

BEETLES = Path(__file__).parents[2] / "examples" / "beetles.csv"


@pytest.mark.parametrize(
    ("line", "question", "options"),
    [
        ("richness --method ace --method chao1", "richness", {"method": ["ace", "chao1"]}),
        ("coverage --extra 1x,50", "coverage", {"extra": ["1x", 50]}),
        ("diversity --q 0,1,2", "diversity", {"q": [0, 1, 2]}),
        (
            "diversity --index shannon --coverage 90%",
            "diversity",
            {"index": "shannon", "coverage": 0.9},
        ),
        ("curve --q 0,1.5 --points 5 --end 3x", "curve", {"q": [0, 1.5], "points": 5, "end": "3x"}),
        ("curve --times 3 --size 40", "curve", {"times": 3, "size": 40}),
        ("effort", "effort", {"coverage": 0.95}),
        ("effort --fraction 95", "effort", {"fraction": 0.95, "method": "chao"}),
        ("effort --new-species 2 --level 0.8", "effort", {"new_species": 2, "level": 0.8}),
        ("compare", "compare", {}),
        ("compare --size 50 --pairs -q 1", "compare", {"size": 50, "pairs": True, "q": 1}),
        ("shared", "shared_species", {}),
        ("shared --index sorensen --rng 3", "shared_species", {"index": "sorensen", "rng": 3}),
    ],
)
def test_each_command_prints_the_librarys_answer(cli, line, question, options):
    printed = cli(*line.split(), BEETLES, "--format", "json")
    expected = getattr(unseen, question)(unseen.read(BEETLES), **options)
    ours, theirs = (json.loads(text)["rows"] for text in (printed.stdout, expected.to_json()))
    assert [row | {"note": ""} for row in ours] == [row | {"note": ""} for row in theirs]


@pytest.mark.parametrize("line", ["effort --coverage 99,5", "curve --q many", "compare", "shared"])
def test_bad_input_names_a_flag(cli, line):
    printed = cli(*line.split(), "corbet")
    assert (printed.exit_code, printed.stdout) == (2, "")
    assert "--" in printed.stderr


@pytest.mark.parametrize(
    "line",
    [
        "predict --so-far 2years --extra 3 --cost 100",
        "rare --times 1,2 --at-most 3",
        "richness",
        "coverage --extra 1x,5x",
        "diversity",
        "curve --q 0,1",
        "effort --coverage 95%,99%",
        "compare",
        "shared",
        "backtest --repeats 1 --hide 0.5,0.75",
    ],
)
def test_tables_fit_a_terminal_and_say_their_level(cli, line):
    caption, *lines = cli(*line.split(), BEETLES).stdout.splitlines()
    assert caption.endswith("95% intervals)")
    assert max(len(line) for line in lines if not line.startswith("[")) <= 110


def test_what_all_rows_share_is_said_once(cli):
    caption, header, row = cli("predict", "corbet", "--method", "good-toulmin").stdout.splitlines()
    assert caption == (
        "New species (corbet, method good-toulmin, extra_ratio on top of the effort so far, "
        "95% intervals)"
    )
    assert dict(zip(header.split(), row.split(), strict=True))["value"] == "75"


def test_a_mistyped_command_is_guessed(cli):
    printed = cli("predcit", "corbet")
    assert (printed.exit_code, "Did you mean predict?" in printed.stderr) == (2, True)


@pytest.mark.parametrize("command", ["summary", "predict", "curve", "report"])
def test_help_puts_the_reading_options_last(cli, command):
    own, reading = cli(command, "--help").stdout.split("Reading FILE:")
    assert "--level" in own
    assert "--species-in" in reading
    assert "--species-in" not in own
