"""Fisher's gamma model of rates, and its counterpart for incidence, the beta model."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy.special import betaln, digamma, exprel

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.errors import option
from unseen.methods import settings
from unseen.methods.base import Confidence, Estimate, Method, Undefined
from unseen.methods.diversity.rarefaction import between, limits
from unseen.methods.numerics.margins import log_normal_margins, with_scatter
from unseen.methods.numerics.quadrature import condensed
from unseen.methods.numerics.roots import peak
from unseen.methods.prediction.misfit import misfit

SHAPES = (-0.9999, 1e4)  # at the top, all species are equally common
MAX_COUNT = 1000  # the longest run of counts that is summed term by term


@dataclass(frozen=True)
class Gamma:
    """Rates r with intensity r^(shape-1) e^(-rb), for a column of b.

    Numbers of species are up to a factor that stays finite as the shape passes through 0.
    """

    shape: float
    b: Floats

    def depth(self, effort: Floats) -> Floats:
        """-ln P(unseen) / shape."""
        return np.log1p(effort / self.b)

    def log_kernel(self, i: Floats, effort: Floats) -> Floats:
        return -i * np.log1p(self.b / effort) - self.shape * self.depth(effort)

    def log_seen(self, i: Floats, effort: Floats) -> Floats:
        """The species seen exactly i times."""
        weight = -betaln(i, self.shape + 1) - np.log(i * (i + self.shape))
        return np.asarray(weight + self.log_kernel(i, effort))

    def found(self, effort: Floats, start: Floats | None = None) -> Floats:
        """The species seen, or those first seen after the effort `start`."""
        before = 0 if start is None else self.depth(start)
        gain = self.depth(effort) - before
        return np.asarray(np.exp(-self.shape * before) * gain * exprel(-self.shape * gain))

    def seen_up_to(self, most: int, effort: Floats) -> Floats:
        seen = np.exp(self.log_seen(np.arange(1.0, most + 1), effort))
        return np.asarray(seen.sum(axis=-1, keepdims=True))


class Beta(Gamma):
    """Chances p of being in a unit, with intensity p^(shape-1) (1-p)^(b-1)."""

    @property
    def _b(self) -> Floats:
        return self.b - min(self.shape, 0)

    def depth(self, effort: Floats) -> Floats:
        a, b = self.shape, self._b
        if abs(a) < 1e-6:
            return np.asarray(digamma(b + effort + a / 2) - digamma(b + a / 2))
        return np.asarray((betaln(b, a) - betaln(b + effort, a)) / a)

    def log_kernel(self, i: Floats, effort: Floats) -> Floats:
        a, b, rest = self.shape, self._b, np.maximum(effort - i, 0)
        kernel = betaln(rest + b, i + a) - betaln(rest + 1, i) + betaln(i, a + 1)
        kernel += np.log((i + a) / (a + b)) - betaln(a + 1, b)
        return np.where(i <= effort, kernel, -np.inf)


@dataclass(frozen=True)
class NegativeBinomial(Method):
    """Rates follow a gamma curve of shape a, fitted by maximum likelihood (Fisher 1943).

    Then f_i ∝ Γ(i+a)/i! γ^i, and U = f_1 (1 - (1 + γt)^-a) / (aγ). Efron and Thisted (1976) let a
    fall to -1. For incidence the counts are beta-binomial. The interval follows the profile
    likelihood of the shape, since its estimate often lies at a limit.

    Attributes:
        min_shape: The least shape allowed. Above 0, the species are finite in number.
        max_count: Fit only the species seen at most this often.
        scale: Match the number of "species" fitted, or the number of "singletons".
    """

    name = "negative-binomial"
    citation = "Fisher, Corbet and Williams (1943); Efron and Thisted (1976), Biometrika 63:435-447"
    min_shape: float = settings.number(-1.0, least=-1, most=SHAPES[1] - 1)
    max_count: int | None = settings.whole(None, least=3, most=MAX_COUNT)
    scale: str = settings.choice("species", "singletons")

    def new_species(self, sample: Sample, extra: Floats, confidence: Confidence) -> Estimate:
        start = np.array(float(sample.effort))
        fit = Likelihood(self, sample)
        found = fit.estimate(lambda model: model.found(start + extra, start), confidence)
        return fit.labelled(with_scatter(*found, confidence))

    def seen_at_least(
        self, sample: Sample, times: int, size: Floats, confidence: Confidence
    ) -> Estimate:
        """The fitted curve, at the sample's own size too, with the limits of its mean."""
        if times > MAX_COUNT:
            raise Undefined(f"This method counts repeats up to {MAX_COUNT:,}.")
        if self.max_count is not None:
            raise Undefined(f"Repeats need a fit to all the counts, with no {option('max_count')}.")

        def repeated(model: Gamma, effort: Floats) -> Floats:
            fewer = model.seen_up_to(times - 1, np.maximum(effort, 1)[:, None])[:, 0]
            return np.maximum(model.found(effort) - fewer, 0)

        fit = Likelihood(self, sample)
        value, below, above = fit.estimate(
            lambda model: between(size, partial(repeated, model)), confidence
        )
        # The model's counts are Poisson, and so can pass what a small sample holds.
        most = np.where(size > times - 1, limits(sample, size, times)[1], 0)
        return fit.labelled(Estimate.of(value, value - below, value + above).within(0, most))


