"""How the data were drawn: the defaults, the options, and what every route keeps of them."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import unseen
from tests.io.helpers import LATIN, A, named_counts, said, tally
from tests.io.test_files import EXAMPLES


def csv(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def answers(data):
    result = unseen.new_species(data)
    return np.array([result[column] for column in ("value", "low", "high")], float)


def visits(titles, keys, seed=0):
    """Records of a few species under each key."""
    rng = np.random.default_rng(seed)
    rows = [[*key, LATIN[at], rng.integers(1, 9)] for key in keys for at in rng.permutation(12)[:7]]
    return csv([*titles, "species", "count"], *rows)


def wide(titles, keys):
    counts = np.random.default_rng(0).poisson(np.geomspace(0.2, 300, 12), (len(keys), 12))
    return csv([*titles, *LATIN[:12]], *([*k, *row] for k, row in zip(keys, counts, strict=True)))


def prose(size, seed=0):
    rng = np.random.default_rng(seed)
    return ["".join("abcdefghij"[int(d)] for d in str(n)) for n in rng.zipf(1.4, size)]


CODES = [f"kind {letter}" for letter in "abcdefghijklmnop"]
OTUS = [f"OTU_{at}" for at in range(16)]
DAYS = [[f"2021-05-{day:02}"] for day in (9, 2, 30, 16)]


@pytest.mark.parametrize(
    ("header", "names", "sampling"),
    [
        (["species", "count"], CODES, "clumped"),
        (["name", "count"], LATIN, "clumped"),
        (["name", "north", "south"], LATIN, "clumped"),
        (["name", "count"], CODES, "independent"),
        (["answer", "count"], CODES, "independent"),
        (["species", "reads"], LATIN, "independent"),
        (["id", "north", "south"], OTUS, "independent"),
        (["id", "Plot1", "Plot2", "Plot3"], OTUS, "independent"),
        (["species", "SRR100001", "SRR100002"], LATIN, "independent"),
    ],
)
def test_the_default_follows_what_was_counted(read, header, names, sampling):
    rows = [[name, *np.roll(A, at)[: len(header) - 1]] for at, name in enumerate(names[:16])]
    text = csv(header, *rows)
    assert {(s.sampling, s.units) for s in read(text).samples} == {(sampling, None)}
    for stated in "clumped", "independent":
        assert {s.sampling for s in read(text, sampling=stated).samples} == {stated}


def test_bare_counts_are_independent():
    bare = [
        unseen.from_counts(dict(zip(LATIN, A, strict=False))),
        *unseen.from_table([A, A[::-1]]).samples,
        *unseen.from_records(["red", "blue", "red"]).samples,
        *unseen.read("rothamsted").samples,
    ]
    assert {sample.sampling for sample in bare} == {"independent"}
    assert unseen.from_records(LATIN * 2 + LATIN[:9])["sample"].sampling == "clumped"


MAKERS = [
    lambda **options: unseen.from_counts(A, **options),
    lambda **options: unseen.from_frequencies(tally(A), **options),
    lambda **options: unseen.from_table([A], **options)["sample"],
    lambda **options: unseen.from_records(["a", "b", "a"], **options)["sample"],
    lambda **options: unseen.from_text("a cat and a dog", **options),
    lambda **options: unseen.read("corbet", **options)["corbet"],
]


@pytest.mark.parametrize("make", MAKERS)
def test_every_maker_takes_and_checks_the_options(make):
    size = make().size
    sample = make(sampling="clumped", population=size, min_count=1)
    assert (sample.sampling, sample.population, sample.unfiltered) == ("clumped", size, True)
    wrong = {"sampling": ["random", 1], "population": [size - 1, 1e6 + 0.5, "area", "", 0]}
    for name, values in wrong.items():
        for value in values:
            with pytest.raises(unseen.OptionError, match=name):
                make(**{name: value})


def test_a_population_for_each_site(read):
    table = {"north": {"oak": 3, "ash": 1}, "south": {"oak": 2, "elm": 1}}
    sites = {"site": ["south", "north"], "trees": [50, 70], "some": [9, None]}
    survey = unseen.from_table(table, sites=sites, population="trees")
    assert [sample.population for sample in survey.samples] == [70, 50]
    with pytest.raises(unseen.InputError, match="north has no number"):
        unseen.from_table(table, sites=sites, population="some")
    plots = read(visits(["plot"], [[1], [2], [3], [4]]), population=5)
    assert "from 5 plots" in said(plots)
    assert plots.select(["1", "2"])["sample"].population is None


@pytest.mark.parametrize("layout", [visits, wide])
@pytest.mark.parametrize(
    ("titles", "keys", "units", "ordered"),
    [
        (["plot"], [[1], [2], [3]], [3], False),
        (["date"], DAYS, [4], True),
        (["year"], [[2003], [2001], [2002]], [3], True),
        (["visit"], [[2], [1], [3]], [3], True),
        (["visit"], [["V1"], ["V2"], ["V10"]], [3], True),
        (["year", "visit"], [[y, v] for y in (2001, 2002) for v in (1, 2)], [4], True),
        (["year", "month", "day"], [[2001, 5, d] for d in (3, 1, 2)], [3], True),
        (["date"], [["03/04/2021"], ["04/04/2021"], ["05/06/2021"]], [3], True),  # either way
        (["site", "date"], [[s, *d] for s in "AB" for d in DAYS], [4, 4], True),
        (["plot", "date"], [[p, *d] for p in range(5) for d in DAYS[p % 2 :]], [5], False),
        (["plot", "date"], [[p, *d] for p, d in enumerate(DAYS)], [4], True),
        (["plot", "date"], [[1, *d] for d in DAYS], [4], True),
    ],
)
def test_the_design_is_used_unasked(read, layout, titles, keys, units, ordered):
    text = layout(titles, keys)
    survey = read(text)
    assert [sample.units for sample in survey.samples] == units
    assert {sample.design.position is not None for sample in survey.samples} == {ordered}
    for options in {"incidence": False}, {"sampling": "independent"}:
        assert {sample.units for sample in read(text, **options).samples} == {None}


@pytest.mark.parametrize("names", [["Plot1", "Plot2", "Plot3"], [2019, 2020, 2021]])
def test_columns_named_as_plots_or_years_are_units(read, names):
    rows = [[name, at % 2, at % 3, 2 * at] for at, name in enumerate(LATIN)]
    assert read(csv(["species", *names], *rows))["sample"].units == 3


def test_a_day_is_one_unit_whatever_the_time(read):
    keys = [[f"{day} {hour}:30"] for [day] in DAYS for hour in (8, 19)]
    assert read(visits(["date"], keys))["sample"].design.names == sorted(day for [day] in DAYS)


def test_plots_of_different_sites_stay_apart(read):
    text = visits(["site", "plot"], [[site, plot] for site in "AB" for plot in (1, 2)])
    assert read(text, by="none")["sample"].units == 4


@pytest.mark.parametrize(
    "text",
    [
        visits(["date"], DAYS[:2]),
        visits(["date"], [*DAYS, ["NA"]]),
        csv(["species", "year", "count"], *([LATIN[at], 1758 + at % 5, A[at]] for at in range(16))),
        wide(["site", "date"], [[site, *day] for site, day in zip("ABCD", DAYS, strict=True)]),
    ],
)
def test_a_column_that_is_no_design(read, text):
    assert {(s.units, s.sampling) for s in read(text).samples} == {(None, "clumped")}


def test_sampling_with_units(read):
    text = visits(["date"], DAYS)
    sample = read(text, unit="date", sampling="independent")["sample"]
    np.testing.assert_equal((sample.units, sample.design.position), (4, None))
    with pytest.raises(unseen.OptionError, match="counts of individuals"):
        read(text, unit="date", sampling="clumped")


@pytest.mark.parametrize(("size", "parts"), [(79, 0), (80, 4), (319, 15), (320, 16), (150_001, 16)])
@pytest.mark.parametrize("between", [" ", ",", " - \n"])
def test_the_blocks_of_a_text(size, parts, between):
    words = prose(size)
    sample = unseen.from_text(between.join(words))
    assert (sample.units, sample.sampling, named_counts(sample)) == (
        None,
        "clumped",
        Counter(words),
    )
    assert (sample.blocks.units if sample.blocks else 0) == parts
    for at in range(parts):
        own = sample.blocks.detail.where(sample.blocks.detail.unit == at)
        found = {own.names[word]: n for word, n in zip(own.species, own.counts, strict=True)}
        assert found == Counter(words[at * size // parts : (at + 1) * size // parts])


def test_files_run_in_their_order(tmp_path):
    words = prose(1200)
    for at in range(12):
        (tmp_path / f"chapter {at}.txt").write_text(" ".join(words[100 * at : 100 * at + 100]))
    whole = unseen.from_text(words)
    np.testing.assert_equal(answers(unseen.read(tmp_path)), answers(whole))
    assert [s.blocks.units for s in unseen.read(tmp_path, by="file").samples] == [5] * 12
    textbook = unseen.read(tmp_path, sampling="independent")
    bare = unseen.from_frequencies(whole.histogram, min_count=1)
    np.testing.assert_equal(answers(textbook), answers(bare))


@pytest.mark.parametrize("seed", range(12))
def test_the_same_counts_give_the_same_answer_by_every_route(read, tmp_path, seed):
    rng = np.random.default_rng(seed)
    counts = rng.geometric(rng.uniform(0.1, 0.5), int(10 ** rng.uniform(1.5, 3)))
    counts = counts[(counts > seed % 3) | (rng.random(counts.size) < 0.01 * (seed % 2))].tolist()
    names = [f"kind {at}" for at in range(len(counts))]
    options = {"sampling": str(rng.choice(["independent", "clumped"]))}
    options |= {"min_count": [None, None, 1, 2][seed % 4]}
    first = unseen.from_frequencies(tally(counts), **options)
    routes = [
        unseen.from_counts(counts, **options),
        unseen.from_table([counts], **options),
        unseen.from_records(np.repeat(names, counts), **options),
        read(csv(*sorted(tally(counts).items())), "counts.hist", **options),
        read(csv(*zip(counts)), **options),
        read(csv(names, counts), species_in="columns", **options),
        read(csv(["species", "count"], *zip(names, counts, strict=True)), **options),
        unseen.read(unseen.save(first, tmp_path / "saved.json")),
        unseen.read(unseen.save(unseen.from_counts(counts), tmp_path / "bare.json"), **options),
    ]
    for data in routes:
        np.testing.assert_equal(answers(data), answers(first))


def test_the_samples_of_one_reading_share_a_pool(read, tmp_path):
    table = np.random.default_rng(0).geometric(0.3, (3, 40))
    (folder := tmp_path / "files").mkdir()
    for at, row in enumerate(table):
        (folder / f"{at}.txt").write_text(csv(*zip(row)))
    bins = [[k, *(table == k).sum(axis=1)] for k in range(1, table.max() + 1)]
    site, species = np.indices(table.shape).reshape(2, -1)
    records = pytest.importorskip("polars").DataFrame(
        {"site": site, "species": species, "n": table.ravel()}
    )
    for floor in None, 2:
        surveys = [
            unseen.from_table(table, min_count=floor),
            unseen.read(folder, min_count=floor),
            read(csv(["times", "a", "b", "c"], *bins), min_count=floor),
            unseen.from_records(records, detail=False, min_count=floor),
        ]
        for survey in surveys:
            [pool] = {sample.pooled for sample in survey.samples}
            assert pool.histogram == tally(table[table >= (floor or 1)])


@pytest.mark.parametrize("name", ["beetles.csv", "plots.csv", "story.txt"])
@pytest.mark.parametrize(
    "options", [{}, {"sampling": "independent"}, {"population": 5000}, {"min_count": 2}]
)
def test_saved_counts_give_the_same_answers(tmp_path, name, options):
    whole = unseen.read(EXAMPLES / name, **options)
    first = next(iter(whole))
    for survey in whole, whole.select(first):
        again = unseen.read(unseen.save(survey, tmp_path / "counts.json"))
        np.testing.assert_allclose(answers(again), answers(survey), rtol=1e-9)
        np.testing.assert_allclose(answers(again[first]), answers(whole[first]), rtol=1e-9)


def test_a_text_saved_without_detail_keeps_no_word(tmp_path):
    path = unseen.save(unseen.from_text(prose(500)), tmp_path / "counts.json", detail=False)
    assert json.loads(path.read_text())["names"] == []
    assert unseen.read(path)["sample"].blocks.units == 16


def test_the_first_release_saved_independent_draws():
    survey = unseen.read(Path(__file__).parent / "first_release" / "beetles.json")
    assert {(s.sampling, s.unfiltered, bool(s.pooled)) for s in survey.samples} == {
        ("independent", False, True)
    }


def test_a_population_means_a_random_draw_unless_told_otherwise(read, tmp_path):
    text = csv(["species", "count"], *zip(LATIN, A, strict=False))
    assert read(text, population=10_000).samples[0].sampling == "independent"
    unseen.save(read(text, population=10_000, sampling="clumped"), tmp_path / "saved.json")
    assert unseen.read(tmp_path / "saved.json").samples[0].sampling == "clumped"


def test_an_answer_says_what_its_population_counts(read):
    survey = read(visits(["date"], DAYS), population=100)
    assert "from 100 dates" in " ".join(unseen.new_species(survey).notes)


@pytest.mark.parametrize("layout", [visits, wide])
@pytest.mark.parametrize("replicated", [1, 4])
def test_plots_are_units_only_if_most_sites_have_two(read, layout, replicated):
    keys = [
        [site, f"p{p}"] for at, site in enumerate("ABCDE") for p in range(1 + (at < replicated))
    ]
    survey = read(layout(["site", "plot"], keys))
    assert list(survey) == list("ABCDE")
    assert (survey["A"].units is None) == (replicated == 1)
    assert ("Did not take 'plot'" in " ".join(survey.notes)) == (replicated == 1)


def test_the_reading_says_why_dates_are_not_the_units(read):
    notes = " ".join(read(visits(["date"], DAYS[:2])).notes)
    assert "Did not take 'date' for the units, as there are too few" in notes
