"""What beta and evenness are asked at: quantities, orders, and a coverage that all can reach."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.methods.base import Confidence, attempt
from unseen.methods.settings import one_of
from unseen.prose.wording import listed, percent
from unseen.questions.common.arguments import as_list
from unseen.results import Columns

Names: TypeAlias = str | Sequence[str]

FEWEST_REPEATS = 10  # with fewer, half of the estimates are off by a factor of 1.5
LEAST, MOST = 0.05, 0.999


def as_names(given: Names, known: Sequence[str]) -> list[str]:
    """The quantities asked for, in any letter case."""
    spelled = {name.lower(): name for name in (*known, "all")}
    wishes = [spelled.get(str(wish).lower(), wish) for wish in as_list("quantity", given) or [""]]
    names = [one_of("quantity", wish, [*known, "all"]) for wish in wishes]
    return list(known if "all" in names else dict.fromkeys(names))


def grid_of(quantities: Sequence[str], q: Floats, coverage: Floats) -> Columns:
    rows = product(quantities, q.tolist(), coverage.tolist())
    return dict(zip(("quantity", "q", "coverage"), zip(*rows, strict=True), strict=True))


def repeats(sample: Sample) -> int:
    """The records of species already seen, on which any estimate of coverage rests."""
    return sample.size - sample.species


def shared_coverage(
    method: Any, sets: Sequence[Sequence[Sample]], confidence: Confidence, *, even: bool = True
) -> tuple[float, str]:
    """The least that a set's samples reach on average at twice the effort, rounded down; and why.

    If they are made `even`, that is twice the least effort in the set.
    """
    sets = [own for own in sets if own and not any(map(method.objection, own))]
    sets = [own for own in sets if sum(map(repeats, own)) >= FEWEST_REPEATS] or sets
    used = [[(s, min(x.effort for x in own) if even else s.effort) for s in own] for own in sets]
    efforts: dict[Sample, dict[int, float]] = {}
    for sample, effort in (pair for own in used for pair in own):
        efforts.setdefault(sample, {})[effort] = math.nan
    for fit, own in zip(method.fit(list(efforts)), efforts.values(), strict=True):
        sizes = 2.0 * np.array(list(own))
        covered = attempt(method.coverage, fit, sizes, confidence, points=len(own)).value
        own.update(zip(own, np.nan_to_num(covered, nan=1).tolist(), strict=True))
    reach = [np.average([efforts[s][n] for s, n in own], 0, [n for _, n in own]) for own in used]
    if not reach:
        return 0.95, "No sample can set the coverage."
    at = int(np.argmin(reach))
    steps = 1000 if reach[at] > 0.99 else 100
    coverage = min(max(math.floor(reach[at] * steps) / steps, LEAST), MOST)
    who = "the samples" if len(sets) == 1 else listed(sample.name for sample in sets[at])
    least = "least " * (even and len({sample.effort for sample in sets[at]}) > 1)
    why = f"which {who} would have at twice the {least}effort"
    return coverage, f"The coverage is {percent(coverage)}, {why}."
