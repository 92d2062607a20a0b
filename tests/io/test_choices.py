"""A reading that stands clear is taken; otherwise there is one question, whose choices work."""

import numpy as np
import pandas as pd
import pytest

import unseen
from tests.io.helpers import LATIN, A, histograms, incidences, named_counts, said, tally
from unseen.cli import reading
from unseen.io.containers.source import Source

NAMES = LATIN[:16]


def csv(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def community(seed, sites=12, species=16):
    rng = np.random.default_rng(seed)
    counts = rng.negative_binomial(1, 1 / (1 + rng.lognormal(0, 1.3, species)), (sites, species))
    counts[:, rng.integers(species)] += 1
    counts[0, rng.integers(species)] = 150
    return counts


def choices(read, content, **options):
    with pytest.raises(unseen.AmbiguousInputError) as caught:
        read(content, **options)
    error = caught.value
    assert 1 <= len(error.choices) == len(error.outcomes) <= 4
    return [(choice, read(content, **options | choice)) for choice in error.choices]


def attributes(rng, size):
    return {
        "zq": rng.normal(-3, 0.2, size).round(4),
        "Besatz": rng.lognormal(5, 1, size).round(2),
        "vintage": np.repeat([2019, 2021], size // 2),
        "serial": 100 + 7 * np.arange(size),
        "Rain (mm)": rng.integers(300, 900, size),
        "elevation": rng.integers(0, 2000, size),
    }


@pytest.mark.parametrize("seed", range(25))
def test_attributes_become_labels_wherever_they_stand(read, seed):
    rng, counts = np.random.default_rng(seed), community(seed)
    names = [NAMES, [f"sp{n}" for n in range(16)], [f"AB{c}D" for c in "abcdefghijklmnop".upper()]]
    frame = pd.DataFrame(counts, columns=names[seed % 3])
    extra = attributes(rng, len(counts))
    titles = rng.choice(list(extra), rng.integers(1, 4), replace=False).tolist()
    for title in titles:
        frame.insert(rng.choice([0, frame.shape[1]]), title, extra[title])
    frame.insert(0, "site", [f"s{at}" for at in range(len(counts))])
    for survey in read(frame.to_csv(index=False)), unseen.from_table(frame):
        assert list(histograms(survey).values()) == list(map(tally, counts))
        for title in titles:
            assert survey.sites["s3"][title] == extra[title][3]
            assert repr(title) in said(survey)


@pytest.mark.parametrize("name", ["Site CM", "Thinned (50%)", "Pitfall", "Low pH", "Mean tide"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_sample_is_not_dropped_for_its_name(read, name, place):
    counts, sites = community(1, 3, 40), ["Upper", "Lower"]
    sites.insert(place, name)
    survey = read(csv(["species", *sites], *zip(LATIN, *counts, strict=False)))
    assert histograms(survey) == dict(zip(sites, map(tally, counts), strict=True))


def test_a_species_is_not_dropped_for_its_name(read):
    counts, codes = community(2, species=6), ["P.lot", "V.vul", "M.mel", "S.scr", "C.cap", "S.ite"]
    survey = read(csv(["camera", *codes], *([f"c{at}", *row] for at, row in enumerate(counts))))
    assert list(histograms(survey).values()) == list(map(tally, counts))


def test_counts_under_an_attributes_name_are_asked_about(read):
    counts, header = community(3, species=5), ["site", "slope", "robin", "wren", "blackbird", "jay"]
    counts[:6, 0] = 0
    text = csv(header, *([f"s{at}", *row] for at, row in enumerate(counts)))
    sizes = {sum(s.size for s in survey.samples) for _, survey in choices(read, text)}
    assert sizes == {counts.sum(), counts[:, 1:].sum()}


def test_an_id_is_never_summed(read):
    species = np.repeat(NAMES, A)
    text = csv(["Number", "Species"], *enumerate(species, start=8109))
    assert histograms(read(text, incidence=False)) == {"sample": tally(A)}
    assert read(text, count="Number")["sample"].size == sum(range(8109, 8109 + sum(A)))


def test_a_question_shows_what_each_choice_gives(read):
    with pytest.raises(unseen.AmbiguousInputError) as caught:
        read(",north,south\noak,3,1\nash,1,0\nelm,1,2\n")
    assert dict(zip(caught.value.outcomes, caught.value.choices, strict=True)) == {
        "2 samples, 3 species, 8 individuals": {"species_in": "rows"},
        "3 samples, 2 species, 8 individuals": {"species_in": "columns"},
    }
    assert "2 samples, 3 species, 8 individuals\n     `species_in='rows'`" in str(caught.value)


def test_two_matters_are_one_question(read):
    found = choices(read, ",north,south\noak,3,NA\nash,1,0\nelm,1,2\n")
    assert {"species_in": "rows", "missing": 0} in [choice for choice, _ in found]


def test_a_terminal_picks_by_number(tmp_path, monkeypatch):
    from click.testing import CliRunner

    from unseen.cli import main

    (path := tmp_path / "a.csv").write_text(",north,south\noak,3,1\nash,1,0\nelm,1,2\n")
    monkeypatch.setattr(reading, "_is_terminal", lambda: True)
    firsts = set()
    for answer in "1\n", "7\n2\n":
        done = CliRunner().invoke(main, ["describe", str(path), "--format", "csv"], input=answer)
        assert done.exit_code == 0
        firsts.add(done.stdout.splitlines()[-1].split(",")[0])
    assert firsts == {"south", "elm"}


def test_ranges(read):
    text = "site,x1,a:b,oak,ash,elm\nA,4,9,3,1,1\nB,7,2,0,1,2\n"
    for wish in "oak:elm", "elm:oak", "4:6", ["oak", "ASH:elm"]:
        survey = read(text, species_columns=wish)
        assert histograms(survey) == {"A": {1: 2, 3: 1}, "B": {1: 1, 2: 1}}
        assert survey.sites["B"] == {"x1": 7, "a:b": 2}
    assert named_counts(read(text, species_columns="a:b")["A"]) == {"a:b": 9}
    assert read(text, species_columns="a:b:oak")["A"].size == 12
    assert list(read(text, sample_columns="oak:ash", species="site")) == ["oak", "ash"]
    for wish, message in ("oak:yew", "'yew'"), ("oak:", "oak:"), ("9", "'9'"):
        with pytest.raises(unseen.OptionError, match=message):
            read(text, species_columns=wish)
    with pytest.raises(unseen.OptionError, match="species are in columns"):
        read(text, species_columns="oak:elm", species_in="rows")


@pytest.fixture(params=[True, False])
def at_any_size(request, read, monkeypatch):
    monkeypatch.setattr(Source, "is_small", request.param)
    return read


def test_rounding_and_noise(at_any_size):
    table = "species,a,b\nAbax ater,2032.9999999999998,{}\nAmara aenea,1,3\nAmara ovata,1,2\n"
    assert histograms(at_any_size(table.format(1)))["a"] == {1: 2, 2033: 1}
    [(first, survey), *_] = choices(at_any_size, table.format(2.5))
    assert (first, survey["b"].histogram) == ({"round": True}, {2: 1, 3: 2})
    records = "species,n\noak,{0}\noak,{0}\nash,0.4\nelm,1\n"
    assert named_counts(at_any_size(records.format(1.4), round=True)["sample"]) == {
        "oak": 2,
        "elm": 1,
    }
    assert at_any_size("species,n\noak,0.9999999\nash,20.0000001\n")["sample"].size == 21
    assert at_any_size(table.format(-2.1e-16))["b"].species == 2
    noisy = records.format(28.999999999999996).replace("0.4", "4")
    assert named_counts(at_any_size(noisy)["sample"])["oak"] == 58


def test_percentages_are_not_offered_for_rounding(read):
    text = csv(["species", "wood"], *zip(NAMES, np.round(np.divide(A, 1.09), 2), strict=True))
    assert [choice for choice, _ in choices(read, text)] == [{"shares": True}]


def test_missing_counts(at_any_size):
    found = {str(c): s["sample"].size for c, s in choices(at_any_size, "species,n\na,5\na,\nb,1\n")}
    assert found == {"{'missing': 1}": 7, "{'missing': 0}": 6, "{'count': 'rows'}": 3}


def test_na_is_absence_only_in_a_table_with_no_zeros(read):
    counts = community(4)
    rows = [[f"s{at}", *row] for at, row in enumerate(counts)]
    text = csv(["site", *NAMES], *([cell or "NA" for cell in row] for row in rows))
    assert list(histograms(read(text)).values()) == list(map(tally, counts))
    survey = read(csv(["site", *NAMES], *rows, ["lost", *["NA"] * 16]), incidence=True)
    assert survey["sample"].units == 12


VISITS = [("A", 1, "oak", 2), ("A", 1, "oak", 1), ("A", 2, "oak", 2), ("A", 2, "ash", 1)]
VISITS += [("B", 1, "ash", 4), ("B", 2, "ash", 6)]


def test_the_maximum_over_visits(at_any_size):
    table = "site,visit,oak,ash\nA,1,3,0\nA,2,2,1\nB,1,0,4\nB,2,0,6\n"
    records = csv(["site", "visit", "species", "count"], *VISITS)
    for text, visits in (records, "visit"), (table, "visit"), (table, "rows"):
        survey = at_any_size(text, max_over=visits)
        assert [named_counts(s) for s in survey.samples] == [{"oak": 3, "ash": 1}, {"ash": 6}]
        assert survey["A"].units is None
    with pytest.raises(unseen.AmbiguousInputError, match="round=True"):
        at_any_size(records.replace(",6", ",6.5"), max_over="visit")
    with pytest.raises(unseen.OptionError, match="does not go with"):
        at_any_size(records, max_over="visit", units=3)
    for text in records, table:
        summed = at_any_size(text, max_over="visit", unit="site", by="none")["sample"]
        assert named_counts(summed) == {"oak": 3, "ash": 7}


@pytest.mark.parametrize("between", [", ", ";", " | "])
def test_lists_in_one_cell(read, between):
    lists = [NAMES[:3], NAMES[1:3], NAMES[2:6], NAMES[:1]]
    rows = (f'q{at},"{between.join(names)}"\n' for at, names in enumerate(lists))
    assert incidences(read("quadrat,species\n" + "".join(rows))) == {
        "sample": (4, {1: 3, 2: 2, 3: 1})
    }


def test_commas_that_make_no_list(read):
    for names in (
        [f"{name} (Fabricius, 17{at:02})" for at, name in enumerate(NAMES)],
        [f"Warbler, {colour}" for colour in ("Yellow", "Pine", "Palm", "Hooded")],
    ):
        assert read(csv(["species"], *([f'"{n}"'] for n in names)))["sample"].species == len(names)
    text = 'answer\n"tax, crime"\n"crime, rent"\ntax\n"rent, tax"\n'
    assert [s["sample"].species for _, s in choices(read, text)] == [3, 4]


def test_parts_of_one_count_are_added_up(read):
    rows = [[name, n // 2, n - n // 2] for name, n in zip(NAMES, A, strict=True)]
    assert histograms(read(csv(["species", "males", "females"], *rows))) == {"sample": tally(A)}
    text = csv(["species", "dawn", "dusk"], *rows)
    assert histograms(read(text, count="dawn:dusk")) == {"sample": tally(A)}


def test_by_and_where_in_a_table(read):
    counts, kinds = community(5, 6), ["wet", "dry"] * 3
    rows = [["site", "kind", *NAMES], *([f"s{at}", kinds[at], *counts[at]] for at in range(6))]
    for text in csv(*rows), csv(*zip(*rows, strict=True)):
        assert histograms(read(text, by="kind")) == {
            "wet": tally(counts[::2].sum(axis=0)),
            "dry": tally(counts[1::2].sum(axis=0)),
        }
        assert list(read(text, where={"kind": "DRY"})) == ["s1", "s3", "s5"]
        with pytest.raises(unseen.InputError, match="Choose from 'wet', 'dry'"):
            read(text, where={"kind": "damp"})
    text = "species,family,a,b\nAbax ater,C,3,1\nAmara aenea,C,1,2\nApis mellifera,A,9,9\n"
    assert read(text, where={"family": "C"})["a"].size == 4


def test_a_table_and_its_records_agree(read):
    counts, names = community(6, 4), [*NAMES[:13], "Caprella spp.", "Unknown", "No catch"]
    table = csv(["site", *names], *([f"s{at}", *row] for at, row in enumerate(counts)))
    rows = (
        [f"s{at}", name, n] for at in range(4) for name, n in zip(names, counts[at], strict=True)
    )
    records = csv(["site", "species", "count"], *rows)
    for text in table, records:
        assert list(histograms(read(text)).values()) == [tally(row[:15]) for row in counts]
        survey = read(text, keep_unidentified=False)
        assert list(histograms(survey).values()) == [tally(row[:13]) for row in counts]


def test_plots_that_are_numbered_anew_in_each_place(read):
    rows = [[r, q, NAMES[at], 1 + at] for r in ("hill", "vale") for q in (1, 2, 3) for at in (0, q)]
    for heading in "region", "Gebiet":
        assert read(csv([heading, "quadrat", "species", "n"], *rows * 1))["sample"].units == 6


def test_rows_that_share_a_label_stay_samples(read):
    counts = community(7, 6)
    text = csv(["habitat", *NAMES], *(["wet" if at < 3 else "dry", *counts[at]] for at in range(6)))
    survey = read(text)
    assert list(histograms(survey).values()) == list(map(tally, counts))
    assert survey.sites["dry (4)"]["habitat"] == "dry"


def test_cells_beside_the_table(read):
    rows = [[name, n, n // 3, "", "mean" * (n == 9), ""] for name, n in zip(NAMES, A, strict=True)]
    survey = read(csv(["species", "a", "b", "", "", ""], *rows))
    assert survey["a"].histogram == tally(A)
    assert "beside the table" in said(survey)


@pytest.mark.parametrize("unit", ["", "%"])
def test_shares_give_observed_diversity(read, tmp_path, unit):
    shares = np.array([[50, 25, 12.5, 12.5], [70.5, 20, 9.5, 0], [0.5, 99.5, 0, 0]])
    cells = [[f"s{at}", *(f"{x:g}{unit}" for x in row)] for at, row in enumerate(shares)]
    table = csv(["site", *NAMES[:4]], *cells)
    rows = ([row[0], *pair] for row in cells for pair in zip(NAMES, row[1:], strict=False))
    for text in table, csv(["site", "species", "cover"], *rows):
        for survey in read(text), read(text, shares=True):
            again = unseen.read(unseen.save(survey, tmp_path / "saved.json"))
            for data in survey, again:
                simpson = unseen.diversity(data, index="simpson").where(method="observed")
                assert simpson["sample"] == ["s0", "s1", "s2"]
                assert simpson["value"] == pytest.approx(((shares / 100) ** 2).sum(axis=1))
        apart = read(text, shares=True)
        assert unseen.diversity(apart, q=1)["value"][0] == pytest.approx(2**1.75)
        assert np.isnan(unseen.richness(apart)["value"]).all()
        assert "Only shares" in unseen.richness(apart)["note"][0]


def test_a_plain_heading_of_counts_wins_over_its_values(read):
    rng = np.random.default_rng(0)
    common = rng.choice(np.arange(60, 300), 25, replace=False)
    assert read(csv(["species", "count"], *zip(LATIN, common, strict=False)))["sample"].size == sum(
        common
    )
    zeros = [[f"s{at}", name, int(name == NAMES[1])] for name in NAMES[:2] for at in range(2100)]
    assert read(csv(["place", "species", "count"], *zeros))["sample"].size == 2100


@pytest.mark.parametrize("heading", ["Total seen", "No.", "#", "birds", "number of eggs"])
def test_what_may_be_the_count_is_not_passed_over(read, heading):
    rng = np.random.default_rng(0)
    counts = rng.geometric(0.3, 80)
    rows = zip(rng.choice(["a", "b"], 80), rng.choice(NAMES[:8], 80), counts, strict=True)
    try:
        surveys = [read(text := csv(["site", "species", heading], *rows))]
    except unseen.AmbiguousInputError:
        surveys = [survey for _, survey in choices(read, text)]
    assert counts.sum() in {sum(s.size for s in survey.samples) for survey in surveys}


@pytest.mark.parametrize("name", ["Long-tailed Duck", "Cloud sulphur", "Soil mites", "oak"])
@pytest.mark.parametrize("seed", range(4))
def test_a_species_that_is_everywhere_is_never_dropped_unasked(read, name, seed):
    counts = community(seed, species=6)
    counts[:, 0] = np.sort(np.random.default_rng(seed).integers(30, 200, 12))[:: 1 - seed % 2 * 2]
    header = ["site", name, "Robin", "Wren", "Song Thrush", "Dunnock", "Jay"]
    text = csv(header, *([f"s{at}", *row] for at, row in enumerate(counts)))
    try:
        surveys = [read(text)]
    except unseen.AmbiguousInputError:
        surveys = [survey for _, survey in choices(read, text)]
    assert counts.sum() in {sum(s.size for s in survey.samples) for survey in surveys}


def test_a_name_unlike_all_its_neighbours_is_asked_about(read):
    counts = community(8)
    text = csv(
        ["site", "Grazed", *NAMES], *([f"s{at}", at % 3 % 2, *counts[at]] for at in range(12))
    )
    sizes = {sum(s.size for s in survey.samples) for _, survey in choices(read, text)}
    assert sizes == {counts.sum(), counts.sum() + 4}


def test_two_names_of_one_species_are_no_list(read):
    names = [f'"{word}, {name}"' for word, name in zip(["Red", "Blue", "Big"], NAMES, strict=False)]
    assert read(csv(["species"], *zip(names * 2)))["sample"].histogram == {2: 3}


def test_a_blank_label_is_not_the_one_above(read):
    text = "site,burnt,oak,ash\na,yes,3,1\nb,,1,2\nc,,2,0\nd,yes,1,1\n"
    assert list(read(text, where={"burnt": "yes"})) == ["a", "d"]


def test_shares_of_one_list_and_of_several_files(read, tmp_path):
    one = read("species,percent\noak,50\nash,25\nelm,25\n", shares=True)
    assert unseen.diversity(one, index="simpson").value == 0.375
    (folder := tmp_path / "files").mkdir()
    for name in "xy":
        (folder / f"{name}.csv").write_text(
            csv(["site", *NAMES[:2]], ["a", 50.5, 49.5], ["b", 9, 91])
        )
    assert list(unseen.read(folder, shares=True)) == ["x / a", "x / b", "y / a", "y / b"]


def test_a_separator_within_cells_is_no_separator(read):
    rows = ([f"c{at}", name, f"Species|{name}"] for at, name in enumerate(NAMES * 2))
    assert read(csv(["file", "species", "tags"], *rows))["sample"].histogram == {2: 16}


@pytest.mark.parametrize("heading", ["value", "Wert", "weight"])
@pytest.mark.parametrize("scale", [1, 0.37])
def test_the_zeros_of_a_melted_table_are_no_finds(read, heading, scale):
    counts = community(9)
    rows = ([f"s{i}", NAMES[j], round(n * scale, 2)] for (i, j), n in np.ndenumerate(counts))
    survey = read(csv(["site", "species", heading], *rows), incidence=True)
    assert incidences(survey) == {"sample": (12, tally((counts > 0).sum(axis=0)))}


def test_a_header_that_comes_again(read):
    counts, header = community(10, 4), ["site", *NAMES]
    rows = [[f"s{at}", *row] for at, row in enumerate(counts)]
    survey = read(csv(header, *rows[:2], header, *rows[2:]))
    assert list(histograms(survey).values()) == list(map(tally, counts))


def test_shares_are_not_pooled_unasked(read):
    rows = ([place, name, 10 + at] for place in "ab" for at, name in enumerate(NAMES[:4]))
    found = choices(read, csv(["Flur", "species", "cover"], *rows), shares=True)
    assert [(choice, len(survey)) for choice, survey in found] == [
        ({"by": "Flur"}, 2),
        ({"by": "none"}, 1),
    ]


def test_a_nameless_total_over_footnotes(read):
    counts = community(11, 8)
    rows = [[f"s{at}", row.sum(), *row] for at, row in enumerate(counts)]
    total, legend = ["", counts.sum(), *counts.sum(axis=0)], ["s - shore", *[""] * 17]
    survey = read(csv(["site", "Total (all)", *NAMES], *rows, total, legend))
    assert list(histograms(survey).values()) == list(map(tally, counts))
    total[2] += 1
    with pytest.raises(unseen.InputError, match="has no name"):
        read(csv(["site", "Total (all)", *NAMES], *rows, total))


def test_sums_of_groups_after_the_species_are_not_counted_unasked(read):
    counts = community(12)
    sums = np.c_[counts[:, :5].sum(axis=1), counts[:, 5:].sum(axis=1)]
    header = ["site", *NAMES, "small_abundance", "large_abundance"]
    text = csv(header, *([f"s{at}", *counts[at], *sums[at]] for at in range(12)))
    [(_, survey), *_] = choices(read, text)
    assert list(histograms(survey).values()) == list(map(tally, counts))


def test_a_column_of_ids_before_the_species(read):
    counts, codes = community(13), [f"Abax{letter}ova" for letter in "abcdefghijklmnop"]
    survey = read(csv(["ID", *codes], *([7 * at % 13 + 1, *counts[at]] for at in range(12))))
    assert list(histograms(survey).values()) == list(map(tally, counts))


def test_bracken_stacked_by_sample(read):
    header = [
        "sample",
        "name",
        "taxonomy_id",
        "taxonomy_lvl",
        "new_est_reads",
        "fraction_total_reads",
    ]
    rows = ([s, NAMES[at], 500 + at, "S", n, n / 109] for s in "ab" for at, n in enumerate(A))
    assert histograms(read(csv(header, *rows))) == {"a": tally(A), "b": tally(A)}
