import pytest

import unseen
from tests.io.helpers import histograms, incidences, named_counts, said

PLOTS = "site,plot,species,count\nA,1,oak,5\nA,1,ash,1\nA,2,oak,2\nB,1,,\nB,2,ash,3\nB,2,oak,0\n"


def test_a_row_is_an_individual_and_weights_are_not_counts(read):
    survey = read("id,species,weight,taxon_id\n1,DM,40,7\n2,DM,38,7\n3,NA,120,9\n4,,,\n")
    assert named_counts(survey["sample"]) == {"DM": 2, "NA": 1}
    assert "1 record with no species" in said(survey)


def test_names_are_text(read):
    survey = read("species,count\n001,2\n1,3\nNA,1\nnull,1\n1.0,4\n")
    assert named_counts(survey["sample"]) == {"001": 2, "1": 3, "NA": 1, "null": 1, "1.0": 4}


def test_variants_make_no_singletons(read):
    content = "species\nParus major\nparus major \nParus sp.\n"
    assert named_counts(read(content)["sample"]) == {"Parus major": 2, "Parus sp.": 1}
    assert "Counted as species, as the data list them: 'Parus sp.'" in said(read(content))
    survey = read(content, keep_unidentified=False)
    assert named_counts(survey["sample"]) == {"Parus major": 2}
    assert "1 record not identified to species" in said(survey)
    assert read(content, exact_names=True)["sample"].species == 3


def test_morphospecies_are_species(read):
    assert read("species\nAmara sp. 1\nAmara sp. 2\nAmara sp. 1\n")["sample"].histogram == {
        1: 1,
        2: 1,
    }


@pytest.mark.parametrize(
    "content",
    [
        PLOTS,
        PLOTS + "Total,,,11\n",
        PLOTS + "A,NA,,\n",
        PLOTS + "site,plot,species,count\n",
        PLOTS.replace("A,2", "a ,2"),
        "site,plot,species,count\nA,1,oak,5\n,,ash,1\n,2,oak,2\nB,1,,\n,2,ash,3\n,,oak,0\n",
    ],
)
def test_plots_within_sites_are_the_units(read, content):
    survey = read(content)
    assert incidences(survey) == {"A": (2, {1: 1, 2: 1}), "B": (2, {1: 1})}
    assert survey.terms.units == "plots"
    assert "not independent" in said(survey)
    assert histograms(read(content, incidence=False)) == {"A": {1: 1, 7: 1}, "B": {3: 1}}


def test_lists_of_species_by_site_are_presences(read):
    content = "site,species\n" + "".join(f"{site},s{n}\n" for site in "AB" for n in range(12))
    assert incidences(read(content)) == {"sample": (2, {2: 12})}
    assert histograms(read(content, incidence=False)) == {"A": {1: 12}, "B": {1: 12}}


def test_a_named_column_shows_the_header(read):
    content = "Fogging,2024\nbeetle,host\nb1,oak\nb2,oak\nb1,oak\n"
    assert histograms(read(content, species="beetle", by="host")) == {"oak": {1: 1, 2: 1}}


def test_repeated_records_are_counted_and_remarked_on(read):
    survey = read("species\n" + "".join(f"s{n}\n" * (1 + n % 3) for n in range(30)) * 2)
    assert survey["sample"].histogram == {2: 10, 4: 10, 6: 10}
    assert "repeated" in said(survey)


def test_answers_to_a_poll(read):
    survey = read("answer\nHousing\nCrime\nhousing\n")
    assert (survey["sample"].histogram, survey.terms.individuals) == ({1: 1, 2: 1}, "answers")


def test_one_plot_a_site_is_no_replication(read):
    survey = read("site,plot,species,n\nA,1,oak,5\nA,1,ash,1\nB,2,oak,2\n")
    assert incidences(survey) == {"A": (None, {1: 1, 5: 1}), "B": (None, {2: 1})}


