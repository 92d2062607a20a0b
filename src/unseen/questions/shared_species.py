"""What two communities have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from unseen.arrays import Floats, Ints, Seed
from unseen.errors import InputError, OptionError, option
from unseen.methods.base import Confidence, Estimate
from unseen.methods.shared import EstimatesShared, Pairs, resampled, similarities
from unseen.methods.subsets import found_except
from unseen.progress import track
from unseen.questions.ask import (
    Columns,
    Data,
    MethodChoice,
    as_confidence,
    as_result,
    as_rows,
    as_survey,
    choose,
)
from unseen.questions.compare import check_pairs
from unseen.questions.points import one_of
from unseen.results import Cell, Result
from unseen.sample import Sample
from unseen.survey import Survey

Listing = tuple[Ints, Floats]  # a sample's species, numbered across the survey, and their counts


def shared_species(
    data: Data,
    *,
    pair: Sequence[str] | None = None,
    index: str | None = None,
    method: MethodChoice = "chao-shared",
    level: float = 0.95,
    rng: Seed = None,
) -> Result:
    """How many species each pair of communities shares, the unseen included: a lower bound.

    The columns `chao_jaccard` and `chao_sorensen` are the similarities, from 0 to 1, that allow
    for unseen shared species.

    Args:
        pair: The names of two samples. By default, every pair.
        index: `jaccard` or `sorensen` makes that similarity the value, with a bootstrap interval.
    """
    survey, confidence = _chosen(as_survey(data), pair), as_confidence(level, rng)
    methods = choose(
        "chao-shared" if method in ("chao", ("chao",)) else method, EstimatesShared, survey
    )
    if index is not None:
        one_of("index", index, ("jaccard", "sorensen"))
        methods = methods[:1]
    samples, listings = survey.samples, _listings(survey)
    objections = [[each.objection(sample) for sample in samples] for each in methods]
    rows: list[dict[str, Cell]] = []
    for at, pairs in enumerate(_pairs(samples, listings)):
        others, similar = samples[at + 1 :], similarities(pairs)
        asked: Columns = {
            "quantity": [f"chao_{index}" if index else "shared_species"] * len(others),
            "other": [other.name for other in others],
            "observed": pairs.observed.astype(int).tolist(),
        }
        tables = []
        for each, reasons in zip(methods, objections, strict=True):
            if index:
                found = _similarity(index, similar[index], samples[at:], listings[at:], confidence)
            else:
                found = each.shared(pairs, confidence)
                found = replace(
                    found, more=found.more | {f"chao_{k}": v for k, v in similar.items()}
                )
            refused = [reasons[at] or reason for reason in reasons[at + 1 :]]
            for reason in filter(None, set(refused)):
                found = found_except(found, np.array([why == reason for why in refused]), reason)
            tables.append(as_rows([samples[at].name] * len(others), each.label, asked, found))
        rows += [row for of_pair in zip(*tables, strict=True) for row in of_pair]
    note = (
        "These estimates run low where many species are rare. The intervals show sampling error "
        "alone, so the truth may lie above them."
    )
    return as_result("shared_species", rows, survey, confidence, [note])


def _chosen(survey: Survey, pair: Sequence[str] | None) -> Survey:
    if pair is not None:
        names = [str(name) for name in np.array(pair, dtype=object, ndmin=1)]
        if len(set(names)) != 2 or len(names) != 2 or not set(names) <= set(survey):
            raise OptionError(
                f"{option('pair', pair)} must name two different samples of {survey!r}."
            )
        survey = Survey((survey[name] for name in names), notes=survey.notes, paths=survey.paths)
    if len(survey) < 2:
        raise InputError(
            f"Shared species need two samples or more. In records, name them with {option('by')}."
        )
    if len({sample.units is None for sample in survey.samples}) > 1:
        raise InputError("The samples must be all of abundance or all of incidence.")
    check_pairs(len(survey) * (len(survey) - 1) // 2)
    return survey


def _listings(survey: Survey) -> list[Listing]:
    numbers: dict[str, int] = {}
    renumbered: dict[int, Ints] = {}  # by the identity of a list of names, which samples may share
    listings = []
    for sample in survey.samples:
        if sample.detail is None:
            raise InputError(
                f"{sample.name} does not say which species it holds. Shared species need a table "
                f"or records with their names; for a large file add {option('detail', True)}."
            )
        names = sample.detail.names
        if id(names) not in renumbered:
            renumbered[id(names)] = np.array(
                [numbers.setdefault(n, len(numbers)) for n in names], int
            )
        species, counts = sample.detail.totals()
        listings.append((renumbered[id(names)][species], counts.astype(float)))
    return listings


def _pairs(samples: Sequence[Sample], listings: Sequence[Listing]) -> Iterator[Pairs]:
    """Each sample in turn, paired with all the later ones."""
    species, counts = map(np.concatenate, zip(*listings, strict=True))
    owner = np.repeat(np.arange(len(samples)), [found.size for found, _ in listings])
    totals = np.array([(sample.effort, sample.size) for sample in samples], float).T.clip(1)
    for at, (found, own) in enumerate(track(listings[:-1], "shared species")):
        lookup = np.zeros(species.max(initial=0) + 1)
        lookup[found] = own
        start = owner.searchsorted(at + 1)
        both = start + np.flatnonzero(lookup[species[start:]])
        effort, size = np.stack(np.broadcast_arrays(totals[:, [at]], totals[:, at + 1 :]), axis=1)
        yield Pairs(owner[both] - at - 1, lookup[species[both]], counts[both], effort, size)


def _similarity(
    index: str,
    value: Floats,
    samples: Sequence[Sample],
    listings: Sequence[Listing],
    confidence: Confidence,
) -> Estimate:
    """Of the first sample and each of the others, with a normal interval."""
    errors: list[Any] = []
    for other, listing in zip(samples[1:], listings[1:], strict=True):
        species = np.union1d(listings[0][0], listing[0])
        counts = np.zeros((2, species.size))
        for row, (found, own) in zip(counts, (listings[0], listing), strict=True):
            row[species.searchsorted(found)] = own
        effort = np.array([samples[0].effort, other.effort], float).clip(1)
        drawn = resampled(counts[0], counts[1], effort, other.units is not None, confidence)
        errors.append(similarities(drawn)[index].std(ddof=1))
    margin = confidence.z * np.array(errors)
    return Estimate.of(value, (value - margin).clip(0), (value + margin).clip(max=1), se=errors)
