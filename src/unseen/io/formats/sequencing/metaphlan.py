"""MetaPhlAn's profiles, single or merged, and Kraken's in that style. One rank is left by now."""

import re
from dataclasses import replace

from unseen.data.sample import POOLED
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, option
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.formats.sequencing import lineages, ranks
from unseen.io.options import Options

KIND = "a MetaPhlAn-style profile"
NOT_SAMPLES = r"|unnamed0|(?:ncbi|clade)?taxid|coverage|additionalspecies|averagegenomelength.*"
UNPLACED = f"unclassified|unknown|{vocabulary.TOTAL}"
ESTIMATED = (
    "MetaPhlAn estimates reads from the coverage of marker genes, and reports no taxon that is "
    "very rare. Estimates of what was missed are therefore too low."
)


def _clades(grid: Grid) -> int:
    return min(set(grid.used) - set(grid.numeric), default=0)


def recognises(grid: Grid, options: Options) -> bool:
    if options.species_in == "columns" or options.where or options.by or options.unit:
        return False
    at = _clades(grid)
    names = [row[at] for row in grid.sample]
    barred = sum("|" in name and bool(lineages.rank_of(name)) for name in names)
    headed = vocabulary.squeezed(grid.headings[at]) == "cladename"
    return (headed or 2 * barred > len(names)) and len(set(names)) == len(names)


def read(grid: Grid, options: Options) -> Survey:
    clade = _clades(grid)
    rows = [row for row in grid.rows() if not re.fullmatch(UNPLACED, row[1][clade].strip().lower())]
    if not rows:
        raise InputError(f"{grid.name} has nothing that was classified. There is nothing to count.")
    words = dict(enumerate(map(vocabulary.squeezed, grid.headings)))
    reads = [at for at, word in words.items() if word.startswith("estimatednumberofreads")]
    shares = [at for at, word in words.items() if word == "relativeabundance"]
    others = [at for at in grid.numeric if not re.fullmatch(NOT_SAMPLES, words[at])]
    usual = reads or shares or others
    named = {at: grid.headings[at] if len(usual) > 1 else POOLED for at in usual}
    samples, taxa = (
        ranks.samples_in(grid, named, options),
        [cells[clade].strip() for _, cells in rows],
    )
    matrix = ranks.as_matrix(grid, rows, taxa, samples)
    titled = re.search("(?i)mpa_v|metaphlan", " ".join([grid.hints, *grid.headings]))
    percent = (matrix.counts % 1).any() or (titled and matrix.counts.max(initial=0) <= 100)
    percent = set(samples) <= set(shares) or (percent and not set(samples) <= set(reads))
    if percent and options.incidence is None:
        if len(samples) == 1 and not options.units:
            raise AmbiguousInputError(
                f"{grid.name} has the percentages of one sample, which do not say what was seen "
                "only once. Merge the profiles of several, which are then the units; or give "
                f"{option('incidence', True)} for this one's presences.",
                [{"incidence": True}],
            )
        grid.note("The values are percentages, so only presence is used.")
        options = replace(options, incidence=True)
    found = set(map(lineages.rank_of, taxa))
    rank = found.pop() if len(found) == 1 else ""
    return ranks.read_profile(matrix, options, KIND, rank, ESTIMATED if reads or titled else "")


FORMAT = Format(KIND, recognises, read, ranks.OPTIONS - {"rank"})
