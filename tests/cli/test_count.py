import json
import shutil
from pathlib import Path

import pytest

import unseen

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("name", ["beetles.csv", "plots.csv"])
def test_saved_counts_give_the_same_answers(cli, tmp_path, name):
    saved = tmp_path / "counts.json"
    assert cli("count", EXAMPLES / name, "-o", saved).exit_code == 0
    for question in ["describe"], ["predict", "--extra", "2x"]:
        direct, again = (
            cli(*question, file, "--format", "csv") for file in (EXAMPLES / name, saved)
        )
        assert direct.exit_code == 0
        assert again.stdout == direct.stdout


def test_standard_output(cli):
    saved = json.loads(cli("count", EXAMPLES / "beetles.csv", "--no-detail").stdout)
    assert (saved["format"], saved["version"], saved["names"]) == ("unseen-counts", 2, [])


def test_the_input_is_never_replaced(cli, tmp_path):
    path = Path(shutil.copy(EXAMPLES / "beetles.csv", tmp_path))
    assert cli("count", path, "-o", path).exit_code == 2
    assert path.read_bytes() == (EXAMPLES / "beetles.csv").read_bytes()


def test_a_failure_leaves_the_old_file(cli, tmp_path):
    (saved := tmp_path / "counts.json").write_text("old")
    assert cli("count", "-", "-o", saved, stdin="species,n\noak,-1\n").exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_design_is_saved_and_the_sites_file_never_replaced(cli, tmp_path):
    records, sites, saved = (tmp_path / name for name in ("records.csv", "sites.csv", "saved.json"))
    records.write_text("site,trap,week,species\na,t1,9,oak\na,t2,4,ash\n")
    sites.write_text("site,soil\nA,clay\n")
    command = ["count", str(records), "--order", "week", "--sites", str(sites), "-o"]
    assert cli(*command, saved).exit_code == 0
    survey = unseen.read(saved)
    assert (survey.sites["a"], survey["a"].design.names) == ({"soil": "clay"}, ["t2", "t1"])
    assert "is the input" in cli(*command, sites).output
    assert sites.read_text() == "site,soil\nA,clay\n"
