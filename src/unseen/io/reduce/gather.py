"""Records, or groups of like records, to samples that keep the names and the units."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.data.sample import POOLED, Sample
from unseen.io import names
from unseen.io.reduce.assemble import samples_of
from unseen.io.reduce.order import Timing, arrange
from unseen.io.reduce.plan import Plan
from unseen.io.reduce.verdicts import Judged, as_record_counts, set_aside, show_a_visit

BLANK = "(blank)"  # the name of the sample that holds the records with none


@dataclass
class Counted:
    """What the records came to.

    Attributes:
        aside: How many were set aside, by reason.
        labels: For each column that is constant within the sites, its text by a site's identity.
    """

    samples: Sequence[Sample]
    records: int
    aside: Counter[str]
    notes: list[str] = field(default_factory=list)
    labels: dict[str, dict[str, str]] = field(default_factory=dict)


def gather(
    keys: Mapping[str, Sequence[str]],
    records: Ints,
    totals: Floats | None,
    plan: Plan,
    place: Callable[[int], str],
) -> Counted:
    """Count groups, each with its keys, its number of records and their total count.

    Of their order, all that matters is where each combination of the plan's `place_keys` first is.
    """
    judged = {key: Judged.of(key, labels, plan) for key, labels in keys.items() if key != "date"}
    broken = np.bitwise_or.reduce([key.broken for key in judged.values()])
    counts = np.where(broken == 0, records, 0)
    if totals is not None:
        kept = np.flatnonzero(broken == 0)
        counts[kept] = as_record_counts(totals[kept], plan, lambda at: place(kept[at]))
    found, visited = counts > 0, show_a_visit(broken, plan)
    species_names, species, notes = judged["species"].named(broken == 0, records, by_name=True)
    sample_names, sample, merged = name_samples(judged.get("sample"), visited, records)
    notes += merged
    unit = designs = None
    if "unit" in judged:
        unit_names, unit, _ = judged["unit"].named(visited, records)
        _, first = names.encode(list(zip(*(keys[key] for key in plan.place_keys), strict=True)))
        rows = np.flatnonzero(visited)[first[visited].argsort(kind="stable")]
        timing = None
        if "date" in keys:
            heading, dates = " and ".join(plan.keys["date"].columns), keys["date"]
            timing = Timing(
                heading, [dates[at] for at in rows.tolist()], plan.ordered, plan.decimal
            )
        unit[rows], designs, undated = arrange(
            sample[rows], unit[rows], unit_names, len(sample_names), timing
        )
        unit, notes = unit[found], notes + undated
    entries = sample[found], species[found], counts[found]
    samples = samples_of(sample_names, species_names, entries, unit, designs)
    return Counted(samples, int(records.sum()), set_aside(broken, records, plan), notes)


def name_samples(
    judged: Judged | None, visited: Bools, records: Ints
) -> tuple[list[str], Ints, list[str]]:
    """The samples that were visited, each row's place among them, and a note."""
    if judged is None:
        return [POOLED], np.zeros_like(records), []
    found, sample, notes = judged.named(visited, records)
    return [name or BLANK for name in found], sample, notes
