"""The page in headless Chromium, in a frame the width of a phone."""

import csv
import html
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import unseen
from tests.plot.cases import NAMES, survey

CHROMIUM = shutil.which("chromium")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --allow-file-access-from-files "
    "--virtual-time-budget=5000 --dump-dom"
)
TITLE = "</title><b>森林"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def samples():
    return {**survey("names"), "big": unseen.datasets.rothamsted(), "none": survey("empty")}


@pytest.fixture(scope="module")
def seen(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    unseen.report(samples, folder / "report.html", title=TITLE)
    shutil.copy(Path(__file__).with_name("probe.js"), folder)
    reader = folder / "reader.html"
    reader.write_text(
        '<!doctype html><meta charset="utf-8"><pre></pre><script src="probe.js"></script>'
        '<iframe src="report.html" width="360" height="640"></iframe>'
    )
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    flags = [*FLAGS.split(), f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * as_root]
    done = subprocess.run(
        [CHROMIUM, *flags, reader.as_uri()], capture_output=True, check=True, timeout=120
    )
    found = json.loads(html.unescape(re.search("<pre>(.*)</pre>", done.stdout.decode())[1]))
    assert isinstance(found, dict), found
    return found


def test_names_stay_text(seen, samples):
    assert (seen["names"], seen["title"], seen["scripts"]) == (list(samples), TITLE, 1)


def test_columns_sort_as_numbers_with_blanks_last(seen, samples):
    sizes = [f"{size:,}" for size in sorted(sample.size for sample in samples.values())]
    assert (seen["up"], seen["down"]) == (sizes, sizes[::-1])
    *known, blank = seen["coverage"]
    shares = [float(text.partition("%")[0]) for text in known]
    assert (shares, blank) == (sorted(shares), "-")


def test_downloads(seen, samples):
    assert seen["files"] == ["summary.csv", "discovery.svg"]
    names = {row["sample"] for row in csv.DictReader(io.StringIO(seen["csv"]))}
    assert names == set(samples) - {"=1+1"} | {"'=1+1"}
    assert set(NAMES) <= set(ElementTree.fromstring(seen["svg"]).itertext())


def test_pointing_at_a_sample_gives_its_values(seen, samples):
    sample = samples[NAMES[0]]
    assert seen["tip"] == f"$x_$\n{sample.species} species\nobserved at {sample.size} individuals"
    assert seen["miss"] < 1


def test_it_is_offline_and_fits(seen):
    assert seen["requests"] == []
    assert all(link.startswith(("#", "data:")) for link in seen["links"])
    assert seen["overflow"] == 0
