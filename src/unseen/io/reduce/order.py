"""Putting units in the order of their collection."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.data.spelling import spaced
from unseen.data.units import Units
from unseen.errors import InputError, option
from unseen.io.dates import MONTHS, as_seconds
from unseen.io.names import encode, natural
from unseen.io.numbers import MISSING, as_values
from unseen.prose.wording import quoted

DAY = 86_400  # seconds


@dataclass(frozen=True)
class Timing:
    """A column that says when each row was collected. `asked` is whether the user named it."""

    heading: str
    texts: Sequence[str]
    asked: bool
    decimal: str | None


def arrange(
    sample: Ints, unit: Ints, names: Sequence[str], samples: int, timing: Timing | None
) -> tuple[Ints, list[Units], list[str]]:
    """Each row's unit as a number from 0 within its sample, each sample's units, and notes.

    `unit` indexes `names`, and the rows are in the order of the input.
    """
    _, first, pair = np.unique(sample * len(names) + unit, return_index=True, return_inverse=True)
    owner, named = sample[first], unit[first]
    (when, until), dated, notes = np.full((2, first.size), np.nan), False, []
    if timing:
        try:
            times, dated = _times(timing)
            np.fmin.at(when, pair, times)
            np.fmax.at(until, pair, times)
            for at in named[np.isnan(when)][:1]:
                raise InputError(f"The unit {quoted(names[at])} has no value there. Give it one.")
        except InputError as error:
            if timing.asked:
                raise type(error)(f"{option('order', timing.heading)}: {error}") from None
            notes.append(
                f"The units are in the input's order, not by {quoted(timing.heading)}. {error}"
            )
    known = np.bincount(owner, np.isnan(when), samples) == 0
    if timing and not timing.asked:
        # Plots that were revisited side by side have no order, though some had a later first find.
        latest = np.full(samples, np.nan)
        np.fmax.at(latest, owner, when)
        running = np.bincount(owner, (until > when) & (until >= latest[owner]), samples)
        known &= 2 * running <= np.bincount(owner, minlength=samples)
    # Once the user has named the order, that of the rows plays no part, even in a tie.
    ties = _ranks(names)[named] if timing and timing.asked else first
    ranked = np.lexsort((ties, np.where(known[owner], when, 0), owner))
    numbers = np.empty(first.size, np.int64)
    numbers[ranked] = np.arange(first.size) - owner.searchsorted(owner)
    when, named = when[ranked], named[ranked]
    position = _positions(np.nan_to_num(when // DAY if dated else when))
    designs = [
        Units(
            [names[at] for at in named[a:b].tolist()],
            position[a:b] if known[at] else None,
            when[a:b].astype("M8[s]") if dated else None,
        )
        for at, (a, b) in enumerate(pairwise(owner.searchsorted(np.arange(samples + 1)).tolist()))
    ]
    return numbers[pair], designs, notes


def _times(timing: Timing) -> tuple[Floats, bool]:
    """Each row's number or date, NaN for a blank, and whether they are dates."""
    distinct, codes = encode(timing.texts)
    texts = list(map(spaced, distinct))
    filled = [at for at, text in enumerate(texts) if text.lower() not in MISSING]
    texts = _without_prefix([texts[at] for at in filled], timing.asked)
    values = as_values([re.sub(r"^0+(?=\d+$)", "", text) for text in texts], timing.decimal)
    dated = any(isinstance(value, str) for value in values)
    times = np.full(len(distinct), np.nan)
    times[filled] = as_seconds(texts) if dated else np.array(values, float)
    return times[codes], dated


def _without_prefix(texts: list[str], asked: bool) -> list[str]:
    """Such as "Visit 3", or R's X2019. Unless they ascend, they may be mere names."""
    word = re.match(r"[^\W\d]+[ .-]?(?=\d)", texts[0]) if texts else None
    if not word or word[0][:3].lower() in MONTHS or not all(t.startswith(word[0]) for t in texts):
        return texts
    numbered = asked or texts == sorted(texts, key=natural)
    return [text.removeprefix(word[0]) for text in texts] if numbered else texts


def _positions(values: Floats) -> Ints:
    if (values == np.floor(values)).all() and np.abs(values).max(initial=0) < 2**63:
        return values.astype(np.int64)
    return np.unique(values, return_inverse=True)[1]


def _ranks(names: Sequence[str]) -> Ints:
    return np.argsort(sorted(range(len(names)), key=lambda at: (natural(names[at]), names[at])))
