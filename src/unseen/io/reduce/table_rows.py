"""The rows of a table to samples, with their units and labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unseen.arrays import Ints
from unseen.data.labels import Labels, LabelTable, Numbered
from unseen.data.matrix import Matrix
from unseen.data.sample import POOLED, Sample
from unseen.data.spelling import fold
from unseen.io import names
from unseen.io.options import Options
from unseen.io.reduce.assemble import samples_of, with_units
from unseen.io.reduce.order import Timing, arrange
from unseen.io.reduce.replicates import site_columns, telling, with_parts
from unseen.io.reduce.site_labels import labels_of, with_labels

Groups = tuple[Sequence[str], Ints]  # names, and each row's place among them
ROW = "   "  # a heading that no table has


def groups_of(labels: Labels, titles: Sequence[str], rows: int, exact: bool | None) -> Groups:
    if not titles:
        return [POOLED], np.zeros(rows, np.int64)
    texts = names.joined([labels[title] for title in titles], " / ")
    return names.merge(texts, texts if exact else list(map(fold, texts)))


def samples_of_rows(
    matrix: Matrix,
    by: Sequence[str],
    options: Options,
    units: Groups | None = None,
    timing: Timing | None = None,
    unit: Sequence[str] = (),
    within: Sequence[str] | None = None,
) -> tuple[list[Sample], list[str]]:
    """The samples that the labels `by` name, and notes. With none, any units are the sites.

    `unit` are the labels that name the units, and `within` any that are known to name the sites
    within a sample.
    """
    rows, species, counts = matrix.entries
    found, sample = groups_of(matrix.row_labels, by, matrix.height, options.exact_names)
    arranged = units and arrange(found, sample, *units, timing)
    arranged = arranged and arranged._replace(unit=arranged.unit[rows])
    entries = sample[rows], species, counts
    samples = samples_of(
        found, matrix.names, entries, arranged, matrix.column_labels, options.shares
    )
    sites, site = units if units and not by else (found, sample)
    labels = labels_of(matrix.row_labels, by or unit, site.tolist(), len(sites), options.decimal)
    samples = with_labels(samples, LabelTable(sites, labels), of_units=bool(units and not by))
    if units and unit and by and len(found) == 1:  # the units of a lone sample are its sites
        rest = {t: cells for t, cells in matrix.row_labels.items() if t not in (*by, *labels)}
        own = labels_of(rest, unit, units[1].tolist(), len(units[0]), options.decimal)
        samples = with_labels(samples, LabelTable(units[0], own), of_units=True)
    if options.by and len(found) < matrix.height:
        if within is None:
            within = site_columns(telling(matrix.row_labels, samples), by, unit, rows=True)
            if not (within or unit):  # the rows have nothing else to go by
                numbered = {**matrix.row_labels, ROW: Numbered(matrix.height)}
                matrix, within = replace(matrix, row_labels=numbered), [ROW]
        if within:
            apart = replace(options, by=None, units=None)
            samples = with_parts(samples, samples_of_rows(matrix, [*by, *within], apart, units)[0])
    return [with_units(s, options.units) for s in samples], arranged.notes if arranged else []
