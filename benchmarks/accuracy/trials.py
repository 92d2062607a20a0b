"""Trials: hide most of a collection, and keep what the hidden part holds as the truth."""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import binom

import unseen
from unseen.methods.numerics.censoring import spread_tail

RATIOS = (1, 2, 4, 9, 20, 49, 99)
UNIT_RATIOS = (1, 2, 4, 9, 19)
LEAST_SHOWN = 50  # individuals
LEAST_UNITS = 3


@dataclass(frozen=True)
class Trial:
    kind: str  # abundance, incidence or simulated
    domain: str
    study: str
    ratio: int
    sample: unseen.Sample
    extra: int
    new: Counter  # {times seen in the hidden part: new species}
    richness: int | None = None  # where the community is known


def from_histogram(histogram, domain, study, rng, repeats):
    """Show each individual with chance 1/(1+t)."""
    size = sum(count * species for count, species in histogram.items())
    for ratio in RATIOS:
        for _ in range(repeats if size / (1 + ratio) >= LEAST_SHOWN else 0):
            shown, new = Counter(), Counter()
            for count, species in histogram.items():
                kept = _thin(count, species, 1 / (1 + ratio), rng)
                new[count] = kept.pop(0, 0)
                shown.update(kept)
            sample = unseen.from_frequencies(shown)
            extra = size - sum(count * species for count, species in shown.items())
            yield Trial("abundance", domain, study, ratio, sample, extra, new)


def _thin(count, species, chance, rng):
    if species <= max(count, 200):
        return Counter(rng.binomial(count, chance, species).tolist())
    chances = binom.pmf(np.arange(count + 1), count, chance)
    drawn = rng.multinomial(species, chances / chances.sum())
    return Counter({int(kept): int(drawn[kept]) for kept in np.flatnonzero(drawn)})


def from_presences(present, domain, study, rng, repeats):
    """Show a random 1/(1+t) of the units of a unit-by-species table."""
    for ratio in UNIT_RATIOS:
        units = round(len(present) / (1 + ratio))
        for _ in range(repeats if units >= LEAST_UNITS else 0):
            shown, hidden = np.split(rng.permutation(present), [units])
            new = hidden.sum(axis=0)[~shown.any(axis=0)]
            sample = unseen.from_counts(shown.sum(axis=0), units=units)
            new = Counter(new[new > 0].tolist())
            yield Trial("incidence", domain, study, ratio, sample, len(hidden), new)


def from_folder(folder: Path, rng, repeats) -> Iterator[Trial]:
    """Trials from every .tsv file under a folder.

    After a header, a file holds `count, species` or `unit, species, count`. A name such as
    `ecology__moths.tsv` gives its domain. An optional `sources.tsv`, with the columns `file` and
    `study`, groups files that come from one study.
    """
    sources, studies = folder / "sources.tsv", {}
    if sources.exists():
        rows = csv.DictReader(sources.read_text().splitlines(), delimiter="\t")
        studies = {folder / row["file"]: row["study"] for row in rows}
    for path in sorted(set(folder.rglob("*.tsv")) - {sources}):
        table = np.loadtxt(path, skiprows=1, ndmin=2)
        labels = path.stem.rpartition("__")[0] or "all", studies.get(path, path.stem)
        if table.shape[1] == 2:
            yield from from_histogram(dict(table.astype(int).tolist()), *labels, rng, repeats)
        else:
            unit, species = (np.unique(c, return_inverse=True)[1] for c in table.T[:2])
            present = np.zeros((unit.max() + 1, species.max() + 1), dtype=bool)
            present[unit, species] = table[:, 2] > 0
            yield from from_presences(present, *labels, rng, 2 * repeats)


def bundled(rng, repeats) -> Iterator[Trial]:
    """A censored tail is spread smoothly, so the ratios stop where its exact counts would show."""
    for name, load in unseen.datasets.BUNDLED.items():
        sample, histogram = load(), Counter()
        counts, frequencies = spread_tail(sample)
        for count, species in zip(
            counts, np.diff(frequencies.cumsum().round(), prepend=0), strict=True
        ):
            histogram[int(count)] += int(species)
        trials = from_histogram(histogram, name, name, rng, repeats)
        yield from (t for t in trials if not sample.censored or 4 * t.ratio < sample.censored_above)


COMMUNITIES = {
    "equal": lambda rng, s: np.ones(s),
    "two-step": lambda rng, s: np.where(
        rng.random(s) < rng.uniform(0.1, 0.7), rng.uniform(2, 12), 1
    ),
    "gamma": lambda rng, s: rng.gamma(np.exp(rng.uniform(-1.5, 2.5)), size=s),
    "lognormal": lambda rng, s: rng.lognormal(0, rng.uniform(0.3, 2.5), s),
    "zipf": lambda rng, s: np.arange(1.0, s + 1) ** -rng.uniform(0.4, 1.5),
    "mandelbrot": lambda rng, s: (np.arange(s) + rng.uniform(2, 30)) ** -rng.uniform(0.6, 1.6),
}


def simulated(rng, each) -> Iterator[Trial]:
    """Communities of 100 to 200,000 species, sampled at 0.2 to 6 individuals a species."""
    for family, abundances in COMMUNITIES.items():
        for number in range(each):
            species = int(np.exp(rng.uniform(np.log(100), np.log(200_000))))
            size = max(int(species * np.exp(rng.uniform(np.log(0.2), np.log(6)))), LEAST_SHOWN)
            ratio = int(rng.choice([1, 4, 9, 49]))
            shares = abundances(rng, species)
            shown, hidden = rng.multinomial([size, ratio * size], shares / shares.sum())
            new = Counter(hidden[(shown == 0) & (hidden > 0)].tolist())
            sample, study = unseen.from_counts(shown), f"{family} {number}"
            yield Trial("simulated", family, study, ratio, sample, ratio * size, new, species)
