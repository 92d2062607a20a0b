from pathlib import Path

import pytest

import unseen
from tests.pages.test_page import download, words

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def report(cli, tmp_path):
    def run(*args):
        done = cli("report", *args, "-o", tmp_path / "report.html")
        assert (done.exit_code, done.stdout) == (0, ""), done.output
        return (tmp_path / "report.html").read_text("utf-8")

    return run


def test_more_plots_for_a_target(report, shared):
    file = shared / "files" / "forest_incidence_freq.tsv"
    page = report(file, "--coverage", "95%")
    needed = unseen.effort(unseen.read(file), coverage=0.95)
    assert [float(row["high"]) for row in download(page, "effort")] == needed["high"]
    for phrase in ("More plots for 95%", "7 samples of incidence data", "Chao, A. and Jost"):
        assert phrase in words(page)
    assert str(file.parent) not in page


def test_a_library_in_a_sequencing_labs_words(report):
    page = report(EXAMPLES / "library.hist")
    for phrase in ("worth sequencing deeper?", "of the next reads would be of new molecules"):
        assert phrase in words(page)
    now, *later = download(page, "outlook")
    assert [float(row["size"]) / float(now["size"]) for row in later] == [2, 5, 10]


def test_a_model_file(report):
    assert "probability bounds analysis" in words(report(EXAMPLES / "insects.toml"))


def test_a_bundled_model_with_a_title(report):
    assert "<h1>Mine</h1>" in report("erwin-1982", "--title", "Mine")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["erwin-1982", "--by", "site"], "--by is for data files"),
        (["erwin-1982", "--coverage", "95%"], "--coverage is for samples"),
        (["erwin-1982", "corbet"], "one model"),
        (["corbet", "--extra", "soon"], "--extra soon"),
        (["nowhere.csv"], "There is no file"),
    ],
)
def test_bad_input(cli, tmp_path, args, message):
    done = cli("report", *args, "-o", tmp_path / "report.html")
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in done.stderr


def test_a_command_draws_its_figure(cli, tmp_path):
    assert cli("effort", "corbet", "--plot", tmp_path / "a.svg").exit_code == 0
    assert "Target: 95%" in (tmp_path / "a.svg").read_text()
    assert cli("effort", "corbet", "--plot", tmp_path / "a.gif").exit_code == 2


def test_a_bad_name_for_a_figure_is_refused_before_anything_is_read(cli):
    assert "a.gif" in cli("effort", "nowhere.csv", "--plot", "a.gif").stderr


def test_a_missing_font_is_a_plain_remark(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("unseen.plot.undrawable", lambda texts: "森")
    done = cli("effort", "corbet", "--plot", tmp_path / "a.png")
    assert done.stderr.splitlines()[-1].startswith("No installed font has 森")
