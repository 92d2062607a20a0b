"""A formula with one choice of inputs and of dependence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from unseen.arrays import Floats
from unseen.bounds.arithmetic.dependence import Dependence
from unseen.bounds.arithmetic.formula import Node
from unseen.bounds.arithmetic.propagate import Propagation
from unseen.bounds.cells import Span
from unseen.bounds.checks import STEPS, prefixed
from unseen.bounds.models.sampling import ON_NUMBERS, Copula, latin_hypercube
from unseen.bounds.pbox import PBox
from unseen.errors import InputError

METHODS = ("bounds", "pairwise", "monte-carlo")
MAX_WORK = 2 * 10**10


@dataclass(frozen=True)
class Variable:
    """An input. `summary` says how its box was made; `note` is repeated with every answer."""

    box: PBox
    summary: str = ""
    description: str = ""
    unit: str = ""
    source: str = ""
    note: str = ""


@dataclass(frozen=True, eq=False)
class Scenario:
    """`box` and `draws` are the result, each computed when it is first wanted.

    Attributes:
        variables: Those that the formula uses.
        methods: Those whose answers are reported.
        published: Figures to print beside the answers, by quantity.
    """

    name: str
    formula: str
    tree: Node = field(repr=False)
    variables: Mapping[str, Variable] = field(repr=False)
    dependence: Dependence
    methods: tuple[str, ...]
    copula: Copula | None = field(repr=False)
    samples: int
    seed: int
    description: str
    published: Mapping[str, Span]

    @property
    def boxes(self) -> dict[str, PBox]:
        return {name: variable.box for name, variable in self.variables.items()}

    @property
    def bounding_method(self) -> str:
        """The one that `box` uses: the tighter, unless only the other is reported."""
        is_pairwise = "pairwise" in self.methods and "bounds" not in self.methods
        return "pairwise" if is_pairwise else "bounds"

    @property
    def work(self) -> int:
        """Roughly how many numbers an answer takes, by which a hopeless job is refused at once."""
        steps = max([STEPS, *(box.steps for box in self.boxes.values())])
        return self.tree.size * (steps**2 + self.samples)

    @cached_property
    def box(self) -> PBox:
        """Bounds on the result."""
        propagation = Propagation(self.boxes, self.dependence, self.bounding_method == "pairwise")
        with prefixed(f"Scenario {self.name}"):
            return propagation.box(self.tree)

    @cached_property
    def objection(self) -> str:
        """Why the scenario cannot be simulated, if it cannot."""
        for name, box in self.boxes.items():
            if not np.isfinite(box.median()).all():
                return f"{name} is unbounded, so there is nothing to draw it from. Truncate it."
        return ""

    def sample(self) -> dict[str, Floats]:
        """The Latin hypercube: each variable's draws, from one distribution inside its box."""
        if self.objection:
            raise InputError(f"Scenario {self.name}: {self.objection}")
        return latin_hypercube(self.boxes, self.dependence, self.copula, self.samples, self.seed)

    @cached_property
    def draws(self) -> Floats:
        """Monte Carlo values of the result, ascending. There are none if there is an objection."""
        if self.objection:
            return np.empty(0)
        with np.errstate(all="ignore"):
            values = self.tree.calculate(self.sample(), ON_NUMBERS)
        draws = np.sort(np.broadcast_to(values, self.samples))
        if failed := np.count_nonzero(~np.isfinite(draws)):
            raise InputError(
                f"Scenario {self.name}: the formula has no finite value in {failed:,} of "
                f"{self.samples:,} draws. Truncate the variables to where it has one."
            )
        return draws
