"""The closed-form richness estimators. Each gives u, the number of unseen species."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from unseen.arrays import Bools, Floats
from unseen.data.sample import Sample
from unseen.methods import settings
from unseen.methods.histograms import Histograms
from unseen.methods.numerics import resample
from unseen.methods.numerics.cooccurrence import has_units, pair_counts, presences
from unseen.methods.richness.closed_form import ClosedForm, Sums


def _positive(x: Sums) -> Sums:
    return np.where(x.real > 0, x, 0)


def _pairs(f1: Sums, f2: Sums) -> Sums:
    return np.asarray(np.where(f2.real > 0, f1**2 / f2, f1 * (f1 - 1)) / 2)


class Chao1(ClosedForm):
    """u = (n-1)/n × f1²/(2 f2), or the bias-corrected form where f2 = 0. A lower bound."""

    name = "chao1"
    citation = "Chao (1984)"
    for_incidence = False
    scaled: ClassVar[bool] = True

    def factor(self, h: Histograms) -> Floats:
        return 1 - self.scaled / h.effort

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        return self.factor(h) * _pairs(sums[0], sums[1])


class Chao2(Chao1):
    """Chao1's formula on units."""

    name = "chao2"
    aliases = ("chao1",)
    citation = "Chao (1987)"
    for_abundance, for_incidence = False, True


class Chao1984(Chao1):
    """u = f1²/(2 f2), as first published."""

    name = "chao1-1984"
    scaled = False


class Chao1Corrected(Chao1):
    """u = (n-1)/n × f1(f1-1)/(2(f2+1)). Its usual variance has no small term unless f2 = 0."""

    name = "chao1-bc"
    citation = "Chao (2005)"

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        f1, f2 = sums
        return np.asarray(self.factor(h) * f1 * (f1 - 1) / (2 * (f2 + 1)))

    def keeps_small_term(self, h: Histograms) -> Bools:
        return np.equal(h.f(2), 0)


class Chao2Corrected(Chao1Corrected):
    """The bias-corrected formula on units."""

    name = "chao2-bc"
    aliases = ("chao1-bc",)
    for_abundance, for_incidence = False, True


class Chao1Vegan(Chao1Corrected):
    """u = f1(f1-1)/(2(f2+1)), which vegan and scikit-bio report as Chao1."""

    name = "chao1-vegan"
    scaled = False


class ImprovedChao1(Chao1):
    """Chao1 + f3/(4 f4) × max(f1 - f2 f3/(2 f4), 0). A zero f4 is taken as 1."""

    name = "ichao1"
    citation = "Chiu, Wang, Walther and Chao (2014)"
    counts_needed = 4

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        f1, f2, f3, f4 = sums
        ratio = f3 / np.where(f4.real > 0, f4, 1) * np.where(h.incidence, 1 - 3 / h.effort, 1)
        lost = f2 * ratio / 2 / np.where(h.incidence, self.factor(h), 1)
        return np.asarray(super().unseen(sums, h) + ratio / 4 * _positive(f1 - lost))


class ImprovedChao2(ImprovedChao1):
    """Chao2 + (T-3)/(4T) × Q3/Q4 × max(Q1 - (T-3)/(2(T-1)) × Q2 Q3/Q4, 0)."""

    name = "ichao2"
    aliases = ("ichao1",)
    for_abundance, for_incidence = False, True


