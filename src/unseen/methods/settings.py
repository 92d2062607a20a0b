"""A method's own options: dataclass fields that `Method` checks when it is made."""

from collections.abc import Sequence
from dataclasses import field
from functools import partial
from numbers import Real
from typing import Any

from unseen.data.checks import whole_option
from unseen.errors import OptionError, option


def whole(default: int | None, *, least: int, most: int) -> Any:
    return field(default=default, metadata={"check": partial(whole_option, least=least, most=most)})


def number(default: float, *, least: float, most: float) -> Any:
    def check(name: str, value: Any) -> Any:
        if not (isinstance(value, Real) and least <= float(value) <= most):
            raise OptionError(
                f"{option(name, value)} makes no sense. Give a number from {least:g} to {most:g}."
            )
        return value

    return field(default=default, metadata={"check": check})


def choice(default: str, *others: str) -> Any:
    return field(default=default, metadata={"check": partial(one_of, choices=(default, *others))})


def one_of(name: str, given: str, choices: Sequence[str]) -> str:
    if given not in choices:
        raise OptionError(f"{option(name, given)} is unknown. Choose from: {', '.join(choices)}.")
    return given
