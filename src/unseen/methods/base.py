"""What a method is, and what it returns."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import ClassVar, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from unseen.arrays import Bools, Floats
from unseen.sample import Sample


class Undefined(Exception):
    """An estimate does not exist for this sample. The message becomes the row's note."""


@dataclass(frozen=True)
class Confidence:
    """The level of the intervals, and the seed of any resampling."""

    level: float = 0.95
    seed: int = 0

    @property
    def tails(self) -> tuple[float, float]:
        return (1 - self.level) / 2, (1 + self.level) / 2

    @property
    def z(self) -> float:
        return float(ndtri((1 + self.level) / 2))

    def rng(self) -> np.random.Generator:
        """A fresh generator, so that an answer does not depend on what was asked before it."""
        return np.random.default_rng(self.seed)


@dataclass(frozen=True)
class Estimate:
    """A value, an interval and a note for each point asked about. NaN means undefined.

    `more` holds further columns, such as standard errors.
    """

    value: Floats
    low: Floats
    high: Floats
    notes: Sequence[str]
    more: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        value: ArrayLike,
        low: ArrayLike = math.nan,
        high: ArrayLike = math.nan,
        notes: str | Sequence[str] = "",
        **more: ArrayLike,
    ) -> "Estimate":
        """Broadcast the parts to the value's length, and widen the interval to hold the value."""
        values = np.array(value, dtype=float, ndmin=1)
        return cls(
            values,
            np.minimum(low, values),
            np.maximum(high, values),
            [notes] * values.size if isinstance(notes, str) else notes,
            {name: np.full(values.shape, column, dtype=float) for name, column in more.items()},
        )

    @classmethod
    def undefined(cls, points: int, reason: str) -> "Estimate":
        return cls.of(np.full(points, math.nan), notes=reason)

    @classmethod
    def join(cls, parts: Iterable["Estimate"]) -> "Estimate":
        """The parts' points, one after another."""
        parts = list(parts)
        return cls(
            np.concatenate([part.value for part in parts]),
            np.concatenate([part.low for part in parts]),
            np.concatenate([part.high for part in parts]),
            [note for part in parts for note in part.notes],
            {
                name: np.concatenate([p.more.get(name, p.value * math.nan) for p in parts])
                for name in dict.fromkeys(name for part in parts for name in part.more)
            },
        )

    def where(self, chosen: Bools, otherwise: "Estimate") -> "Estimate":
        """These points where chosen, and the other's elsewhere. One point may stand for all."""
        return Estimate.of(
            np.where(chosen, self.value, otherwise.value),
            np.where(chosen, self.low, otherwise.low),
            np.where(chosen, self.high, otherwise.high),
            np.where(chosen, self.notes, otherwise.notes).tolist(),
        )


def each(samples: Sequence[Sample], estimate: Callable[[Sample], Estimate]) -> Estimate:
    """One point a sample, for a method that has nothing to gain from taking them together."""

    def attempt(sample: Sample) -> Estimate:
        try:
            return estimate(sample)
        except Undefined as reason:
            return Estimate.undefined(1, str(reason))

    return Estimate.join(map(attempt, samples))


@dataclass(frozen=True)
class Method:
    """An estimator with its options. It answers the questions whose protocols it follows."""

    name: ClassVar[str]
    citation: ClassVar[str]
    for_abundance: ClassVar[bool] = True
    for_incidence: ClassVar[bool] = True
    needs_singletons: ClassVar[bool] = True

    @property
    def label(self) -> str:
        """The name with any options that were changed, as `method=` accepts them."""
        changed = [
            f"{option.name}={value}"
            for option in fields(self)
            if (value := getattr(self, option.name)) != option.default
        ]
        return f"{self.name}:{','.join(changed)}" if changed else self.name

    def suits(self, sample: Sample) -> bool:
        return self.for_abundance if sample.units is None else self.for_incidence

    def objection(self, sample: Sample) -> str | None:
        """Why nothing can be said about this sample. If there is a reason, it is not asked."""
        if not sample.species:
            return "The sample is empty."
        if not sample.counts.size:
            return "Only the totals are known, and not how many were seen once, twice and so on."
        if not self.suits(sample):
            return f"This method needs {'abundance' if self.for_abundance else 'incidence'} data."
        if self.needs_singletons and sample.min_count > 1:
            return "This method needs the singletons, which were filtered out; use the default."
        return None

    def prepare(self, samples: Sequence[Sample]) -> None:
        """Do ahead whatever is cheaper for many samples at once."""

    def effort(self, sample: Sample) -> float:
        """The individuals or units sampled so far, with any that the method infers."""
        return sample.effort


# Below, `extra` is further effort and `size` is total effort, in individuals or units.


@runtime_checkable
class PredictsSpecies(Protocol):
    def new_species(self, sample: Sample, extra: Floats, confidence: Confidence) -> Estimate:
        """The species that each extra effort will add, with a prediction interval."""


@runtime_checkable
class PredictsRareSpecies(Protocol):
    def new_rare_species(
        self, sample: Sample, extra: Floats, times: Sequence[range], confidence: Confidence
    ) -> Estimate:
        """For each extra effort, then each range: the new species seen that many times."""


@runtime_checkable
class EstimatesRichness(Protocol):
    def richness(self, samples: Sequence[Sample], confidence: Confidence) -> Estimate:
        """The species in all, one point a sample."""


@runtime_checkable
class EstimatesCoverage(Protocol):
    def coverage(self, sample: Sample, size: Floats, confidence: Confidence) -> Estimate:
        """The chance, after each total effort, that the next individual is of a known species."""


@runtime_checkable
class EstimatesDiversity(Protocol):
    def diversity(
        self, sample: Sample, q: Floats, size: Floats, confidence: Confidence
    ) -> Estimate:
        """For each order, then each total effort (infinite for the limit): the Hill number."""


@runtime_checkable
class PredictsRepeats(Protocol):
    def seen_at_least(
        self, sample: Sample, times: int, size: Floats, confidence: Confidence
    ) -> Estimate:
        """The species seen at least so many times after each total effort."""


@runtime_checkable
class PredictsThroughFilter(Protocol):
    def newly_passing(self, sample: Sample, extra: Floats, confidence: Confidence) -> Estimate:
        """The species that each extra effort will lift to the sample's `min_count`."""


@runtime_checkable
class PlansEffort(Protocol):
    """Each answer is a real number, and infinite where the target may never be met."""

    def size_for_coverage(
        self, sample: Sample, coverage: Floats, confidence: Confidence
    ) -> Estimate:
        """The total effort at which each coverage is reached, which may be below the sample's."""

    def extra_for_species(self, sample: Sample, new: Floats, confidence: Confidence) -> Estimate:
        """The extra effort that finds each number of new species."""
