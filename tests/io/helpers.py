import io
import zipfile
from collections import Counter

A = [40, 22, 13, 9, 6, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1]
LATIN = [
    f"{genus} {epithet}"
    for genus in ("Amara", "Carabus", "Nebria", "Agonum", "Leistus", "Trechus", "Harpalus")
    for epithet in ("aenea", "violaceus", "brevicollis", "viduum", "fulvus", "obtusus")
]


def tally(counts):
    """A histogram, made without the library."""
    return dict(Counter(int(count) for count in counts if count))


def histograms(survey):
    return {name: sample.histogram for name, sample in survey.items()}


def incidences(survey):
    return {name: (sample.units, sample.histogram) for name, sample in survey.items()}


def named_counts(sample):
    species, counts = sample.detail.totals()
    return {sample.detail.names[at]: n for at, n in zip(species, counts.tolist(), strict=True)}


def said(survey):
    """Everything that the reading had to say."""
    return " ".join([*survey.notes, *(n for sample in survey.samples for n in sample.notes)])


def everything(survey):
    """All that a survey holds but its notes, in order, as plain values."""

    def listed(values):
        return None if values is None else [str(value) for value in values]

    found = [list(survey.sites.items()), list(survey.species.items())]
    for sample in survey.samples:
        found.append((sample.name, sample.units, sample.histogram, sample.labels))
        if design := sample.design:
            found.append(list(map(listed, (design.names, design.position, design.date))))
        if detail := sample.detail:
            names = [detail.names[at] for at in detail.species]
            found.append((names, listed(detail.counts), listed(detail.unit)))
    return found


def tabbed(text):
    return "".join(line.strip().replace("|", "\t") + "\n" for line in text.strip().split("\n"))


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
