"""What a format is."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from unseen.data.survey import Survey
from unseen.io.containers.cell_grid import Grid
from unseen.io.containers.source import Source
from unseen.io.options import Options

Given = TypeVar("Given")
Found_co = TypeVar("Found_co", covariant=True)


@dataclass(frozen=True)
class Format(Generic[Given, Found_co]):
    """Given a source of bytes or a grid of cells, it finds a survey.

    A container finds a grid, or further sources, instead.

    Attributes:
        kind: What it is, in words, for notes and errors.
        options: The reading options that it uses, beyond the general ones. Others are refused.
        name: By which `layout=` asks for it, if it can.
    """

    kind: str
    recognises: Callable[[Given, Options], bool]
    read: Callable[[Given, Options], Found_co]
    options: Set[str] = frozenset()
    name: str | None = None


OfFile: TypeAlias = Format[Source, Survey | Grid | list[Source]]
OfCells: TypeAlias = Format[Grid, Survey]
