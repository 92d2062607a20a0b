import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

import unseen
from tests.io.helpers import incidences, named_counts
from tests.io.test_files import EXAMPLES

# A file of the first version. Every release must read it: never edit it.
VERSION_1 = """{"format":"unseen-counts","version":1,"written_by":"unseen 0.1.0","notes":["Read."],
"names":["oak","ash"],"samples":[
{"name":"a","counts":[1,2],"frequencies":[1,1],"size":3,"units":4,"censored":0,"censored_above":0,
"min_count":1,"terms":{"species":"species","individuals":"individuals","units":"plots"},"notes":[],
"detail":{"species":[0,1,0],"counts":[5,1,2],"unit":[0,0,3]}},
{"name":"b","counts":[2,3],"frequencies":[7,4],"size":90,"units":null,"censored":2,
"censored_above":9,"min_count":2,"terms":{"species":"ASVs","individuals":"reads","units":"units"},
"notes":["Filtered."]}]}"""


def test_version_1(read):
    a, b = read(VERSION_1, "counts.json").samples
    assert (a.units, a.terms.units, named_counts(a)) == (4, "plots", {"oak": 2, "ash": 1})
    assert (b.histogram, b.size, b.species, b.min_count) == ({2: 7, 3: 4}, 90, 13, 2)
    assert (b.censored_above, b.notes) == (9, ("Filtered.",))


def test_unknown_keys_are_ignored_and_later_versions_refused(read):
    assert len(read(VERSION_1.replace('"size"', '"colour":1,"size"'))) == 2
    with pytest.raises(unseen.InputError, match="Upgrade"):
        read(VERSION_1.replace('"version":1', '"version":3'))


@pytest.mark.parametrize("name", ["beetles.csv", "plots.csv", "library.hist", "story.txt"])
def test_round_trip(tmp_path, name):
    survey = unseen.read(EXAMPLES / name)
    again = unseen.read(unseen.save(survey, tmp_path / "counts.json"))
    for before, after in zip(survey.samples, again.samples, strict=True):
        np.testing.assert_equal(*(asdict(replace(s, detail=None)) for s in (before, after)))
        if before.detail:
            assert named_counts(after) == named_counts(before)
            np.testing.assert_equal(after.detail.unit, before.detail.unit)


def test_a_censored_sample_and_histograms_alone(tmp_path):
    path = tmp_path / "counts.json"
    assert unseen.read(unseen.save(unseen.datasets.corbet(), path))["corbet"].species == 620
    unseen.save(unseen.read(EXAMPLES / "beetles.csv"), path, detail=False)
    assert json.loads(path.read_text())["names"] == []
    assert unseen.read(path, min_count=2)["woodland"].f(1) == 0


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [
        ('"size":3', '"size":4'),
        ('"counts":[1,2]', '"counts":[2,1]'),
        ('"frequencies":[7,4]', '"frequencies":[7]'),
        ('"species":[0,1,0]', '"species":[0,2,0]'),
        ('"unit":[0,0,3]', '"unit":[0,0,0]'),
        ('"unit":[0,0,3]', '"unit":[0,0,4]'),
        ('"name":"a"', '"name":7'),
        ('"censored_above":9', '"censored_above":1'),
        ('"samples"', '"simples"'),
        ("]}]}", ""),
    ],
)
def test_damage_is_noticed(read, sound, damaged):
    with pytest.raises(unseen.InputError, match="damaged"):
        read(VERSION_1.replace(sound, damaged))


def test_samples_made_apart_keep_their_species(tmp_path):
    counts = {"north": {"oak": 3, "ash": 1}, "south": {"elm": 2, "oak": 1}}
    survey = unseen.Survey(unseen.from_counts(own, name=name) for name, own in counts.items())
    back = unseen.read(unseen.save(survey, tmp_path / "counts.json"))
    for name, sample in back.items():
        names = [sample.detail.names[at] for at in sample.detail.species]
        assert dict(zip(names, sample.detail.counts, strict=True)) == counts[name]


@pytest.mark.parametrize("name", ["plots", "beetles"])
def test_counts_that_the_first_release_saved(name):
    old = unseen.read(Path(__file__).parent / "first_release" / f"{name}.json")
    new = unseen.read(EXAMPLES / f"{name}.csv")
    assert incidences(old) == incidences(new)
    assert (set(old.species), list(old.sites)) == (set(new.species), list(new))
    for before, after in zip(old.samples, new.samples, strict=True):
        assert named_counts(before) == named_counts(after)
        np.testing.assert_equal(before.detail.unit, after.detail.unit)
        assert before.design is None


@pytest.mark.parametrize(
    "key",
    [
        '"design":{"names":["a","b","c","d","e"]}',
        '"design":{"names":["a","b"]}',
        '"design":{"names":["a","b","c","d"],"position":[2,1,3,4]}',
        '"design":{"names":["a","b","c","d"],"position":[1,2,3,4.5]}',
        '"design":{"names":["a","b","c","d"],"date":["2020-01-01"]}',
        '"design":{"names":["a","b","c","d"],"labels":{"soil":["clay"]}}',
        '"labels":{"soil":["clay"]}',
    ],
)
def test_a_damaged_design_is_noticed(read, key):
    with pytest.raises(unseen.InputError, match="damaged"):
        read(VERSION_1.replace('"size":3', f'"size":3,{key}'))
