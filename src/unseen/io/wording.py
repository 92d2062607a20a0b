"""Phrases for notes and messages."""

from collections.abc import Iterable

from unseen.errors import option


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def listed(names: Iterable[str], most: int = 4) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def either(name: str, values: Iterable[object]) -> str:
    """The options to choose from, each as it would be given."""
    spelled = [option(name, value) for value in values]
    return " or ".join(spelled[:20]) + (" and so on" if len(spelled) > 20 else "")
