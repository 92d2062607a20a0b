"""iNEXT's and SpadeR's layouts."""

import numpy as np
import pytest

import unseen
from tests.io.helpers import LATIN, A, histograms, incidences, said, tally

UNITS = [7, 2, 11, 1, 1, 4, 2, 1, 9, 3]
PAIRS = {1: 40, 2: 21, 3: 11, 4: 6, 5: 0, 7: 2, 9: 2}


def choices(read, content, name="data.csv"):
    with pytest.raises(unseen.AmbiguousInputError) as error:
        read(content, name)
    return error.value.choices


def frame(pad="NA", numbered=False, **lists):
    rows = [['""'] * numbered + list(lists)]
    for at in range(max(map(len, lists.values()))):
        cells = [str(x[at]) if at < len(x) else pad for x in lists.values()]
        rows.append([f'"{at + 1}"'] * numbered + cells)
    return "".join(",".join(row) + "\n" for row in rows)


def named(first):
    return f"species,a,b\n{first}\n" + "".join(
        f"{name},{n},{n // 2}\n" for name, n in zip(LATIN, UNITS, strict=False)
    )


def test_incidence_frequencies(read):
    table = '"a" "b"\n"plots" 4 8\n"oak" 4 1\n"ash" 1 0\n"elm" 1 7\n'
    assert incidences(read(table, "f.txt")) == {"a": (4, {1: 2, 4: 1}), "b": (8, {1: 1, 7: 1})}
    survey = read("8\n8\n2\n1\n", layout="incidence-frequencies")
    assert incidences(survey) == {"sample": (8, {1: 1, 2: 1, 8: 1})}
    assert incidences(read(table + '"Total" 10 16\n', "f.txt")) == incidences(read(table, "f.txt"))
    with pytest.raises(unseen.InputError, match="look like abundances"):
        read(table.replace("1 7", "1 9"), "f.txt")


@pytest.mark.parametrize("first", [",12,12", ",12,20", "Einheiten,12,12", "样方数,12,12"])
def test_a_row_of_units_is_known_by_its_values(read, first):
    assert incidences(read(named(first)))["a"] == (12, tally(UNITS))


def test_a_doubtful_row_of_units_is_asked_about(read):
    assert choices(read, named("Muestreos,12,20"))[0] == {"layout": "incidence-frequencies"}


@pytest.mark.parametrize("first", [",41,17", "Formicidae,90,70", "Abax ovalis,90,70"])
def test_totals_and_common_taxa_are_no_units(read, first):
    assert read(named(first))["a"].units is None


def test_incidence_frequencies_need_their_units(read):
    content = named("Abax ovalis,12,12")
    with pytest.raises(unseen.InputError, match="begins with the species"):
        read(content, layout="incidence-frequencies")
    survey = read(content, layout="incidence-frequencies", units=15)
    assert incidences(survey)["a"] == (15, tally([12, *UNITS]))


@pytest.mark.parametrize("form", [{}, {"pad": ""}, {"numbered": True}])
def test_padded_frames(read, form):
    assert histograms(read(frame(a=A, b=UNITS, **form))) == {"a": tally(A), "b": tally(UNITS)}
    content = frame(a=[50, *A], b=[12, *UNITS], **form)
    assert choices(read, content) == [{"layout": "incidence-frequencies"}, {"layout": "counts"}]
    survey = read(content, layout="incidence-frequencies")
    assert incidences(survey) == {"a": (50, tally(A)), "b": (12, tally(UNITS))}
    assert read(content, layout="counts")["b"].histogram == tally([12, *UNITS])


def test_a_gap_is_no_padding(read):
    with pytest.raises(unseen.InputError, match=r"line 3.*missing"):
        read(frame(a=A, b=[3, "NA", *UNITS]), layout="counts")


@pytest.mark.parametrize("between", [" ", "\n", ","])
def test_spaders_lists(read, between):
    pairs = between.join(f"{k}{between}{f}" for k, f in PAIRS.items())
    found = {k: f for k, f in PAIRS.items() if f}
    assert incidences(read(pairs, "a.txt")) == {"sample": (None, found)}
    assert incidences(read(f"12{between}{pairs}", "a.txt")) == {"sample": (12, found)}
    content = between.join(map(str, [12, *UNITS]))
    assert incidences(read(content, "a.txt", **choices(read, content, "a.txt")[0])) == {
        "sample": (12, tally(UNITS))
    }


def test_a_few_pairs_are_asked_about(read):
    assert choices(read, "1 9 2 4 3 1")[0] == {"layout": "frequency-counts"}
    assert read("1 9 2 4 3 1", layout="frequency-counts")["sample"].species == 14


def test_counts_in_any_order_are_never_taken_for_pairs(read):
    rng, asked = np.random.default_rng(1), 0
    for counts in [A, A[::-1], *(rng.permutation(A) for _ in range(100))]:
        try:
            assert read(" ".join(map(str, counts)))["sample"].histogram == tally(A)
        except unseen.AmbiguousInputError:
            asked += 1
    assert asked < 15  # the largest comes first one time in 16


def test_a_histogram_is_no_list_of_counts(read):
    with pytest.raises(unseen.InputError, match="layout='histogram'"):
        read("1\t3000\n2\t700\n3\t120\n4\t20\n5\t3\n", "a.txt", layout="counts")


def test_the_first_bin_of_jellyfish_with_a_lower_limit(read):
    rest = "3 9000\n4 4000\n5 2500\n6 2000\n"
    whole, piled = read(f"2 40000\n{rest}", "a.histo"), read(f"2 940000\n{rest}", "a.histo")
    assert (whole["sample"].f(2), piled["sample"].f(2), piled["sample"].min_count) == (40000, 0, 3)
    assert "first bin" in said(piled)
    assert read(f"2 940000\n{rest}", "a.histo", min_count=2)["sample"].f(2) == 940000
