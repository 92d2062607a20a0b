"""mothur's shared, list, rabund and sabund files: a label, a number, and so many values a line."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from unseen.data.labels import Numbered
from unseen.data.matrix import Matrix, as_line
from unseen.data.sample import Sample, Terms, histogram
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, OptionError, option
from unseen.io.containers.cell_grid import Grid, Row
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.layouts.labelled_matrix import read_matrix
from unseen.io.numbers import as_counts
from unseen.io.options import Options
from unseen.io.reduce.assemble import assemble
from unseen.prose.wording import either, quoted

KIND = "a mothur file"
TERMS = Terms("OTUs", "reads")
SUFFIX = r"(?i)\.(shared|list|rabund|sabund)(?:\.\w{2,4})*$"
UNIQUE_ONLY = (
    "A list that was made with a count table names each distinct sequence once, whatever its "
    "reads. If this one was, give the file from make.shared instead."
)


def is_line(cells: Sequence[str], name: str, *, whole: bool = True) -> bool:
    """Whether a line without a header is mothur's. A very long one is not seen `whole`."""
    label, *rest = [cell.strip() for cell in cells if cell.strip()] or [""]
    named = bool(re.search(SUFFIX, name)) or label == "unique"
    if not (named or re.fullmatch(r"0\.\d+", label)):
        return False
    fits = str(len(rest) - 1) in rest[:1] or str(len(rest) - 2) in rest[1:2]
    return (fits and (named or len(rest) > 3)) or (named and not whole)


def recognises(grid: Grid, options: Options) -> bool:
    if options.species or options.species_in or options.count:
        return False
    if not grid.has_header:
        return is_line(next(iter(grid.body()))[1], grid.name)
    start = " ".join(map(vocabulary.squeezed, grid.headings[:3]))
    return bool(re.match(r"label (?:group )?num[a-z]+s\b", start))


def read(grid: Grid, options: Options, form: str = "") -> Survey:
    """Each label clusters the same reads anew, so only one may be read."""
    rows = [(n, list(filter(None, map(str.strip, cells)))) for n, cells in grid.body()]
    rows = [(line, cells) for line, cells in rows if len(cells) > 1]
    if not rows:
        raise InputError(f"{grid.name} has no line with a label and counts. Give mothur's file.")
    if grid.has_header:
        grouped = vocabulary.squeezed(grid.headings[1]) == "group"
    else:
        grouped = rows[0][1][1] != str(len(rows[0][1]) - 2)
    start = 2 + grouped
    labels = list(dict.fromkeys(cells[0] for _, cells in rows))
    chosen = [label for label in labels if _is_cutoff(label, options.cutoff, grid)]
    if len(chosen) != 1:
        message = f"{grid.name} holds these cut-offs; choose one: {either('cutoff', labels)}."
        if options.cutoff is not None:
            raise OptionError(message)
        usual = sorted(labels, key=lambda label: label != "0.03")
        raise AmbiguousInputError(message, [{"cutoff": label} for label in usual])
    every, rows = rows, [row for row in rows if row[1][0] == chosen[0]]
    for line, cells in rows:
        if len(cells) < start or grid.number(cells[start - 1], line, 1) != len(cells) - start:
            raise InputError(
                f"{grid.name}, line {line:,} has {max(len(cells) - start, 0):,} values, which is "
                "not the number that it states. Get a fresh copy."
            )
    form = form or ("shared" if grouped else _form(grid, every))
    kind = f"a mothur {form} file at the cut-off {quoted(chosen[0])}"
    if not grouped and len(rows) > 1:
        raise InputError(f"{grid.name} has the cut-off {quoted(chosen[0])} twice. Keep one line.")
    if form == "list":
        values = [np.array([otu.count(",") + 1 for otu in cells[start:]]) for _, cells in rows]
    else:
        values = [np.array([grid.number(c, n, start) for c in cells[start:]]) for n, cells in rows]
    if not grouped:
        counts = as_counts(values[0], lambda at: f"{grid.place(rows[0][0], start + at)}: the value")
        seen = counts.nonzero()[0]
        bins = (seen + 1, counts[seen]) if form == "sabund" else histogram(counts)
        sample = Sample.of_histogram(*bins, units=options.units)
        caveats = (UNIQUE_ONLY,) * (form == "list")
        return assemble([sample], terms=TERMS, notes=[f"Read as {kind}."], caveats=caveats)
    width = max(map(len, values))
    otus = grid.headings[start : start + width]
    named = grid.has_header and len(otus) == width and all(otus) and chosen[0] == labels[0]
    groups = {"sample": [cells[1] for _, cells in rows]}
    matrix = Matrix.from_lines(
        list(map(as_line, values)), width, groups, {"otu": otus if named else Numbered(width)}
    )
    return read_matrix(matrix, options, kind=kind, fixed=True)


def _form(grid: Grid, rows: Sequence[Row]) -> str:
    """A rabund has each OTU's reads, so no zeros; a sabund has the OTUs with 1, 2, 3... reads."""
    if suffix := re.search(SUFFIX, grid.name):
        return suffix[1].lower()
    values = [cell for _, cells in rows for cell in cells[2:]]
    if not all(map(str.isdecimal, values)):
        return "list"
    if "0" in values:
        return "sabund"
    if values[-8:] == ["1"] * 8:  # a sabund's thin tail would have gaps
        return "rabund"
    raise AmbiguousInputError(
        f"{grid.name} is mothur's. Give {option('layout', 'rabund')} if its values are the reads "
        f"of each OTU, or {option('layout', 'sabund')} if they are the OTUs with 1, 2, 3... reads.",
        [{"layout": "rabund"}, {"layout": "sabund"}],
    )


def _is_cutoff(label: str, wish: str | float | None, grid: Grid) -> bool:
    return wish is None or label == str(wish) or grid.numbers[label] == grid.numbers[str(wish)]


FORMAT = Format(KIND, recognises, read, {"cutoff", "incidence", "units", "by"}, name="mothur")
BY_NAME = tuple(
    Format(KIND, lambda grid, options: False, partial(read, form=form), FORMAT.options, name=form)
    for form in ("rabund", "sabund")
)
