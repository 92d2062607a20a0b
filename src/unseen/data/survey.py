"""Many named samples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from unseen.data.sample import Sample, Terms
from unseen.errors import InputError


class Survey(Mapping[str, Sample]):
    """Samples by name, in the order of the input.

    `notes` say how the input was read. `paths` are the files that it came from, which no output
    may replace.
    """

    def __init__(
        self, samples: Iterable[Sample], *, notes: Iterable[str] = (), paths: Iterable[Path] = ()
    ) -> None:
        self.samples = tuple(samples)
        self.notes = tuple(notes)
        self.paths = tuple(paths)
        self._by_name = {sample.name: sample for sample in self.samples}
        if not self.samples:
            raise InputError("There are no samples. Give at least one.")
        if len(self._by_name) < len(self.samples):
            [(name, _)] = Counter(sample.name for sample in self.samples).most_common(1)
            raise InputError(f"Several samples are named {name!r}. Give each a name of its own.")

    @property
    def terms(self) -> Terms:
        return self.samples[0].terms

    def __getitem__(self, name: str) -> Sample:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self.samples)

    def __repr__(self) -> str:
        names = ", ".join(repr(sample.name) for sample in self.samples[:5])
        return f"<Survey of {len(self):,}: {names}{', ...' if len(self) > 5 else ''}>"
