"""A real later sample as the truth, as in Shen and Chen (2018)."""

from collections.abc import Callable

import numpy as np

from unseen.data.labels import Numbered
from unseen.data.sample import Sample, Terms, histogram
from unseen.data.spelling import fold
from unseen.data.survey import Survey
from unseen.errors import InputError, option
from unseen.methods.validation.splits import Split
from unseen.prose.wording import listed


def followed_by(survey: Survey, later: Survey) -> tuple[dict[str, Split], list[str]]:
    """By name, each sample that has a later one; and notes. Two lone samples always match."""
    sequels = (
        {survey.samples[0].name: later.samples[0]} if len(survey) == len(later) == 1 else later
    )
    strangers = [name for name in sequels if name not in survey]
    if not (sequels := {name: sequels[name] for name in sequels if name in survey}):
        raise InputError(
            f"{option('later')} has only samples that the data lack: {listed(strangers)}. "
            f"Samples are matched by name, and the data have {listed(survey)}."
        )
    splits = {name: _split(survey[name], sequel) for name, sequel in sequels.items()}
    found = sum(sequel.species for sequel in sequels.values())
    repeats = any(sequel.size > sequel.species for sequel in sequels.values())
    # Where nothing repeats, every later species may really be new.
    if repeats and found > 10 and found == sum(split.new for split in splits.values()):
        raise InputError(
            f"{option('later')} has none of the data's {survey.terms.species}. "
            "Name them in the same way in both."
        )
    aside = f"Set aside the samples that only the later data have: {listed(strangers)}."
    return splits, [aside] * bool(strangers)


def _split(sample: Sample, later: Sample) -> Split:
    terms = {sample.effort_term, later.effort_term} - {Terms.units}
    if (sample.units is None) != (later.units is None) or (sample.units and len(terms) > 1):
        raise InputError(
            f"{sample.name} is counted in {sample.effort_term}, and {option('later')} in "
            f"{later.effort_term}. Read both with the same {option('unit')}, or count individuals "
            f"in both with {option('incidence', False)}."
        )
    if max(sample.plain_floor, later.plain_floor) > 1:
        raise InputError(
            f"{sample.name}: with low counts filtered out, it is not known which later "
            f"{sample.terms.species} are new. Give both samples unfiltered."
        )
    if not (sample.detail and later.detail):
        raise InputError(
            f"{option('later') if sample.detail else sample.name} does not say which species it "
            f"holds. Give a table or records with their names; for a large file add "
            f"{option('detail', True)}."
        )
    lists = sample.detail.names, later.detail.names
    if any(isinstance(names, Numbered) for names in lists) and list(lists[0]) != list(lists[1]):
        raise InputError(
            f"{sample.name}: species with no names are matched by place, so {option('later')} "
            "must list the same ones, with zeros. Or name them in both."
        )
    (known, _), (species, counts) = sample.detail.totals(), later.detail.totals()
    before = [lists[0][at] for at in known.tolist()]
    after = [lists[1][at] for at in species.tolist()]
    # Names that a reading kept apart stay apart.
    merges = any(len(set(map(fold, names))) < len(names) for names in (before, after))
    key: Callable[[str], str] = str if merges else fold
    seen = set(map(key, before))
    new = np.array([key(name) not in seen for name in after], bool)
    return Split(
        sample, later.effort / max(sample.effort, 1), int(new.sum()), histogram(counts[new])
    )
