import numpy as np
import pytest

from unseen.methods.roots import best_between, reached


@pytest.mark.parametrize(("peak", "best"), [(1.2345678, 1.2345678), (-9, -3), (99, 5)])
def test_search_finds_a_peak_or_an_end(peak, best):
    assert best_between(-3, 5, lambda x: -abs(x - peak)) == pytest.approx(best, abs=1e-8)


def test_a_coarse_table_of_a_bending_curve_is_inverted_closely():
    grid, targets = np.geomspace(1, 4096, 13), np.linspace(0.1, 0.9, 17)
    found = reached(grid, grid / (grid + 100), targets)
    assert found == pytest.approx(100 * targets / (1 - targets), rel=0.02)


def test_a_table_with_flat_stretches_is_inverted_in_order():
    grid, curve = np.arange(6.0), np.array([0, 0, 0.5, 0.4, 0.5, 0.9])
    found = reached(grid, curve, np.linspace(0, 0.9, 46))
    assert (np.diff(found) >= 0).all()
    assert reached(grid, curve, np.array([0, 0.5, 0.9, 1])).tolist() == [0, 2, 5, np.inf]
