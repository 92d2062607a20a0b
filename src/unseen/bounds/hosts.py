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
    beetle, host, counts, size = _records(hosts)
    if size < 2 or not beetle.size:
        raise InputError(
            f"The table has {size} host(s) and {beetle.size} record(s). Specialisation needs at "
            f"least two hosts, and a beetle on one. In records, {option('by')} names the hosts."
        )
    if _has_total(beetle, host, counts) or _has_total(host, beetle, counts):
        raise InputError("One beetle or host is the total of the others. Leave it out.")
    beetle, host = np.divmod(np.unique(beetle.astype(np.int64) * size + host), size)
    return np.bincount(host, 1 / np.bincount(beetle)[beetle], size).astype(float)


def _has_total(line: Ints, across: Ints, counts: Ints) -> bool:
    """Whether the largest of four or more lines of a table is the sum of the rest."""
    sums = np.bincount(line, counts)
    balance = np.bincount(across, np.where(line == sums.argmax(), counts, -counts))
    return bool(np.count_nonzero(sums) > 3 and counts.max() > 1 and not balance.any())


def _records(survey: Any) -> tuple[Ints, Ints, Ints, int]:
    """The beetle, host and count of each record, and the number of hosts."""
    if not hasattr(survey, "samples"):
        raise InputError(
            "Give a survey of the hosts, such as unseen.from_table(table, species_in='rows')."
        )
    samples = list(survey.with_one_list().values())
    if any(sample.detail is None or sample.min_count > 1 for sample in samples):
        raise InputError(
            "Specialisation needs every beetle species by name, the rarest too. Give a table or "
            f"records, read with {option('min_count', 1)}."
        )
    details = [sample.detail for sample in samples]
    beetle = np.concatenate([detail.species for detail in details])
    counts = np.concatenate([detail.counts for detail in details]).astype(np.int64)
    if len(details) == 1 and details[0].unit is not None:
        return beetle, details[0].unit, counts, samples[0].units
    host = np.repeat(np.arange(len(details)), [detail.species.size for detail in details])
    return beetle, host, counts, len(details)
