"""What have we not seen yet?"""

import importlib
from typing import Any

from unseen.counts import from_frequencies
from unseen.errors import *  # noqa: F403
from unseen.results import Result
from unseen.sample import Sample, Terms
from unseen.survey import Survey
from unseen.version import __version__

for _module, _names in {
    "read": "read from_counts from_table from_records from_text save",
    "report": "report",
    "questions.predict": "new_species new_rare_species",
    **{
        f"questions.{_name}": _name
        for _name in "describe backtest richness coverage diversity curve effort compare "
        "shared_species".split()
    },
}.items():
    try:
        _loaded = importlib.import_module(f"unseen.{_module}")
    except ModuleNotFoundError as _error:
        if _error.name != f"unseen.{_module}":
            raise
        continue
    globals().update({n: getattr(_loaded, n) for n in _names.split() if hasattr(_loaded, n)})


def __getattr__(name: str) -> Any:
    if name in ("bounds", "datasets", "methods"):
        return importlib.import_module(f"unseen.{name}")
    raise AttributeError(name)
