import json

from click.testing import CliRunner

from unseen.cli import main


def test_a_later_file_is_read_as_the_first_is(tmp_path):
    first, later = tmp_path / "first.csv", tmp_path / "later.csv"
    first.write_text("kind,trap\nant,1\nbee,1\nant,2\nfly,3\nbee,4\n")
    later.write_text("kind,trap\nAnt,5\nmoth,5\nwasp,6\nmoth,6\n")
    given = ["--species", "kind", "--unit", "trap", "--method", "mixture", "--format", "json"]
    done = CliRunner().invoke(main, ["backtest", str(first), "--later", str(later), *given])
    [row] = json.loads(done.stdout)["rows"]
    assert (row["split"], row["truth"], row["extra_ratio"]) == ("later", 2, 0.5)
