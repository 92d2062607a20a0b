import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from unseen.cli import main
from unseen.methods import Mixture

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture
def shared():
    """The folder of outside data beside the checkout. Tests that use it skip without it."""
    if not SHARED.is_dir():
        pytest.skip("needs the outside data in ../shared")
    return SHARED


@pytest.fixture
def reference(shared):
    """The reference cases in one file, optionally only those for some quantities."""

    def load(name, *quantities):
        cases = json.loads((shared / "reference" / f"{name}.json").read_text())
        chosen = [case for case in cases if not quantities or case["quantity"] in quantities]
        assert chosen
        return chosen

    return load


@pytest.fixture
def cli():
    """Run the command line in this process. Any traceback fails the test."""

    def run(*args, stdin=None):
        return CliRunner().invoke(main, list(map(str, args)), stdin, catch_exceptions=False)

    return run


@pytest.fixture
def fitted(monkeypatch):
    """The samples that the default model is fitted to, each as often as it is."""
    samples, refit = [], Mixture.refit

    def counting(self, batch):
        samples.extend(batch)
        return refit(self, batch)

    monkeypatch.setattr(Mixture, "refit", counting)
    return samples
