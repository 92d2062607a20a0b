"""Which of the labels of a table's species name them."""

from collections.abc import Sequence

from unseen.data.labels import Labels
from unseen.io import names
from unseen.io.detect import vocabulary
from unseen.io.options import Options


def kind_of(species: Sequence[str]) -> str:
    if names.share(species, names.SEQUENCE) >= 0.9:
        return "asv"
    if isinstance(species, list) and names.are_words(species):
        return "word"
    return next((k for k in ("otu", "asv") if names.share(species, f"(?i)z?{k}") >= 0.9), "")


def species_labels(labels: Labels, options: Options) -> list[str]:
    """The headings that together name a species."""
    titles = list(labels)
    if options.species:
        return [vocabulary.choose(titles, "species", wish) for wish in options.species]
    first = next((t for t in titles if len(set(labels[t])) >= 0.75 * len(labels[t])), titles[0])
    best = vocabulary.find(titles, vocabulary.SPECIES)
    best = best or next((title for title in titles if names.are_latin(labels[title])), first)
    if vocabulary.plain(best) not in vocabulary.SEQUENCE and kind_of(labels[first]):
        return [first]
    genus = vocabulary.find(titles, ["genus"])
    if genus and genus != best and not names.are_latin(labels[best]):
        unique = len(set(labels[first])) == len(labels[first]) and first not in (genus, best)
        return [first] if unique else [genus, best]
    return [best] if all(labels[best]) else [first, best][: 1 + (first != best)]
