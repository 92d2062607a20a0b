import pytest

import unseen

MOTHS = unseen.datasets.rothamsted()


@pytest.mark.parametrize("method", ["mixture", "chao"])
@pytest.mark.parametrize("extra", [0, 20000])
def test_the_share_that_is_new_is_the_slope_of_the_prediction(method, extra):
    [row] = unseen.coverage(MOTHS, extra=extra, method=method)
    before, after = unseen.new_species(MOTHS, extra=[extra, extra + 1], method=method)["value"]
    assert row["share_new"] == pytest.approx(after - before, rel=1e-3)


def test_an_effort_can_be_named_in_several_ways():
    ways = [
        {"extra": MOTHS.size},
        {"extra_ratio": 1},
        {"size": "2x"},
        {"extra": 4, "so_far": "4 years"},
    ]
    assert len({unseen.coverage(MOTHS, **way).value for way in ways}) == 1
    with pytest.raises(unseen.OptionError, match="not both"):
        unseen.coverage(MOTHS, extra=1, size=5)
