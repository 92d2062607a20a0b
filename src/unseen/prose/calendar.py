"""Effort in calendar time."""

import math
from collections.abc import Iterable, Sequence

from unseen.data.calendar import DAYS_IN, duration
from unseen.data.sample import Sample
from unseen.prose.wording import counted, ranging
from unseen.results import show

LONGEST = {"day": 21, "week": 183, "month": 730}  # days that people would count in each


def in_calendar_time(further: Sequence[tuple[Sample, float | None]]) -> str:
    """A sentence for so many times each sample's effort, where its empty days are known too."""
    days = [
        ratio * took.days
        for sample, ratio in further
        if ratio and ratio < math.inf and (took := duration(sample)) and took.stations
    ]
    if not days:
        return ""
    (least, first), (most, last) = _in_its_unit(min(days)), _in_its_unit(max(days))
    time = ranging([least, most], f"more {last}")
    if first != last:
        time = f"{counted(least, first)} to {counted(most, last)} more"
    if running := _stations(sample for sample, _ in further):
        as_before = f"as many stations running as so far ({running} on average)"
        return f" With {as_before}, that is about {time}."
    return "" if further[0][0].effort_term == last else f" That is about {time}."


def stations_note(samples: Iterable[Sample]) -> list[str]:
    """What an answer in calendar time takes for granted."""
    running = _stations(samples)
    note = f"The time assumes that {running} stations run at once, as on average so far."
    return [note] if running else []


def _in_its_unit(days: float) -> tuple[int, str]:
    unit = next((unit for unit, limit in LONGEST.items() if days < limit), "year")
    return max(round(float(f"{days / DAYS_IN[unit]:.2g}")), 1), f"{unit}s"


def _stations(samples: Iterable[Sample]) -> str:
    """Such as "2 to 12.8"; empty if no two ran at once."""
    means = [took.stations for took in map(duration, samples) if took and took.stations]
    if max(means, default=1) == 1:
        return ""
    return " to ".join(dict.fromkeys(show(round(n, 1)) for n in (min(means), max(means))))
