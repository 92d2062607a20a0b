"""Putting units in the order of their collection."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.data.spelling import spaced
from unseen.data.units import Units
from unseen.errors import AmbiguousInputError, InputError, option
from unseen.io.dates import DAY, MONTHS, RUN_TOGETHER, as_seconds, placed
from unseen.io.detect import vocabulary
from unseen.io.names import encode, natural
from unseen.io.numbers import MISSING, as_values
from unseen.prose.wording import counted, quoted

# Dates that rise as numbers: years, years with months, and a spreadsheet's days from 1954 to 2064.
RISING = re.compile(r"(?:1[6-9]|20)\d\d(?:0[1-9]|1[0-2])?|[2-5]\d{4}(?:[.,]\d+)?")


@dataclass(frozen=True)
class Timing:
    """Columns that say when each row was collected. `asked` is whether the user named them."""

    headings: Sequence[str]
    texts: Sequence[str]
    asked: bool
    decimal: str | None
    day_first: bool | None = None


class Arranged(NamedTuple):
    """Each row's unit as a number from 0 in its sample; each sample's units and caveats; notes."""

    unit: Ints
    designs: list[Units]
    caveats: list[tuple[str, ...]]
    notes: list[str]


def arrange(
    samples: Sequence[str], sample: Ints, names: Sequence[str], unit: Ints, timing: Timing | None
) -> Arranged:
    """`sample` indexes `samples` and `unit` indexes `names`, for rows in the input's order."""
    _, first, pair = np.unique(sample * len(names) + unit, return_index=True, return_inverse=True)
    owner, named = sample[first], unit[first]
    (when, until), dated, notes = np.full((2, first.size), np.nan), False, []
    heading = " and ".join(map(quoted, timing.headings if timing else ()))
    if timing:
        try:
            times, dated = _times(timing)
            np.fmin.at(when, pair, times)
            np.fmax.at(until, pair, times)
            for at in np.flatnonzero(np.isnan(when) & timing.asked)[:1]:
                where = f" of {quoted(samples[owner[at]])}" * (len(samples) > 1)
                raise InputError(
                    f"The unit {quoted(names[named[at]])}{where} has no value there. Give it one."
                )
        except InputError as error:
            if len(getattr(error, "choices", ())) == 2 and not timing.asked:
                ways = (replace(timing, day_first=way) for way in (True, False))
                one, other = (arrange(samples, sample, names, unit, way) for way in ways)
                if not np.array_equal(one.unit, other.unit):
                    raise placed(error, f"The column {heading}") from None
                either = "They can be read day first or month first, in the same order either way."
                notes = [f"{note} {either}" for note in one.notes]
                return one._replace(designs=list(map(_undated, one.designs)), notes=notes)
            if timing.asked:
                raise placed(error, option("order", timing.headings[0])) from None
            notes.append(f"The units are in the input's order, not by {heading}. {error}")
    dates = when
    if timing and not timing.asked:
        when = np.where(_side_by_side(owner, when, until, len(samples))[owner], np.nan, when)
    ranked = np.lexsort((first, when, owner))  # NaN sorts last
    numbers = np.empty(first.size, np.int64)
    numbers[ranked] = np.arange(first.size) - owner.searchsorted(owner)
    when, dates, named = when[ranked], dates[ranked], named[ranked]
    if not np.isnan(when).all():
        tied = ((np.diff(when) == 0) & (np.diff(owner) == 0)).any()
        notes.append(
            f"The units are in the order of the {'dates' if dated else 'numbers'} in {heading}."
            + " Some tie, and keep the input's order where that is known." * bool(tied)
        )
    position = _positions(np.nan_to_num(when // DAY if dated else when))
    ends = pairwise(owner.searchsorted(np.arange(len(samples) + 1)).tolist())
    undated = np.bincount(owner, np.isnan(when), len(samples)).astype(int).tolist()
    designs, caveats = [], []
    for (a, b), blanks in zip(ends, undated, strict=True):
        own = [names[at] for at in named[a:b].tolist()]
        date = dates[a:b].astype("M8[s]") if dated else None
        designs.append(Units(own, None if blanks else position[a:b], date))
        doubt = f"The order is in doubt: {counted(blanks, 'units')} with no {heading} came last."
        caveats.append((doubt,) * (0 < blanks < b - a))
    return Arranged(numbers[pair], designs, caveats, notes)


def _undated(design: Units) -> Units:
    known = design.position
    return Units(design.names, None if known is None else np.unique(known, return_inverse=True)[1])


def _side_by_side(owner: Ints, when: Floats, until: Floats, samples: int) -> Bools:
    """Plots that were revisited side by side have no order, though some had a later first find."""
    latest = np.full(samples, np.nan)
    np.fmax.at(latest, owner, when)
    running = np.bincount(owner, (until > when) & (until >= latest[owner]), samples)
    return 2 * running > np.bincount(owner, minlength=samples)


def _times(timing: Timing) -> tuple[Floats, bool]:
    """Each row's number or date, NaN for a blank, and whether they are dates."""
    distinct, codes = encode(timing.texts)
    texts = list(map(spaced, distinct))
    filled = [at for at, text in enumerate(texts) if text.lower() not in MISSING]
    times, dated = np.full(len(distinct), np.nan), False
    if filled:
        times[filled], dated = _values([texts[at] for at in filled], timing)
    return times[codes], dated


def _values(texts: list[str], timing: Timing) -> tuple[Floats, bool]:
    texts = _without_prefix(texts, timing.asked)
    values = as_values([re.sub(r"^0+(?=\d+$)", "", text) for text in texts], timing.decimal)
    if any(isinstance(value, str) for value in values):
        return as_seconds(texts, timing.day_first), True
    if all(map(RUN_TOGETHER.fullmatch, texts)):
        try:
            return as_seconds(texts, timing.day_first), True
        except InputError as error:
            if isinstance(error, AmbiguousInputError):
                raise
    numbers = np.array(values, float)
    counting = (numbers % 1 == 0).all() and not vocabulary.find(timing.headings, vocabulary.DATE)
    if not (timing.asked or counting or all(map(RISING.fullmatch, texts))):
        raise InputError(
            f"Numbers such as {quoted(texts[0])} need not rise with time. "
            f"If they do, give {option('order', timing.headings[0])}."
        )
    return numbers, False


def _without_prefix(texts: list[str], asked: bool) -> list[str]:
    """Such as "Visit 3", or R's X2019. Unless they ascend, they may be mere names."""
    word = re.match(r"[^\W\d]+[ .-]?(?=\d)", texts[0])
    if not word or word[0][:3].lower() in MONTHS or not all(t.startswith(word[0]) for t in texts):
        return texts
    numbered = asked or texts == sorted(texts, key=natural)
    return [text.removeprefix(word[0]) for text in texts] if numbered else texts


def _positions(values: Floats) -> Ints:
    if (values == np.floor(values)).all() and np.abs(values).max(initial=0) < 2**63:
        return values.astype(np.int64)
    return np.unique(values, return_inverse=True)[1]
