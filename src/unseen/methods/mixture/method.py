"""The default method: every answer is an integral over one fitted intensity of rates."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.errors import OptionError, option
from unseen.methods.base import Confidence, Estimate, Method
from unseen.methods.diversity.chao import Chao
from unseen.methods.mixture import curves, grid, planning
from unseen.methods.mixture.community import Community
from unseen.methods.mixture.fit import Fit
from unseen.methods.mixture.posterior import posteriors
from unseen.methods.mixture.prior import DEFAULT_PRIOR, Prior

CHUNK = 32  # samples fitted together: more would spill out of the processor's cache


@dataclass(frozen=True)
class Mixture(Method):
    """Species have rates r, their expected counts in the sample, with intensity exp g(log r).

    The number seen k times is Poisson with mean ∫ Pois(k; r), or for incidence
    ∫ Binomial(k; T, 1 - e^(-r/T)). Smooth and even shapes of g are fitted and averaged by their
    evidence. In t times the effort, ∫ e^-r (1 - e^-rt) new species are expected (Good and Toulmin
    1956; Efron and Thisted 1976), and the other answers are integrals of the same kind.
    """

    name = "mixture"
    citation = "a Poisson mixture (Efron and Thisted 1976), averaged over shapes by their evidence"
    needs_singletons = False

    prior: Prior = DEFAULT_PRIOR

    def __post_init__(self) -> None:
        if not isinstance(self.prior, Prior):
            raise OptionError(f"{option('prior')} takes an unseen.methods.Prior.")

    def objection(self, sample: Sample) -> str | None:
        if sample.species and sample.min_count > grid.LAST_COUNT / 2:
            return "Too many of the low counts were filtered out to say anything of rare species."
        return super().objection(sample)

    def fit(self, samples: Sequence[Sample]) -> list[Sample]:
        """A fit that is given stands, unless this method has a prior of its own."""
        own = self.prior != DEFAULT_PRIOR
        kept = [
            isinstance(s, Fit) and not (own and s.posterior.prior != self.prior) for s in samples
        ]
        fresh = iter(self.refit([s for s, stands in zip(samples, kept, strict=True) if not stands]))
        return [s if stands else next(fresh) for s, stands in zip(samples, kept, strict=True)]

    def refit(self, samples: Sequence[Sample]) -> list[Sample]:
        able = [sample for sample in samples if not self.objection(sample)]
        chunks = (able[at : at + CHUNK] for at in range(0, len(able), CHUNK))
        found = dict(zip(able, chain(*(posteriors(c, self.prior) for c in chunks)), strict=True))
        return [Fit.of(s, found[s]) if s in found else s for s in samples]

    def community(self, sample: Sample) -> Community:
        [fit] = self.fit([sample])
        assert isinstance(fit, Fit)
        return fit.community

    def effort(self, sample: Sample) -> float:
        return sample.effort if sample.min_count == 1 else self.community(sample).effort

    def new_species(self, sample: Sample, extra: Floats, confidence: Confidence) -> Estimate:
        community = self.community(sample)
        return community.noted(community.new_species(extra, confidence.tails), extra)

    def new_rare_species(
        self, sample: Sample, extra: Floats, times: Sequence[range], confidence: Confidence
    ) -> Estimate:
        community = self.community(sample)
        found = community.new_rare_species(extra, times, confidence.tails)
        return community.noted(found, extra.repeat(len(times)))

    def richness(self, samples: Sequence[Sample], confidence: Confidence) -> Estimate:
        """Chao's lower limit holds for every community, and stands where it is the higher."""
        samples = self.fit(samples)
        found = Estimate.join(self.community(s).richness(confidence.level) for s in samples)
        able = np.array([not Chao().objection(s) and s.effort > 1 for s in samples])
        if able.any():
            strict = Confidence(1 - self.prior.lower_tail * (1 - confidence.level))
            chao = Chao().richness(list(compress(samples, able)), strict)
            found.low[able] = np.fmax(found.low[able], chao.low).clip(max=found.value[able])
        return found

    def coverage(self, sample: Sample, size: Floats, confidence: Confidence) -> Estimate:
        community = self.community(sample)
        return community.noted(
            curves.coverage(community, size, confidence), size - community.effort
        )

    def seen_at_least(
        self, sample: Sample, times: int, size: Floats, confidence: Confidence
    ) -> Estimate:
        community = self.community(sample)
        found = curves.species(community, times, size, confidence)
        return community.noted(found, size - community.effort)

    def newly_passing(self, sample: Sample, extra: Floats, confidence: Confidence) -> Estimate:
        return curves.promoted(self.community(sample), sample.min_count, extra, confidence)

    def diversity(
        self, sample: Sample, q: Floats, size: Floats, confidence: Confidence
    ) -> Estimate:
        community, limit = self.community(sample), np.isinf(size)
        [completed] = Chao().fit([community.completed])  # one draw serves every order

        def of_order(order: float) -> Estimate:
            if order:
                found = curves.hill_number(community, completed, order, size, confidence)
                return community.noted(found)
            found = self.seen_at_least(sample, 1, np.where(limit, 0, size), confidence)
            return self.richness([sample], confidence).where(limit, found) if limit.any() else found

        return Estimate.join(map(of_order, q))

    def size_for_coverage(
        self, sample: Sample, coverage: Floats, confidence: Confidence
    ) -> Estimate:
        community = self.community(sample)
        return community.noted(planning.size_for_coverage(community, coverage, confidence))

    def extra_for_species(self, sample: Sample, new: Floats, confidence: Confidence) -> Estimate:
        community = self.community(sample)
        return community.noted(planning.extra_for_species(community, new, confidence))
