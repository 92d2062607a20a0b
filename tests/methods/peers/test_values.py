"""Our answers against those that iNEXT and vegan gave in make.R."""

import csv
from pathlib import Path

import numpy as np
import pytest

import unseen


def rows_of(name):
    return list(csv.DictReader(Path(__file__).with_name(name).read_text().splitlines()[1:]))


def sample_of(row):
    words = row["data"].split()
    if row["incidence"] == "FALSE":
        return unseen.from_counts(list(map(int, words)), min_count=1)
    table = np.array([list(map(int, unit)) for unit in words])
    return unseen.from_table(table, incidence=True, min_count=1).samples[0]


SAMPLES = {row["sample"]: sample_of(row) for row in rows_of("samples.csv")}
VALUES = rows_of("values.csv")
# A term of this variance is divided by the presences here, and by the units in iNEXT.
WIDER = {("no_uniques", "chao_se"), ("no_uniques", "chao_high")}


def ours(sample, quantity, q, at):
    """Our value, and the tolerance that the peer's rounding or root finding calls for."""
    exact = {"rel": 1e-8, "abs": 1e-9}
    match quantity.split("_", 1):
        case ["hill"]:
            return unseen.curve(sample, q=q, size=at, method="chao").value, exact
        case ["coverage"]:
            return unseen.coverage(sample, size=at, method="chao").value, exact
        case ["limit"]:
            return unseen.diversity(sample, q=q, method="chao").value, {"rel": 1e-6}
        case ["observed"]:
            return unseen.diversity(sample, q=q, method="chao")["observed"][0], exact
        case ["at", "coverage"]:
            return unseen.diversity(sample, q=q, coverage=at, method="chao").value, {"rel": 1e-4}
        case ["chao", column]:
            return unseen.richness(sample, method="chao")[column][0], {"abs": 6e-4}
        case ["rarefaction" | "collector" as method]:
            return unseen.curve(sample, size=at, method=method).value, exact
        case ["se", "conditional"]:
            return unseen.curve(sample, size=at, method="rarefaction")[quantity][0], {"abs": 1e-4}
        case ["fisher-alpha"]:
            return unseen.richness(sample, method=quantity).value, {"rel": 1e-5}
    return unseen.richness(sample, method=quantity).value, exact


@pytest.mark.parametrize("quantity", dict.fromkeys(row["quantity"] for row in VALUES))
def test_we_agree_with_the_peer(quantity):
    apart = []
    for row in (row for row in VALUES if row["quantity"] == quantity):
        q, at, theirs = (float(row[name] or "nan") for name in ("q", "at", "value"))
        value, tolerance = ours(SAMPLES[row["sample"]], quantity, q, at)
        if quantity == "jackknife2":  # vegan's may fall below the species seen
            theirs = max(theirs, SAMPLES[row["sample"]].species)
        if (row["sample"], quantity) in WIDER:
            assert theirs < value < 1.2 * theirs
        elif value != pytest.approx(theirs, nan_ok=True, **tolerance):
            apart.append((row["sample"], q, at, theirs, value))
    assert not apart