def test_choosing_samples_and_units(read):
    assert histograms(read(PLOTS, by="none", incidence=False)) == {"sample": {4: 1, 7: 1}}
    assert list(read(PLOTS, by=["site", "plot"])) == ["A / 1", "A / 2", "B / 1", "B / 2"]
    assert incidences(read(PLOTS, unit="site")) == {"sample": (2, {1: 1, 2: 1})}
    assert incidences(read(PLOTS, unit=["site", "plot"])) == {"sample": (4, {2: 2})}
    assert read(PLOTS, units=5)["B"].units == 5
    assert list(read(PLOTS, where={"SITE": "b"})) == ["B"]
    sites = "site,species\nA,oak\nA,oak\nB,oak\nB,ash\n"
    assert incidences(read(sites, incidence=True)) == {"sample": (2, {1: 1, 2: 1})}


@pytest.mark.parametrize(
    ("dates", "order"),
    [
        ("2024-06-01 2024-05-30 2023-12-31", [2, 1, 0]),
        ("1/6/2024 30/5/2024 31/12/2023", [2, 1, 0]),
        ("6/1/2024 5/30/2024 12/31/2023", [2, 1, 0]),
        ("3/6/2024 2/5/2024 1/4/2024", [2, 1, 0]),
    ],
)
def test_units_go_by_date_where_it_is_clear(read, dates, order):
    rows = [f"{name},{name},{day}" for name, day in zip("pqr", dates.split(), strict=True)]
    detail = read("\n".join(["trap,species,date", *rows]), unit="trap")["sample"].detail
    assert detail.unit[detail.species.argsort()].tolist() == order


def test_cover_serves_as_presence(read):
    content = "plot,species,cover\n1,oak,0.5\n1,ash,20\n2,oak,x\n2,ash,0\n"
    assert incidences(read(content, unit="plot")) == {"sample": (2, {1: 1, 2: 1})}
    assert incidences(read(content)) == {"sample": (2, {1: 1, 2: 1})}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (PLOTS.replace("ash,1", "ash,"), {}, "line 3, column 'count': the count is missing"),
        (PLOTS.replace("ash,1", "ash,few"), {}, "line 3, column 'count': 'few' is not a number"),
        (PLOTS.replace("ash,1", "ash,-1"), {}, "line 3.* is -1"),
        (PLOTS.replace("ash,1", "ash,1.5"), {"incidence": False}, "line 3.* is 1.5"),
        (PLOTS.replace("count", "beetles"), {}, "(?s)count='rows'.*count='beetles'"),
        (PLOTS, {"species": "specis"}, "Did you mean 'species'"),
        (PLOTS, {"where": {"site": "C"}}, "no records"),
        (PLOTS, {"where": {"count": 1}}, "both hold the counts"),
        (PLOTS, {"units": 1}, "more than"),
        (PLOTS, {"cutoff": 0.03}, "cutoff=` does not apply"),
        (PLOTS, {"sheet": "a"}, "no workbook"),
        ("species,count,count\noak,1,2\noak,3,4\n", {}, "Several columns"),
        ("robin\nwren\nwren\n", {}, "header=False"),
        ("name,title\na,b\nc,d\n", {}, "species='name'"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, options, message):
    with pytest.raises(unseen.UnseenError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("wren\nrobin\nwren\nwren\n", "birds.txt"),
        ("wren,3\nrobin,1\n", "birds.csv"),
        ("      3 winter wren\n      1 robin\n", "uniq.txt"),
        ("Species 1\nSpecies 2\nSpecies 1\nSpecies 1\n", "birds.txt"),
        ("k\tf\ttype\n1\t3\twren\n2\t1\trobin\n", "words.tfl"),
        ("id,count\n1,3\n2,1\n", "ids.csv"),
        ('"x"\n"wren" 3\n"robin" 1\n', "r.txt"),
        ('"","Var1","Freq"\n"1","robin",1\n"2","wren",3\n', "r.csv"),
    ],
)
def test_lists(read, content, name):
    assert [sample.histogram for sample in read(content, name).samples] == [{1: 1, 3: 1}]
