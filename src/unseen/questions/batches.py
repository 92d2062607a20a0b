"""Work through a survey in batches."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from unseen.progress import track
from unseen.sample import Sample

T = TypeVar("T")
Batch = Sequence[Sample]

BATCH = 32  # samples that a method prepares at once


def in_batches(
    work: Callable[[Batch], T], samples: Batch, label: str, size: int = BATCH
) -> list[T]:
    """What `work` gives for each batch, in order."""
    return [work(samples[at : at + size]) for at in track(range(0, len(samples), size), label)]
