import json
from pathlib import Path

import pytest

from unseen import bounds

EXAMPLES = Path(__file__).parents[2] / "examples"


def rows(run, **wanted):
    assert run.exit_code == 0, run.output
    return [row for row in json.loads(run.stdout)["rows"] if wanted.items() <= row.items()]


def test_the_arthropod_model_beside_the_paper(cli):
    run = cli("model", "hamilton-2013", "--format", "json")
    medians = {row["scenario"]: row for row in rows(run, quantity="median")}
    assert list(medians) == ["NAi", "NAd", "NAiMM", "NAdMM", "NAiEH", "NAdEH", "NAd-tight"]
    tight = medians["NAd-tight"]
    assert (tight["low"], tight["high"]) == pytest.approx((3.49e6, 11.11e6), abs=0.02e6)
    assert medians["NAiMM"]["published_high"] == 19.7e6
    for words in ("above 30,000,000 species? No", "x is reconstructed", "cannot be right", "3.37"):
        assert words in run.stderr


def test_choosing_scenario_method_and_threshold(cli):
    options = "--scenario NAi --method bounds --exceeds 6.13e6 --steps 400 --format json"
    [row] = rows(cli("model", "hamilton-2013", *options.split()), quantity="chance above 6,130,000")
    assert (row["scenario"], row["method"]) == ("NAi", "bounds")
    assert 0.48 < row["low"] < 0.5 < row["high"] < 0.52


def test_sensitivity(cli):
    run = cli("model", "hamilton-2013", "--sensitivity", "--scenario", "NAd", "--format", "json")
    assert [row["pinched"] for row in rows(run)][:2] == ["(dependence)", "p_cg"]


def test_copy_edit_and_run(cli, tmp_path):
    path = tmp_path / "mine.toml"
    assert cli("model", "erwin-1982", "--copy", path).exit_code == 0
    path.write_text(path.read_text().replace("x = 163", "x = 16.3"))
    [row] = rows(cli("model", path, "--format", "json"), quantity="median")
    assert row["low"] == pytest.approx(3_056_250)
    again = cli("model", "erwin-1982", "--copy", path)
    assert again.exit_code == 2
    assert "x = 16.3" in path.read_text()


def test_standard_input(cli):
    run = cli("model", "-", stdin=bounds.BUNDLED["erwin-1982"].read_text())
    assert "30,562,500" in run.stdout


def test_the_help_lists_the_bundled_models(cli):
    assert all(name in cli("model", "--help").stdout for name in bounds.BUNDLED)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hamilton", "Did you mean hamilton-2013?"),
        ("hamilton-2013 --scenario nad", "--scenario nad is not in the model"),
        ("hamilton-2013 --steps 0", "steps is 0"),
        ("hamilton-2013 --exceeds nan", "exceeds is nan"),
        ("hamilton-2013 --level 0.5", "--level goes with --sensitivity"),
        ("hamilton-2013 --sensitivity --level 90", "--level is 90"),
        ("erwin-1982 --sensitivity", "nothing to pinch"),
        (".", "Cannot read it"),
    ],
)
def test_bad_input(cli, arguments, message):
    run = cli("model", *arguments.split())
    assert (run.exit_code, run.stdout) == (2, "")
    assert message in run.stderr
