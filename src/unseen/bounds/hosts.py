"""Effective specialisation, from a table of beetle species by host tree species."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.bounds.checks import STEPS, as_floats
from unseen.bounds.evidence import bootstrap_mean
from unseen.bounds.pbox import PBox
from unseen.errors import InputError, OptionError, option


def effective_specialisation(table: Any, *, species_in: str = "rows", steps: int = STEPS) -> PBox:
    """The bootstrap distribution, over hosts, of the mean of `specialists_by_host`."""
    return bootstrap_mean(specialists_by_host(table, species_in=species_in), steps=steps)


def specialists_by_host(table: Any, *, species_in: str = "rows") -> Floats:
    """For each host, its beetle species, each weighted by one over its number of hosts (May 1990).

    `table` is an array or frame of counts or presences, with beetle species in rows unless
    `species_in` is "columns"; or what `unseen.read` returns, with the hosts as samples or units.
    """
    if species_in not in ("rows", "columns"):
        raise OptionError(
            f"{option('species_in', species_in)} makes no sense. Give rows or columns."
        )
    if hasattr(table, "samples"):
        beetle, host, hosts = _from_samples(table)
    else:
        present = _matrix(table) > 0
        present = present if species_in == "rows" else present.T
        (beetle, host), hosts = present.nonzero(), present.shape[1]
    if hosts < 2 or not beetle.size:
        raise InputError(
            f"The table has {hosts} host(s) and {beetle.size} record(s). Specialisation needs at "
            "least two hosts, and a beetle on one of them."
        )
    return np.bincount(host, 1 / np.bincount(beetle)[beetle], hosts).astype(float)


def _matrix(table: Any) -> Floats:
    import narwhals as nw

    frame = nw.from_native(table, eager_only=True, pass_through=True)
    if isinstance(frame, nw.DataFrame):
        # A first column of names is the labels; any other text is a mistake.
        counted = [kind.is_numeric() or kind == nw.Boolean for kind in frame.schema.values()]
        table = frame[:, 0 if all(counted[:1]) else 1 :].to_numpy()
    elif hasattr(table, "toarray"):
        table = table.toarray()
    if getattr(table, "dtype", None) == np.bool_:
        table = table.astype(float)
    try:
        matrix = as_floats("table", table, 0)
    except InputError:
        matrix = np.empty(0)
    if matrix.ndim != 2:
        raise InputError(
            "Give a table of beetle species by hosts, with a count of 0 or more in every cell. "
            "For blanks or records, pass it through unseen.from_table or unseen.read."
        )
    for lines in (matrix, matrix.T):
        if (
            np.count_nonzero(lines.any(axis=1)) > 3
            and matrix.max() > 1
            and (lines[-1] == lines[:-1].sum(axis=0)).all()
        ):
            raise InputError("The last row or column is the total of the others. Leave it out.")
    return matrix


def _from_samples(survey: Mapping[str, Any]) -> tuple[Ints, Ints, int]:
    samples = list(survey.values())
    if any(sample.detail is None or sample.min_count > 1 for sample in samples):
        raise InputError(
            "Specialisation needs every beetle species by name, the rarest too. Give a table or "
            f"records, read with {option('min_count', 1)}."
        )
    first = samples[0]
    if len(samples) == 1 and first.detail.unit is not None:
        return first.detail.species, first.detail.unit, first.units
    beetles = [np.unique(sample.detail.species) for sample in samples]
    host = np.repeat(np.arange(len(samples)), [len(found) for found in beetles])
    return np.concatenate(beetles), host, len(samples)
