import io
import zipfile

import pytest

import unseen
from tests.io.helpers import incidences, named_counts, said


def tabbed(text):
    return "".join(line.strip().replace("|", "\t") + "\n" for line in text.strip().split("\n"))


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


DARWIN = tabbed("""
    occurrenceID|scientificName|taxonRank|occurrenceStatus|individualCount|eventID|locality
    1|Parus major Linnaeus, 1758|species|present|4|e1|"Big Wood
    2|Parus major newtoni Prazak, 1894|subspecies|present||e2|by the gate"
    3|Parus Linnaeus, 1758|genus|present|1|e1|
    4|Paridae||present|1|e1|
    5|Sitta europaea|species|absent||e3|
    6|Pica pica|species|present|0|e3|
    7|Apus (Apus) apus (Linnaeus, 1758)|species|present|1|e1|
    8|Salix × rubens|species|present|1|e1|
""")
META = """<archive xmlns="http://rs.tdwg.org/dwc/text/">
<core encoding="UTF-8" fieldsTerminatedBy="\\t" fieldsEnclosedBy="" ignoreHeaderLines="0"
      rowType="http://rs.tdwg.org/dwc/terms/Occurrence">
<files><location>rows.txt</location></files><id index="0"/>{}
<field default="DK" term="http://rs.tdwg.org/dwc/terms/countryCode"/></core></archive>""".format(
    "".join(
        f'<field index="{at}" term="http://rs.tdwg.org/dwc/terms/{term}"/>'
        for at, term in enumerate(DARWIN.split("\n")[0].split("\t"))
    )
)
ARCHIVE = zipped({"meta.xml": META, "eml.xml": "<eml/>", "rows.txt": DARWIN.split("\n", 1)[1]})
INATURALIST = (
    "id,quality_grade,scientific_name,taxon_id\n1,research,Anax junius,5\n2,needs_id,Argia,6\n"
    "3,casual,Anax junius junius,7\n4,research,Argia plana,8\n5,needs_id,,\n"
)
EBIRD = tabbed("""
    CATEGORY|SCIENTIFIC NAME|OBSERVATION COUNT|DATE|SAMPLING EVENT IDENTIFIER|GROUP IDENTIFIER|
    species|Pica pica|X|2024-05-02|S1|G1|
    species|Pica pica|X|2024-05-02|S2|G1|
    issf|Junco hyemalis|2|2024-05-01|S3||
    species|Pica pica|1|2024-05-01|S3||
    spuh|Larus sp.|9|2024-05-03|S4||
    slash|Aythya marila/affinis|1|2024-05-03|S4||
    hybrid|Anas platyrhynchos x rubripes|1|2024-05-03|S4||
""")
MY_EBIRD = (
    "Submission ID,Common Name,Scientific Name,Count,Location\nS1,Junco,Junco hyemalis,2,Yard\n"
    "S2,Junco,Junco hyemalis hyemalis/carolinensis,3,Park\nS2,gull,Larinae sp.,X\n"
    "S2,scaup,Aythya marila/affinis,1,Park\nS2,Pigeon,Columba livia (Feral Pigeon),1,Park\n"
)


@pytest.mark.parametrize("content", [DARWIN, ARCHIVE, zipped({"0001.csv": DARWIN})], ids=range(3))
def test_darwin_core(read, content):
    survey = read(content)
    assert named_counts(survey["sample"]) == {"Parus major": 2, "Apus apus": 1}
    assert all(text in said(survey) for text in ("2 records of absence", "1 record of hybrids"))
    assert read(content, count="individualCount")["sample"].histogram == {1: 1, 5: 1}
    assert incidences(read(content, incidence=True)) == {"sample": (3, {1: 1, 2: 1})}


def test_a_survey_in_darwin_core_is_counted_in_individuals(read):
    content = "occurrenceID,scientificName,individualCount\n1,Pica pica,4\n2,Apus apus,1\n"
    assert read(content)["sample"].histogram == {1: 1, 4: 1}
    assert read(content.replace("occurrenceID", "gbifID"))["sample"].histogram == {1: 2}


def test_an_archive_supplies_defaults(read):
    assert list(read(ARCHIVE, by="countryCode")) == ["DK"]


def test_one_formats_rules_do_not_reach_another(read):
    assert read("species\nParus major\nParus major newtoni\nParidae\n")["sample"].species == 3


def test_inaturalist(read):
    assert named_counts(read(INATURALIST)["sample"]) == {"Anax junius": 2, "Argia plana": 1}
    assert read(INATURALIST, where={"quality_grade": "research"})["sample"].histogram == {1: 2}


def test_ebird(read):
    [sample] = read(EBIRD, "ebd.txt").samples
    assert (sample.units, sample.terms.units) == (3, "checklists")
    assert named_counts(sample) == {"Pica pica": 2, "Junco hyemalis": 1}
    assert sample.detail.unit.tolist() == [0, 0, 1]
    with pytest.raises(unseen.OptionError, match="shared checklists"):
        read(EBIRD, incidence=False)


def test_ones_own_ebird_data(read):
    assert named_counts(read(MY_EBIRD)["sample"]) == {"Junco hyemalis": 2, "Columba livia": 1}
    assert read(MY_EBIRD, incidence=False)["sample"].histogram == {1: 1, 5: 1}
