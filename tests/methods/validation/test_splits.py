import numpy as np
import pytest

import unseen
from benchmarks.accuracy.drift import plots
from unseen.methods.base import Confidence, Undefined
from unseen.methods.diversity.rarefaction import accumulation
from unseen.methods.validation.splits import at_random, by_units


@pytest.mark.parametrize("scale", [1, 10**7])
@pytest.mark.parametrize("units", [None, 12])
def test_kept_part_follows_exact_rarefaction(units, scale):
    table = {1: 60 * scale, 2: 31 * scale, 3: 18 * scale, 7: 9 * scale, 12: 5 * scale}
    sample, rng = unseen.from_frequencies(table, units=units), np.random.default_rng(0)
    kept = [at_random(sample, 0.75, rng).kept for _ in range(200)]
    sizes = np.array([part.effort for part in kept], float)
    assert (sizes >= sample.effort / 4).all()
    for times in (1, 2, 3):
        found = [part.frequencies[part.counts >= times].sum() for part in kept]
        errors = found - accumulation(sample, sizes, Confidence(), times).value
        assert abs(errors.mean()) < 4 * errors.std() / 200**0.5


def test_a_trillion_individuals():
    sample = unseen.from_frequencies({1: 10**9, 2: 4 * 10**8, 100: 10**10, 3 * 10**9: 1})
    split = at_random(sample, 0.5, np.random.default_rng(0))
    assert split.new == pytest.approx(6e8, rel=1e-3)
    assert split.kept.size * (1 + split.ratio) == pytest.approx(sample.size, rel=1e-12)
    assert 0.9999 < split.ratio <= 1


def test_real_units_in_order():
    sample = plots(np.random.default_rng(0), 10)
    detail, split = sample.detail, by_units(sample, 0.7, np.arange(10))
    assert split.kept.units == 3
    assert split.new == len({*detail.species} - {*detail.species[detail.unit < 3]})
    assert split.kept.size == (detail.unit < 3).sum() == split.kept.detail.unit.size


def test_the_kept_part_is_filtered_like_the_whole():
    sample = unseen.from_frequencies({2: 4000, 3: 2000}, min_count=2)
    split = at_random(sample, 0.5, np.random.default_rng(0))
    assert (split.kept.min_count, split.kept.f(1), split.ratio) == (2, 0, 1)
    assert split.new == pytest.approx(4000 * 0.75 + 2000 * 0.5, rel=0.04)


def test_a_censored_tail_limits_what_can_be_hidden():
    corbet, rng = unseen.datasets.corbet(), np.random.default_rng(0)
    split = at_random(corbet, 0.5, rng)
    assert split.kept.species + split.new == 620
    with pytest.raises(Undefined, match="censored"):
        at_random(corbet, 0.95, rng)
