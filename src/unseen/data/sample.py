"""A sample, reduced to its frequency histogram."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from unseen.arrays import Ints
from unseen.data.units import Units


@dataclass(frozen=True)
class Terms:
    """The user's own words, in the plural, for what was counted."""

    species: str = "species"
    individuals: str = "individuals"
    units: str = "units"


@dataclass(frozen=True, eq=False)
class Detail:
    """Which species a sample holds: one entry a species, or one for each species in each unit.

    `species` indexes `names`, which the samples of one survey share. Where `unit` is given it
    numbers the units from 0 in the design's order, and `counts` are individuals (1 for a bare
    presence). Where it is not, `counts` are the sample's own: individuals, or units occupied.
    """

    names: Sequence[str]
    species: Ints
    counts: Ints
    unit: Ints | None = None

    def totals(self) -> tuple[Ints, Ints]:
        """Each species found, and its count in the sample's histogram."""
        if self.unit is None:
            return self.species, self.counts
        return np.unique(self.species, return_counts=True)


@dataclass(frozen=True, eq=False)
class Sample:
    """`frequencies[i]` species were seen `counts[i]` times, or in that many of `units` units.

    Make one with `from_counts` or `from_frequencies`, which check their input.

    Attributes:
        counts: Distinct, ascending and at least `min_count`.
        frequencies: All positive.
        size: Individuals (for incidence, presences) in all, the censored tail included.
        units: The number of sampling units for incidence; None for abundance.
        censored: How many more species were seen over `censored_above` times.
        min_count: Species seen fewer times than this were filtered out.
        notes: What a reader of any answer about this sample should know.
        detail: Which species it holds, and in which units, where that is known.
        design: The units' names, positions and dates, where those are known.
    """

    counts: Ints
    frequencies: Ints
    size: int
    units: int | None = None
    censored: int = 0
    censored_above: int = 0
    min_count: int = 1
    name: str = "sample"
    terms: Terms = Terms()
    notes: tuple[str, ...] = ()
    detail: Detail | None = field(default=None, repr=False)
    design: Units | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        # Fits are cached by sample, so its histogram must not change.
        self.counts.flags.writeable = self.frequencies.flags.writeable = False

    @cached_property
    def species(self) -> int:
        """How many species were seen."""
        return int(self.frequencies.sum()) + self.censored

    @property
    def effort(self) -> int:
        """What more sampling adds to: units for incidence, individuals for abundance."""
        return self.size if self.units is None else self.units

    @property
    def effort_term(self) -> str:
        return self.terms.individuals if self.units is None else self.terms.units

    @property
    def histogram(self) -> dict[int, int]:
        """{times seen: species}, without the censored tail."""
        return dict(zip(self.counts.tolist(), self.frequencies.tolist(), strict=True))

    def f(self, times: int) -> int:
        """How many species were seen exactly this many times."""
        at = self.counts.searchsorted(times)
        return (
            int(self.frequencies[at]) if at < self.counts.size and self.counts[at] == times else 0
        )

    def __repr__(self) -> str:
        return (
            f"<Sample {self.name!r}: {self.species:,} {self.terms.species} "
            f"in {self.effort:,} {self.effort_term}>"
        )
