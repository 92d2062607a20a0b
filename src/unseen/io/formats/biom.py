"""BIOM 1.0 (JSON) and 2 (HDF5): observations by samples. Its text form is a plain table."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from unseen.data.matrix import Matrix
from unseen.data.survey import Survey
from unseen.errors import InputError, UnseenError, require
from unseen.io.containers.source import Source
from unseen.io.layouts.table import read_matrix
from unseen.io.options import Options

KIND = "a BIOM table"
OPTIONS = {"incidence", "units", "by", "exact_names", "keep_unidentified"}
HDF5 = b"\x89HDF\r\n\x1a\n"
ARRAYS = ["sample/ids", "observation/ids"]
ARRAYS += [f"sample/matrix/{name}" for name in ("indptr", "indices", "data")]
PATIENCE = 20  # seconds for an HDF5 file, and one more for each megabyte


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
    import subprocess

    require("h5py", extra="biom")
    path, out = source.file, source.scratch.new_path()
    script = [sys.executable, "-P", str(Path(__file__).with_name("hdf5.py"))]
    limits = source.most_bytes, PATIENCE + path.stat().st_size / 1e6
    done = subprocess.run([*script, path, out, *map(str, limits), *ARRAYS], capture_output=True)
    if b"Timeout (" in done.stderr:
        raise source.damaged("reading it did not end")
    if done.returncode:
        raise OSError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "damaged")
    with out.open("rb") as arrays:
        *ids, ends, feature, values = (np.load(arrays) for _ in ARRAYS)
    samples, features = (
        texts.tobytes().decode().split("\0")[:-1]
        if texts.dtype == np.uint8
        else list(map(str, texts))
        for texts in ids
    )
    if ends.size != len(samples) + 1 or ends[0] != 0 or ends[-1] != values.size:
        raise IndexError("its index does not match its samples")
    sample = ends.searchsorted(np.arange(values.size), side="right") - 1
    return samples, features, (sample, feature, values.astype(float))
