"""Taxonomic profiles: one rank, never nested ones."""

import json
import re

import pandas as pd
import pytest

import unseen
from tests.io.helpers import histograms, incidences, named_counts, said, tabbed

# Rank, name, reads in the clade, reads of its own.
TREE = [
    ("U", "unclassified", 10, 10),
    ("R", "root", 30, 1),
    ("D", "  Bacteria", 29, 2),
    ("G", "    Bacillus", 20, 5),
    ("S", "      Bacillus cereus", 14, 4),
    ("S1", "        Bacillus cereus E33L", 10, 10),
    ("S", "      Bacillus subtilis", 1, 1),
    ("G", "    Vibrio", 7, 0),
    ("S", "      Vibrio cholerae", 7, 7),
]
WORDS = {"D": "superkingdom", "G": "genus", "S": "species", "S1": "strain"}
SPECIES, GENERA = {1: 1, 7: 1, 14: 1}, {7: 1, 20: 1}
CLADES = {
    "k__Bacteria": (29, 5),
    "k__Bacteria|g__Bacillus": (20, 3),
    "k__Bacteria|g__Bacillus|s__Bacillus_cereus": (14, 0),
    "k__Bacteria|g__Bacillus|s__Bacillus_cereus|t__SGB1": (14, 0),
    "k__Bacteria|g__Bacillus|s__Bacillus_subtilis": (1, 3),
    "k__Bacteria|g__Vibrio": (7, 2),
    "k__Bacteria|g__Vibrio|s__Vibrio_cholerae": (7, 2),
}


def report(form, top="", rank=str):
    rows = (form.format(r=rank(r), name=name, n=n, own=own) for r, name, n, own in TREE)
    return top + "\n".join(rows) + "\n"


def clades(form, top=""):
    return top + "".join(form.format(name, *reads) + "\n" for name, reads in CLADES.items())


KRAKEN = report(" 1.50\t{n}\t{own}\t{r}\t7\t{name}")
SINGLE = "#mpa_v30\n#SampleID\tMetaphlan_Analysis\n#clade_name\tNCBI_tax_id\trelative_abundance\t"


@pytest.mark.parametrize(
    "content",
    [
        KRAKEN,
        KRAKEN.replace("\n", "\r\n").encode("utf-16"),
        KRAKEN.replace("\tS1\t", "\t-\t").replace("\tR\t", "\t-\t"),
        report(" 1.50\t{n}\t{own}\t900\t800\t{r}\t7\t{name}"),
        report(
            "1.5\t{n}\t{own}\t900\t1.3\tNA\t7\t{r}\t{name}",
            "# KrakenUniq\n\n%\treads\ttaxReads\tkmers\tdup\tcov\ttaxID\trank\ttaxName\n",
            lambda code: WORDS.get(code, "no rank"),
        ),
        clades("{}\t{}"),
        clades("{}\t{}").replace("__", "_").replace("s_Vibrio", "s_[Vibrio]"),
        clades("{}\t{}").replace("\t29\n", "\t3\n"),
        clades("{};{}", "taxon;reads\n"),
        clades("{},{}", "taxon,reads\n").replace("|", ";"),
        clades(
            "{}\t2\t1.5\t0.1\t{}",
            f"{SINGLE}coverage\testimated_number_of_reads_from_the_clade\n"
            "UNCLASSIFIED\t-1\t3.5\t-\t99\n",
        ),
    ],
    ids=range(11),
)
def test_one_rank_is_read(read, content):
    assert histograms(read(content, "a.txt")) == {"sample": SPECIES}
    assert histograms(read(content, "a.txt", rank="genus")) == {"sample": GENERA}
    with pytest.raises(unseen.OptionError, match="rank='genus'"):
        read(content, "a.txt", rank="tribe")


def test_kraken(read):
    survey = read(KRAKEN, rank="G")
    assert named_counts(survey["sample"]) == {"Bacillus": 20, "Vibrio": 7}
    assert (survey.terms.species, survey.terms.individuals) == ("genera", "reads")
    assert read(KRAKEN, count=3)["sample"].histogram == {1: 1, 4: 1, 7: 1}
    assert read(KRAKEN.replace("Vibrio\n", "Bacillus\n"), rank="genus")["sample"].species == 2
    with pytest.raises(unseen.AmbiguousInputError) as error:
        read(KRAKEN.replace("\tS\t", "\tG1\t"))
    assert error.value.choices == [{"rank": "genus"}, {"rank": "domain"}]
    with pytest.raises(unseen.InputError, match="nothing that was classified"):
        read(KRAKEN.split("\n")[0])


def test_combined_kraken_reports(read):
    top = "#Number of Samples: 2\n#perc\ttot_all\ttot_lvl\ta_all\ta_lvl\tb_all\tb_lvl\t"
    form = "1.5\t99\t99\t{n}\t{own}\t{n}\t0\t{r}\t7\t{name}"
    survey = read(report(form, top + "lvl_type\ttaxid\tname\n"))
    assert histograms(survey) == {"a": SPECIES, "b": SPECIES}


