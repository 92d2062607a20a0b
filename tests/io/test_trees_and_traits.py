"""Trees and tables of traits, as programs and people write them."""

import gzip
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

import unseen
from unseen.io import newick, site_table, traits
from unseen.io.options import Options

NAMES = ["Aus bus", "Aus cus", "Dus eus"]
NEXUS = """#NEXUS
[written by a program; it's [nested]]
begin taxa; dimensions ntax=3; taxlabels Aus_bus 'Aus cus' Dus_eus; end;
BEGIN TREES;
{}
  TREE * one [&lnP=-3,x={{1,2}}] = [&R] (({}[&rate=1]:1,{}:[&a=2]1)[&p=0.9]:2,{}:3);
END;
"""


def branches(given):
    tree, _ = newick.load(given)
    runs = zip(tree.first, tree.end, tree.lengths, strict=True)
    return {"+".join(tree.tips[a:b]).replace("_", " "): x for a, b, x in list(runs)[1:]}


@pytest.mark.parametrize(
    "text",
    [
        "((Aus_bus:1,Aus_cus:1):2,Dus_eus:3);",
        " ( ( 'Aus bus' : 1e0 ,\r\n\t\"Aus cus\":1.0 )0.95:2, Dus eus:3 )root:0.5",
        "[&R] ((Aus_bus:1[&&NHX:S=x],Aus_cus[it's; (odd)]:1)'a:b,c':2,Dus_eus:3);\n[end]\n",
        NEXUS.format("", "Aus_bus", "'Aus cus'", "Dus_eus"),
        NEXUS.format("", 1, 2, 3),
        NEXUS.format("Translate 3 Aus_bus,\n 1 'Aus cus' , x Dus_eus ;", 3, 1, "x"),
    ],
)
def test_one_tree_in_many_spellings(text, tmp_path):
    expected = {"Aus bus+Aus cus": 2, "Aus bus": 1, "Aus cus": 1, "Dus eus": 3}
    (tmp_path / "(a).tre").write_text(text, encoding="utf-16")
    (tmp_path / "b.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    for given in text, io.StringIO(text), str(tmp_path / "(a).tre"), tmp_path / "b.gz":
        assert branches(given) == expected


def test_quotes_hold_any_mark():
    assert list(branches("('O''Neil (x), y:1;[z]':1,Pallas's_cat:1,b's:1);")) == [
        "O'Neil (x), y:1;[z]",
        "Pallas's cat",
        "b's",
    ]


def test_a_tree_may_be_as_deep_as_it_is_wide():
    n = 20_000
    text = "(" * (n - 1) + "s0:1" + "".join(f",s{at}:{at}):1" for at in range(1, n))
    sample = unseen.from_counts({"s0": 3, "s1": 1, f"s{n - 1}": 2})
    found = unseen.diversity(sample, q=0, size="1x", tree=text)
    assert (found["tree_depth"], found.value) == ([n - 1], pytest.approx(2 + 1 / (n - 1)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((a:1,b:1):1,c:2", "ends too soon"),
        ("(a:1,b:1)):1;", "closes more"),
        ("(a:1,\nb:x);", "no number, in line 2"),
        ("(a:1,b:inf);", "no number"),
        ("(a:1 b:1);", "lacks a comma"),
        ("(a (L.):1,b:1);", "without quotes"),
        ("(a:1,[b:1);", "never closed"),
        ("(a:1,b:1);(a:2,b:2);", "2 trees. Choose one with `tree_name"),
        ("#NEXUS\nbegin data; end;", "holds no tree"),
        (io.StringIO("species,mass\na,1\n"), "does not start as a tree"),
        (io.StringIO(""), "holds no tree"),
        ("no-such.nwk", "Cannot read no-such.nwk"),
        (3, "not this int"),
    ],
)
def test_a_broken_tree(text, message):
    with pytest.raises(unseen.InputError, match=message):
        newick.load(text)


# Mass ranges over 4, and is not known for the last.
GOWER = np.array([[0, 0.5, 1], [0.5, 0, 1], [1, 1, 0]])
FRAME = {"species": NAMES, "mass": [1.5, 5.5, None], "diet": ["seeds", "seeds", "none"]}


def distances(given, wanted=None):
    table = traits.load(io.StringIO(given) if isinstance(given, str) else given, NAMES, wanted)[0]
    assert [name.replace("_", " ") for name in table.names] == NAMES
    return table.between(np.arange(3))


@pytest.mark.parametrize(
    "given",
    [
        "species,mass,diet\nAus bus,1.5,seeds\nAus cus,5.5,Seeds\nDus eus,,none\n",
        '"","taxon","mass","diet"\n"1","Aus_bus",1.5,"a"\n"2","Aus_cus",5.5,"a"\n"3","Dus_eus",NA,"b"\n',
        "mass\tdiet\nAus_bus\t1.50\ta\nAus_cus\t5.5\ta\nDus_eus\t-999\tb\n",
        "Art;Masse;Kost\nAus bus;1,5;a\nAus cus;5,5;a\nDus eus;-;b\n",
        "Family,Genus,Species,mass,flies\nX,Aus,bus,15%,1\nY,Aus,cus,55%,1\nZ,Dus,eus,?,0\n",
        "species,mass,diet\nAus bus,1 g,a\nAus cus,5 g,a\nDus eus,,b\nTotal,6 g,\n",
        "trait,Aus bus,Aus cus,Dus eus\nmass,1.5,5.5,NA\ndiet,a,a,b\n",
        FRAME,
        pd.DataFrame(FRAME),
        pd.DataFrame(FRAME).set_index("species").astype({"diet": "category"}),
        pl.DataFrame(FRAME),
        {"Aus bus": {"m": 1, "d": "a"}, "Aus cus": {"m": 2, "d": "a"}, "Dus eus": {"d": "b"}},
        ",Aus.bus,Dus.eus,Aus.cus\nAus bus,0,1,0.5\nAus cus,.5,1,0\nDus eus,1,0,1\n",
        "x,Aus bus,Aus cus,Dus eus\nAus bus,,,\nAus cus,0.5,,\nDus eus,1,1,\n",
        pd.DataFrame(GOWER, NAMES, NAMES),
        pd.DataFrame(np.tril(GOWER), NAMES, NAMES),
        pl.DataFrame(GOWER, NAMES),
    ],
)
def test_one_set_of_distances_in_many_forms(given):
    assert distances(given) == pytest.approx(GOWER)


def test_columns_that_only_name_the_species_are_no_traits():
    names = [f"s{at}" for at in range(9)]
    table = {"no": range(1, 10), "taxon": names, "vernacular": list("abcdefghi"), "x": range(9)}
    found, note, _ = traits.load(table, names, None)
    assert found.between(np.array([0, 2]))[0, 1] == 0.25
    assert "Not taken for traits: 'no', 'vernacular'" in note
    found, note, _ = traits.load(table, names, ["X", "vernacular"])
    assert found.between(np.array([0, 2]))[0, 1] == 0.625


@pytest.mark.parametrize(
    ("given", "wanted", "message"),
    [
        (FRAME | {"mass": [1, 2, "ca. 3"]}, None, "'Dus eus' has 'ca. 3' under 'mass'"),
        (FRAME | {"mass": ["1 g", "2 kg", "3 g"]}, None, "has '1 g' under 'mass'"),
        (FRAME, ["size"], "no column 'size'. Choose from 'mass', 'diet'"),
        ({"species": NAMES}, None, "has no traits"),
        (pd.DataFrame(1 - GOWER, NAMES, NAMES), None, "not similarities"),
        (pd.DataFrame(-GOWER, NAMES, NAMES), None, "negative"),
        (pd.DataFrame(GOWER + np.tril(GOWER), NAMES, NAMES), None, "same both ways"),
        (pd.DataFrame(GOWER, NAMES, NAMES), ["mass"], "no columns to choose"),
    ],
)
def test_broken_traits(given, wanted, message):
    with pytest.raises(unseen.UnseenError, match=message):
        distances(given, wanted)


@pytest.mark.parametrize(
    "marks", [("+", "+", "-"), ("x", "x", ""), ("1", "1", ""), ("Yes", "yes", "–")]
)
def test_a_species_without_the_tick_lacks_the_trait(marks):
    assert distances(FRAME | {"diet": marks}) == pytest.approx(GOWER)


@pytest.mark.parametrize(
    "more",
    [
        {"unit": ["g", "g", "G"]},
        {"Family1": list("AAB"), "English name": list("abc"), "Avibase.ID1": list("abc")},
        {"Mass.Source": list("aba"), "References": list("aba")},
        {"X": [1, 2, 3], "No.": [7, 3, 4]},
        {"habit": ["tree", "unknown", "n.d."], "mass": [1.5, 5.5, -999.0]},
    ],
)
def test_what_is_no_trait_moves_no_distance(more):
    assert distances(FRAME | more) == pytest.approx(GOWER)


@pytest.mark.parametrize("title", ["food source", "size class", "diet code"])
def test_traits_whose_headings_resemble_those(title):
    table = {"species": NAMES, "mass": FRAME["mass"], title: FRAME["diet"]}
    assert distances(table) == pytest.approx(GOWER)


def test_the_rows_numbers_are_not_taken_for_numbered_species():
    table = {"": [1, 2, 3], "species": [3, 1, 2], "mass": [1, 5, 90]}
    assert traits.load(table, ["1", "2", "3"], None).traits.names == ["3", "1", "2"]


def test_names_match_across_the_dots_of_r():
    sample = unseen.from_counts({"Aus.bus": 5, "Aus.cus": 2})
    assert unseen.diversity(sample, q=0, size="1x", tree="(Aus_bus:1,Aus_cus:1);").value == 2


@pytest.mark.parametrize("first", ["mass", "habitat", "count", "site"])
def test_a_header_that_r_left_short_may_begin_with_any_word(first):
    birds = ["Parus major", "Turdus merula", "Pica pica"]
    text = "{}\tother\n{}\t1\t4\n{}\t5\t4\n{}\t9\t7\n".format(first, *birds)
    table = site_table.load(io.StringIO(text), "sites", "site", Options())
    assert table.columns == {"": birds, first: ["1", "5", "9"], "other": ["4", "4", "7"]}


SEVERAL = (
    "#NEXUS begin trees; tree * best = (a:1,b:1); tree 'low one' = (a:2,b:2); tree 1=(a:3,b:3);"
)


@pytest.mark.parametrize(
    ("wanted", "depth"), [("best", 1), ("low one", 2), ("2", 2), (1, 1), ("1", 3)]
)
def test_a_tree_is_chosen_by_name_or_number(wanted, depth):
    sample = unseen.from_counts({"a": 3, "b": 2})
    found = unseen.diversity(sample, q=0, size="1x", tree=SEVERAL, tree_name=wanted)
    assert found["tree_depth"] == [depth]


@pytest.mark.parametrize("wanted", [None, "worst", 0, 4])
def test_the_error_lists_the_trees(wanted):
    with pytest.raises(unseen.InputError, match=r"3 trees: 'best', 'low one', '1'.*tree_name"):
        newick.load(SEVERAL, wanted)


@pytest.mark.parametrize("command", ["diversity", "curve", "compare", "report"])
def test_each_command_chooses_a_tree(command, cli, tmp_path):
    (data := tmp_path / "counts.csv").write_text("species,north,south\na,9,4\nb,2,7\nc,1,1\n")
    (tree := tmp_path / "trees.nwk").write_text("(x:1,y:1);((a:1,b:1):1,c:2);")
    page = ["--output", tmp_path / "page.html"] * (command == "report")
    how = command, data, "--method", "chao", "--tree", tree, *page
    assert cli(*how, "--tree-name", "2").exit_code == 0
    assert "--tree-name" in cli(*how).stderr
