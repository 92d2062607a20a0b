"""What a sample says about the rates of its community, and the integrals over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from unseen.arrays import Floats, Ints
from unseen.data.sample import Sample
from unseen.methods.mixture import grid
from unseen.methods.mixture.laplace import Binned, fit
from unseen.methods.mixture.prior import Prior
from unseen.methods.mixture.quantiles import quantiles

NEGLIGIBLE = 1e-4  # of the weight
FAR = grid.discovered(30)
SMOOTHED = 4  # counts up to this are taken from the model when a share needs the sample's size


@dataclass(frozen=True, eq=False)
class Posterior:
    """The fitted shapes that have any weight. The first axis of each array is the shape."""

    prior: Prior
    shapes: Ints  # their places in the prior
    weights: Floats  # for intervals
    central: Floats  # the weights for values
    species: Floats  # at each rate of the grid
    spread: Floats  # directions × rates: independent standard deviations of `species`
    size_spread: Floats  # directions: how the size that the shape expects varies with them
    sizes: Floats  # the size that each shape expects

    @cached_property
    def mean(self) -> Floats:
        """The one intensity from which every value comes, so that no two answers disagree."""
        return self.central @ self.species

    @cached_property
    def size(self) -> float:
        """The sample's size, with the individuals that a filter is inferred to have removed."""
        return float(self.central @ self.sizes)

    def limits(
        self,
        kernel: Floats,
        levels: Sequence[float],
        error: Floats,
        whole: Floats | None = None,
        grain: Floats | None = None,
    ) -> Floats:
        """Quantiles (levels × points) of sums over species, whose `kernel` is points × rates.

        Args:
            error: The variance that the model's own error adds, on the log or logit scale.
            whole: If each sum is a part of so many individuals, their number.
            grain: What one species adds to each sum, if not 1.
        """
        grain = np.ones(len(kernel)) if grain is None else grain
        means = (kernel @ self.species.T).clip(1e-100)
        deviations = (self.spread @ kernel.T).transpose(2, 0, 1) / means[..., None]
        most = np.full(len(kernel), np.inf)
        if whole is not None:
            # The sample's size is known, so only the shape's share of it is uncertain.
            most = whole.clip(1e-9)
            means = means * (self.size / self.sizes)
            rest = (1 - means / most[:, None]).clip(1e-12)
            deviations = (deviations - self.size_spread) / rest[..., None]
        variances = (deviations**2).sum(axis=2).clip(max=9) + error[:, None]
        found = quantiles(
            np.array(levels), self.weights, means / grain[:, None], variances, most / grain
        )
        return found * grain


def central(weights: Floats, far: Floats) -> Floats:
    """Weights that discount the shapes (the last axis) whose far prediction strays from the rest.

    They bring values near the posterior median: an unlikely shape cannot drag them.
    """
    logs = np.log(far + 1e-100)
    weights = weights / (1 + ((logs - (weights * logs).sum(-1, keepdims=True)) / 0.3) ** 2)
    return np.asarray(weights / weights.sum(-1, keepdims=True))


def posteriors(samples: Sequence[Sample], prior: Prior) -> list[Posterior]:
    """Fit each sample. One whose singletons no shape explains is fitted to its lowest counts."""
    found = _fitted(samples, prior, prior.locality, SMOOTHED)
    odd = [at for at, sample in enumerate(samples) if _misses_singletons(sample, found[at])]
    if odd:
        again = [samples[at] for at in odd]
        locality = np.hypot([sample.species**-0.5 for sample in again], prior.precision)
        refitted = _fitted(again, prior, locality, smoothed=2)
        for at, posterior in zip(odd, refitted, strict=True):
            found[at] = posterior
    return found


def _misses_singletons(sample: Sample, posterior: Posterior) -> bool:
    expected = float(_individuals(sample.units, 1) @ posterior.mean)
    variance = expected + 1 + (posterior.prior.error_floor * expected) ** 2
    return (
        sample.min_count == 1
        and (sample.f(1) - expected) ** 2 > posterior.prior.misfit**2 * variance
    )


def _fitted(
    samples: Sequence[Sample], prior: Prior, locality: ArrayLike, smoothed: int
) -> list[Posterior]:
    """Fit every shape, and weigh each by its prior weight and tempered evidence."""
    data = Binned.of(samples, prior.precision, locality)
    curves = fit(prior.families[0], data)
    humps = fit(prior.families[1], data, to_beat=curves.log_evidence.max(axis=1))
    missing = curves.spread.shape[2] - humps.spread.shape[2]
    humps = humps._replace(spread=np.pad(humps.spread, [(0, 0), (0, 0), (0, missing), (0, 0)]))
    evidence, species, spread = map(np.hstack, zip(curves, humps, strict=True))
    evidence = prior.temper * evidence + np.log([shape.weight for shape in prior.shapes])
    weights = softmax(evidence, axis=1)
    from_field = [s.units is not None and s.f(s.min_count) > 0 for s in samples]
    evidence[from_field, 1:] += np.log(prior.incidence_doubt)
    for_values = softmax(evidence, axis=1)
    return [
        _posterior(
            sample,
            prior,
            np.flatnonzero(kept),
            weights[at, kept],
            for_values[at, kept],
            species[at, kept],
            spread[at, kept],
            smoothed,
        )
        for at, (sample, kept) in enumerate(zip(samples, weights > NEGLIGIBLE, strict=True))
    ]


def _posterior(
    sample: Sample,
    prior: Prior,
    shapes: Ints,
    weights: Floats,
    for_values: Floats,
    species: Floats,
    spread: Floats,
    smoothed: int,
) -> Posterior:
    weights, for_values = (
        weights / weights.sum(),
        central(for_values / for_values.sum(), species @ FAR),
    )
    smoothed = max(sample.min_count - 1, min(smoothed, sample.censored_above or smoothed))
    rare = sample.counts <= smoothed
    common = sample.size - int(sample.counts[rare] @ sample.frequencies[rare])
    individuals = _individuals(sample.units, smoothed)
    sizes = common + species @ individuals
    size_spread = spread @ individuals / sizes[:, None]
    if sample.min_count > 1 or sample.units is not None:  # the size is not fixed in advance
        return Posterior(prior, shapes, weights, for_values, species, spread, size_spread, sizes)
    scale = sample.size / sizes  # so that no shape predicts more new species than individuals
    return Posterior(
        prior,
        shapes,
        weights,
        for_values,
        species * scale[:, None],
        spread * scale[:, None, None],
        size_spread,
        sizes * scale,
    )


@lru_cache(maxsize=256)
def _individuals(units: int | None, up_to: int) -> Floats:
    """What a species of each rate is expected to add to the counts up to `up_to`."""
    counts = np.arange(1.0, up_to + 1)
    return counts @ grid.exactly(counts, grid.RATES, units)
