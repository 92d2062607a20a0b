"""The units of a sample: its plots, traps or visits."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from unseen.arrays import Dates, Ints
from unseen.data.labels import Labels, labels_at


@dataclass(frozen=True)
class Duration:
    """The days that sampling took, and where deployments tell, the mean stations running."""

    days: float
    stations: float | None = None


@dataclass(frozen=True, eq=False)
class Units:
    """Listed in order of position where that is known, and otherwise as the input first has them.

    A sample's detail numbers its units by their places here. A sample may have further units,
    which were empty and are not listed.

    Attributes:
        position: Ascending, and shared by ties; None where the order is unknown. Whole numbers
            are as given, other numbers are ranked, and dates are days since 1970-01-01.
        date: Each unit's earliest, to the second; NaT for a unit that has none.
        labels: What else is known of each, where the units are the survey's sites.
        headings: The columns that named them, by which a later file can be read alike.
    """

    names: Sequence[str]
    position: Ints | None = None
    date: Dates | None = None
    labels: Labels = field(default_factory=dict)
    headings: tuple[str, ...] = ()

    def take(self, places: Ints) -> "Units":
        """The units at these places, which ascend."""
        return Units(
            [self.names[at] for at in places.tolist()],
            None if self.position is None else self.position[places],
            None if self.date is None else self.date[places],
            labels_at(self.labels, places),
            self.headings,
        )
