import json

import numpy as np
import pytest
from click.testing import CliRunner

from tests.io.helpers import LATIN
from unseen.cli import main


def test_a_later_file_is_read_as_the_first_is(tmp_path):
    first, later = tmp_path / "first.csv", tmp_path / "later.csv"
    first.write_text("kind,trap\nant,1\nbee,1\nant,2\nfly,3\nbee,4\n")
    later.write_text("kind,trap\nAnt,5\nmoth,5\nwasp,6\nmoth,6\n")
    given = ["--species", "kind", "--unit", "trap", "--method", "mixture", "--format", "json"]
    done = CliRunner().invoke(main, ["backtest", str(first), "--later", str(later), *given])
    [row] = json.loads(done.stdout)["rows"]
    assert (row["split"], row["truth"], row["extra_ratio"]) == ("later", 2, 0.5)


def records(path, visits):
    """Five records for each site and date."""
    rng = np.random.default_rng(len(visits))
    rows = [f"{s},{d},{LATIN[at]}\n" for s, d in visits for at in rng.integers(0, 8, 5)]
    path.write_text("site,date,species\n" + "".join(rows))
    return path


@pytest.mark.parametrize(("before", "after"), [(2, 6), (6, 2), (4, 4)])
def test_a_later_file_is_counted_in_what_the_first_was(cli, tmp_path, before, after):
    first = records(tmp_path / "a.csv", [("north", f"2020-05-1{d}") for d in range(before)])
    visits = [(site, f"2021-05-1{d}") for site in ("north", "new") for d in range(after)]
    later = records(tmp_path / "b.csv", visits)
    done = cli("backtest", first, "--later", later, "--method", "mixture", "--format", "json")
    [row] = json.loads(done.stdout)["rows"]
    assert row["extra_ratio"] == pytest.approx(after / before)
    assert "only the later data have: 'new'" in done.stderr
    assert done.stderr.startswith("Read as")
    assert done.stderr.count("are the units") <= 1


def test_later_times_of_day_do_not_become_units(cli, tmp_path):
    first = records(tmp_path / "a.csv", [("north", f"2020-05-1{d}") for d in range(5)])
    later = records(tmp_path / "b.csv", [("north", f"2021-05-10 1{h}:00") for h in range(5)])
    assert "time of day" in cli("backtest", first, "--later", later).stderr
