"""The chances of missing species, against communities whose rates are known."""

import math

import numpy as np
import pytest
from click.testing import CliRunner

import unseen
from unseen.cli import main
from unseen.methods.between import absent
from unseen.prose.wording import percent


def gradient(seed, sites=40, species=80):
    rng = np.random.default_rng(seed)
    niche = np.exp(-((rng.random((sites, 1)) - rng.random(species)) ** 2) / 0.05)
    return rng, niche * rng.lognormal(0, 1, species) * rng.gamma(2, 0.5, (sites, species))


def survey(counts, **options):
    named = ({f"s{j}": n for j, n in enumerate(row) if n} for row in counts)
    return {str(at): unseen.from_counts(own, **options) for at, own in enumerate(named)}


@pytest.mark.parametrize("units", [None, 20])
@pytest.mark.parametrize("ratio", [1, 4])
def test_chances_are_calibrated_and_beat_spread(units, ratio):
    rng, rates = gradient(ratio)
    counts = rng.binomial(units, -np.expm1(-rates / units)) if units else rng.poisson(rates)
    result = unseen.missing(survey(counts, units=units), top="all", extra=f"{ratio}x")
    cells = [int(name) for name in result["sample"]], [int(s[1:]) for s in result["species"]]
    said, truth = np.array(result["value"]), -np.expm1(-ratio * rates[cells])
    assert not counts[cells].any()
    assert result["found_at"] == (counts > 0).sum(axis=0)[cells[1]].tolist()
    for low, high in [(0, 0.1), (0.1, 0.3), (0.3, 1)]:
        band = (low <= said) & (said < high)
        assert said[band].mean() == pytest.approx(truth[band].mean(), abs=0.06)
    assert np.corrcoef(said, truth)[0, 1] > np.corrcoef(result["found_at"], truth)[0, 1] + 0.2


def test_no_sign_looks_at_its_own_cell():
    rng, rates = gradient(0, 8, 30)
    counts = rng.poisson(3 * rates) * 1.0
    counts[1:4, 5] = 2
    signs = []
    for counts[0, 5] in (0, 1):
        signs.append([np.broadcast_to(s, counts.shape)[0, 5] for s in absent._signs(counts)])
    assert signs[0] == pytest.approx(signs[1], abs=0.01)


def test_the_list_is_ranked_and_grows_with_effort():
    sites = survey(np.random.default_rng(1).poisson(gradient(1, 6)[1]))
    few, every = (unseen.missing(sites, site="2", top=top) for top in (3, "all"))
    assert few["species"] == every["species"][:3]
    assert every["value"] == sorted(every["value"], reverse=True)
    assert few["expected"][0] == pytest.approx(sum(every["value"]))
    sums = [unseen.missing(sites, site="2", extra=x)["expected"][0] for x in (0, "1x", "9x")]
    assert 0 == sums[0] < sums[1] < sums[2] < len(every)


def test_odd_sites_get_a_reason():
    sites = survey([[1, 2, 1], [0, 0, 0], [3, 1, 0]])
    notes = unseen.missing(sites)["note"]
    assert notes == ["It has every species of the other sites.", "The sample is empty.", ""]
    lists = unseen.missing(unseen.from_table([[1, 0, 1], [1, 1, 0], [1, 1, 0]], incidence=True))
    assert all(map(math.isnan, lists["value"]))
    assert lists["rank"] == [1, 1, 1]
    apart = unseen.missing(survey([[1, 5, 0, 0], [0, 0, 1, 9]]))
    assert all(0 <= value < 0.5 for value in apart["value"])


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ({"a": unseen.datasets.corbet()}, {}, "several sites"),
        (dict.fromkeys("ab", unseen.datasets.corbet()), {}, "no names"),
        (survey([[2, 3], [5, 2]], min_count=2), {}, "seen once"),
        (survey([[1, 3], [0, 1]]), {"site": "x"}, "is unknown"),
        (survey([[1, 3], [0, 1]]), {"top": 0}, "whole number"),
        (survey([[1, 3], [0, 1]]), {"extra": [1, 2]}, "one"),
    ],
)
def test_bad_input_is_refused(data, options, words):
    with pytest.raises(unseen.UnseenError, match=words):
        unseen.missing(data, **options)


def test_the_command_speaks_and_draws(tmp_path):
    table, figure = tmp_path / "t.csv", tmp_path / "missing.svg"
    table.write_text("species,north,south,east\n$oak$,3,0,0\nash,1,2,0\nelm,1,1,0\n")
    done = CliRunner().invoke(main, ["missing", str(table), "--top", "all", "--plot", str(figure)])
    assert "At south, 3 more individuals would find" in done.output
    assert "$oak$" in figure.read_text()
    assert percent(0.2, 0) == "20%"
