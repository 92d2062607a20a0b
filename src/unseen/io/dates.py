"""Dates as people type them."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from unseen.arrays import Floats
from unseen.errors import AmbiguousInputError, InputError
from unseen.prose.wording import quoted

EPOCH = datetime(1970, 1, 1)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WAYS = ("ymd", "dmy", "mdy")
_FIELD = r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"{_FIELD}(?:[-/., ]+{_FIELD})?(?:[-/., ]+{_FIELD})?\.?"
    r"(?:[t, ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(?:z|utc|gmt|[+-][\d:]+)?)?"
    r"(?:/.*)?"  # a period counts from its start
)


def as_seconds(texts: Sequence[str]) -> Floats:
    """Seconds since 1970 by the clock as written, if all the dates can be read in just one way."""
    readings: dict[str, list[float]] = {way: [] for way in WAYS}
    for text in texts:
        parts = _DATE.fullmatch(text.lower())
        for way in list(readings):
            try:
                readings[way].append(_seconds(parts.groups() if parts else (), way))
            except ValueError:
                del readings[way]
        if not readings:
            raise InputError(
                f"{quoted(text)} is no date, or is not written as the others are. "
                "Write dates as in 2021-05-31."
            )
    first, *others = readings.values()
    for other in others:
        for text, *both in zip(texts, first, other, strict=True):
            if both[0] != both[1]:
                days = " or ".join(map(str, np.array(both).astype("M8[s]").astype("M8[D]")))
                raise AmbiguousInputError(
                    f"{quoted(text)} can be read in two ways, as {days}. "
                    "Write the dates in that form, with the year first."
                )
    return np.array(first)


def _seconds(parts: Sequence[str | None], way: str) -> float:
    one, two, three, hour, minute, second, half = parts
    if three is None:  # a year, or a month of one
        fields = {"y": one, "m": two} if two is None or way == "ymd" else {"m": one, "y": two}
    else:
        fields = dict(zip(way, (one, two, three), strict=True))
    year, month, day = (fields.get(field) or "1" for field in "ymd")
    if len(year) == 2 and three and not (way == "ymd" and month.isalpha()):
        year = ("20" if year < "69" else "19") + year
    if len(year) != 4:
        raise ValueError
    moment = datetime(
        int(year),
        MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month),
        int(day),
        int(hour or 0) % 12 + 12 * (half == "pm") if half else int(hour or 0),
        int(minute or 0),
        int(second or 0),
    )
    return (moment - EPOCH).total_seconds()
