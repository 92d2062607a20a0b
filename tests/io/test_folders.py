"""Several files: which are data, and what becomes of one that is bad."""

import gzip
import io
import json
import math
import sys
import tarfile

import openpyxl
import pytest
from click.testing import CliRunner

import unseen
from tests.io.helpers import LATIN, A, histograms, named_counts, said, tally
from tests.io.test_field_exports import written, zipped
from unseen.cli import main

OLE = b"\xd0\xcf\x11\xe0" + bytes(1020)
PROSE = "These beetles were caught in the wood in May.\nPlease say where they came from.\n"


def sample(counts):
    return "species,count\n" + "".join(f"{s},{n}\n" for s, n in zip(LATIN, counts, strict=False))


GOOD = {"a.csv": sample(A), "b.csv": sample(A[1:]), "c.csv": sample(A[2:])}
SIDECARS = {
    "README.md": "# Beetles\n",
    "LICENSE": PROSE,
    "about the traps.txt": PROSE,
    "sample_metadata.csv": "site,depth\na,3\nb,4\n",
    "run.json": '{"seed": 1}',
    "about.txt": "Beetle survey\nContact: the museum\nVersion 2\n",
    "plot.R": "x <- c(1, 2)\n",
    "map.png": b"\x89PNG",
    ".DS_Store": b"\0\1",
}


@pytest.mark.parametrize("packed", [False, True])
def test_sidecars_are_named_and_left_out(tmp_path, read, packed):
    files = GOOD | SIDECARS
    survey = read(zipped(files)) if packed else unseen.read(written(tmp_path, files))
    assert histograms(survey) == {"a": tally(A), "b": tally(A[1:]), "c": tally(A[2:])}
    assert all(name in said(survey) for name in SIDECARS)
    assert said(survey).count("Read as") == 1


def test_a_file_that_is_named_is_read(tmp_path):
    written(tmp_path, {"README.txt": PROSE, "run.R": "x <- 1\n"})
    assert unseen.read(tmp_path / "README.txt")["sample"].size == 15
    with pytest.raises(unseen.InputError, match="only notes"):
        unseen.read(tmp_path)


def test_a_corpus_keeps_its_texts(tmp_path):
    texts = dict.fromkeys(["notes_from_underground.txt", "1.txt", "2.txt", "3.txt"], PROSE)
    written(tmp_path, texts | {"README.txt": PROSE, "index.csv": "title,year\nOne,1864\n"})
    assert unseen.read(tmp_path)["sample"].size == 4 * 15


def test_the_table_of_sites_is_no_sample(tmp_path):
    written(tmp_path, GOOD | {"plots.csv": "site,soil\na,clay\nb,sand\nc,clay\n"})
    assert unseen.read(tmp_path, sites=tmp_path / "plots.csv").sites["b"]["soil"] == "sand"


@pytest.mark.parametrize("bad", [sample([3, -1]), "", gzip.compress(b"species" * 99)[:20]])
def test_one_bad_file_has_its_own_row(tmp_path, bad):
    survey = unseen.read(written(tmp_path / "in", GOOD | {"b.csv": bad}))
    rest = unseen.richness(unseen.read([tmp_path / "in/a.csv", tmp_path / "in/c.csv"]))
    for data in survey, unseen.read(unseen.save(survey, tmp_path / "saved.json")):
        found = unseen.richness(data)
        assert list(found["value"])[::2] == list(rest["value"])
        assert math.isnan(found["value"][1])
        assert "b.csv" in found["note"][1]


@pytest.mark.parametrize("command", ["describe", "shared", "summary"])
def test_a_bad_file_sets_the_status(tmp_path, command):
    written(tmp_path, GOOD | {"b.csv": sample([3, -1])})
    run = CliRunner().invoke(main, [command, str(tmp_path), "--format", "json"])
    assert run.exit_code == 1
    assert "Could not read 'b'" in run.stderr
    assert "negative" in json.dumps(json.loads(run.stdout))


def test_all_bad_is_an_error(tmp_path):
    with pytest.raises(unseen.InputError, match="None of the 2 files"):
        unseen.read(written(tmp_path, dict.fromkeys(["a.csv", "b.csv"], sample([3, -1]))))


def workbook(*names, chart=False):
    book = openpyxl.Workbook()
    for at, name in enumerate(names):
        sheet = book.create_sheet(name)
        for row in [("species", "count"), *zip(LATIN, A[at:], strict=False)]:
            sheet.append(row)
    if chart:
        bars = openpyxl.chart.BarChart()
        bars.add_data(openpyxl.chart.Reference(sheet, 2, 2, 2, 9))
        book.create_chartsheet("Figure", 0).add_chart(bars)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_question_of_every_file_is_asked_once(tmp_path):
    written(tmp_path, dict.fromkeys(["a.xlsx", "b.xlsx"], workbook("May", "June")))
    with pytest.raises(unseen.AmbiguousInputError) as caught:
        unseen.read(tmp_path)
    assert caught.value.choices == [{"sheet": "May"}, {"sheet": "June"}]


def test_a_chart_is_no_sheet_of_data(read):
    assert read(workbook("May", chart=True))["sample"].histogram == tally(A)
    with pytest.raises(unseen.OptionError, match="a chart"):
        read(workbook("May", chart=True), sheet="figure")


@pytest.mark.parametrize(
    "content",
    [
        OLE + "EncryptedPackage".encode("utf-16-le"),
        OLE + bytes.fromhex("0908100000060500") + bytes(12) + b"\x2f\x00",
        zipped({"content.xml": "?", "META-INF/manifest.xml": "<manifest:encryption-data/>"}),
    ],
    ids=["xlsx", "xls", "ods"],
)
def test_a_locked_workbook(read, content):
    with pytest.raises(unseen.InputError, match="password"):
        read(content)


def test_a_tar_gives_only_its_plain_files(tmp_path, read):
    (written(tmp_path / "in", GOOD) / "link.csv").symlink_to("a.csv")
    with tarfile.open(tmp_path / "all.tgz", "w:gz") as archive:
        archive.add(tmp_path / "in", ".")
    assert list(unseen.read(tmp_path / "all.tgz")) == ["a", "b", "c"]
    with pytest.raises(unseen.InputError, match="cut short"):
        read((tmp_path / "all.tgz").read_bytes()[:-40])


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("我们喜欢森林，\n他们喜欢河流。\n", "喜欢"),
        ("私は森林が好きです。\n彼は森林を歩きます。\n", "森林"),
        ("ภาษาไทยเป็นภาษาราชการของประเทศไทย", "ภาษา"),
    ],
)
def test_scripts_without_spaces_are_split(read, monkeypatch, text, word):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "icu4py.breakers", None)
        with pytest.raises(unseen.AmbiguousInputError, match=r"icu4py.*words.*word="):
            read(text, "text.txt")
    pytest.importorskip("icu4py")
    assert named_counts(read(text, "text.txt")["sample"])[word] == 2


def test_some_texts_need_no_splitting(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    quoting = PROSE + "The poem opens with 春眠不觉晓处处闻啼鸟夜来风雨声, and goes on.\n"
    assert read(quoting, "text.txt")["sample"].size == 23
    assert read("我们 喜欢 森林 。\n他们 喜欢 河流 。\n", "text.txt")["sample"].histogram == {
        1: 4,
        2: 1,
    }
    names = "ニホンアカガエル\nヒメアカタテハ\nニホンアカガエル\nアメリカシロヒトリモドキガ\n"
    assert read(names, "names.txt")["sample"].histogram == {1: 2, 2: 1}
