"""Effort in calendar time."""

from unseen.data.calendar import DAYS_IN, STATION, days_run, period_of
from unseen.data.sample import Sample
from unseen.prose.wording import counted


def time_of(days: float, word: str = "") -> str:
    """Such as "14 more weeks", in the unit that people would use."""
    most = {"day": 21, "week": 183, "month": 730}
    unit = next((unit for unit, limit in most.items() if days < limit), "year")
    number = max(round(float(f"{days / DAYS_IN[unit]:.2g}")), 1)
    return counted(number, f"{word} {unit}s".lstrip())


def in_calendar_time(sample: Sample, ratio: float) -> str:
    """A sentence for further effort, where the days that found nothing are known too."""
    if not (period_of(sample) and sample.design and (days := days_run(sample))):
        return ""
    time = time_of(ratio * days, "more")
    if sample.effort_term.startswith(STATION):
        return f" With as many stations running as so far, that is about {time}."
    return "" if sample.effort_term.removesuffix("s") in time else f" That is about {time}."
