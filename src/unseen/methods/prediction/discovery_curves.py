"""Curves of a set form, fitted by least squares to the exact accumulation curve."""

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.methods.base import Confidence, Estimate, Method, Undefined
from unseen.methods.diversity.rarefaction import seen
from unseen.methods.numerics.censoring import for_sums
from unseen.methods.numerics.margins import log_normal_margins, with_scatter
from unseen.methods.numerics.roots import peak
from unseen.methods.prediction.misfit import misfit

POINTS = 200
LOG_BEND = (-12.0, 60.0)  # the range of ln(b n)


class DiscoveryCurve(Method):
    """S(x) = a g(bx), fitted at up to 200 even steps of effort. U = S(n + m) - S(n).

    The accumulation curve is a sum over species, so each species moves the fit by a known amount.
    The sum of the squares of those is the variance. It does not allow for the form being wrong.
    """

    citation = "Soberón and Llorente (1993), Conservation Biology 7:480-488"
    counts_needed = 3

    def rise(self, start: Floats | float, further: Floats) -> Floats:
        """g(start + further) - g(start)."""
        raise NotImplementedError

    def new_species(self, sample: Sample, extra: Floats, confidence: Confidence) -> Estimate:
        n = sample.effort
        if n < 3 or sample.species == sample.size:
            raise Undefined("The discovery curve has not begun to bend, so it cannot be fitted.")
        sizes = np.linspace(0, n, min(n, POINTS) + 1)[1:].round()
        counts, frequencies = for_sums(sample)
        found = seen(counts[:, None], sizes, n)
        curve = frequencies @ found

        def fitted(log_bend: Floats) -> tuple[Floats, Floats]:
            form = self.rise(0, np.exp(log_bend)[:, None] * sizes / n)
            return form @ curve / (form**2).sum(axis=1), form

        def closeness(log_bend: Floats) -> Floats:
            height, form = fitted(log_bend)
            return -np.asarray(((curve - height[:, None] * form) ** 2).sum(axis=1))

        step = 1e-4
        near = peak(closeness, *LOG_BEND) + np.array([0, -step, step])
        height, form = fitted(near)
        bend = np.exp(near)[:, None]
        new = height[0] * self.rise(bend, bend * extra / n)
        # Slopes in ln a and ln b: of the curve, and of the prediction.
        slopes = height[0] * np.stack([form[0], (form[2] - form[1]) / (2 * step)], axis=1)
        effects = np.stack([new[0], (new[2] - new[1]) / (2 * step)])
        influence = found @ np.linalg.pinv(slopes).T @ effects
        se = np.sqrt(frequencies @ influence**2)
        last = height[0] * self.rise(bend[0] * (n - 1) / n, bend[0] / n)[0]
        margins = log_normal_margins(new[0], se, confidence)
        return with_scatter(new[0], *margins, confidence, misfit(sample, n * last))


class Logarithmic(DiscoveryCurve):
    """S(x) = a ln(1 + bx), which has no ceiling."""

    name = "logarithmic"

    def rise(self, start: Floats | float, further: Floats) -> Floats:
        return np.log1p(further / (1 + start))


class Exponential(DiscoveryCurve):
    """S(x) = a (1 - e^(-bx)), the curve of a equally common species."""

    name = "exponential"

    def rise(self, start: Floats | float, further: Floats) -> Floats:
        return np.asarray(-np.exp(-start) * np.expm1(-further))
