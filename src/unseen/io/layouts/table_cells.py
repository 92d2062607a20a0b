"""The cells of a table with samples in rows: which are kept, and what a missing one means."""

import re
from dataclasses import replace

import numpy as np

from unseen.arrays import Bools
from unseen.data.checks import denoised
from unseen.data.labels import Labels, Numbered
from unseen.data.matrix import Matrix
from unseen.data.spelling import fold
from unseen.errors import AmbiguousInputError, InputError
from unseen.io import names
from unseen.io.detect import vocabulary
from unseen.io.numbers import rounded
from unseen.io.options import Options
from unseen.io.reduce.plan import wanted
from unseen.prose.wording import listed, quoted


def as_meant(matrix: Matrix, options: Options) -> tuple[Matrix, list[str]]:
    """The table with a number in each cell, and notes."""
    notes: list[str] = []
    if matrix.counts.dtype.kind != "f":
        return matrix, notes
    if (missing := np.isnan(matrix.counts)).any():
        has_zeros = missing.size < matrix.height * matrix.width
        if options.missing is None and not has_zeros and missing.sum() > max(2, missing.size / 10):
            notes.append("Took NA for 0, since the table has no zeros.")
        else:
            gaps = np.bincount(matrix.entries[0][missing], minlength=matrix.height)
            if (lost := np.flatnonzero(gaps == matrix.width).tolist()) and matrix.height > len(
                lost
            ):
                shown = listed(matrix.row_names[at] for at in lost)
                notes.append(f"Set aside as not sampled, being NA throughout: {shown}.")
                matrix = matrix.without_rows(lost)
                missing = np.isnan(matrix.counts)
            if options.missing is None and missing.any():
                question = f"{place(matrix, int(missing.argmax()))} is missing."
                raise AmbiguousInputError(question, [{"missing": 0}])
        matrix = replace(matrix, counts=np.where(missing, options.missing or 0, matrix.counts))
    counts = rounded(matrix.counts) if options.round else denoised(matrix.counts)
    return replace(matrix, counts=counts).where(counts != 0), notes


def selected(matrix: Matrix, options: Options) -> tuple[Matrix, list[str]]:
    """The samples, or the species, that `where` keeps."""
    notes = []
    for wish, values in (options.where or {}).items():
        titles = list({**matrix.row_labels, **matrix.column_labels})
        title = vocabulary.choose(titles, "where", str(wish))
        of_samples = title in matrix.row_labels
        table = matrix if of_samples else matrix.transposed()
        kept = _has(table.row_labels, title, values)
        what = "samples" if of_samples else "species"
        notes.append(f"Kept {kept.sum():,} of {table.height:,} {what} by {quoted(title)}.")
        table = table.take_rows(np.flatnonzero(kept))
        matrix = table if of_samples else table.transposed()
    return matrix, notes


def _has(labels: Labels, title: str, values: object) -> Bools:
    is_name = vocabulary.find([title], (*vocabulary.SITE, *vocabulary.UNIT))
    texts, pattern = names.fill_down(labels[title]) if is_name else labels[title], wanted(values)
    kept = np.array([bool(re.search(pattern, fold(text))) for text in texts], bool)
    if not kept.any():
        found = listed(dict.fromkeys(texts), 20)
        raise InputError(f"No {quoted(title)} is {values!r}. Choose from {found}.")
    return kept


def place(matrix: Matrix, at: int) -> str:
    species, sample = matrix.names[matrix.species[at]], matrix.row_names[matrix.entries[0][at]]
    named = not isinstance(matrix.names, Numbered)
    return (
        f"The count of {quoted(species) if named else f'species {species}'} "
        f"in {quoted(sample) if matrix.row_labels else f'sample {sample}'}"
    )
