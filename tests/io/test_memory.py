import sys
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import unseen
from tests.io.helpers import LATIN, A, histograms, incidences, named_counts, tally

TABLE = np.array([[9, 4, 1, 0, 1], [0, 2, 2, 7, 1], [0, 0, 0, 0, 0]])


@pytest.mark.parametrize(
    "form",
    [list, tuple, iter, np.array, pd.Series, pl.Series, pa.array, np.float32, np.uint8],
)
def test_counts_in_any_container(form):
    sample = unseen.from_counts(form([*A, 0]))
    assert (sample.size, sample.species, sample.histogram) == (109, 16, tally(A))
    assert sample.detail.counts.all()


@pytest.mark.parametrize("form", [dict, Counter, pd.Series])
def test_counts_keep_their_names(form):
    counts = {"The": 3, "the": 2, "total": 1, "NA": 1, "none": 0}
    assert named_counts(unseen.from_counts(form(counts))) == {
        name: n for name, n in counts.items() if n
    }


def test_variants_of_latin_names_make_no_singletons():
    sample = unseen.from_counts(
        {"Parus major": 3, "parus major ": 1, "Parus sp.": 1}, keep_unidentified=False
    )
    assert named_counts(sample) == {"Parus major": 4}
    assert "1 record not identified" in " ".join(sample.notes)


def test_a_total_among_named_counts():
    counts = {**{f"s{at}": n for at, n in enumerate(A)}, "Total": 109}
    assert unseen.from_counts(counts).histogram == tally(A)


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([3, -1], {}, "species 2 is -1"),
        ({"a": 1, "b": float("nan")}, {}, "'b' is missing"),
        (np.ma.array([1, 2], mask=[0, 1]), {}, "species 2 is missing"),
        ([100 * n / 109 for n in A], {}, "not a whole number"),
        ([20 * n for n in A], {}, "multiples of 20"),
        ([30, 12, 3], {"units": 8}, "look like abundances"),
        ([[1, 2], [3, 4]], {}, "from_table"),
        ("beetles.csv", {}, "read"),
        ({1, 2}, {}, "not a set"),
        (["a", "b"], {}, "not a number"),
        ([10**30], {}, "limit"),
    ],
)
def test_bad_counts(counts, options, message):
    with pytest.raises(unseen.InputError, match=message):
        unseen.from_counts(counts, **options)


def test_nothing_is_allocated_by_count():
    assert unseen.from_counts([10**12, 3 * 10**9, 1]).size == 10**12 + 3 * 10**9 + 1


def test_incidence_and_filter():
    assert unseen.from_counts([4, 2, 1, 1], units=4).units == 4
    assert unseen.from_counts(A, min_count=2).size == 103
    assert unseen.from_counts([]).species == 0


@pytest.mark.parametrize(
    "form",
    [
        np.array,
        np.ndarray.tolist,
        np.asfortranarray,
        np.float32,
        np.uint8,
        sparse.csr_array,
        sparse.csc_matrix,
        sparse.coo_array,
        pd.DataFrame,
        lambda table: pd.DataFrame(table).astype("Int64"),
        lambda table: pd.DataFrame(table).astype(pd.SparseDtype(int, 0)),
        lambda table: pl.DataFrame(table, orient="row"),
        lambda table: pl.DataFrame(table, orient="row").to_arrow(),
    ],
)
def test_table_in_any_container(form):
    survey = unseen.from_table(form(TABLE))
    assert histograms(survey) == {str(at + 1): tally(row) for at, row in enumerate(TABLE)}
    assert survey["2"].detail.species.tolist() == [1, 2, 3, 4]


def test_frames_are_read_by_their_labels():
    frame = pd.DataFrame(TABLE, index=["wood", "fen", "dune"], columns=LATIN[:5])
    expected = dict(zip(frame.index, map(tally, TABLE), strict=True))
    totalled = frame.assign(Total=frame.sum(axis=1))
    for form in frame, frame.T, totalled, frame.reset_index(), pl.from_pandas(frame.reset_index()):
        assert histograms(unseen.from_table(form)) == expected
    assert histograms(unseen.from_table(frame.T.to_dict())) == expected
    assert named_counts(unseen.from_table(frame.T)["wood"])[LATIN[1]] == 4


