"""Copies arrays from HDF5 to numpy's own format: hdf5.py FILE OUT MOST_BYTES SECONDS NAME...

On a damaged file the HDF5 library can crash or loop for ever, so it runs in a process of its own.
"""

import faulthandler
import sys

import h5py
import numpy as np


def main(path: str, out: str, most: str, seconds: str, *names: str) -> None:
    faulthandler.dump_traceback_later(float(seconds), exit=True)  # even if the caller has gone
    with h5py.File(path, "r") as file, open(out, "xb") as arrays:  # noqa: PTH123
        for name in names:
            if file[name].nbytes > int(most):
                sys.exit(f"{name} unpacks to over the limit of {int(most):,} bytes")
            array = file[name][()]
            if array.dtype.kind in "OS":
                array = np.frombuffer(b"".join(text + b"\0" for text in array), np.uint8)
            np.save(arrays, array)


if __name__ == "__main__":
    main(*sys.argv[1:])
