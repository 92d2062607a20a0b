"""The currency of every guess: a sign for or against is a log of odds, and signs add up."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

CLEAR = 2.0  # a lead of this much settles a matter
NONSENSE = 4.0  # with this much doubt a reading is not taken unasked, even if it has no rival


class Guess(NamedTuple, Generic[T]):
    doubt: float
    value: T


def contenders(guesses: Iterable[Guess[T]]) -> list[Guess[T]]:
    """The best guess, and those that it does not stand clear of."""
    ranked = sorted(guesses, key=lambda guess: guess.doubt)
    return [guess for guess in ranked if guess.doubt < ranked[0].doubt + CLEAR]
