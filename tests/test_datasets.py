import pytest

import unseen


@pytest.mark.parametrize(
    ("name", "species", "size", "f1", "censored", "above"),
    [
        ("corbet", 620, 9031, 118, 119, 24),
        ("shakespeare", 31534, 884647, 14376, 846, 100),
        ("rothamsted", 240, 15609, 35, 0, 0),
    ],
)
def test_totals_are_the_published_ones(name, species, size, f1, censored, above):
    sample = getattr(unseen.datasets, name)()
    assert (sample.name, sample.species, sample.size, sample.f(1)) == (name, species, size, f1)
    assert (sample.censored, sample.censored_above, sample.min_count) == (censored, above, 1)


def test_corbet_without_its_tail_is_the_usual_table(reference):
    sample = unseen.datasets.corbet()
    [case] = [c for c in reference("prediction") if c["id"] == "corbet/good_toulmin"]
    assert sample.histogram == dict(case["data"]["histogram"])
    assert sample.counts @ sample.frequencies == 3306


def test_each_has_its_credit():
    assert all("(19" in table.__doc__ for table in unseen.datasets.BUNDLED.values())
