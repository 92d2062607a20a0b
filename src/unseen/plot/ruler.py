"""The effort axis, and the further points that a figure asks for along it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import OptionError
from unseen.methods.mixture import Mixture
from unseen.plot.curves import (
    MOST_ASKED,
    MOST_NAMED,
    Curve,
    spaced,
)
from unseen.plot.rows import distinct, grouped
from unseen.plot.scales import Scale
from unseen.plot.sheet import Sheet
from unseen.plot.text import capital
from unseen.prose.wording import effort_term
from unseen.questions.points import effort_of
from unseen.results import Result, Row

WITHIN = np.linspace(0, 1, 21)[1:] ** 2  # shares of the sample, closer where the curve bends
STEPS = 20  # points beyond it
FAR = 25  # times the sample; a curve that runs further is drawn on a log scale


@dataclass(frozen=True)
class Ruler:
    """The effort axis: individuals or units, or the user's own unit."""

    scale: Scale
    own_so_far: float | None = None

    @classmethod
    def of(cls, survey: Survey, rows: Sequence[Row], reach: float) -> "Ruler":
        """`reach` is the farthest total effort drawn, as a multiple of the sample."""
        efforts = [sample.effort for sample in survey.samples if sample.effort] or [1]
        own = own_unit(rows)
        term, wide = own[1] if own else effort_term(survey), max(efforts) / min(efforts)
        far = reach > FAR or (not own and wide > 10 * FAR)
        scale = Scale(capital(term), term, "log" if far else "number" if own else "whole")
        return cls(scale, own[0] if own else None)

    def x(self, sample: Sample, ratios: Floats) -> Floats:
        """Where these multiples of the sample lie."""
        return ratios * (self.own_so_far or effort_so_far(sample))

    def beyond(self, reach: float) -> Floats:
        """Multiples of the sample past it, up to `reach`."""
        spacing = np.geomspace if self.scale.kind == "log" else np.linspace
        return spacing(1, reach, STEPS + 1)[1:] if reach > 1 else np.empty(0)


def own_unit(rows: Sequence[Row]) -> tuple[float, str] | None:
    for row in rows:
        for name in ("extra", "size"):
            if 0 < (row.get(f"{name}_own") or 0) < math.inf:
                return row[f"{name}_own"] / row[f"{name}_ratio"], row["own_unit"]
    return None


def effort_so_far(sample: Sample) -> float:
    """With any individuals that a filter is inferred to have removed."""
    return effort_of(Mixture(), sample)


def farthest(ratios: Floats, least: float = 1) -> float:
    return float(ratios[np.isfinite(ratios)].max(initial=least))


def multiples(ratios: Floats) -> list[str]:
    return [f"{ratio!r}x" for ratio in ratios.tolist()]


def by_sample_and_method(
    sheet: Sheet, survey: Survey, rows: Sequence[Row], make: Callable[[str, list[Row]], Curve]
) -> dict[str, list[Curve]]:
    """Methods are compared within a panel while the samples are few, and otherwise samples."""
    if len(survey) > MOST_ASKED:
        ranked = sorted(survey.samples, key=lambda sample: sample.species)
        kept = {sample.name for sample in spaced(ranked, MOST_ASKED)}
        rows = [row for row in rows if row["sample"] in kept]
        sheet.remarks.append(
            f"{MOST_ASKED} of the {len(survey):,} samples are drawn and ranked, spread "
            f"evenly by their {survey.terms.species}."
        )
    by_method = distinct(rows, "method") > 1 and len(survey) <= MOST_NAMED
    panel, series = ("sample", "method") if by_method else ("method", "sample")
    return {
        title: [make(name, own) for name, own in grouped(part, series).items()]
        for title, part in grouped(rows, panel).items()
    }


def further(question: Callable[..., Result], sample: Sample, row: Row, **how: object) -> list[Row]:
    """More points by a row's method. There are none if it is the user's own, unknown by name."""
    try:
        return question(sample, method=row["method"], **how).to_dicts()
    except OptionError:
        return []
