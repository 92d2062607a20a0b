"""Arrays, mappings and frames as matrices, and plain Python records as a grid."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from unseen.data.checks import whole_numbers
from unseen.data.labels import Labels
from unseen.data.matrix import Matrix
from unseen.data.spelling import spaced
from unseen.errors import InputError, OptionError, option
from unseen.io.containers.cell_grid import Grid, as_text, is_numeric
from unseen.io.detect import orientation, vocabulary
from unseen.io.detect.block import dense, only_block
from unseen.io.detect.value_columns import Preview, given_parts
from unseen.io.options import Options
from unseen.prose.wording import quoted


def as_matrix(table: Any, options: Options) -> tuple[Matrix, str, list[str]]:
    """The table, where its species are, and the columns of numbers that are labels."""
    if hasattr(type(table), "columns"):
        return _from_frame(table, options)
    for name in ("ignore", "species_columns", "sample_columns"):
        if getattr(options, name):
            raise OptionError(f"{option(name)} names columns, which only a frame has.")
    if isinstance(table, Mapping):
        matrix = _from_mapping(table)
    else:
        matrix = (
            _from_sparse(table) if hasattr(table, "tocsr") else _from_dense(as_array(table), {}, {})
        )
    return matrix, options.species_in or "columns", []


def headings_in(table: Any, *, index: bool = True) -> list[str]:
    """A frame's columns, and the names of the levels of its two axes. Other tables have none."""
    if not hasattr(type(table), "columns"):
        return []
    from unseen.io.containers.frames import wrap

    axes = getattr(table, "axes", ()) if index else ()
    levels = (name for axis in axes for name in axis.names if name)
    return [spaced(str(title)) for title in (*wrap(table).columns, *levels)]


def as_array(values: Any) -> Any:
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.filled(values.astype(float), np.nan)
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError("The rows differ in length. Give 0 for a species not found.") from None


def _from_dense(array: Any, rows: Labels, columns: Labels) -> Matrix:
    if array.ndim != 2:
        raise InputError(
            "Give a table with a row for each sample and a column for each species. "
            "For one sample use from_counts, and for a file, read."
        )
    if array.dtype.kind not in "biuf":
        array = whole_numbers(
            array, lambda at: "Row {}, column {}".format(*np.add(divmod(at, array.shape[1]), 1))
        )
    (height, width), cells = array.shape, np.flatnonzero(array != 0)
    ends = cells.searchsorted(np.arange(height + 1) * width)
    values = _exact(array.take(cells) if array.flags.c_contiguous else array.flat[cells])
    for row, (start, end) in enumerate(pairwise(ends.tolist())):  # in place, to spare memory
        cells[start:end] -= row * width
    return Matrix.from_rows(np.diff(ends), (cells, values), width, rows, columns)


def _exact(values: Any) -> Any:
    """Narrow types would overflow, and whole floats are counts."""
    if values.dtype != np.int64:
        with np.errstate(invalid="ignore"):
            whole = values.astype(np.int64)
        values = whole if (whole == values).all() else values.astype(float)
    return values


def _from_sparse(table: Any, rows: Labels | None = None, columns: Labels | None = None) -> Matrix:
    if table.ndim != 2:
        raise InputError("Give a table with a row for each sample and a column for each species.")
    table = table.astype(float).tocsr(copy=True)
    table.sum_duplicates()
    table.eliminate_zeros()
    cells = table.indices.astype(np.int64), _exact(table.data)
    return Matrix.from_rows(np.diff(table.indptr), cells, table.shape[1], rows or {}, columns or {})


def _from_mapping(table: Mapping[Any, Any]) -> Matrix:
    """{sample: {species: count}}, or {sample: counts}."""
    rows = {"site": list(map(str, table))}
    if not all(isinstance(counts, Mapping) for counts in table.values()):
        return _from_dense(as_array(list(table.values())), rows, {})
    species = list(dict.fromkeys(name for counts in table.values() for name in counts))
    cells = [[counts.get(name, 0) for name in species] for counts in table.values()]
    return _from_dense(as_array(cells), rows, {"species": list(map(str, species))})


