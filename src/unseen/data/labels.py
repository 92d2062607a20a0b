"""What is known of sites and of species, beside their counts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias, overload

from unseen.arrays import Ints
from unseen.errors import require

Label: TypeAlias = str | float | None  # None is a blank
Labels: TypeAlias = Mapping[str, Sequence[Any]]  # by heading, a label for each of some names


def labels_at(labels: Labels, places: Ints) -> Labels:
    return {title: [column[at] for at in places.tolist()] for title, column in labels.items()}


class LabelTable(Mapping[str, dict[str, Label]]):
    """A row for each name, as in `sites["north"]["habitat"]`. `columns` has them by heading."""

    def __init__(self, names: Sequence[str], columns: Labels) -> None:
        self.names, self.columns = names, columns

    @classmethod
    def of_rows(cls, rows: Mapping[str, Mapping[str, Label]]) -> "LabelTable":
        titles = dict.fromkeys(title for row in rows.values() for title in row)
        return cls(list(rows), {t: [row.get(t) for row in rows.values()] for t in titles})

    def to_pandas(self) -> Any:
        return require("pandas").DataFrame(dict(self.columns), index=list(self.names))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> dict[str, Label]:
        at = self._places[name]
        return {title: column[at] for title, column in self.columns.items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} names, with the columns {list(self.columns)}>"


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
