"""Which columns of a table are labels, and which hold its values."""

import re
from itertools import takewhile

from unseen.read import headings, names
from unseen.read.grid import Grid
from unseen.read.options import Options
from unseen.read.orientation import SAMPLE_ID, SPECIES_ID

SPECIES_NAME = "|".join((names.LATIN, names.CODE, names.LONG_CODE, SPECIES_ID))
# A group, such as Acari; a binomial with an unusual ending; or a code, such as ACER2.
TAXON = r"[A-Z][a-z]{2,}(?:a|ae|i|us|um|is|x)\b|[A-Z][a-z]+[ _.][a-z]{5,}|[A-Z]{4}\d"


def split_columns(
    grid: Grid, options: Options, *, of_samples: bool = False
) -> tuple[list[int], list[int]]:
    """The columns of labels, and those of values."""
    ignored = {headings.choose(grid.headings, "ignore", wish) for wish in options.ignore or ()}
    named = headings.label_columns(grid.headings, options, of_samples=of_samples)
    used = [at for at in grid.used if grid.headings[at] not in ignored]
    values = {at for at in grid.numeric if grid.headings[at] not in named}
    if len(used) > 1 and used[0] in values:
        first = [row[used[0]] for row in grid.sample[:50] if row[used[0]]]
        numbered = len(first) > 5 and first == names.Numbered(len(first))[:]
        is_id = names.share(grid.headings[used[0] :][:1], f"{SAMPLE_ID}|{SPECIES_ID}|{names.LATIN}")
        if (numbered and not is_id) or grid.headings[used[0]] in ("", "...1"):
            values.remove(used[0])
    if not of_samples:
        values.difference_update(_before_the_species(grid, sorted(values)))
    return [at for at in used if at not in values], [at for at in used if at in values]


def _before_the_species(grid: Grid, values: list[int]) -> list[int]:
    """Ahead of the species, a column with no zeros and no taxon's name is an id or a reading."""

    def is_no_taxon(at: int) -> bool:
        filled = all(row[at].strip("0") for row in grid.sample)
        return filled and not re.match(f"{SPECIES_NAME}|{TAXON}", grid.headings[at])

    titles = [grid.headings[at] for at in values]
    leading = list(takewhile(is_no_taxon, values[:50])) if len(grid.sample) > 1 else []
    rest = titles[len(leading) :]
    return leading if len(rest) >= 5 and names.share(rest, SPECIES_NAME) >= 0.8 else []
