import gzip
import io

import numpy as np
import openpyxl
import pytest

import unseen
from tests.io.helpers import LATIN, A, histograms, incidences, named_counts, said, tally

CLEAN = (
    "species,wood,fen\nAmara aenea,1200,0\nAmara ovata,1,3\nNebria salina,2,1\nAbax ovalis,0,1\n"
)
COUNTS = {"wood": {1: 1, 2: 1, 1200: 1}, "fen": {1: 2, 3: 1}}
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace("1200", "1.200"),
        CLEAN.replace(",", ";").replace("1200", "1 200,0"),
        CLEAN.replace(",", "\t").replace("1200", "1,200"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1200", "1.2e3"),
        CLEAN.replace(",", " , ").replace("\n", "\r"),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",0", ","),
        CLEAN.replace(",0", ",-"),
        CLEAN.replace("\n", ",,\r\n,,,,\r\n"),
        CLEAN.replace("species", ""),
        CLEAN.replace("species,", ""),
        CLEAN.replace("species", "Espèce").encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        gzip.compress(CLEAN.encode(), mtime=0),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Beetles, 2024\nYear,2024,\n\n" + CLEAN + "\nSource: pitfall traps\n",
        "# made by a script\n#" + CLEAN,
        f"{HEADER}\n,(n),(n)\n{BODY}",
        f"{HEADER}\nelevation,120,4\n{BODY}",
        f"{HEADER}\nTotal,1203,5\n{BODY}",
        CLEAN + ",1203,5\n",
        CLEAN + "Zusammen,1203,5\n",
        CLEAN + "TOTAL,1200,4\nNumber of species,3,3\n",
        CLEAN.replace("Nebria", "Subtotal Amara,1201,3\nNebria"),
        CLEAN.replace("Amara ovata,1,3", "Amara ovata,1,2\namara  ovata ,0,1"),
        "site,Amara aenea,Amara ovata,Nebria salina,Abax ovalis,\nwood,1200,1,2,0,1203\n"
        "fen,0,3,1,1,5\n,1200,4,3,1,1208\n",
        ",site,year,pH,oak,ash,elm,yew\n1,wood,2020,5.5,1200,1,2,0\n2,fen,2020,7.1,0,3,1,1\n",
        "family,genus,species,wood,fen\nC,Amara,aenea,1200,0\nC,Amara,ovata,1,3\n"
        "C,Nebria,ovata,2,1\nC,Abax,ovalis,0,1\n",
        "#OTU ID\twood\tfen\ttaxonomy\n7\t1200.0\t0.0\tk__B\n9\t1.0\t3.0\tk__B\n"
        "11\t2.0\t1.0\tk__B\n40\t0.0\t1.0\tk__A\n",
    ],
)
def test_ordinary_forms_give_the_clean_result(read, content):
    assert histograms(read(content, "data.txt")) == COUNTS


def test_what_is_set_aside_is_said(read):
    notes = said(read("Beetles\n\n" + CLEAN + "Total,1203,5\n* one escaped\n"))
    assert all(text in notes for text in ("'Beetles'", "'Total'", "one escaped", "in rows"))


def test_one_site_with_its_total(read):
    rows = "".join(f"{name},{n}\n" for name, n in zip(LATIN, A, strict=False))
    for heading in "count", "wood":
        for label in "Total", "":
            [sample] = read(f"species,{heading}\n{rows}{label},109\n").samples
            assert sample.histogram == tally(A)


def test_a_chance_sum_in_a_tiny_table_is_kept(read):
    assert read("species,a,b\noak,1,2\nash,2,1\nelm,3,3\n")["a"].species == 3


def test_total_is_a_word_in_a_word_list(read):
    words = "the,9,7\nof,4,5\nand,3,1\ntotal,1,1\nyear,2,0\nThe,1,0\n"
    assert named_counts(read("word,one,two\n" + words)["one"]).keys() >= {"total", "year", "The"}


