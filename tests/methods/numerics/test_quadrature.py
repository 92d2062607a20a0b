import numpy as np
import pytest
from scipy.special import gammaln

import unseen
from unseen.methods.diversity import hill, rarefaction
from unseen.methods.numerics import quadrature
from unseen.methods.numerics.censoring import filled_in


def histograms():
    rng = np.random.default_rng(5)
    deep = rng.poisson(rng.lognormal(5, 3, 100_000))
    yield "deep", deep, None
    yield "even", rng.poisson(10**6, 20_000), None
    yield "with a crowd", np.append(rng.integers(1, 10**5, 3000), [70_000] * 10**6), None
    yield "both ends", rng.binomial(50_000, rng.beta(0.3, 0.3, 30_000)), 50_000


@pytest.fixture(scope="module", params=histograms(), ids=lambda case: case[0])
def sample(request):
    _, counts, units = request.param
    return unseen.from_counts(counts, units=units, min_count=1)


def test_sums_over_species_are_kept(sample):
    n, x, f = sample.effort, sample.counts.astype(float), sample.frequencies.astype(float)
    nodes, weights = quadrature.condensed(x, f, n)
    assert nodes.size < 800 < quadrature.LONG < x.size
    assert (weights >= 0).all()
    assert weights.sum() == sample.species
    sizes = np.geomspace(1, n - 1, 60).round()
    for kernel in (
        lambda x: rarefaction.seen(x[:, None], sizes, n),
        lambda x: gammaln(x + 0.3) - gammaln(x + 1),
        lambda x: np.log(n - x + 0.01),
    ):
        assert weights @ kernel(nodes) == pytest.approx(f @ kernel(x), rel=1e-9)
    assert weights @ rarefaction.uncovered(nodes, sizes, n) / sample.size == pytest.approx(
        f @ rarefaction.uncovered(x, sizes, n) / sample.size, abs=1e-10
    )


def test_the_curve_passes_through_the_species_seen(sample):
    assert unseen.curve(sample, size="1x").value == sample.species


@pytest.mark.parametrize("q", [0, 0.5, 1, 1.5, 2])
def test_hill_numbers_are_kept(sample, q):
    sizes = np.append(np.geomspace(1, sample.effort, 25), [3 * sample.effort, np.inf])
    short, full = (
        hill.at_size(filled_in(sample, smooth=smooth), q, sizes) for smooth in (True, False)
    )
    assert short == pytest.approx(full, rel=1e-7)
