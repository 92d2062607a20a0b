"""The outside reference cases as samples."""

import numpy as np
import pytest

import unseen


def sample_of(case):
    data = case["data"]
    if "matrix" in data:
        matrix = np.array([list(map(int, unit)) for unit in data["matrix"]])
        return unseen.from_table(matrix, incidence=True, min_count=1)
    return unseen.from_frequencies(dict(data["histogram"]), units=data.get("units"), min_count=1)


def close(case, expected):
    return pytest.approx(expected, **case["tolerance"])
