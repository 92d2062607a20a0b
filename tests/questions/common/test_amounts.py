import numpy as np
import pytest

from unseen import OptionError
from unseen.questions.common.amounts import as_amounts


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (None, [200]),
        (500, [500]),
        (np.array([1, 2]), [1, 2]),
        (range(3), [0, 1, 2]),
        (["2x", 7, "5M", "0.5X", " 1.5k "], [400, 7, 5e6, 100, 1500]),
        (["1,000,000", "1e6", "1_000", "2G", ".5×"], [1e6, 1e6, 1000, 2e9, 100]),
    ],
)
def test_amounts(given, expected):
    assert as_amounts("extra", given).absolute(200).tolist() == expected


@pytest.mark.parametrize("given", [3, "3", "3 years", "3years", "1.5x"])
def test_own_unit(given):
    assert as_amounts("extra", given, so_far="2 years").columns(1000) == {
        "extra": [1500],
        "extra_ratio": [1.5],
        "extra_own": [3],
        "own_unit": ["years"],
    }


@pytest.mark.parametrize(
    ("so_far", "given", "ratio"),
    [("1 year", "3 years", 3), ("100m", "50 m", 0.5), ("20M reads", "60M", 3), (4, 1, 0.25)],
)
def test_units_and_scales_are_told_apart(so_far, given, ratio):
    assert as_amounts("extra", given, so_far=so_far).ratios(77).tolist() == [ratio]


@pytest.mark.parametrize(
    "given", [-1, "-1", "lots", "", [], np.nan, np.inf, "1e400", "1,5", "3 years", "1e13x", [[1]]]
)
def test_bad_amounts(given):
    with pytest.raises(OptionError, match="extra"):
        as_amounts("extra", given)


@pytest.mark.parametrize(
    ("so_far", "given"),
    [
        ("years", 1),
        ("0 days", 1),
        (-2, 1),
        ("2,5 years", 1),
        ("2 years", "6 months"),
        ("2 y", "6m"),
    ],
)
def test_bad_own_units(so_far, given):
    with pytest.raises(OptionError):
        as_amounts("extra", given, so_far=so_far)
