"""A model: a formula of uncertain quantities, under named scenarios."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from unseen.bounds.checks import as_number
from unseen.bounds.models import answers, sensitivity
from unseen.bounds.models.scenario import MAX_WORK, Scenario
from unseen.errors import LimitError, OptionError, option
from unseen.progress import track
from unseen.results import Result, show


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `load_model`. It is the `source` of its results.

    Attributes:
        symbol: The name of the result, such as N.
        citation: Where the model was published.
        remarks: The author's notes, which are repeated with every answer.
        paths: The files that it was read from, which no output may replace.
    """

    title: str
    scenarios: Mapping[str, Scenario] = field(repr=False)
    description: str = field(default="", repr=False)
    citation: str = field(default="", repr=False)
    symbol: str = "the result"
    unit: str = ""
    quantiles: tuple[float, ...] = ()
    thresholds: tuple[float, ...] = ()
    remarks: tuple[str, ...] = field(default=(), repr=False)
    paths: tuple[Path, ...] = ()

    def run(self, *, scenario: str | Sequence[str] = ()) -> Result:
        """The median, other quantiles, mean, range and chances, for these scenarios or for all."""
        model = self.only(scenario)
        rows = [
            row
            for one in track(list(model.scenarios.values()), "scenarios")
            for row in answers.rows(one, self.quantiles, self.thresholds)
        ]
        notes = [*model._heading(), *model.legend(), *model.verdicts(), *model.caveats()]
        return Result.from_rows("model", rows, notes, source=model)

    def sensitivity(self, *, scenario: str | Sequence[str] = (), level: float = 0.9) -> Result:
        """Rank the variables, and the dependence, by how far knowing each narrows the bounds.

        The width measured is that of the bounds on the central `level` of the result: by default
        from the lowest 5% quantile to the highest 95% one. With 0 it is that of the median's.
        """
        model, level = self.only(scenario), as_number(option("level"), level, 0, 1)
        if sum(s.work * len(s.variables) for s in model.scenarios.values()) > MAX_WORK:
            raise LimitError(
                "This model is too large to pinch each variable of each scenario. "
                f"Choose one with {option('scenario')}, or lower {option('steps')}."
            )
        rows = [
            row
            for one in track(list(model.scenarios.values()), "sensitivity")
            for row in sensitivity.rows(one, level)
        ]
        if not rows:
            raise OptionError("Nothing in this model is uncertain, so there is nothing to pinch.")
        measured = f"central {100 * level:g}%" if level else "median"
        legend = (
            f"value is the share by which the bounds on the {measured} of {self.symbol} narrow if "
            "a variable is known to be at its median, or the variables to be independent. low and "
            "high are the least and most with the variable at its 5%, 50% or 95% quantile."
        )
        return Result.from_rows("sensitivity", rows, [legend, *model.caveats()], source=model)

    def only(self, scenario: str | Sequence[str]) -> "Model":
        """The model with just these scenarios."""
        names = [scenario] if isinstance(scenario, str) else scenario
        for name in names:
            if name not in self.scenarios:
                raise OptionError(
                    f"{option('scenario', name)} is not in the model. "
                    f"Choose from: {', '.join(self.scenarios)}."
                )
        return replace(self, scenarios={n: self.scenarios[n] for n in names or self.scenarios})

    def _amount(self, value: float) -> str:
        return f"{show(value)} {self.unit}".rstrip()

    def _heading(self) -> Iterator[str]:
        yield f"{self.title}{f', in {self.unit}' if self.unit else ''}."
        for scenario in self.scenarios.values():
            if scenario.description:
                yield f"{scenario.name}: {scenario.description}"

    def legend(self) -> Iterator[str]:
        """What low and high mean."""
        methods = {method for scenario in self.scenarios.values() for method in scenario.methods}
        if methods - {"monte-carlo"}:
            yield (
                "Bounds run from low to high, with no one value between, and hold for every "
                "distribution and every dependence that a scenario allows."
            )
        if "monte-carlo" in methods:
            yield "For monte-carlo, low and high are only the 95% sampling error of the value."

    def verdicts(self) -> Iterator[str]:
        """Whether each threshold can be passed, in words."""
        bounded = [s for s in self.scenarios.values() if set(s.methods) != {"monte-carlo"}]
        where = f" in {', '.join(s.name for s in bounded)}" if len(self.scenarios) > 1 else ""
        for x in self.thresholds if bounded else ():
            least = min(scenario.box.exceedance(x).low for scenario in bounded)
            most = max(scenario.box.exceedance(x).high for scenario in bounded)
            if most == 0:
                greatest = max(scenario.box.high for scenario in bounded)
                answer = f"No: it is at most {self._amount(greatest)}"
            elif least == 1:
                answer = "It must be"
            else:
                answer = f"The bounds put the chance from {show(least)} to {show(most)}"
            yield f"Could {self.symbol} be above {self._amount(x)}? {answer}{where}."

    def caveats(self) -> list[str]:
        """The variables' notes and the model's, each once."""
        variables = (v for scenario in self.scenarios.values() for v in scenario.variables.values())
        return list(dict.fromkeys([*(v.note for v in variables if v.note), *self.remarks]))
