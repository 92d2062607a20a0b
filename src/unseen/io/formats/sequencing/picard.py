"""The metrics of Picard's and GATK's MarkDuplicates."""

import numpy as np

from unseen.arrays import Ints
from unseen.data.checks import checked
from unseen.data.sample import Sample, Terms
from unseen.data.survey import Survey
from unseen.errors import InputError, OptionError
from unseen.io.containers.source import Source
from unseen.io.format_protocol import Format
from unseen.io.numbers import Numbers, as_counts
from unseen.io.options import Options
from unseen.prose.wording import counted, either

KIND = "Picard's duplication metrics"
TERMS = Terms("molecules", "read pairs")


def recognises(source: Source, options: Options) -> bool:
    return b"## METRICS CLASS" in source.head[: 2**17] and b"DuplicationMetrics" in source.head


def read(source: Source, options: Options) -> Survey:
    metrics, sets = _section(source, "## METRICS CLASS"), _section(source, "## HISTOGRAM")
    try:
        pairs, duplicates, optical = (
            int(_counts(source, metrics, f"READ_{name}").sum())
            for name in ("PAIRS_EXAMINED", "PAIR_DUPLICATES", "PAIR_OPTICAL_DUPLICATES")
        )
    except KeyError as error:
        raise source.damaged(f"no column {error}") from None
    if not pairs > duplicates >= optical:
        raise InputError(f"{source.name} describes no read pairs, and has nothing on single reads.")
    libraries = len(metrics["READ_PAIRS_EXAMINED"])
    pooled = f", pooled over {libraries} libraries" * (libraries > 1)
    # Optical duplicates are made by the sequencer, and say nothing about the library.
    sizes = {"non_optical_sets": pairs - optical, "all_sets": pairs}
    columns = [name for name in sizes if name in sets]
    if options.count is not None and options.count not in columns:
        remedy = f"Give {either('count', columns)}." if columns else "It has only totals."
        raise OptionError(f"{source.name} has no histogram {options.count!r}. {remedy}")
    if not columns:
        return _from_totals(pairs - optical, pairs - duplicates, pooled)
    column = options.count or columns[0]
    times, frequencies = _counts(source, sets, next(iter(sets))), _counts(source, sets, column)
    if (np.diff(times, prepend=0) <= 0).any():
        raise source.damaged("its bins are out of order")
    found = frequencies > 0
    # The sets are checked against the pairs examined, so none can have been filtered out.
    sample = Sample.of_histogram(times[found], frequencies[found], terms=TERMS, unfiltered=True)
    sample = checked(sample)
    held = int(times @ frequencies)
    if abs(held - sizes[column]) > sizes[column] / 1000:
        raise source.damaged(f"{column} holds {held:,} of the {sizes[column]:,} pairs examined")
    note = f"Read as {KIND}{pooled}: the histogram {column}, of {counted(held, 'read pairs')}."
    if column == "non_optical_sets":
        note += f" Set aside {counted(optical, 'optical duplicates')}."
    return Survey([sample], notes=[note])


def _from_totals(pairs: int, molecules: int, pooled: str) -> Survey:
    """Every molecule was seen more than 0 times, and no more is known."""
    caveat = (
        "The file has totals but no sizes of duplicate sets (CoverageMult is a fitted curve, not "
        "data), so nothing can be estimated. Run a recent Picard MarkDuplicates, which writes them."
    )
    none = np.zeros(0, np.int64)
    sample = checked(Sample(none, none, pairs, censored=molecules, terms=TERMS, notes=(caveat,)))
    return Survey([sample], notes=[f"Read as {KIND}{pooled}: the totals alone."])


def _section(source: Source, title: str) -> dict[str, list[str]]:
    """The columns of the table under a title."""
    rows: list[list[str]] = []
    inside = False
    for line in source.lines():
        if line.startswith("#") or (rows and not line.strip()):
            inside = line.startswith(title) and not rows
        elif inside and line.strip():
            rows.append([cell.strip() for cell in line.split("\t")])
    header, *body = rows or [[]]
    return {
        name: [row[at] if at < len(row) else "" for row in body] for at, name in enumerate(header)
    }


def _counts(source: Source, columns: dict[str, list[str]], name: str) -> Ints:
    numbers = Numbers(columns[name], "\t", None)
    values = np.array([numbers[cell] for cell in columns[name]])
    return as_counts(values, lambda at: f"{source.name}: value {at + 1} of {name}")


FORMAT = Format(KIND, recognises, read, {"count", "encoding"})
