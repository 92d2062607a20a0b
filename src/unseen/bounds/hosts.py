"""Effective specialisation, from a table of beetle species by host tree species."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.bounds.checks import STEPS
from unseen.bounds.evidence import bootstrap_mean
from unseen.bounds.pbox import PBox
from unseen.errors import InputError, option


def effective_specialisation(hosts: Mapping[str, Any], *, steps: int = STEPS) -> PBox:
    """The bootstrap distribution, over hosts, of the mean of `specialists_by_host`."""
    return bootstrap_mean(specialists_by_host(hosts), steps=steps)


def specialists_by_host(hosts: Mapping[str, Any]) -> Floats:
    """For each host, its beetle species, each weighted by one over its number of hosts (May 1990).

    `hosts` is a survey, from `unseen.read`, `from_table` or `from_records`. Its samples are the
    hosts, or else the units of its one sample are.
    """
    beetle, host, count = _records(hosts)
    if count < 2 or not beetle.size:
        raise InputError(
            f"The table has {count} host(s) and {beetle.size} record(s). Specialisation needs at "
            f"least two hosts, and a beetle on one. In records, {option('by')} names the hosts."
        )
    return np.bincount(host, 1 / np.bincount(beetle)[beetle], count).astype(float)


def _records(survey: Mapping[str, Any]) -> tuple[Ints, Ints, int]:
    """The beetle and the host of each pair that was found, and the number of hosts."""
    if not hasattr(survey, "samples"):
        raise InputError(
            "Give a survey of the hosts, such as unseen.from_table(table, species_in='rows')."
        )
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
