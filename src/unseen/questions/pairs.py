"""Checks for the questions that set samples side by side."""

from unseen.data.survey import Survey
from unseen.errors import InputError, LimitError, option

MAX_PAIRS = 500_000


def need_two(survey: Survey) -> None:
    if len(survey) < 2:
        raise InputError(
            f"This question needs two samples or more. In records, name them with {option('by')}."
        )


def limit_pairs(survey: Survey, rows_each: int = 1) -> None:
    if (count := len(survey) * (len(survey) - 1) // 2 * rows_each) > MAX_PAIRS:
        raise LimitError(
            f"That is {count:,} pairs, and the limit is {MAX_PAIRS:,}. Take fewer samples."
        )
