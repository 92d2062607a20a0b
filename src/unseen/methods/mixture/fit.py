"""A sample with the model fitted to it."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.methods.mixture import grid
from unseen.methods.mixture.community import Community
from unseen.methods.mixture.posterior import Posterior
from unseen.results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Fit(Sample):
    """A sample that carries its fit, so that every question and figure takes it as data.

    `weights` and `expected` are tables from which to judge it.
    """

    posterior: Posterior = field(repr=False)

    @classmethod
    def of(cls, sample: Sample, posterior: Posterior) -> "Fit":
        return cls(**{f.name: getattr(sample, f.name) for f in fields(Sample)}, posterior=posterior)

    @cached_property
    def community(self) -> Community:
        plain = Sample(**{f.name: getattr(self, f.name) for f in fields(Sample)})
        return Community(plain, self.posterior)

    @property
    def weights(self) -> Result:
        """Each shape's weight before and after the data, and its new species in as much again."""
        posterior = self.posterior
        after, new = np.zeros((2, len(posterior.prior.shapes)))
        new[:] = np.nan
        after[posterior.shapes] = posterior.weights
        new[posterior.shapes] = posterior.species @ grid.discovered(1)
        before = np.array([shape.weight for shape in posterior.prior.shapes])
        columns = {
            "shape": [shape.name for shape in posterior.prior.shapes],
            "prior": (before / before.sum()).tolist(),
            "weight": after.tolist(),
            "new_species": new.tolist(),
        }
        return Result("weights", columns)

    @property
    def expected(self) -> Result:
        """The species observed and expected with the counts `first` to `last`, as they are fitted.

        `residual` is their difference in Poisson standard deviations.
        """
        last = min(grid.LAST_COUNT, self.censored_above or self.effort, self.effort)
        edges = np.unique(grid.EDGES.clip(self.min_count - 1, last))
        upto = np.append(0, self.frequencies.cumsum())[self.counts.searchsorted(edges, "right")]
        each = self.expected_frequencies(np.arange(1, last + 1))
        observed, expected = np.diff(upto), np.add.reduceat(each, edges[:-1])
        columns = {
            "sample": [self.name] * observed.size,
            "first": (edges[:-1] + 1).tolist(),
            "last": edges[1:].tolist(),
            "observed": observed.tolist(),
            "expected": expected.tolist(),
            "residual": ((observed - expected) / np.sqrt(expected.clip(1e-9))).tolist(),
        }
        return Result("describe", columns, source=Survey([self]))

    def expected_frequencies(self, counts: ArrayLike) -> Floats:
        """How many species the fit expects with each count; NaN past the counts that it uses."""
        k = np.array(counts, dtype=float, ndmin=1)

        def chance(rates: Floats) -> Floats:
            return grid.exactly(k, rates, self.units)

        kernel = np.where(
            k[:, None] <= grid.SHARP, chance(grid.RATES), grid.tabulate(chance, grid.LAST_COUNT)
        )
        used = k <= min(grid.LAST_COUNT, self.censored_above or np.inf)
        return np.where(used, kernel @ self.posterior.mean, np.nan)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the expected frequencies over the observed ones."""
        drawn: Axes = self.expected.plot(ax)
        return drawn

    def __str__(self) -> str:
        return f"{self!r}\n\n{self.weights.to_text()}\n\n{self.expected.to_text()}"
