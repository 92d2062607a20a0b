"""What is assumed about how quantities move together."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from unseen.bounds.pbox import PBox
from unseen.errors import InputError, OptionError, option

# Each kind of dependence, and what it becomes when one of the two quantities changes direction.
REVERSED = {
    "unknown": "unknown",
    "independent": "independent",
    "perfect": "opposite",
    "opposite": "perfect",
    "positive": "negative",
    "negative": "positive",
}


def as_kind(dependence: str) -> str:
    if not isinstance(dependence, str) or dependence not in REVERSED:
        raise OptionError(
            f"{option('dependence', dependence)} is not known. Choose from: {', '.join(REVERSED)}."
        )
    return dependence


@dataclass(frozen=True)
class Dependence:
    """The `linked` variables depend on each other in one way. The rest are independent of all.

    Attributes:
        kind: unknown, perfect or positive, once the `reversed` variable, if any, is negated.
    """

    kind: str = "unknown"
    linked: frozenset[str] = frozenset()
    reversed: str | None = None

    @classmethod
    def of(
        cls, kind: str, variables: Mapping[str, PBox], independent: Collection[str] = ()
    ) -> "Dependence":
        if as_kind(kind) == "independent":
            return cls()
        if strangers := [name for name in independent if name not in variables]:
            raise InputError(f"{strangers[0]!r} is called independent but is not in the formula.")
        linked = [n for n, box in variables.items() if n not in independent and box.low < box.high]
        if kind not in ("opposite", "negative"):
            return cls(kind, frozenset(linked))
        if len(linked) != 2:
            raise InputError(
                f"Dependence can be {kind} between two variables, not {len(linked)}. "
                "List the others as independent, or leave the dependence unknown."
            )
        return cls(REVERSED[kind], frozenset(linked), linked[1])

    def direction(self, name: str) -> int:
        return -1 if name == self.reversed else 1

    def __str__(self) -> str:
        if len(self.linked) < 2:
            return "independent"
        return REVERSED[self.kind] if self.reversed else self.kind
