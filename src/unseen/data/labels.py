"""What is known of sites and of species, beside their counts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from textwrap import shorten
from typing import Any, TypeAlias, overload

from unseen.arrays import Ints
from unseen.errors import require

Label: TypeAlias = str | float | None  # None is a blank
Labels: TypeAlias = Mapping[str, Sequence[Any]]  # by heading, a label for each of some names


def label_text(label: object) -> str:
    """A label as a file would have it: 2020 and 2020.0 are "2020"."""
    whole = isinstance(label, float) and label.is_integer() and abs(label) < 1e19
    return "" if label is None else f"{label:.0f}" if whole else str(label)


def labels_at(labels: Labels, places: Ints) -> Labels:
    return {title: [column[at] for at in places.tolist()] for title, column in labels.items()}


class LabelTable(Mapping[str, dict[str, Label]]):
    """A row for each name, as in `sites["north"]["habitat"]`.

    `columns` lists the headings, and `by_heading` has the labels under each.
    """

    def __init__(self, names: Sequence[str], by_heading: Labels) -> None:
        self.names, self.by_heading = names, by_heading
        self.columns = list(by_heading)

    @classmethod
    def of_rows(cls, rows: Mapping[str, Mapping[str, Label]]) -> "LabelTable":
        titles = dict.fromkeys(title for row in rows.values() for title in row)
        return cls(list(rows), {t: [row.get(t) for row in rows.values()] for t in titles})

    def to_pandas(self) -> Any:
        return require("pandas").DataFrame(dict(self.by_heading), index=list(self.names))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> dict[str, Label]:
        at = self._places[name]
        return {title: column[at] for title, column in self.by_heading.items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        rows = (
            shorten(f"{name}: {self[name]}", 100, placeholder=" ...") for name in self.names[:10]
        )
        more = [f"... and {len(self) - 10:,} more"] * (len(self) > 10)
        return "\n".join([f"<Table of {len(self):,} rows: {self.columns}>", *rows, *more])


class Numbered(Sequence[str]):
    """The names 1, 2, 3 and so on, made only when asked for."""

    def __init__(self, length: int) -> None:
        self._numbers = range(1, length + 1)

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: int | slice) -> str | list[str]:
        return (
            list(map(str, self._numbers[at])) if isinstance(at, slice) else str(self._numbers[at])
        )
