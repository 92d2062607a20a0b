"""What a user's type checker sees."""

from pathlib import Path

import pytest

PROGRAM = """
import unseen
result = unseen.richness(unseen.datasets.corbet())
reveal_type(result.plot())
reveal_type(result.to_polars())
unseen.plot.save(result, "a.png")
unseen.bounds.interval(1, 2)
unseen.nosuch
"""


def test_results_have_real_types_and_an_unknown_name_is_an_error(monkeypatch, tmp_path):
    api = pytest.importorskip("mypy.api")
    monkeypatch.chdir(Path(__file__).parents[1])  # for the settings and the cache
    monkeypatch.setenv("MYPYPATH", "src")
    (program := tmp_path / "program.py").write_text(PROGRAM)
    axes, frame, error = api.run(["--no-error-summary", str(program)])[0].splitlines()
    assert axes.endswith('.Axes"')
    assert frame.endswith('.DataFrame"')
    assert 'has no attribute "nosuch"' in error
