"""Putting units in the order of their collection."""

import re
from collections.abc import Sequence
from datetime import date

import numpy as np

from unseen.arrays import Ints
from unseen.io.names import encode


def number_units(
    sample: Ints, unit: Ints, samples: int, dates: Sequence[str] | None
) -> tuple[Ints, list[int]]:
    """Each row's unit as a number from 0 within its sample, and how many units each sample has.

    Units go by their earliest date, and then in the order of the rows.
    """
    order = np.arange(unit.size)
    if dates is not None:
        distinct, codes = encode(dates)
        order = np.argsort(_days(distinct)[codes], kind="stable")
    keys = sample * (unit.max(initial=0) + 1) + unit
    distinct_keys, first = np.unique(keys[order], return_index=True)
    owner = sample[order[first]]
    ranked = np.lexsort((first, owner))
    numbers = np.empty(first.size, np.int64)
    numbers[ranked] = np.arange(first.size) - owner.searchsorted(owner)
    return numbers[distinct_keys.searchsorted(keys)], np.bincount(owner, minlength=samples).tolist()


def _days(texts: Sequence[str]) -> Ints:
    """Day numbers; all equal where the dates cannot be read in exactly one way."""
    fields = [[int(field) for field in re.findall(r"\d{1,4}", text)[:3]] for text in texts]
    readings = set()
    for year, month, day in ((0, 1, 2), (2, 1, 0), (2, 0, 1)):
        try:
            days = [date(f[year], f[month], f[day]) if f else date.max for f in map(_full, fields)]
        except ValueError:
            continue
        readings.add(
            tuple(np.unique([d.toordinal() for d in days], return_inverse=True)[1].tolist())
        )
    return np.array(readings.pop() if len(readings) == 1 else [0] * len(texts), np.int64)


def _full(fields: list[int]) -> list[int]:
    return fields and [*fields, 1, 1]


def natural(text: str) -> list[str]:
    """A sorting key that puts plot 2 before plot 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text)]