def _from_frame(native: Any, options: Options) -> tuple[Matrix, str, list[str]]:
    import narwhals as nw

    from unseen.io.containers.frames import wrap

    frame = wrap(native)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    index = nw.maybe_get_index(frame)
    rows: Labels = {} if index is None else index_labels(index)
    titles = [spaced(str(column)) for column in frame.columns]
    vocabulary.choose_range(titles, "ignore", options.ignore or ())
    ignored, named = given_parts(titles, options)
    if index is None:
        numbers = [dtype.is_numeric() or dtype == nw.Boolean for dtype in frame.schema.dtypes()]
    else:  # quicker, and it knows pandas's sparse columns
        numbers = [dtype.kind in "biuf" for dtype in native.dtypes]
    numeric = [at for at, is_one in enumerate(numbers) if is_one and at not in ignored | named]

    def texts(at: int) -> list[str]:
        return [spaced(as_text(cell)) for cell in frame[:, at].to_list()]

    labels: dict[int, Sequence[str]] = {
        at: texts(at) for at in sorted(set(range(len(titles))) - ignored - set(numeric))
    }
    for at in labels.keys() - named - {0}:
        if any(labels[at]) and is_numeric(labels[at]) and not vocabulary.describing(titles[at]):
            raise InputError(f"The column {quoted(titles[at])} holds numbers as text. Convert it.")
    matrix = _numbers(native, frame, numeric, titles, rows)
    first = dense(matrix, np.arange(matrix.width))
    seen = Preview(
        titles, labels, numeric, first, np.where(np.isnan(first).all(axis=0), 20.0, 0), named, rows
    )
    side = orientation.stated(list(seen.titled), options)
    side = side or ("rows" if seen.for_rows(options, by_values=False) > 0 else "columns")
    values = only_block(seen.blocks(side, options), titles, side)
    described = sorted(set(numeric) - set(values))
    if described or set(values) - set(numeric):
        matrix = _numbers(native, frame, values, titles, rows)
    labels |= {at: texts(at) for at in described}
    rows = {**rows, **{titles[at]: labels[at] for at in sorted(labels)}}
    names = next(iter(rows.values()), matrix.row_names)
    return replace(matrix, row_labels=rows, row_names=names), side, [titles[at] for at in described]


def _numbers(
    native: Any, frame: Any, numeric: list[int], titles: list[str], rows: Labels
) -> Matrix:
    import narwhals as nw

    columns = {"": [titles[at] for at in numeric]}
    if nw.maybe_get_index(frame) is not None:
        columns = index_labels(native.columns[numeric])
        part = native if len(numeric) == len(titles) else native.iloc[:, numeric]
        if numeric and hasattr(part, "sparse"):
            if any(dtype.fill_value != 0 for dtype in part.dtypes):
                raise InputError("The sparse columns are not filled with 0. Use fillna(0).")
            return _from_sparse(part.sparse.to_coo(), rows, columns)
    cells = frame if len(numeric) == len(titles) else frame[:, numeric]
    array = cells.to_numpy() if numeric else np.zeros((len(frame), 0))
    if array.dtype == object:
        array = cells.select(nw.all().cast(nw.Float64)).to_numpy()
    return _from_dense(array, rows, columns)


def index_labels(index: Any) -> dict[str, list[str]]:
    if index.names == [None] and index.dtype.kind == "i" and list(index) == list(range(len(index))):
        return {}
    return {
        str(name) if name is not None else " " * level: [
            spaced(as_text(label)) for label in index.get_level_values(level)
        ]
        for level, name in enumerate(index.names)
    }


def plain_records(records: Any) -> Grid:
    try:
        if isinstance(records, Mapping):
            titles, rows = list(records), list(zip(*records.values(), strict=True))
        else:
            titles = list(dict.fromkeys(key for record in records for key in record.keys()))  # noqa: SIM118
            rows = [tuple(map(record.get, titles)) for record in records]
    except (AttributeError, TypeError, ValueError):
        raise InputError("Give a frame, a list of dicts, or a dict of equal columns.") from None
    cells = [[spaced(as_text(cell)) for cell in row] for row in rows]
    return Grid(
        "The data", list(map(str, titles)), cells[:1000], lambda: enumerate(cells, 1), decimal="."
    )
