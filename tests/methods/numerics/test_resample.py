import numpy as np
import pytest

from unseen.methods.numerics.resample import draw

COMMUNITIES = {
    "skewed": (np.geomspace(1e-3, 1, 150), np.geomspace(8, 1, 150).round()),
    "dominated": (np.array([1e-4, 1e-3, 1]), np.array([30, 5, 1])),
    "two": (np.array([1.0, 1.3]), np.array([1, 1])),
}


@pytest.mark.parametrize("effort", [60, 3000, 10**7, 10**12])
@pytest.mark.parametrize("incidence", [False, True])
@pytest.mark.parametrize("name", COMMUNITIES)
def test_replicates_vary_as_samples_drawn_species_by_species(name, incidence, effort):
    chances, species = COMMUNITIES[name]
    chances = chances * 0.7
    rng, each = np.random.default_rng(1), np.repeat(chances, species.astype(int))
    if incidence:
        plain = rng.binomial(effort, each, (2000, each.size)).astype(float)
    else:
        plain = rng.multinomial(effort, each / each.sum(), 2000).astype(float)
    drawn = draw(chances, species, effort, incidence=incidence, rng=rng, replicates=2000)
    assert drawn.frequencies @ drawn.counts == pytest.approx(drawn.size)
    assert drawn.counts.max() <= effort
    for term in (lambda x: x > 0, lambda x: x == 1, np.sqrt, np.square):
        ours, theirs = drawn.frequencies @ term(drawn.counts), term(plain).sum(axis=1)
        assert ours.mean() == pytest.approx(theirs.mean(), rel=0.02, abs=0.15)
        assert ours.std() == pytest.approx(theirs.std(), rel=0.1, abs=0.02)


def test_billions_of_species_cost_nothing():
    rng = np.random.default_rng(0)
    drawn = draw(np.array([1.0]), np.array([4e9]), 4 * 10**9, incidence=False, rng=rng)
    assert drawn.f(1).mean() == pytest.approx(4e9 / np.e, rel=1e-4)
    assert drawn.species.std() == pytest.approx((4e9 * (1 / np.e - 2 / np.e**2)) ** 0.5, rel=0.15)
