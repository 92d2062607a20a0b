"""What a sample says about the rates of its community, and the integrals over them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import softmax

from unseen.arrays import Floats
from unseen.methods.mixture import grid, priors
from unseen.methods.mixture.fit import Binned, Fits, fit
from unseen.methods.mixture.intervals import quantiles
from unseen.sample import Sample

NEGLIGIBLE = 1e-4  # of the weight
FAR = np.exp(-grid.RATES) * -np.expm1(-30 * grid.RATES)  # new species in 30 times the effort
SMOOTHED = 4  # counts up to this are taken from the model when a share needs the sample's size


@dataclass(frozen=True, eq=False)
class Posterior:
    """The fitted shapes that have any weight. The first axis of each array is the shape."""

    weights: Floats
    species: Floats  # at each rate of the grid
    spread: Floats  # directions × rates: independent standard deviations of `species`
    size_spread: Floats  # directions: how the size that the shape expects varies with them
    sizes: Floats  # the size that each shape expects

    @cached_property
    def mean(self) -> Floats:
        """The one intensity from which every value comes, so that no two answers disagree."""
        return self._central @ self.species

    @cached_property
    def size(self) -> float:
        """The sample's size, with the individuals that a filter is inferred to have removed."""
        return float(self._central @ self.sizes)

    @cached_property
    def _central(self) -> Floats:
        """Weights that discount the shapes whose far prediction strays from the rest.

        They bring values near the posterior median: an unlikely shape cannot drag them.
        """
        far = np.log(self.species @ FAR + 1e-100)
        weights = self.weights / (1 + ((far - self.weights @ far) / 0.3) ** 2)
        return np.asarray(weights / weights.sum())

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


def posteriors(samples: Sequence[Sample]) -> list[Posterior]:
    data = Binned.of(samples, priors.PRECISION, priors.LOCALITY)
    fits: list[Fits] = []
    for family in priors.FAMILIES:
        fits.append(fit(family, data, fits[0].log_evidence.max(axis=1) if fits else None))
    return average(samples, fits, np.concatenate([family.weights for family in priors.FAMILIES]))


def average(samples: Sequence[Sample], fits: Sequence[Fits], prior: Floats) -> list[Posterior]:
    """Weigh the fitted shapes by their prior weight and tempered evidence."""
    evidence = np.hstack([f.log_evidence for f in fits])
    evidence = priors.TEMPER * evidence + np.log(prior)
    evidence[[s.units is not None for s in samples], 1:] += np.log(priors.INCIDENCE_DOUBT)
    weights = softmax(evidence, axis=1)
    species = np.hstack([f.species for f in fits])
    most = max(f.spread.shape[2] for f in fits)
    spread = np.zeros((*weights.shape, most, grid.RATES.size))
    first = 0
    for f in fits:
        _, members, directions, _ = f.spread.shape
        spread[:, first : first + members, :directions] = f.spread
        first += members
    kept = weights > NEGLIGIBLE
    return [
        _posterior(sample, weights[at, keep], species[at, keep], spread[at, keep])
        for at, (sample, keep) in enumerate(zip(samples, kept, strict=True))
    ]


def _posterior(sample: Sample, weights: Floats, species: Floats, spread: Floats) -> Posterior:
    weights = weights / weights.sum()
    smoothed = max(sample.min_count - 1, min(SMOOTHED, sample.censored_above or SMOOTHED))
    rare = sample.counts <= smoothed
    common = sample.size - int(sample.counts[rare] @ sample.frequencies[rare])
    individuals = _individuals(sample.units, smoothed)
    sizes = common + species @ individuals
    size_spread = spread @ individuals / sizes[:, None]
    if sample.min_count > 1:
        return Posterior(weights, species, spread, size_spread, sizes)
    scale = sample.size / sizes  # so that no shape predicts more new species than individuals
    return Posterior(
        weights,
        species * scale[:, None],
        spread * scale[:, None, None],
        size_spread,
        sizes * scale,
    )


@lru_cache(maxsize=256)
def _individuals(units: int | None, up_to: int) -> Floats:
    """What a species of each rate is expected to add to the counts up to `up_to`."""
    counts = np.arange(1.0, up_to + 1)
    return counts @ grid.between(counts[:, None], counts[:, None], grid.RATES, 1, units)
