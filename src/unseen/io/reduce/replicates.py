"""The sites that `by` pools, which each sample keeps as its `parts`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from unseen.data.parts import in_individuals
from unseen.data.sample import Sample
from unseen.data.spelling import fold
from unseen.data.survey import BLANK
from unseen.io.detect.vocabulary import DATE, SITE, UNIT, VISIT, find, words

TIMES = (*DATE, *VISIT, *words("year month season night time timestamp interval round period"))


def telling(headings: Iterable[str], samples: Sequence[Sample]) -> list[str]:
    """Less those with one value throughout: where all is one site, its plots are the sites."""
    values = {heading: {s.labels.get(heading) for s in samples} for heading in headings}
    return [heading for heading, own in values.items() if len(own) > 1 or None in own]


def site_columns(
    headings: Sequence[str], by: Sequence[str], unit: Sequence[str], *, rows: bool = False
) -> list[str]:
    """The columns that name the sites within the groups. The plots of one site are its units.

    In a table whose `rows` are samples, any label may name them.
    """
    others = [heading for heading in headings if heading not in by]
    site = find(others, SITE)
    if unit and find(by, SITE):
        return [site] if site and site not in unit else []
    places = [heading for heading in unit or others * rows if not find([heading], TIMES)]
    if named := site or (None if unit and places else find(others, UNIT)):
        return [named]
    return [heading for heading in places if heading not in by][: len(unit) or 1]


def with_parts(samples: Sequence[Sample], sites: Sequence[Sample]) -> list[Sample]:
    """Each site is named for its sample and then for itself, as in "forest / north"."""
    names = [sample.name or BLANK for sample in samples]
    same = fold if len(set(map(fold, names))) == len(names) else str  # unless names are exact
    parts: dict[str, list[Sample]] = {same(name): [] for name in names}
    for site in in_individuals(sites):
        words = site.name.split(" / ")
        cuts = (at for at in range(len(words), 0, -1) if same(" / ".join(words[:at])) in parts)
        cut = next(cuts, 0)
        own = parts.setdefault(same(" / ".join(words[:cut]) or BLANK), [])
        own.append(replace(site, name=" / ".join(words[cut:]) or BLANK))
    if max(map(len, parts.values())) < 2:
        return list(samples)
    return [replace(s, parts=tuple(parts[same(s.name or BLANK)])) for s in samples]
