import json
import shutil
from pathlib import Path

import pytest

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
    assert (saved["format"], saved["version"], saved["names"]) == ("unseen-counts", 1, [])


def test_the_input_is_never_replaced(cli, tmp_path):
    path = Path(shutil.copy(EXAMPLES / "beetles.csv", tmp_path))
    assert cli("count", path, "-o", path).exit_code == 2
    assert path.read_bytes() == (EXAMPLES / "beetles.csv").read_bytes()


def test_a_failure_leaves_the_old_file(cli, tmp_path):
    (saved := tmp_path / "counts.json").write_text("old")
    assert cli("count", "-", "-o", saved, stdin="species,n\noak,-1\n").exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
