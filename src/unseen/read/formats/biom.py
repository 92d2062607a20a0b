"""BIOM 1.0 (JSON) and 2 (HDF5): observations by samples. Its text form is a plain table."""

from typing import Any

import numpy as np

from unseen.errors import InputError, UnseenError, require
from unseen.read.matrix import Matrix
from unseen.read.options import Options
from unseen.read.source import Source
from unseen.read.table import read_matrix
from unseen.survey import Survey

KIND = "a BIOM table"
OPTIONS = {"incidence", "units", "by", "exact_names", "keep_unidentified"}
HDF5 = b"\x89HDF\r\n\x1a\n"


def recognises(source: Source) -> bool:
    return source.start.startswith(HDF5) or source.is_json


def read(source: Source, options: Options, kind: str = KIND, filtered: str | None = None) -> Survey:
    try:
        samples, features, entries = (_hdf5 if source.start.startswith(HDF5) else _json)(source)
        sample, feature, values = entries
        for index, names in ((sample, samples), (feature, features)):
            if not ((index >= 0) & (index < len(names)) & (index == np.floor(index))).all():
                raise IndexError("a cell lies outside the table")
        if not sample.shape == feature.shape == values.shape:
            raise IndexError("its arrays differ in length")
        sample, feature = sample.astype(np.int64), feature.astype(np.int64)
        if np.unique(sample * len(features) + feature).size < sample.size:
            raise IndexError("a cell is given twice")
    except UnseenError:
        raise
    except (
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        OSError,
        OverflowError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"{source.name} is not a sound BIOM table ({error!s}). JSON and HDF5 files are read "
            "only as BIOM tables or as saved counts."
        ) from error
    matrix = Matrix.from_entries(
        (sample, feature, values),
        (len(samples), len(features)),
        {"sample": samples},
        {"otu": features},
    )
    return read_matrix(matrix, options, kind=kind, filtered=filtered, fixed=True)


def _json(source: Source) -> tuple[list[str], list[str], Any]:
    table = source.json
    features, samples = ([str(item["id"]) for item in table[axis]] for axis in ("rows", "columns"))
    data = np.array(table["data"], float)
    if table["matrix_type"] == "dense":
        feature, sample = data.reshape(len(features), len(samples)).nonzero()
        return samples, features, (sample, feature, data[feature, sample])
    feature, sample, values = data.reshape(len(data), 3).T
    return samples, features, (sample, feature, values)


def _hdf5(source: Source) -> tuple[list[str], list[str], Any]:
    with require("h5py", extra="biom").File(source.file, "r") as file:

        def array(name: str) -> Any:
            source.check_expansion(file[name].nbytes)
            return file[name][()]

        samples, features = (
            [
                name.decode() if isinstance(name, bytes) else str(name)
                for name in array(f"{axis}/ids")
            ]
            for axis in ("sample", "observation")
        )
        ends, feature, values = (array(f"sample/matrix/{n}") for n in ("indptr", "indices", "data"))
    if ends.size != len(samples) + 1 or ends[0] != 0 or ends[-1] != values.size:
        raise IndexError("its index does not match its samples")
    sample = ends.searchsorted(np.arange(values.size), side="right") - 1
    return samples, features, (sample, feature, values.astype(float))
