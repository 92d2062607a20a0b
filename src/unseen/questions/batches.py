"""Work through a survey in batches: on one core, or if that proves slow, on several."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from unseen.data.sample import Sample
from unseen.progress import bar

T = TypeVar("T")
Batch = Sequence[Sample]

BATCH = 32  # samples that a method fits at once
TRIAL = 0.3  # seconds of work, from which the rest is judged
SHARE = 1.5  # seconds of work that repay starting a process
MOST_PROCESSES = 8

_LOCK = threading.Lock()


def in_batches(
    work: Callable[[Batch], T], samples: Batch, label: str, size: int = BATCH
) -> list[T]:
    """What `work` gives for each batch, in order. The batches do not depend on the cores."""
    batches = [samples[at : at + size] for at in range(0, len(samples), size)]
    done: dict[int, T] = {}
    helpers: list[Callable[[], dict[int, T]]] = []
    with one_thread() as cores, bar(label) as update, ExitStack() as stack:
        start, own = time.monotonic(), list(range(len(batches)))[::-1]
        while own:
            at = own.pop()
            done[at] = work(batches[at])
            if own:  # a lone batch draws no bar, so that bars never nest
                update(len(done) / (len(done) + len(own)))
            if not helpers and (spent := time.monotonic() - start) > TRIAL:
                worthwhile = int(spent / len(done) * len(own) / SHARE)
                if (ways := min(cores, MOST_PROCESSES, worthwhile, len(own))) > 1:
                    own, *shares = (own[first::ways] for first in range(ways))
                    given = ({at: batches[at] for at in share} for share in shares)
                    helpers = [stack.enter_context(_helper(work, share)) for share in given]
        for finish in helpers:
            done |= finish()
        # What a helper failed to do is done here, where any error can be seen.
        return [done[at] if at in done else work(batch) for at, batch in enumerate(batches)]


@contextmanager
def one_thread() -> Iterator[int]:
    """Hold NumPy's linear algebra to one thread, and yield how many it had.

    On arrays as small as ours, more threads only wait on each other.
    """
    with ExitStack() as stack:
        with _LOCK:
            allowed = [library.num_threads for library in _blas().lib_controllers]
            if max(allowed, default=1) > 1:
                stack.enter_context(_blas().limit(limits=1))
        yield min(allowed, default=os.cpu_count() or 1)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _helper(
    work: Callable[[Batch], T], share: dict[int, Batch]
) -> Iterator[Callable[[], dict[int, T]]]:
    """Start on some batches in a new Python, and yield a function that waits for its answers.

    A fork could deadlock, and multiprocessing's other ways run the user's script again.
    """
    import cloudpickle

    with ExitStack() as stack:
        process = None
        # In a program that embeds Python, the executable is that program.
        if Path(sys.executable or "").name.lower().startswith("python"):
            with suppress(OSError, TypeError, pickle.PicklingError):
                file = Path(stack.enter_context(TemporaryDirectory()), "batches")
                file.write_bytes(cloudpickle.dumps((work, share)))
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"from {__name__} import _help; _help()", file],
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                stack.enter_context(process)
                stack.callback(process.kill)
        yield lambda: pickle.loads(file.read_bytes()) if process and not process.wait() else {}


def _help() -> None:
    file = Path(sys.argv[1])
    work, share = pickle.loads(file.read_bytes())
    with one_thread():
        file.write_bytes(pickle.dumps({at: work(batch) for at, batch in share.items()}))
