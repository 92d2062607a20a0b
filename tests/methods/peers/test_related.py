"""iNEXT.3D 1.0.10 on simulated data: meanPD, FD at two thresholds, and the AUC."""

import csv
from collections import defaultdict
from pathlib import Path

import pytest

import unseen

HERE = Path(__file__).parent / "related"
READING = {"counts.csv": {}, "plots.csv": {"by": "site", "unit": "plot"}}
CASES = defaultdict(list)
for case in csv.DictReader((HERE / "values.csv").read_text().splitlines()):
    CASES[case["data"], case["kind"], case["place"]].append(case)


@pytest.mark.parametrize(("data", "kind", "place"), CASES)
def test_chao_gives_the_values_of_inext_3d(data, kind, place):
    cases, survey = CASES[data, kind, place], unseen.read(HERE / data, **READING[data])
    options = {"traits": HERE / "traits.csv", "threshold": kind}
    if kind == "tree":
        options = {"tree": HERE / "tree.nwk"}
    options |= {"q": [0, 1, 2], "method": "chao:replicates=20"}
    finite = sorted({float(case["at"]) for case in cases} - {float("inf")})
    along = "coverage" if place == "coverage" else "size"
    there = unseen.diversity(survey, **{along: finite}, **options)
    limit = unseen.diversity(survey, **options)
    for case in cases:
        table = limit if case["at"] == "inf" else there.where(**{along: float(case["at"])})
        [row] = table.where(sample=case["sample"], q=int(case["q"]))
        expected = pytest.approx(float(case["value"]), rel=float(case["tolerance"]))
        assert row["observed" if place == "observed" else "value"] == expected, case
        if case["setting"]:
            setting = row["tree_depth" if kind == "tree" else "threshold"]
            assert setting == pytest.approx(float(case["setting"]), rel=1e-10)