@pytest.mark.parametrize(
    ("corner", "rows", "columns"),
    [
        ("Taxon name", "oak ash elm", "north south"),
        ("", "OTU_1 OTU_2 OTU_3", "north south"),
        ("", "oak ash elm", "Plot1 Plot2"),
        ("", "oak ash elm", "2019 2020"),
        ("", "Amara_aenea Abax_ovalis Nebria_salina", "101 205"),
    ],
)
def test_names_decide_which_way_round(read, corner, rows, columns):
    cells = [[corner, *columns.split()]]
    cells += [[name, *n] for name, n in zip(rows.split(), ("51", "12", "10"), strict=True)]
    expected = dict(zip(columns.split(), ({1: 2, 5: 1}, {1: 1, 2: 1}), strict=True))
    assert histograms(read("\n".join(map(",".join, cells)))) == expected
    if not corner:
        assert histograms(read("\n".join(map(",".join, zip(*cells, strict=True))))) == expected


def test_shape_never_decides(read):
    table = ",Upper meadow,Old forest\n" + "".join(f"t{'abcdefgh'[n]},{n},1\n" for n in range(8))
    with pytest.raises(unseen.AmbiguousInputError, match="species_in='rows'"):
        read(table)
    assert len(read(table, species_in="rows")) == 2
    assert len(read(table, species_in="columns")) == 8


@pytest.mark.parametrize("cells", ["1 1 1 1", "x X x x", "0.5 12.5 2.5 0.1", "5% 80% 1% 3%"])
def test_presences_and_cover_make_sites_the_units(read, cells):
    a, b, c, d = cells.split()
    survey = read(f"plot,oak,ash\n1,{a},{b}\n2,{c},\n3,,\n4,{d},\n")
    assert incidences(survey) == {"sample": (4, {1: 1, 3: 1})}
    assert survey.terms.units == "plots"


def test_whole_cover_classes_are_not_counts(read):
    values = np.random.default_rng(0).choice([0, 0, 1, 3, 15, 38, 63], (12, 10))
    lines = [f"{at}," + ",".join(map(str, row)) for at, row in enumerate(values, 1)]
    table = "\n".join(["plot," + ",".join(LATIN[:10]), *lines])
    assert incidences(read(table)) == {"sample": (12, tally((values > 0).sum(axis=0)))}
    assert len(read(table, incidence=False)) == 12


@pytest.mark.parametrize(
    "content",
    [
        "site,plot,oak,ash\nA,1,5,1\nA,2,2,0\nB,1,0,0\nB,2,0,3\n",
        "site,plot,oak,ash\nA,1,5,1\n,2,2,0\nB,1,0,0\n,2,0,3\n",
        ",A,,B,\nspecies,1,2,1,2\noak,5,2,0,0\nash,1,0,0,3\n",
        "site,A,A,B,B\nplot,1,2,1,2\nQuercus rubra,5,2,0,0\nFraxinus ornus,1,0,0,3\n",
        "site,A,A,B,B\nspecies,p1,p2,p1,p2\noak,5,2,0,0\nash,1,0,0,3\n",
        "species,A,,B,\n,p1,p2,p1,p2\noak,5,2,0,0\nash,1,0,0,3\n",
    ],
)
def test_plots_within_sites_are_the_units(read, content):
    survey = read(content)
    assert incidences(survey) == {"A": (2, {1: 1, 2: 1}), "B": (2, {1: 1})}
    assert "incidence=False" in said(survey)
    assert histograms(read(content, incidence=False)) == {"A": {1: 1, 7: 1}, "B": {3: 1}}


def test_samples_may_have_the_names_of_covariates(read):
    for names in "slope,ridge", "control,treatment", "day,night", "N,S":
        assert list(read(CLEAN.replace("wood,fen", names))) == names.split(",")
    assert list(read("site,oak,ash\nslope,3,1\nridge,1,2\n")) == ["slope", "ridge"]


def test_a_bare_matrix_loses_no_row_and_gains_no_column(read):
    assert read("5,2,3,4\n1,1,2,0\n0,5,1,1\n", species_in="columns")["1"].size == 14
    numbered = "".join(f"{at},3,1\n" for at in range(1, 9))
    assert read(numbered, species_in="columns")["8"].size == 4


