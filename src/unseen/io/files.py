"""Reading files."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, TypeAlias

from unseen.data.survey import Survey
from unseen.errors import InputError, LimitError
from unseen.io.containers.source import MAX_MEMBERS, Scratch, Source, is_hidden
from unseen.io.formats import read_sources
from unseen.io.options import Columns, Options

Input: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]


def read(
    source: Input | Sequence[Input],
    *,
    layout: str | None = None,
    species: Columns = None,
    count: str | None = None,
    by: Columns = None,
    unit: Columns = None,
    units: int | None = None,
    order: str | None = None,
    where: Mapping[str, Any] | None = None,
    ignore: Columns = None,
    species_in: str | None = None,
    incidence: bool | None = None,
    min_count: int | None = None,
    sheet: str | int | None = None,
    cutoff: str | float | None = None,
    word: str | None = None,
    exact_names: bool | None = None,
    keep_unidentified: bool | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    detail: bool | None = None,
    memory: str | None = None,
) -> Survey:
    """The survey in a file, an open file, a folder or a list of files.

    The survey's notes say how it was read. Where the data can be read in several ways, the error
    names the option that settles it. Columns are named by heading, or by position from 1.

    Args:
        layout: What the file is: table, records, histogram, counts, text, or a field format.
        species: The column of species; with several, the species is their combination.
        count: The column of counts; "rows" counts each record once.
        by: The columns that name the samples; "none" makes one pooled sample.
        unit: The columns that name the units (plots, traps, checklists) within the samples.
        units: How many units there were, where the file does not list them all.
        order: The column of numbers or dates that puts the units in order.
        where: Keep only the records with these values, as in {"productive": "T"}.
        ignore: Columns to leave out.
        species_in: "rows" or "columns", for a table.
        incidence: True makes the sites the units of one sample; False counts individuals.
        min_count: Species seen fewer times were filtered out, or are not trusted.
        sheet: The sheet of a workbook.
        cutoff: The label to read from a mothur file.
        word: A regular expression for one word of a text.
        exact_names: Keep names apart that differ only in letter case.
        keep_unidentified: Whether names such as "Parus sp." count as species.
        header: Whether the first row of the table is its header.
        decimal: The decimal mark, "." or ",".
        encoding: The encoding of text, if it is not UTF-8, UTF-16 or Windows-1252.
        detail: True keeps species' names and units however many records there are.
        memory: The memory for counting a large file, such as "500MB".
    """
    options = Options.among(locals())
    inputs = source if isinstance(source, list | tuple) else [source]
    paths: list[Path] = []
    try:
        with Scratch() as scratch:
            sources = [found for one in inputs for found in _sources(one, scratch, options, paths)]
            if not sources:
                raise InputError("There are no files to read. Give at least one.")
            survey = read_sources(sources, options)
    except OSError as error:
        what = error.filename or ", ".join(map(str, paths[:3])) or "the input"
        raise InputError(f"Cannot read {what}: {error.strerror or error}.") from error
    samples = (
        (replace(s, detail=None) for s in survey.samples) if detail is False else survey.samples
    )
    return Survey(samples, notes=survey.notes, paths=paths)


def _sources(given: Any, scratch: Scratch, options: Options, paths: list[Path]) -> list[Source]:
    """What one input holds. Its files are added to `paths`."""
    if hasattr(given, "read"):
        name = getattr(given, "name", None)
        if isinstance(name, str) and Path(name).is_file():
            paths.append(Path(name).absolute())
        encoding = options.encoding
        if isinstance(given.read(0), str):
            given, encoding = io.BytesIO(given.read().encode(errors="replace")), "utf-8"
        name = name if isinstance(name, str) and name != "<stdin>" else "The input"
        return [Source(name, scratch.copy(given), scratch, encoding).unpacked()]
    if not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise InputError(
            f"Give the name of a file, not this {type(given).__name__}. For data in memory, use "
            "from_counts, from_table, from_records or from_text."
        )
    path = Path(given).expanduser()
    if path.exists() and not (path.is_file() or path.is_dir()):  # a pipe can be read only once
        with path.open("rb") as stream:
            return _sources(stream, scratch, options, paths)
    files = _files_in(path) if path.is_dir() else [path]
    paths += (file.absolute() for file in files)
    return [Source(str(file), file, scratch, options.encoding).unpacked() for file in files]


def _files_in(folder: Path) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        if path.is_file() and not is_hidden(path.relative_to(folder)) and path.stat().st_size:
            files.append(path)
        if len(files) > MAX_MEMBERS:
            raise LimitError(f"{folder} holds over the limit of {MAX_MEMBERS:,} files.")
    return sorted(files)
