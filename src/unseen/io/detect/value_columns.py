"""Which columns of a table are labels, and which hold its values."""

from unseen.data.labels import Numbered
from unseen.io import names
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.detect.orientation import SAMPLE_ID, SPECIES_ID, are_species, may_be_taxon
from unseen.io.options import Options


def split_columns(
    grid: Grid, options: Options, *, of_samples: bool = False
) -> tuple[list[int], list[int]]:
    """The columns of labels, and those of values."""
    ignored = {vocabulary.choose(grid.headings, "ignore", wish) for wish in options.ignore or ()}
    named = vocabulary.label_columns(grid.headings, options, of_samples=of_samples)
    used = [at for at in grid.used if grid.headings[at] not in ignored]
    values = {at for at in grid.numeric if grid.headings[at] not in named}
    if len(used) > 1 and used[0] in values:
        first = [row[used[0]] for row in grid.sample[:50] if row[used[0]]]
        numbered = len(first) > 5 and first == Numbered(len(first))[:]
        is_id = names.share(grid.headings[used[0] :][:1], f"{SAMPLE_ID}|{SPECIES_ID}|{names.LATIN}")
        is_index = (numbered and not is_id) or grid.headings[used[0]] in ("", "...1")
        if is_index or (len(values) == len(used) and _names_the_sites(grid, used)):
            values.remove(used[0])
    return [at for at in used if at not in values], [at for at in used if at in values]


def _names_the_sites(grid: Grid, used: list[int]) -> bool:
    """Whether the first of these columns of numbers stands ahead of the species, with no zeros."""
    first, *rest = (grid.headings[at] for at in used)
    ids = {row[used[0]] for row in grid.sample} - {"", "0"}
    return len(ids) == len(grid.sample) > 1 and are_species(rest) and not may_be_taxon(first)
