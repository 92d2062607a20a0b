"""The chance that more sampling at a site finds a species so far known only from other sites.

A species seen once at a site is an example of one that was missing until the last draw. So the
survey holds its own evidence. Among pairs of a site and a species that look alike from the other
sites, the mean rate m of those not seen is P(1) / P(0) (Robbins 1956). With gamma rates of scale θ,

    P(x + 1) / P(x) = (m + x θ) / (x + 1),  and the chance in t times the effort is
    1 - (1 + t θ)^(-m/θ).

For incidence in T units the rates are beta, and the ratio has the factor (T - x) / (T - x θ).
log m and logit θ are regressed on what the other sites say, from the cells that hold 0 to 3.

Part of a site's likeness to others belongs to the few units or clumps that happened to be drawn.
So the chance is mixed with that of a second fit, which takes no account of likeness.

The regression errs, so a share of each site's rate is spread evenly over its missing species, and
m has a variance v m², which adds v m to θ. Both keep the finds that a little more effort expects.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, expit

from unseen.arrays import Bools, Floats, Ints

Signs: TypeAlias = NDArray[Any]  # by sign, site and species

MOST = 3  # the largest count that is fitted
MOST_FITTED = 40_000  # cells of each count, beyond which they are taken at even steps
POWERS = (4, 16)  # of the likeness of two sites, for a wide and a narrow neighbourhood
# The prior for the slopes of log m, in the order of `_signs`, with likeness and without.
NEAR = (-2.5, 0.1, 0, -0.25, 0.2, 0.1, 0.55, 0.2, 0.15, -0.1)
FAR = (-2.5, 0.1, 0.75, -0.25, 0.2, 0.1)
SPREAD = 0.2  # of each slope, and of each site's own level
LUCKY_UNITS, LUCKY_CLUMPS = 2, 0.3  # the second fit's weight is 2 / (2 + T), or in clumps 0.3
EVEN, DOUBT = 0.08, 0.1  # that share, and v


class Rates(NamedTuple):
    """m and θ, by site and species."""

    rate: Floats
    scale: Floats


@dataclass(frozen=True)
class Absences:
    """By site: the units (infinite for abundance), the far fit's weight, and a factor on m."""

    near: Rates
    far: Rates
    units: Floats
    luck: Floats
    boost: Floats

    @classmethod
    def fit(cls, counts: Floats, units: Floats, clumped: Bools) -> "Absences":
        """From a table of sites by species, in which each species is somewhere."""
        signs = np.empty((len(NEAR), *counts.shape), np.float32)
        for at, sign in enumerate(_signs(counts)):
            signs[at] = sign
        near = _regress(signs, counts, units, NEAR)
        luck = np.where(clumped, LUCKY_CLUMPS, LUCKY_UNITS / (LUCKY_UNITS + units))
        far = _regress(signs[: len(FAR)], counts, units, FAR) if luck.any() else near
        # A species that came in one clump is no singleton, the less so the higher the counts run.
        boost = np.sqrt(((counts > 0).sum() + 1) / ((counts == 1).sum() + 1))
        return cls(near, far, units, luck, np.where(clumped, boost, 1))

    def chances(self, site: int, absent: Ints, ratio: float) -> Floats:
        """For all the species that a site lacks, in `ratio` times the effort so far."""

        def by(fit: Rates) -> Floats:
            rate = self.boost[site] * fit.rate[site, absent].astype(float)
            rate += EVEN * (rate.sum() / max(rate.size, 1) - rate)
            scale, units = fit.scale[site, absent] + DOUBT * rate, self.units[site]
            shape = rate / scale
            if np.isinf(units):
                return np.asarray(-np.expm1(-shape * np.log1p(ratio * scale)))
            rest = 1 + units / scale
            return np.asarray(-np.expm1(betaln(shape, rest + ratio * units) - betaln(shape, rest)))

        return np.asarray((1 - self.luck[site]) * by(self.near) + self.luck[site] * by(self.far))


