"""The tests between groups, against SciPy and against their definitions in matrices."""

import numpy as np
import pytest
from scipy import stats

import unseen
from unseen.methods.between import depth, groups


@pytest.mark.parametrize("seed", range(5))
def test_welch_and_pairs_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    a, b, c = rng.normal(0, 1, 7), rng.normal(1, 3, 7), rng.normal(0, 2, 4)
    paired = groups.slope(np.r_[a, b], np.repeat([1.0, 0], 7), np.tile(np.arange(7), 2))
    for ours, theirs in (
        (groups.welch(a, c), stats.ttest_ind(a, c, equal_var=False)),
        (paired, stats.ttest_rel(a, b)),
    ):
        assert (ours.p(), ours.df) == pytest.approx((theirs.pvalue, theirs.df))
        assert ours.limits(0.9) == pytest.approx(theirs.confidence_interval(0.9))
        assert min(map(abs, ours.limits(1 - ours.p(3), 3))) == pytest.approx(0, abs=1e-6)


def test_welchs_anova_agrees_with_r():
    # oneway.test(y ~ g)
    found = groups.welch_anova([np.array(y, float) for y in ([1, 2, 4], [3, 5, 6, 9], [2, 8, 14])])
    assert found == pytest.approx((2.8331422, 3.927447, 0.1731077), rel=1e-6)


@pytest.mark.parametrize("blocks", [1, 4])
def test_the_slope_follows_its_definition(blocks):
    rng = np.random.default_rng(blocks)
    x, y, block = rng.exponential(1, 15), rng.normal(size=15), np.arange(15) % blocks
    design = np.c_[x, np.eye(blocks)[block]]
    solve = np.linalg.pinv(design)
    residual = np.eye(15) - design @ solve
    w = solve[0] ** 2 / residual.diagonal()
    eigen = np.linalg.eigvalsh(residual @ np.diag(w) @ residual)
    expected = solve[0] @ y, (w @ (residual @ y) ** 2) ** 0.5, eigen.sum() ** 2 / (eigen @ eigen)
    assert groups.slope(y, x, block) == pytest.approx(expected)


def sites(rng, clump=1, patchy=False):
    pool, rows = rng.lognormal(0, 1.2, 300), []
    for size in [400] * 6 + [1600] * 6:
        p = pool * rng.lognormal(0, 0.5, 300) * (rng.random(300) < (0.5 if patchy else 1))
        x = rng.multinomial(size // clump, p / p.sum())
        rows.append(x + rng.poisson(rng.gamma(x) * (clump - 1)))
    samples = unseen.from_table(np.array(rows)).samples
    return samples[:6], samples[6:]


def test_clumps_are_told_from_patchiness():
    rng = np.random.default_rng(1)
    assert 1.8 < np.median([depth.clump_size(sites(rng, 2)) for _ in range(9)]) < 3.2
    assert np.mean([depth.clump_size(sites(rng, patchy=True)) > 1 for _ in range(30)]) < 0.2


def test_thinning_single_individuals_is_rarefaction():
    rng = np.random.default_rng(2)
    sample = sites(rng)[1][0]
    thinned = depth.thinned(sample, 400, 1, 1, rng)
    exact = unseen.curve(sample, size=400, method="rarefaction").value
    assert thinned.species[0] == pytest.approx(exact, rel=0.03)