def test_rows_as_units():
    expected = {"sample": (3, {1: 2, 2: 3})}
    assert incidences(unseen.from_table(TABLE, incidence=True)) == expected
    assert incidences(unseen.from_table(TABLE / 7, incidence=True)) == expected
    assert incidences(unseen.from_table(TABLE > 0)) == expected
    assert incidences(unseen.from_table(TABLE.T, species_in="rows", incidence=True)) == expected
    assert len(unseen.from_table(TABLE > 0, incidence=False)) == 3


def test_plots_within_sites():
    index = pd.MultiIndex.from_product([["a", "b"], [1, 2]], names=["site", "plot"])
    frame = pd.DataFrame([[5, 1], [2, 0], [0, 0], [0, 3]], index, LATIN[:2])
    assert incidences(unseen.from_table(frame)) == {"a": (2, {1: 1, 2: 1}), "b": (2, {1: 1})}
    counted = unseen.from_table(frame.reset_index(), incidence=False)
    assert histograms(counted) == {"a": {1: 1, 7: 1}, "b": {3: 1}}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[1, 2], [3, 4.5]], "species 2 in sample 2 is 4.5"),
        ([[1, 2], [-3, 4]], "species 1 in sample 2 is -3"),
        (pd.DataFrame({"a": [1, 2], "b": [3, None]}), "'b' in sample 2 is missing"),
        (pd.DataFrame({"a": [1, 2], "b": ["3", "4"]}), "'b' holds numbers as text"),
        ([[1, 2], [3]], "differ in length"),
        ([1, 2], "from_counts"),
        (np.zeros((0, 3)), "no counts"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(unseen.InputError, match=message):
        unseen.from_table(table)


def test_sparse_tables_stay_sparse():
    rng = np.random.default_rng(0)
    rows, columns = np.repeat(np.arange(10_000), 10), rng.integers(10**6, size=100_000)
    table = sparse.coo_array((rng.geometric(0.5, rows.size), (rows, columns)), (10_000, 10**6))
    tracemalloc.start()
    survey = unseen.from_table(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(sample.size for sample in survey.samples) == table.sum()
    assert peak < 50e6


def test_a_filter_that_only_the_whole_table_shows():
    table = np.random.default_rng(1).geometric(0.15, (60, 15))
    table[table == 1] = 0
    assert {unseen.from_counts(row).plain_floor for row in table} == {1}
    survey = unseen.from_table(table)
    assert {(s.min_count, s.unfiltered, s.plain_floor) for s in survey.samples} == {(1, False, 2)}
    assert np.isnan(unseen.richness(survey, method="chao1")["value"]).all()
    assert {sample.plain_floor for sample in unseen.from_table(table, min_count=1).samples} == {1}


def test_a_common_factor_by_chance_does_not_refuse_a_table():
    table = np.random.default_rng(2).geometric(0.3, (5000, 16))
    table[7] = 2 * np.array(A)
    with pytest.raises(unseen.InputError, match="multiples of 2"):
        unseen.from_counts(table[7])
    assert len(unseen.from_table(table)) == 5000
    table[7] = 20 * np.array(A)
    with pytest.raises(unseen.InputError, match="8: All 16 values are multiples of 20"):
        unseen.from_table(table)


def test_words():
    sample = unseen.from_text("Don’t, DON'T -- 'tis café, cafe\u0301; 42 Straße strasse हिन्दी")
    assert named_counts(sample) == {"don't": 2, "tis": 1, "café": 2, "strasse": 2, "हिन्दी": 1}
    assert sample.terms.individuals == "words"
    assert unseen.from_text(["a b", "B"], exact_names=True).species == 3
    assert unseen.from_text("a-b a-B c", word=r"(\w|-)+").histogram == {1: 1, 2: 1}


def test_a_script_without_spaces_is_not_guessed_at(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    text = "春眠不觉晓处处闻啼鸟夜来风雨声花落知多少"
    with pytest.raises(unseen.AmbiguousInputError, match="word="):
        unseen.from_text(text)
    assert unseen.from_text(text, word=r"\w").histogram == tally(Counter(text).values())