def _regress(signs: Signs, counts: Floats, units: Floats, prior: tuple[float, ...]) -> Rates:
    from scipy.optimize import minimize

    most, size, below = (units - 1).clip(1, MOST), len(signs), np.arange(MOST)[:, None]
    site, species, weight = _cells(counts, most)
    x = signs[:, site, species].astype(float)
    centre = np.r_[0, x[1:].sum(axis=1) / max(site.size, 1)]
    x -= centre[:, None]
    passed, fitted = below < counts[site, species], below < most[site]
    share = below / units[site] * fitted  # of the units, already occupied
    usual = np.r_[prior, -0.3, np.zeros(size - 1 + len(counts))]
    spread = np.full(usual.size, SPREAD)
    spread[[0, size]], spread[size + 1 : 2 * size] = (3, 1.5), SPREAD / 2

    # The search is in steps that the finds make about equally steep, which saves most of them.
    finds = weight * passed[0] / 2
    steep = np.kron(np.diag([1, 0.2]), (x * finds) @ x.T) + np.diag(spread[: 2 * size] ** -2)
    turn = np.linalg.inv(np.linalg.cholesky(steep))
    stride = (np.bincount(site, finds, len(counts)) + SPREAD**-2) ** -0.5

    def placed(z: Floats) -> Floats:
        return np.asarray(usual + np.r_[z[: 2 * size] @ turn, stride * z[2 * size :]])

    def loss(z: Floats) -> tuple[float, Floats]:
        b = placed(z)
        rate = np.exp((b[:size] @ x + b[2 * size :][site]).clip(-40, 40))
        scale = expit((b[size : 2 * size] @ x).clip(-12, 12))
        top, rest = rate + below * scale, 1 - share * scale
        steps = top / (below + 1) * (1 - share) / rest * fitted
        tails = steps.cumprod(axis=0)[::-1].cumsum(axis=0)[::-1]  # P(more than x) / P(0)
        pull = weight * (tails / (1 + tails[0]) - passed)
        by_rate = (pull / top).sum(axis=0) * rate
        by_scale = (pull * (below / top + share / rest)).sum(axis=0) * scale * (1 - scale)
        slope = np.r_[x @ by_rate, x @ by_scale, np.bincount(site, by_rate, len(counts))]
        misfit = weight @ np.log((1 + tails[0]) / steps.prod(axis=0, where=passed))
        off = (b - usual) / spread
        slope += off / spread
        return misfit + off @ off / 2, np.r_[turn @ slope[: 2 * size], stride * slope[2 * size :]]

    b = placed(minimize(loss, np.zeros(usual.size), jac=True, method="L-BFGS-B", tol=1e-8).x)
    slopes = b[: 2 * size].reshape(2, size)
    rate, scale = (
        np.tensordot(slopes.astype(np.float32), signs, 1) - (slopes @ centre)[:, None, None]
    )
    return Rates(np.exp((rate + b[2 * size :, None]).clip(-40, 40)), expit(scale.clip(-12, 12)))


def _signs(counts: Floats) -> Iterator[Floats | float]:
    """What is known of each cell without looking at it."""
    held, sites = (counts > 0) * 1.0, len(counts)
    others, richness = held.sum(axis=0) - held, held.sum(axis=1, keepdims=True)
    totals = counts.sum(axis=1, keepdims=True)
    roots, shared = np.sqrt(counts / totals), held @ held.T
    spread = (others + 0.1) / sites
    common = ((roots.sum(axis=0) - roots).clip(0) + 0.1 * roots[roots > 0].min()) / sites
    yield from (1, np.log(spread), np.log(common), np.log1p(-others / sites))
    yield from (np.log((totals - counts).clip(1)), np.log1p(richness - held))

    def near(values: NDArray[Any], power: int) -> Floats:
        """The mean at other sites, weighted by Sørensen's index without the species in hand."""

        def weights(holding: int) -> Floats:  # so many of the two sites hold that species
            both = (richness + richness.T - holding).clip(1)
            alike = (2 * (shared - holding // 2) / both).clip(0.01) ** power
            np.fill_diagonal(alike, 0)
            return np.asarray(alike)

        def mean(has: Floats, lacks: Floats) -> Floats:
            return np.asarray(has @ values / (has @ held + lacks @ (1 - held)))

        one = weights(1)
        return np.where(held, mean(weights(2), one), mean(one, weights(0)))

    for values, usual in ((roots, common), (held, spread)):
        yield from (np.log(0.9 * near(values, power) + 0.1 * usual) for power in POWERS)


def _cells(counts: Floats, most: Floats) -> tuple[Ints, Ints, Floats]:
    """The site, species and weight of the cells to fit: those of species known elsewhere."""
    usable = ((counts > 0).sum(axis=0) > (counts > 0)) & (counts <= most[:, None])
    cells, weights = [], []
    for count in range(MOST + 1):
        every = np.flatnonzero(usable & (counts == count))
        some = min(every.size, MOST_FITTED)
        cells.append(every[np.linspace(0, every.size - 1, some).astype(np.int64)])
        weights.append(np.full(some, every.size / max(some, 1)))
    site, species = np.divmod(np.concatenate(cells), counts.shape[1])
    return site, species, np.concatenate(weights)