@dataclass(frozen=True)
class Homogeneous(ClosedForm):
    """The rare species, seen at most `cutoff` times, divided by their coverage C.

    C = 1 - f1/n_rare; for incidence, f1 is scaled as in Chao and Jost's coverage.
    """

    name = "homogeneous"
    citation = "Darroch and Ratcliff (1980)"
    order: ClassVar[int] = 0  # how many times the variation among species is estimated
    cutoff: int = settings.whole(10, least=2, most=1000)

    @property
    def counts_needed(self) -> int:
        return self.cutoff

    def terms(self, h: Histograms) -> Sequence[Floats | Bools]:
        x, rare = h.counts, h.counts <= self.cutoff
        return [x == 1, x == 2, rare, rare * x, rare * x * (x - 1)]

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        f1, f2, rare, size, pairs = sums
        others = (h.effort - 1) * _pairs(f1, f2)
        missing = f1 / size * np.where(h.incidence, others / (others + f1), 1)
        cover = 1 - missing
        repeat = pairs / (size * (size - 1)) / np.where(h.incidence, 1 - 1 / h.effort, 1)
        spread = _positive(rare / cover * repeat - 1) * (self.order > 0)
        if self.order == 2:
            spread = np.where(
                h.incidence,
                _positive((rare + f1 * spread) / cover * repeat - 1),
                spread * (1 + missing / cover * pairs / (size - 1)),
            )
        unseen = np.where(pairs.real > 0, (rare * missing + f1 * spread) / cover, np.nan)
        return np.where(f1.real > 0, unseen, 0)


class ACE(Homogeneous):
    """The homogeneous estimate + f1 γ²/C.

    γ² = S_rare/C × Σ x(x-1) f_x / (n_rare (n_rare-1)) - 1, and at least 0.
    """

    name = "ace"
    citation = "Chao and Lee (1992)"
    for_incidence = False
    order = 1


class ACE1(ACE):
    """ACE with γ² raised by the factor 1 + (1-C)/C × Σ x(x-1) f_x / (n_rare-1)."""

    name = "ace1"
    order = 2


class ICE(ACE):
    """ACE's formula on units, with the sum in γ² scaled by T/(T-1)."""

    name = "ice"
    aliases = ("ace",)
    citation = "Lee and Chao (1994)"
    for_abundance, for_incidence = False, True


class ICE1(ICE):
    """ICE with γ² estimated again, from ICE's own total of infrequent species."""

    name = "ice1"
    aliases = ("ace1",)
    order = 2


class Jackknife1(ClosedForm):
    """u = f1 (n-1)/n. `se_units` is the error from leaving out each unit, where they are known."""

    name = "jackknife1"
    citation = "Burnham and Overton (1978)"
    counts_needed = 1

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        return np.asarray(sums[0] * (1 - 1 / h.effort))

    def se_units(self, sample: Sample) -> float:
        """√((T-1) × the variance of the units' own singletons) (Heltshe and Forrester 1983)."""
        if not has_units(sample):
            return math.nan
        species, unit = presences(sample)
        _, own = np.unique(unit[np.bincount(species)[species] == 1], return_counts=True)
        return math.sqrt((1 - 1 / sample.effort) * (own @ own - own.sum() ** 2 / sample.effort))


class Jackknife2(ClosedForm):
    """u = f1 (2n-3)/n - f2 (n-2)²/(n(n-1)), and at least 0."""

    name = "jackknife2"
    citation = "Burnham and Overton (1978)"

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        n = h.effort
        return np.asarray(sums[0] * (2 - 3 / n) - sums[1] * (n - 2) ** 2 / (n * (n - 1)))


class Bootstrap(ClosedForm):
    """u = Σ f_x (1 - x/n)^n. `se_units` is the error from resampling units, where known."""

    name = "bootstrap"
    citation = "Smith and van Belle (1984)"
    counts_needed = 20

    def terms(self, h: Histograms) -> Sequence[Floats]:
        return [resample.missed_on_resampling(h.counts, h.effort[:, None])]

    def unseen(self, sums: Sums, h: Histograms) -> Sums:
        return np.asarray(sums[0])

    def se_units(self, sample: Sample) -> float:
        if sample.units is None or not (pairs := pair_counts(sample)):
            return math.nan
        missed = sample.frequencies @ resample.missed_on_resampling(sample.counts, sample.effort)
        both = pairs[1] @ resample.missed_on_resampling(pairs[0], sample.effort)
        return math.sqrt(max(float(both - missed**2), 0))
