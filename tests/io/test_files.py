import bz2
import gzip
import io
import lzma
import subprocess
import sys
from pathlib import Path

import pytest

import unseen
from tests.io.helpers import histograms, incidences, named_counts, zipped

EXAMPLES = Path(__file__).parents[2] / "examples"
LIST = b"species,count\noak,3\nash,1\n"


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a.csv": data})]
)
def test_compression(read, pack):
    assert histograms(read(pack(LIST))) == {"sample": {1: 1, 3: 1}}
    with pytest.raises(unseen.InputError, match="damaged or cut short"):
        read(pack(LIST)[:-12])


def test_limits_of_packing(read):
    nested = LIST
    for _ in range(4):
        nested = zipped({"inner.zip": nested})
    with pytest.raises(unseen.LimitError, match="3 deep"):
        read(nested)
    with pytest.raises(unseen.LimitError, match="1,000 times"):
        read(zipped({"zeros.csv": bytes(80_000_000)}))
    with pytest.raises(unseen.LimitError, match="limit"):
        read(bz2.compress(bytes(1_000_000)) * 200)
    with pytest.raises(unseen.LimitError, match="nested"):
        read('{"a":' + "[" * 100_000)


def test_open_files(tmp_path):
    for stream in io.BytesIO(gzip.compress(LIST)), io.StringIO(LIST.decode()):
        assert unseen.read(stream)["sample"].size == 4
    (path := tmp_path / "a.csv").write_bytes(LIST)
    with path.open("rb") as file:
        assert unseen.read(file).paths == (path,)


def test_encodings(read):
    text = "espèce;n\nÉrable;3\nHêtre;1\n"
    for encoding in "cp1252", "utf-8", "utf-16":
        assert named_counts(read(text.encode(encoding))["sample"]) == {"Érable": 3, "Hêtre": 1}
    russian = "species,n\nдуб,3\n".encode("koi8-r")
    assert named_counts(read(russian, encoding="koi8-r")["sample"]) == {"дуб": 3}
    with pytest.raises(unseen.OptionError, match="unknown"):
        read(russian, encoding="russian")


@pytest.mark.parametrize(
    "content",
    [
        bytes(range(256)) * 9,
        b"%PDF-1.4\n1 0 obj << /Type /Catalog >> endobj\n",
        b"@r1\nACGT\n+\nIIII\n",
    ],
    ids=range(3),
)
def test_other_kinds_of_file_are_not_read_as_text(read, content):
    with pytest.raises(unseen.InputError):
        read(content, "file")


def test_a_missing_file(tmp_path):
    with pytest.raises(unseen.InputError, match="No such file"):
        unseen.read(tmp_path / "none.csv")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the cat sat on the mat", 6),
        ("hello world", 2),
        ("In 1865 she was 7 years old.\nIt rained for 40 days.\n", 9),
        ("When the rain came, we went in\nWhen the sun came out, we stayed there\n", 15),
        ("\tIt was late and the road was long.\n\tShe walked on, and on, in the dark.\n", 16),
        ('"Stop," he said, "or we shall be late\nfor the last boat home."\n', 13),
    ],
)
def test_prose_is_not_a_table(read, text, words):
    [sample] = read(text, "text.txt").samples
    assert (sample.size, sample.terms.individuals) == (words, "words")


def test_many_texts(tmp_path):
    (tmp_path / "one.txt").write_text("the cat sat on the mat")
    (tmp_path / "two.txt").write_text("the dog sat by the door")
    (tmp_path / ".hidden").write_text("no words of ours")
    assert histograms(unseen.read(tmp_path)) == {"sample": {1: 6, 2: 1, 4: 1}}
    assert list(unseen.read(tmp_path, by="file")) == ["one", "two"]
    assert incidences(unseen.read(tmp_path, unit="file")) == {"sample": (2, {1: 6, 2: 2})}


def test_many_lists_share_their_names(tmp_path):
    (tmp_path / "a.csv").write_bytes(LIST)
    (tmp_path / "b.csv").write_text("species,count\nelm,2\nOak,1\n")
    survey = unseen.read([tmp_path / "a.csv", tmp_path / "b.csv"])
    assert survey["a"].detail.names is survey["b"].detail.names
    assert named_counts(survey["b"]) == {"elm": 2, "oak": 1}


def test_small_files_start_no_engine():
    files = [
        str(EXAMPLES / name) for name in ("beetles.csv", "plots.csv", "library.hist", "story.txt")
    ]
    script = (
        "import sys, scipy.special; before = set(sys.modules); "
        f"import unseen; [unseen.read(file) for file in {files}]; "
        "print({'duckdb', 'narwhals', 'scipy.sparse', 'pandas'} & set(sys.modules) - before)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "set()\n"
