"""A table of species' traits, or a matrix of the distances between them."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from unseen.arrays import Floats
from unseen.data.spelling import fold, loose
from unseen.data.traits import Distances, Traits
from unseen.errors import InputError, OptionError, option
from unseen.io import names, site_table
from unseen.io.detect import vocabulary
from unseen.io.numbers import NO_LABEL, Numbers, is_number
from unseen.io.options import Options
from unseen.prose.wording import listed, quoted

DASHES = {"-", "–", "—", "−"}
BLANK = NO_LABEL | DASHES | {".", "unknown", "n.d.", "-999", "-9999", "-999.0", "-9999.0"}
TICKS = {"x", "×", "✓", "+", "y", "yes", "true", "1", "1.0"}
NO_TRAITS = {"kingdom", "phylum", "class", "order", "family", "subfamily", "tribe", "genus"}
NO_TRAITS |= {"species", "code", "no", "nr", "sequence", "source", "unnamed"}
NO_TRAIT_ENDINGS = {"id", "name", "author", "authority", "reference", "ref"}
NO_TRAIT_ENDINGS |= {"remark", "note", "comment"}
SUMMARIES = {"", "total", "totals", "sum", "mean", "average", "median", "sd", "min", "max", "range"}
UNIT = re.compile(r"(?<=\d) ?(%|°C|[µμmck]?[mglL][23²³]?|days?|years?|yr)$")
FEWEST_FOR_NAMES = 8  # cells, all different, that show a column to name its rows

Columns = Mapping[str, Sequence[str]]


class Loaded(NamedTuple):
    traits: Traits | Distances
    note: str
    paths: Sequence[Path] = ()


def load(given: Any, species: Collection[str], wanted: Sequence[str] | None) -> Loaded:
    """The survey's `species` show where the names are: in a column, two columns or the header."""
    if hasattr(type(given), "to_data_frame"):  # scikit-bio's distances
        given = given.to_data_frame()
    square = hasattr(type(given), "iloc") and given.ndim == 2 and given.index.equals(given.columns)
    if square and given.select_dtypes("number").shape == given.shape:  # too many cells for text
        return _matrix(list(map(str, given.index)), given.to_numpy(float), wanted)
    table = site_table.load(given, "traits", "species", Options())
    ours, columns = set(map(loose, species)), dict(table.columns)

    def matches(cells: Collection[str]) -> int:
        return len(ours.intersection(map(loose, set(cells))))

    titles = list(columns)
    pair = [title for word in ("genus", "species") for title in titles if fold(title) == word]
    # Where species are numbers, the rows' own numbers may match as well, so the heading goes first.
    headed = vocabulary.find(titles, vocabulary.SPECIES)
    keys = [[title] for title in [*filter(None, [headed]), *titles[:20]]]
    keys += [pair] * (len(pair) == 2)
    key = max(keys, key=lambda key: matches(names.joined([columns[t] for t in key], " ")))
    rows = names.joined([columns[title] for title in key], " ")
    if not matches(rows) and matches(titles) and len(titles) == len(rows):
        key, rows = [], titles
    across = {_unpunctuated(title): title for title in titles}
    if len(rows) > 1 and all(_unpunctuated(name) in across for name in rows):
        order = [across[_unpunctuated(name)] for name in rows]
        values = [_numbers(title, rows, columns[title], table.decimal) for title in order]
        return _matrix(rows, np.array(values), wanted)._replace(paths=table.paths)
    if matches(titles) > matches(rows):  # a column for each species
        headings, *cells = columns.values()
        rows, columns = (
            titles[1:],
            dict(zip(headings, map(list, zip(*cells, strict=True)), strict=True)),
        )
    else:
        columns = {title: cells for title, cells in columns.items() if title not in key}
    return _traits(rows, columns, wanted, table.decimal)._replace(paths=table.paths)


def _unpunctuated(name: str) -> str:
    """R writes the header of a matrix with dots for spaces."""
    return "".join(filter(str.isalnum, loose(name)))


def _matrix(rows: Sequence[str], values: Floats, wanted: object) -> Loaded:
    if wanted:
        raise OptionError(
            f"Distances have no columns to choose. Leave out {option('trait_columns')}."
        )
    for half in (np.tril(values, -1), np.triu(values, 1)):
        if not np.nan_to_num(half).any():  # only the other half was filled in
            values = np.fmax(values, values.T)
    values = np.where(np.isnan(values), values.T, values)
    np.fill_diagonal(values, np.nan_to_num(values.diagonal()))
    faults = {
        "is not 0. Give distances, and not similarities": np.diag(values.diagonal() > 1e-9),
        "is negative or infinite. Give distances from 0 up": (values < 0) | np.isinf(values),
        "is not the same both ways. Correct one": abs(values - values.T) > 1e-6 * abs(values),
    }
    for fault, cells in faults.items():
        if cells.any():
            a, b = (quoted(rows[at]) for at in divmod(int(cells.argmax()), len(rows)))
            raise InputError(f"In {option('traits')}, the distance from {a} to {b} {fault}.")
    np.fill_diagonal(values, 0)
    return Loaded(Distances(rows, values), "The distances between species are those given.")