class Likelihood:
    """The likelihood of one sample, maximised over the scale b at each shape."""

    def __init__(self, method: NegativeBinomial, sample: Sample) -> None:
        from scipy.optimize import minimize_scalar

        self.method, self.sample = method, sample
        self.effort = np.array(float(sample.effort))
        self.family = Gamma if sample.units is None else Beta
        censored = min(sample.censored_above, MAX_COUNT) if sample.censored else None
        self.top = min(filter(None, (method.max_count, censored)), default=None)
        kept = sample.counts <= (self.top or math.inf)
        counts, frequencies = np.array([sample.counts, sample.frequencies], float)[:, kept]
        self.counts, self.frequencies = condensed(counts, frequencies, sample.effort)
        self.tail = 0 if method.max_count else sample.species - int(self.frequencies.sum())
        if not (self.counts > 1).any() or min(self.top or 3, sample.units or 3) < 3:
            raise Undefined("There are too few distinct counts to fit this model; use the default.")
        self.by_singletons = method.scale == "singletons"
        self.matched = sample.f(1) if self.by_singletons else self.frequencies.sum() + self.tail
        if not self.matched:
            raise Undefined("There are no singletons to scale the model to.")
        # Shapes are searched as ln(1 + shape), and scales as ln b.
        self.ends = math.log1p(max(method.min_shape, SHAPES[0])), math.log1p(SHAPES[1])
        self.profile = cache(self._profile)
        inner = minimize_scalar(
            lambda u: -self.profile(u)[0], bounds=self.ends, options={"xatol": 1e-7}
        )
        self.best: float = max([*self.ends, inner.x], key=lambda u: self.profile(u)[0])

    def log_likelihood(self, u: float, log_b: Floats) -> Floats:
        model = self.family(math.expm1(u), np.exp(log_b)[:, None])
        total = self._fitted(model)[:, 0]
        own = (model.log_seen(self.counts, self.effort) - np.log(total)[:, None]) @ self.frequencies
        if self.tail and self.top:
            below = model.seen_up_to(self.top, self.effort)[:, 0] / total
            own += self.tail * np.log(np.maximum(1 - below, 1e-14))
        return np.where(total > 1e-290, own, -1e300)

    def _fitted(self, model: Gamma) -> Floats:
        if self.method.max_count and self.top:
            return np.maximum(model.seen_up_to(self.top, self.effort), 1e-300)
        return np.maximum(model.found(self.effort), 1e-300)

    def _profile(self, u: float) -> tuple[float, float]:
        most = math.log(self.sample.effort * self.sample.species) + max(u, 0) + 3
        log_b = peak(partial(self.log_likelihood, u), -10, most)
        return float(self.log_likelihood(u, np.array([log_b]))[0]), log_b

    def _limits(self, z: float) -> list[list[tuple[float, float]]]:
        """The parameters at the likelihood's limits: along the profile, then across it."""
        from scipy.optimize import brentq

        top, log_b = self.profile(self.best)

        def edge(height: Callable[[float], float], start: float, end: float) -> float:
            def excess(x: float) -> float:
                return math.sqrt(2 * max(top - height(x), 0)) - z

            return end if excess(end) <= 0 else float(brentq(excess, start, end, xtol=1e-6))

        def across(x: float) -> float:
            return float(self.log_likelihood(self.best, np.array([x]))[0])

        shapes = [edge(lambda u: self.profile(u)[0], self.best, end) for end in self.ends]
        return [
            [(u, self.profile(u)[1]) for u in shapes],
            [(self.best, edge(across, log_b, log_b + step)) for step in (-5, 5)],
        ]

    def _scaled(self, quantity: Callable[[Gamma], Floats], u: float, log_b: float) -> Floats:
        model = self.family(math.expm1(u), np.exp([log_b]))
        modelled = self._singletons(model) if self.by_singletons else self._fitted(model)
        return self.matched * quantity(model) / np.maximum(modelled, 1e-200)

    def _singletons(self, model: Gamma) -> Floats:
        return model.seen_up_to(1, self.effort)

    def estimate(
        self, quantity: Callable[[Gamma], Floats], confidence: Confidence
    ) -> tuple[Floats, Floats, Floats]:
        """A number of species, and the distances to its lower and upper limits."""
        at = partial(self._scaled, quantity)
        value = at(self.best, self.profile(self.best)[1])
        below, above = log_normal_margins(value, value / math.sqrt(self.matched), confidence)
        for pair in self._limits(confidence.z):
            shifts = np.array([at(*parameters) - value for parameters in pair])
            below = np.hypot(below, shifts.min(axis=0, initial=0))
            above = np.hypot(above, shifts.max(axis=0, initial=0))
        return value, below, above

    def labelled(self, found: Estimate) -> Estimate:
        singletons = self._scaled(self._singletons, self.best, self.profile(self.best)[1])[0]
        note = misfit(self.sample, singletons)
        return Estimate.of(found.value, found.low, found.high, note, shape=math.expm1(self.best))
