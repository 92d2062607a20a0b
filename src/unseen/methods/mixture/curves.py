"""Curves over total effort: rarefaction up to the sample, joined to the prediction beyond it."""

import numpy as np

from unseen.arrays import Floats
from unseen.data.sample import Sample
from unseen.methods.base import Confidence, Estimate, Undefined
from unseen.methods.diversity import rarefaction
from unseen.methods.diversity.chao import Chao
from unseen.methods.mixture import grid
from unseen.methods.mixture.community import FARTHEST, Community
from unseen.methods.numerics.censoring import for_sums


def species(community: Community, times: int, size: Floats, confidence: Confidence) -> Estimate:
    """The species seen at least `times` times.

    Like rarefaction's, the interval describes a fresh sample of each size, so that curves can be
    compared: it is that of the part already seen, combined with that of the prediction.
    """
    sample, effort = community.completed, community.effort
    within, extra = size.clip(max=effort), (size - effort).clip(0)
    seen = rarefaction.accumulation(sample, within, confidence, times)
    down, up = (seen.value - seen.low) ** 2, (seen.high - seen.value) ** 2
    if times == 1 and sample.units is None and not sample.censored:
        down = up = confidence.z**2 * _sampling_variance(community, within, seen)
    value = seen.value
    if extra.any():
        if times == 1:
            added = community.new_species(extra, confidence.tails)
            # A sample that is rich by chance also predicts more.
            later = community.discovery(extra) * grid.MISSED @ community.posterior.mean
            together = 2 * confidence.z**2 * later
        else:
            added, together = promoted(community, times, extra, confidence), np.zeros(extra.size)
        down = down + together + (added.value - added.low) ** 2
        up = up + together + (added.high - added.value) ** 2
        value = value + added.value
    if times < community.sample.min_count:
        inferred = community.inferred(confidence.tails)
        down = down + ((inferred.value - inferred.low) * within / effort) ** 2
        up = up + ((inferred.high - inferred.value) * within / effort) ** 2
    most = size / times if sample.units is None else np.inf
    least = size.clip(max=1) * (times == 1 and sample.units is None)
    low, high = (value - np.sqrt(down)).clip(least), (value + np.sqrt(up)).clip(max=most)
    return Estimate.of(np.minimum(value, most), low, high, seen.notes)


def _sampling_variance(community: Community, size: Floats, seen: Estimate) -> Floats:
    """The variance of rarefied richness S(m) over samples from this one community.

    With g(x) the chance that a species stays in, it is Σ f_x g(x)² - (2 S(m) - S(2m)), less
    (m S'(m))²/n since n is fixed. Colwell's variance takes the list of species as random too, and
    is several times as large; a twentieth of it is the floor for this noisy difference.
    """
    sample, n = community.completed, community.effort
    counts, frequencies = for_sums(sample)
    m = size.round()
    kept = rarefaction.seen(counts[:, None], m, n)
    doubled = frequencies @ rarefaction.seen(counts[:, None], (2 * m).clip(max=n), n)
    doubled += community.discovery((2 * m - n).clip(0)) @ community.posterior.mean
    slope = frequencies @ rarefaction.uncovered(counts, m.clip(max=n - 1), n) / n
    variance = frequencies @ (kept * (kept - 2)) + doubled - (m * slope) ** 2 / n
    return np.maximum(variance, seen.more["se"] ** 2 / 20)


def promoted(community: Community, times: int, extra: Floats, confidence: Confidence) -> Estimate:
    """The species that reach `times` in each extra effort.

    Those with a count x now have rates in proportion to the intensity times the chance of x.
    """
    sample = community.completed
    if times > min(grid.LAST_COUNT, sample.censored_above + 1 if sample.censored else np.inf):
        raise Undefined(
            f"Predictions need every count below {times}, and reach {grid.LAST_COUNT} at most."
        )
    units, ratio = sample.units, extra[:, None] / community.effort
    below = sample.counts < times
    counts = sample.counts[below]
    expected = grid.tabulate(lambda r: grid.exactly(counts, r, units), times)
    scale = sample.frequencies[below] / (expected @ community.posterior.mean).clip(1e-300)

    def kernel(rates: Floats) -> Floats:
        now = scale[:, None] * grid.exactly(counts, rates, units)
        reached = np.exp(-rates) * grid.at_least(times, rates, ratio, units)
        for count, weight in zip(counts, now, strict=True):
            live = weight > 1e-9 * weight.max()
            reached[:, live] += weight[live] * grid.at_least(
                times - count, rates[live], ratio, units
            )
        return reached

    return community.predict(grid.tabulate(kernel, times), extra, confidence.tails, new=False)


def hill_number(
    community: Community, completed: Sample, q: float, size: Floats, confidence: Confidence
) -> Estimate:
    """Orders above 0 rest on the common species, for which Chao's estimators need no model.

    Beyond the sample they are held to the species that the model expects, which they cannot pass.
    After a filter, the interval spans those of the fewest and the most species that it removed.
    """
    found = Chao().diversity(completed, np.array([q]), size, confidence)
    extra = (size - community.effort).clip(0, FARTHEST * community.effort)
    expected = community.completed.species + community.discovery(extra) @ community.posterior.mean
    value = np.minimum(found.value, expected)
    low = found.low * (value / found.value.clip(1e-300))  # it falls with the value
    found = Estimate.of(value, low, found.high, found.notes)
    found = found.within(*rarefaction.limits(completed, size))
    if community.sample.min_count == 1:
        return found
    inferred = community.inferred(confidence.tails)
    fewest, most = (
        Chao().diversity(community.completed_by(factor), np.array([q]), size, confidence)
        for [factor] in np.array([inferred.low, inferred.high]) / inferred.value.clip(1e-9)
    )
    low, high = np.fmin(found.low, fewest.low), np.fmax(found.high, most.high)
    return Estimate.of(found.value, low, high, found.notes)


def coverage(community: Community, size: Floats, confidence: Confidence) -> Estimate:
    """Below the sample this is rarefied coverage, scaled to end at the model's."""
    effort = community.effort
    later = community.coverage((size - effort).clip(0), confidence)
    value, low, high = later.value, later.low, later.high
    if (size >= effort).all():
        return Estimate.of(value, low, high)
    share = share_of_coverage(community, size)
    rarefied = rarefaction.coverage(community.completed, size.clip(max=effort - 1), confidence)
    value = value * share
    low = np.minimum(low * share, value - (rarefied.value - rarefied.low) * (size < effort))
    high = np.maximum(high * share, value + (rarefied.high - rarefied.value) * (size < effort))
    return Estimate.of(value, low.clip(0), high.clip(max=1), rarefied.notes)


def share_of_coverage(community: Community, size: Floats) -> Floats:
    """The coverage at each size as a share of the sample's own, and 1 beyond the sample."""
    sample, effort = community.completed, community.effort
    if sample.species == sample.size:
        return (size / effort).clip(max=1)
    share, below = np.ones(size.size), size < effort - 1
    if below.any():
        counts, frequencies = for_sums(sample)
        uncovered = frequencies @ rarefaction.uncovered(counts, size[below], effort)
        share[below] = ((sample.size - uncovered) / (sample.size - sample.f(1))).clip(0, 1)
    return share