def test_bracken(read):
    top = "name\ttaxonomy_id\ttaxonomy_lvl\t"
    rows = "Bacillus\t1386\tG\t40\t3\t43\t0.8\nVibrio\t662\tG\t10\t1\t11\t0.2\n"
    single = (
        top + "kraken_assigned_reads\tadded_reads\tnew_est_reads\tfraction_total_reads\n" + rows
    )
    [sample] = read(single).samples
    assert (sample.histogram, sample.min_count) == ({11: 1, 43: 1}, 10)
    assert read(single, min_count=1)["sample"].min_count == 1
    assert read(single, count="kraken_assigned_reads")["sample"].size == 50
    rows = "Bacillus\t1386\tG\t43\t0.9\t0\t0.0\nVibrio\t662\tG\t1\t0.1\t5\t1.0\n"
    combined = read(top + "a_num\ta_frac\tb_num\tb_frac\n" + rows)
    assert histograms(combined) == {"a": {1: 1, 43: 1}, "b": {5: 1}}


@pytest.mark.parametrize(
    "content",
    [
        clades("{}\t{}.0\t{}.0", "#mpa_vJan21\nclade_name\ta\tb\nUNCLASSIFIED\t1.0\t2.0\n"),
        clades("{}\t2|1\t{}e-1\t{}e-1", "#mpa_v30\nclade_name\tNCBI_tax_id\ta\tb\n"),
        clades("{}\t{}e-1\t{}e-1", "ID\ta\tb\n#SampleID\tMetaphlan2_Analysis\tMetaphlan2\n"),
    ],
    ids=range(3),
)
def test_percentages_are_presences(read, content):
    assert incidences(read(content)) == {"sample": (2, {1: 1, 2: 2})}


def test_one_profile_of_percentages_gives_no_estimate(read):
    content = clades("{}\t2|1\t{}.0\t", SINGLE + "additional_species\n")
    with pytest.raises(unseen.AmbiguousInputError, match="percentages of one sample"):
        read(content)
    assert incidences(read(content, incidence=True)) == {"sample": (1, {1: 3})}


def test_ranks_are_not_added_in_any_layout(read):
    right = {"a": SPECIES, "b": {2: 1, 3: 1}}
    lines = [["sample", *CLADES], *zip("ab", *CLADES.values(), strict=True)]
    across = "".join(",".join(map(str, line)) + "\n" for line in lines)
    assert histograms(read(across, species_in="columns")) == right
    assert histograms(read(across.replace("|", "."), species_in="columns")) == right
    assert histograms(read(clades("a,{0},{1}\nb,{0},{2}", "sample,taxon,reads\n"))) == right
    table = clades("{},{},{}", "taxon,a,b\n")
    assert histograms(read(table, layout="table")) == right
    assert "only the rank species" in said(read(table))


def test_lineages_that_share_out_the_reads_are_all_kept(read):
    rows = "k__Bacteria,2,0\nk__Bacteria;g__Vibrio,9,4\nk__Bacteria;g__Vibrio;s__cholerae,30,8\n"
    assert read("taxon,a,b\n" + rows)["a"].size == 41
    rows = (f"otu{at},{a},{b},{name}\n" for at, (name, (a, b)) in enumerate(CLADES.items()))
    assert read("otu,a,b,taxonomy\n" + "".join(rows))["a"].species == len(CLADES)


def test_ranks_are_not_added_in_a_frame_or_in_biom(read):
    frame = pd.DataFrame(CLADES, index=["a", "b"])
    assert unseen.from_table(frame)["a"].histogram == SPECIES
    assert unseen.from_table(frame.T, species_in="rows", rank="genus")["a"].histogram == GENERA
    axes = {"rows": [{"id": name} for name in CLADES], "columns": [{"id": "a"}, {"id": "b"}]}
    biom = json.dumps({**axes, "matrix_type": "dense", "data": list(CLADES.values())})
    assert read(biom, "a.biom")["a"].histogram == SPECIES
    assert read(biom, "a.biom", rank="genus")["a"].histogram == GENERA


def test_lists_in_a_cell_are_no_lineages(read):
    rows = "9,oak\n2,oak; ash\n1,oak; ash; elm\n3,oak; elm\n5,ash\n4,ash; elm\n"
    assert read("n,mixture\n" + rows, species="mixture", count="n")["sample"].size == 24


def test_lineages_without_marks_have_numbered_ranks(read):
    content = re.sub("[a-z]__", "", clades("{},{},{}", "taxon,a,b\n"))
    with pytest.raises(unseen.AmbiguousInputError, match="rank='3'"):
        read(content)
    assert read(content, rank=3, species_in="rows")["a"].histogram == SPECIES


def test_mothurs_summary_of_taxa(read):
    content = tabbed("""
        taxlevel|rankID|taxon|daughterlevels|total|a|b
        0|0|Root|1|9|6|3
        1|0.1|Bacteria|2|9|6|3
        2|0.1.1|Firmicutes|0|8|5|3
        2|0.1.2|Chloroflexi|0|1|1|0
    """)
    with pytest.raises(unseen.AmbiguousInputError, match="rank='2'"):
        read(content)
    assert histograms(read(content, rank=2)) == {"a": {1: 1, 5: 1}, "b": {3: 1}}