def _traits(
    rows: Sequence[str], columns: Columns, wanted: Sequence[str] | None, decimal: str
) -> Loaded:
    named = [loose(row) not in SUMMARIES for row in rows]  # such a row would stretch the ranges
    rows = list(compress(rows, named))
    columns = {title: _ticked(_bare(list(compress(own, named)))) for title, own in columns.items()}
    by_name = {loose(title): title for title in columns if title.strip()}
    if unknown := [wish for wish in wanted or () if loose(wish) not in by_name]:
        raise OptionError(
            f"The traits have no column {listed(unknown)}. "
            f"Choose from {listed(by_name.values(), 20)}."
        )
    titles = [by_name[loose(wish)] for wish in wanted or ()] or [
        title for title, cells in columns.items() if _is_trait(title, cells, by_name)
    ]
    if not wanted:  # what all the species share would only shrink every distance
        titles = [title for title in titles if len(set(_filled(columns[title]))) > 1] or titles
    if not titles:
        raise InputError(
            f"The table of {option('traits')} has no traits. Give a row for each species and a "
            f"column for each trait, or name the columns with {option('trait_columns')}."
        )
    values, kinds = {}, {"numbers": [], "categories": []}  # type: ignore[var-annotated]
    for title in dict.fromkeys(titles):
        cells = columns[title]
        if _are_numbers(cells):
            numbers = _numbers(title, rows, cells, decimal)
            values[title] = numbers / (np.nanmax(numbers) - np.nanmin(numbers) or 1)
            kinds["numbers"].append(title)
        else:
            codes = names.encode(list(map(fold, cells)))[1]
            values[title] = np.where([cell.lower() in BLANK for cell in cells], math.nan, codes)
            kinds["categories"].append(title)
    table = np.array(list(values.values()))
    known = ~np.isnan(table).all(axis=0)
    said = " and ".join(f"{listed(own, 12)} as {kind}" for kind, own in kinds.items() if own)
    note = f"The distances between species are Gower's, from {said}."
    if gaps := int(np.isnan(table[:, known]).sum()):
        note += f" A missing value ({gaps:,} in all) leaves that trait out for that species."
    if not wanted and (left := [title for title in by_name.values() if title not in values]):
        note += f" Not taken for traits: {listed(left, 12)}; see {option('trait_columns')}."
    return Loaded(
        Traits([rows[at] for at in np.flatnonzero(known).tolist()], table[:, known]), note
    )


def _bare(cells: list[str]) -> list[str]:
    """Without the unit, if there is only one. Where units are mixed, numbers are refused."""
    units = {found[1] for found in map(UNIT.search, cells) if found}
    return [UNIT.sub("", cell) for cell in cells] if len(units) == 1 else cells


def _ticked(cells: list[str]) -> list[str]:
    """Beside a lone mark such as x or +, a dash means no. Without dashes, a blank does."""
    marks = set(_filled(cells))
    if "+" not in marks and not (len(marks) == 1 and marks <= TICKS):
        return cells
    no = DASHES.intersection(cells) or ({""} if len(marks) == 1 else set())
    return ["0" if cell in no else cell for cell in cells]


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in map(str.lower, cells) if cell not in BLANK]


def _are_numbers(cells: Sequence[str]) -> bool:
    filled = [UNIT.sub("", cell) for cell in cells if cell.lower() not in BLANK]
    return 2 * sum(map(is_number, filled)) > len(filled)


def _is_trait(title: str, cells: Sequence[str], others: Collection[str]) -> bool:
    """Not if it is empty, classifies the species, or names or numbers each one."""
    filled, words = _filled(cells), re.findall(r"[^\W\d]+", loose(title)) or [""]
    if not (filled and title.strip()) or " ".join(words) in NO_TRAITS:
        return False
    if words[-1] == "source" and " ".join(words[:-1]) in others:  # of that column; not of food
        return False
    counted = filled == [str(number) for number in range(1, len(filled) + 1)]
    # R heads the numbers of the rows with X when it reads them back.
    if words[-1].removesuffix("s") in NO_TRAIT_ENDINGS or (counted and title == "X"):
        return False
    if len(filled) < FEWEST_FOR_NAMES or len(set(filled)) < len(filled):
        return True
    return not counted and _are_numbers(cells)


def _numbers(title: str, rows: Sequence[str], cells: Sequence[str], decimal: str) -> Floats:
    def number(row: str, cell: str) -> float:
        if cell.lower() in BLANK:
            return math.nan
        if is_number(cell) and "%" not in cell and math.isfinite(value := read[cell]):
            return value
        raise InputError(
            f"In {option('traits')}, {quoted(row)} has {quoted(cell)} under {quoted(title)}, among "
            f"numbers. Give a bare number or a blank, or leave it out of {option('trait_columns')}."
        )

    read = Numbers((), "", decimal)
    return np.array(list(map(number, rows, cells)))
