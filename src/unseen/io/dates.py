"""Dates as people type them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

import numpy as np

from unseen.arrays import Floats
from unseen.data.calendar import DAYS_IN
from unseen.data.spelling import spaced
from unseen.errors import AmbiguousInputError, InputError, option
from unseen.io.names import encode
from unseen.io.numbers import MISSING
from unseen.prose.wording import quoted

DAY = 86_400  # seconds
CLOCK = r"[Tt, ]+\d\d?:\d\d[^/]*"  # a date's time of day
EPOCH = datetime(1970, 1, 1)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WAYS = ("ymd", "dmy", "mdy")
_FIELD = r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"{_FIELD}(?:[-/., ]+{_FIELD})?(?:[-/., ]+{_FIELD})?\.?"
    r"(?:[t, ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(?:z|utc|gmt|[+-][\d:]+)?)?"
    r"(?:/.*)?"  # a period counts from its start
)
RUN_TOGETHER = re.compile(r"\d{7,8}")  # 20210531, or 1062021 where a number has lost its 0
_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-][\d:]+)?)?")
_YMD = r"\d{4}(?:-\d\d){0,2}"
_PERIOD = re.compile(rf"({_YMD})/({_YMD}|(?<=-\d\d-\d\d/)\d\d(?:-\d\d)?)")  # 2007-11-13/15
_SERIAL = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?")  # a spreadsheet's days; 1970 began on 25,569
_DAY_OR_YEAR = re.compile(r"(?i)[a-z]+\W+(?:0[1-9]|[12]\d|3[01])")


def joined(parts: Sequence[Sequence[str]]) -> Sequence[str]:
    """Dates from columns of years, months and days. A day means nothing without its month."""
    if len(parts) == 1:
        return parts[0]
    rows = (map(str.strip, row) for row in zip(*parts, strict=True))
    return ["-".join(takewhile(lambda part: part.lower() not in MISSING, row)) for row in rows]


def moments(cells: Sequence[str], day_first: bool | None, place: str, needed: str) -> Floats:
    """`as_seconds`, with NaN for a blank, and infinity for a date that is vaguer than `needed`."""
    distinct, codes = encode(cells)
    texts = [spaced(text) for text in distinct]
    filled = [at for at, text in enumerate(texts) if text.lower() not in (*MISSING, "nat")]
    texts, seconds = [texts[at] for at in filled], np.full(len(distinct), np.nan)
    if texts and all(map(_SERIAL.fullmatch, texts)):
        days = (float(text.replace(",", ".")) - 25_569 for text in texts)
        texts = [str(np.datetime64(round(day * DAY), "s")) for day in days]
    periods = [_start_and_days(text) for text in texts]
    try:
        seconds[filled] = as_seconds([start for start, _ in periods], day_first)
    except InputError as error:
        raise placed(error, place) from None
    if needed == "time" and not (seconds[filled] % DAY).any():
        raise InputError(f"{place} has no times of day, which {option('gap')} needs.")
    vague = [days > DAYS_IN.get(needed, 1) for _, days in periods]
    seconds[filled] = np.where(vague, np.inf, seconds[filled])
    return seconds[codes]


def _start_and_days(text: str) -> tuple[str, int]:
    """A date, or the start of a period; and how many days later it may be."""
    if "/" in text and (period := _PERIOD.fullmatch(re.sub(CLOCK, "", text))):
        start, end = period.groups()
        with suppress(ValueError):  # it is named as no date
            last = np.datetime64(end if re.match(_YMD, end) else start[: -len(end)] + end)
            days = (last + 1).astype("M8[D]") - np.datetime64(start, "D")
            return text.partition("/")[0], int(days.astype(int)) - 1
    if len(text) >= 15 or RUN_TOGETHER.fullmatch(text):
        return text, 0
    return text, {1: 365, 2: 30}.get(len(re.findall(r"[^\W_]+", text)), 0)


def too_vague(place: str, text: str, needed: str) -> InputError:
    return InputError(f"{place}: {quoted(text)} does not tell the {needed}. Complete it.")


def placed(error: InputError, place: str) -> InputError:
    if isinstance(error, AmbiguousInputError):
        return AmbiguousInputError(f"{place}: {error.question}", error.choices)
    return InputError(f"{place}: {error}")


def as_seconds(texts: Sequence[str], day_first: bool | None = None) -> Floats:
    """Seconds since 1970 by the clock as written, if all the dates can be read in just one way.

    Where there are several ways, `day_first` chooses.
    """
    if all(map(_ISO.fullmatch, texts)):
        with suppress(ValueError):  # such as 31 June, which is named below
            return np.array([text[:19] for text in texts], "M8[s]").astype(float)
    readings: dict[str, list[float]] = {way: [] for way in WAYS}
    for text in texts:
        for way in list(readings):
            try:
                readings[way].append(_seconds(text, way))
            except ValueError:
                del readings[way]
        if not readings:
            raise InputError(
                f"{quoted(text)} is no date, or is not written as the others are. "
                "Write dates as in 2021-05-31."
            )
    if all(map(_DAY_OR_YEAR.fullmatch, texts)):
        raise AmbiguousInputError(
            f"The number in {quoted(texts[0])} may be a day or a year. Write the years in full."
        )
    for way in {True: ["dmy"], False: ["mdy", "ymd"], None: []}[day_first]:
        if way in readings:
            return np.array(readings[way])
    first, *others = readings.values()
    for other in others:
        for text, *both in zip(texts, first, other, strict=True):
            if both[0] != both[1]:
                days = " or ".join(map(str, np.array(both).astype("M8[s]").astype("M8[D]")))
                raise AmbiguousInputError(
                    f"{quoted(text)} can be read in two ways, as {days}. "
                    f"Give {option('day_first', True)} or {option('day_first', False)}, or write "
                    "the dates in that form, with the year first.",
                    [{"day_first": True}, {"day_first": False}] * (day_first is None),
                )
    return np.array(first)


def _seconds(text: str, way: str) -> float:
    if RUN_TOGETHER.fullmatch(text):
        year = r"(1[6-9]\d\d|20\d\d)"
        pattern = "".join(year if field == "y" else r"(\d\d)" for field in way)
        text = re.sub(f"^{pattern}$", r"\1-\2-\3", text.zfill(8))
    text = re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", text)  # as a camera's Exif has it
    parts = _DATE.fullmatch(text.lower())
    if not parts:
        raise ValueError
    one, two, three, hour, minute, second, half = parts.groups()
    if three is None:  # a year, or a month of one
        fields = {"y": one, "m": two} if two is None or way == "ymd" else {"m": one, "y": two}
    else:
        fields = dict(zip(way, (one, two, three), strict=True))
    year, month, day = (fields.get(field) or "1" for field in "ymd")
    if way == "ymd":  # as in 21-05-31, but never in 21/05/31
        may_be_short = three and text[2:3] == "-" and not month.isalpha()
    else:
        may_be_short = three or month.isalpha()
    if len(year) == 2 and may_be_short:
        year = ("20" if year < "50" else "19") + year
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
