"""The cost of a call, and of a process. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


class Cost(NamedTuple):
    seconds: float  # of CPU, in all its threads and children
    megabytes: float  # the peak resident size


def cpu_time(job: Callable[[], object], budget: float = 0.1) -> float:
    """Seconds a call: the best of five batches, or of as many as start within three seconds."""
    times, end = [], time.process_time() + 3
    while len(times) < 5 and time.process_time() < end:
        calls, start = 0, time.process_time()
        while (spent := time.process_time() - start) < budget:
            job()
            calls += 1
        times.append(spent / calls)
    return min(times)


def run(*command: object, one_thread: bool = True, most: int = -1) -> tuple[Cost, str]:
    """A whole process, and up to `most` characters of what it prints. It may cache its bytecode.

    A child's peak memory starts from its parent's, so the caller should hold no data.
    """
    env = {k: v for k, v in os.environ.items() if k not in (*THREADS, "PYTHONDONTWRITEBYTECODE")}
    env |= dict.fromkeys(THREADS if one_thread else (), "1")
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0), errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read()}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(usage.ru_utime + usage.ru_stime, peak / 1e6), output.read(most)


def seconds(time: float) -> str:
    """Three figures, in a unit that suits."""
    number, unit = (time * 1000, "ms") if time < 0.9995 else (time, "s")
    return f"{float(f'{number:.3g}'):g} {unit}"
