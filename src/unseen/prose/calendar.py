"""Effort in calendar time."""

import math
from collections.abc import Sequence

from unseen.data.calendar import DAYS_IN, STATION, days_run, period_of
from unseen.data.sample import Sample
from unseen.prose.wording import ranging

LONGEST = {"day": 21, "week": 183, "month": 730}  # days that people would count in each


def in_calendar_time(further: Sequence[tuple[Sample, float | None]]) -> str:
    """A sentence for so many times each sample's effort, where its empty days are known too."""
    days = [
        ratio * (days_run(sample) or math.nan)
        for sample, ratio in further
        if ratio and ratio < math.inf and period_of(sample) and sample.design
    ]
    if not days or math.isnan(sum(days)):
        return ""
    unit = next((unit for unit, limit in LONGEST.items() if max(days) < limit), "year")
    time = ranging([max(float(f"{n / DAYS_IN[unit]:.2g}"), 1) for n in days], f"more {unit}s")
    if (term := further[0][0].effort_term).startswith(STATION):
        return f" With as many stations running as so far, that is about {time}."
    return "" if term == f"{unit}s" else f" That is about {time}."
