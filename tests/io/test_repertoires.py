import numpy as np
import pytest

import unseen
from tests.io.helpers import histograms, named_counts, tally

CLONES = [("TGTGCA", "V1", 90, 5), ("TGTGCA", "V2", 30, 1), ("TGTAAA", "V1", 11, 1)]
MOLECULES, READS = {1: 2, 5: 1}, {11: 1, 30: 1, 90: 1}


@pytest.mark.parametrize(
    ("header", "row", "right"),
    [
        ("cloneId cloneCount cloneFraction targetSequences", "{at} {reads}.0 0.1 {nt}", READS),
        ("cloneId readCount uniqueMoleculeCount nSeqCDR3", "{at} {reads}.0 {n} {nt}", MOLECULES),
        ("#count freq cdr3nt cdr3aa v d j", "{reads} 0.1 {nt} CA {v} . J1", READS),
        ("Clones Proportion CDR3.nt CDR3.aa V.name", "{n} 0.1 {nt} CA {v}", MOLECULES),
        ("rearrangement frame_type templates reads", "{nt}{at} In {n} {reads}", MOLECULES),
        ("rearrangement frame_type templates reads", "{nt}{at} In null {reads}", READS),
        ("nucleotide count_(templates/reads) sequenceStatus", "{nt}{at} {n} Out", MOLECULES),
        ("clonotype_id frequency proportion cdr3s_nt", "clonotype{at} {n} 0.1 TRB:{nt}", MOLECULES),
    ],
)
def test_tables_of_clones(read, header, row, right):
    rows = (row.format(at=at, nt=nt, v=v, reads=r, n=n) for at, (nt, v, r, n) in enumerate(CLONES))
    survey = read("\n".join([header, *rows]).replace(" ", "\t"), "clones.tsv")
    assert (histograms(survey), survey.terms.species) == ({"sample": right}, "clones")


def test_options_win(read):
    content = "cloneId,readCount,uniqueMoleculeCount,nSeqCDR3,aaSeqCDR3\n0,9,2,TGT,C\n1,4,1,TGC,C\n"
    assert read(content, count="readCount")["sample"].histogram == {4: 1, 9: 1}
    assert read(content, species="aaSeqCDR3")["sample"].histogram == {3: 1}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("barcode,contig_id,cdr3_nt,umis,raw_clonotype_id", "{cell},{cell}{chain},{nt},7,c{clone}"),
        ("cell_id,sequence_id,v_call,junction,clone_id", "{cell},{cell}{chain},V,{nt},{clone}"),
        ("cell_id,sequence_id,v_call,junction,umi_count", "{cell},{cell}{chain},V,{nt},7"),
        ("tagValueCELL,cellGroup,readCount,nSeqCDR3", "{cell},{clone},70,{nt}"),
    ],
)
def test_a_cell_counts_once_whatever_its_chains(read, header, row):
    rng = np.random.default_rng(3)
    clones = rng.geometric(0.05, 200)
    rows = [
        row.format(cell=f"AC{cell}-1", chain=chain, nt=f"TG{chain}{clone}", clone=clone)
        for cell, clone in enumerate(clones)
        for chain in "ABC"[: 1 + clone % 3]
    ]
    survey = read("\n".join([header, *rng.permutation(rows)]))
    assert histograms(survey) == {"sample": tally(np.bincount(clones))}
    assert (survey["sample"].units, survey.terms.individuals) == (None, "cells")


CONTIGS = """sample,barcode,is_cell,chain,productive,cdr3_nt,raw_clonotype_id
a,AC-1,true,TRA,true,TGA,clonotype1
a,AC-1,true,TRB,true,TGC,clonotype1
a,AC-1,true,TRA,false,TTT,clonotype1
a,AG-1,true,TRB,true,TGC,clonotype1
a,AT-1,false,TRB,true,TGG,clonotype2
a,CC-1,true,TRB,None,None,None
b,AC-1,true,TRB,true,TGT,clonotype1
b,AG-1,true,TRA,true,TGA,clonotype2
b,AG-1,true,TRB,true,TGC,clonotype2
"""


def test_clones_match_across_samples_by_sequence_and_not_by_number(read):
    survey = read(CONTIGS)
    assert [named_counts(survey[s]) for s in "ab"] == [{"TGA+TGC": 2}, {"TGA+TGC": 1, "TGT": 1}]
    assert named_counts(read(CONTIGS, by="none")["sample"]) == {"TGA+TGC": 3, "TGT": 1}
    one_chain = read(CONTIGS, species="cdr3_nt", where={"chain": "TRB", "productive": "true"})
    assert named_counts(one_chain["a"]) == {"TGC": 2}


def test_a_question_about_airr_has_its_choices(read):
    with pytest.raises(unseen.AmbiguousInputError) as error:
        read("sequence_id,v_call,junction,duplicate_count\na,V,TGT,3\nb,V,TGC,1\n")
    assert error.value.choices == [{"count": "duplicate_count"}, {"count": "rows"}]
