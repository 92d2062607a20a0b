"""What a model assumes about how its variables move together."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from unseen.bounds.arithmetic import checked
from unseen.bounds.pairs import REVERSED
from unseen.bounds.pbox import PBox
from unseen.errors import InputError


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
        if checked(kind) == "independent":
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
