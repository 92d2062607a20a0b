import numpy as np
import pytest

import unseen
from tests.questions.designs import DESIGNS
from unseen.plot.discovery import discovery_curve
from unseen.plot.series import Ruler, Series

pytestmark = pytest.mark.parametrize("sample", DESIGNS.values(), ids=DESIGNS)


def test_the_discovery_curve_is_the_defaults_own_and_its_band_opens_steadily(sample):
    fit = unseen.fit(sample)
    rows = unseen.new_species(fit, extra_ratio=[0.5, 3]).to_dicts()
    series = Series("", rows, fit, unseen.methods.Mixture(), 0.95)
    curve = discovery_curve(series, Ruler.of(unseen.Survey([fit]), rows, 4), rows)
    x, value, low, high = curve.points
    assert value[1:] == pytest.approx(unseen.curve(fit, size=x[1:].tolist())["value"], rel=1e-6)
    slope, turn = np.diff(value) / np.diff(x), x.searchsorted(curve.turn)
    assert slope[turn] <= slope[turn - 1]
    assert min(np.diff(low).min(), np.diff(high).min()) > -1e-9


def test_a_fit_is_drawn(sample, tmp_path):
    assert unseen.plot.save(unseen.fit(sample), tmp_path / "fit.png").stat().st_size > 5000