def test_a_named_column_shows_which_way_round(read):
    table = "tree,north,south,west\noak,3,1,0\nash,1,0,2\n"
    assert list(read(table, species="tree")) == ["north", "south", "west"]
    assert list(read(table, by="tree")) == ["oak", "ash"]


def test_a_covariate_is_no_species(read):
    assert read("site,canopy_cover,oak,ash,elm\nA,80,3,1,1\nB,65,0,1,2\n")["A"].size == 5


def test_an_empty_site_stays(read):
    assert histograms(read("species,a,b\noak,3,\nash,1,\nelm,1,\n")) == {"a": {1: 2, 3: 1}, "b": {}}


def test_a_table_lists_its_own_taxa(read):
    assert read(CLEAN + "Abax sp.,1,0\n")["wood"].species == 4
    assert histograms(read(CLEAN + "Abax sp.,1,0\n", keep_unidentified=False)) == COUNTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("1,3", "1,some"), "line 3, column 'fen': 'some' is not a number"),
        (CLEAN.replace("1,3", "1,NA"), "'Amara ovata' in 'fen' is missing"),
        (CLEAN.replace("1,3", "1,-3"), "'Amara ovata' in 'fen' is -3"),
        (CLEAN.replace("1,3", "1,2.5"), "'Amara ovata' in 'fen' is 2.5"),
        (CLEAN.replace("1,3", "1,x"), "'Amara ovata' in 'fen' is a mark"),
        (CLEAN.replace("1200", "1.200"), "decimal="),
        (CLEAN.replace("1200", "1,200"), "line 2 has 4 cells"),
        (CLEAN.replace("Amara ovata", '"Amara ovata'), "line 3: a quote"),
        (CLEAN.replace("1,3", "1,1e999"), "limit"),
        (CLEAN[:-3], "line 5 stops after 2 of 3"),
        (CLEAN + ",7,7\n", "after 'Abax ovalis' has no name"),
        (CLEAN.replace("fen", "wood"), "Several samples are named 'wood'"),
        ("Cover (%)\n\n" + CLEAN, "percentages"),
        ("species,a,b\noak,60,70\nash,39,20\nelm,1,10\n", "adds up to about 100"),
        ("species,cover_A,cover_B\noak,60,3\nash,20,5\n", "percentages"),
        ("species,percent\noak,60\nash,39\nelm,1\n", "percentages"),
        (HEADER, "no rows"),
        ("", "empty"),
        ("times\r\0", "no rows"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(unseen.UnseenError, match=message):
        read(content)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


CELLS = [[int(c) if c.isdigit() else c for c in line.split(",")] for line in CLEAN.splitlines()]


def test_workbooks(read):
    moved = [[None, "Beetles"], [], *([None, *row] for row in CELLS), [None, None, 1203, 5]]
    survey = read(workbook(notes=[["Caught in May"], ["by hand"]], data=moved, spare=[]), "b.xlsx")
    assert histograms(survey) == COUNTS
    assert "not 'notes'" in said(survey)
    both = workbook(first=CELLS[:3], second=CELLS)
    with pytest.raises(unseen.AmbiguousInputError, match="sheet='second'"):
        read(both, "b.xlsx")
    assert histograms(read(both, "b.xlsx", sheet="Second")) == COUNTS
    assert histograms(read(both, "b.xlsx", sheet=2)) == COUNTS


def test_a_stored_fraction_is_no_thousand(read):
    with pytest.raises(unseen.InputError, match=r"is 1\.125"):
        read(workbook(data=[*CELLS, ["Abax ater", 1.125, 1]]), "b.xlsx")


def test_a_formulas_error_is_no_zero(read):
    content = workbook(notes=[["#REF!"]], data=[*CELLS, ["Abax ater", "#DIV/0!", 1]])
    with pytest.raises(unseen.InputError, match="line 6, column 'wood': '#ERROR!'"):
        read(content, "b.xlsx")


def test_a_stray_cell_far_away_is_refused_before_it_is_allocated(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "species", 1
    book.save(content := io.BytesIO())
    with pytest.raises(unseen.LimitError, match="stray cell"):
        read(content.getvalue(), "b.xlsx")
