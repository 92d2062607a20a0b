"""Which way round a table is. Its names decide, and never its shape."""

import re
from collections.abc import Sequence

from unseen.data.labels import Labels
from unseen.data.matrix import Matrix
from unseen.io.detect import vocabulary
from unseen.io.names import CODE, LATIN, LONG_CODE, SEQUENCE, are_words, share
from unseen.io.options import Options

SPECIES_ID = (
    r"(?i:(?:z?otu|asv|e?sv|denovo|species|spp?|taxon|morpho[a-z]*)[ _.-]*(?:\d+|[a-z])$)"
    rf"|[0-9a-f]{{32}}$|{SEQUENCE}|[dk]__|(?:Bacteria|Archaea|Eukaryota);|[A-Z][a-z]+(?:idae|aceae)$"
)
SAMPLE_ID = (
    r"(?i:(?:site|plot|sample|trap|quadrat|station|transect|releve|visit|replicate|unit)"
    r"(?:[ _.-]*(?:\d+[a-z]?|[a-z]\d*)$|[ _.-])|X?(?:19|20)\d\d(?:[-/.]\d\d?){0,2}$|[SED]RR\d+$)"
)
SPECIES_NAME = "|".join((LATIN, CODE, LONG_CODE, SPECIES_ID))
# A group, such as Acari; a binomial with an unusual ending; or a code, such as ACER2.
TAXON = r"[A-Z][a-z]{2,}(?:a|ae|i|us|um|is|x)\b|[A-Z][a-z]+[ _.][a-z]{4}|[A-Z]{4}\d|(?i:other|un)"


def are_species(names: Sequence[str]) -> bool:
    return len(names) >= 5 and share(names, SPECIES_NAME) >= 0.7


def may_be_taxon(name: str) -> bool:
    return bool(re.match(f"{SPECIES_NAME}|{TAXON}", name))


def species_in(matrix: Matrix, options: Options) -> str | None:
    """'rows' or 'columns'; None where the labels do not say."""
    rows, columns = matrix.row_labels, matrix.column_labels
    if options.species_in or not (rows or columns):
        return options.species_in
    for wishes, side in (options.species, "rows"), (options.by or options.unit, "columns"):
        if wishes and vocabulary.squeezed(wishes[0]) in map(vocabulary.squeezed, rows):
            return side
    by_names = _names_vote(rows) - _names_vote(columns)
    by_headings = _headings_vote(rows) - _headings_vote(columns)
    if by_names * by_headings < 0:
        # A corner cell may head its row rather than its column.
        latin = matrix.row_names if by_names > 0 else matrix.names
        sure = abs(by_names) > 1 or (len(latin) >= 5 and share(latin, LATIN) >= 0.7)
        by_names, by_headings = by_names * sure, 0
    vote = by_names or by_headings or _codes_vote(matrix.row_names, matrix.names)
    return None if not vote else "rows" if vote > 0 else "columns"


def _names_vote(labels: Labels) -> int:
    """1 for the names of species, -1 for those of samples."""
    for names in labels.values():
        if share(names, LATIN) + share(names, SPECIES_ID) >= 0.5 or are_words(names):
            return 1
    return -any(share(names, SAMPLE_ID) >= 0.5 for names in labels.values())


def _headings_vote(labels: Labels) -> int:
    if vocabulary.find(list(labels), vocabulary.SPECIES):
        return 1
    return -bool(vocabulary.find(list(labels), vocabulary.SITE + vocabulary.UNIT + vocabulary.DATE))


def _codes_vote(rows: Sequence[str], columns: Sequence[str]) -> int:
    """Codes that join a genus and an epithet: Poaannua, or against numbered plots, POAN too."""

    def coded(names: Sequence[str], others: Sequence[str]) -> bool:
        codes = [LONG_CODE]
        if share(others, r"X?\d+$") >= 0.9:
            codes += [CODE, *(f"[A-Za-z]{{{letters}}}$" for letters in (6, 7, 8))]
        return len(names) >= 10 and any(share(names, code) >= 0.8 for code in codes)

    return coded(rows, columns) - coded(columns, rows)
