import numpy as np
import pytest

import unseen


def test_the_share_found_is_told_apart_from_coverage():
    found = unseen.richness(unseen.datasets.corbet())
    assert found["share_found"] == pytest.approx([620 / found.value])
    assert found["share_found_at_most"] == pytest.approx([620 / found.low])
    assert "not coverage" in found.notes[-1]


def test_all_lists_the_methods_for_the_kind_of_data():
    names = set(unseen.richness(unseen.from_counts([4, 2, 1, 1], units=4), method="all")["method"])
    assert {"mixture", "chao2", "ice", "jackknife1", "bootstrap"} <= names
    assert not {"chao1", "ace", "fisher-alpha"} & names


def test_rows_keep_the_surveys_order_across_batches():
    table = np.random.default_rng(0).poisson(1.5, (600, 20))
    table[::7] = 0
    survey = unseen.from_table(table)
    found = unseen.richness(survey, method=["jackknife1", "chao1"])
    assert found["sample"][::2] == found["sample"][1::2] == list(survey)
    size = np.where(table.any(axis=1), table.sum(axis=1), np.nan)
    expected = (table > 0).sum(axis=1) + (table == 1).sum(axis=1) * (1 - 1 / size)
    assert found["value"][::2] == pytest.approx(expected, nan_ok=True)
