"""Reports with a row for each taxon and a column of ranks: Kraken's, Bracken's and their kin."""

import re
from collections import Counter
from typing import NamedTuple

from unseen.data.sample import POOLED
from unseen.data.survey import Survey
from unseen.errors import InputError, option
from unseen.io import names
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.formats.sequencing import ranks
from unseen.io.options import Options
from unseen.prose.wording import quoted

# Per cent, reads in the clade, reads of its own, perhaps two counts of minimizers, rank, id, name.
CODE = r"(?:[URDKPCOFGS]\d*|-)"
ROW = rf'"? *[\d.,e+]+"?(?P<mark>[\t,;])(?:[^\t\n]{{0,30}}?(?P=mark)){{2,4}}"?{CODE}"?(?P=mark)"?\d'
BRACKEN, THRESHOLD = "Bracken's estimates", 10  # by default it drops taxa with fewer reads
# The headings of the names and the ranks, and a pattern for the reads that captures the sample.
HEADED = {
    BRACKEN: ("name", "taxonomylvl", r"()new.?est.?reads|(.+)[_. ]num"),
    "a KrakenUniq report": ("taxname", "rank", "()reads"),
    "combined Kraken reports": ("name", "lvltype", r"(?!tot_all)(.+)_all"),
    "mothur's summary of taxa": ("taxon", "taxlevel", r"(?!taxlevel$|rankID|taxon$|daughter)(.+)"),
}


class Report(NamedTuple):
    kind: str
    name: int
    rank: int
    samples: dict[int, str]


def _report(grid: Grid) -> Report | None:
    words = list(map(vocabulary.squeezed, grid.headings))
    for kind, (name, rank, reads) in HEADED.items():
        if name in words and rank in words:
            found = enumerate(re.fullmatch(reads, heading, re.I) for heading in grid.headings)
            samples = {at: "".join(match.groups("")) or POOLED for at, match in found if match}
            if len(samples) > 1:
                samples = {at: sample for at, sample in samples.items() if sample != "total"}
            if samples:
                return Report(kind, words.index(name), words.index(rank), samples)
    used = grid.used
    if len(used) in (6, 8) and used[-1] not in grid.numeric and used[-2] in grid.numeric:
        codes = [row[used[-3]] for row in grid.sample]
        numbers = all(at in grid.numeric for at in used[:-3])
        if numbers and names.share(codes, f"{CODE}$") >= 0.9:
            return Report("a Kraken report", used[-1], used[-3], {used[1]: POOLED})
    return None


def recognises(grid: Grid, options: Options) -> bool:
    if options.species_in == "columns" or not (report := _report(grid)):
        return False
    texts = [grid.headings[at] for at in grid.used if at not in grid.numeric]
    if not (sample := vocabulary.find(texts, vocabulary.SITE)):
        return True
    if len({row[report.rank] for row in grid.sample}) > 1:
        raise InputError(
            f"{grid.name} stacks the reports of several samples, by {quoted(sample)}, at several "
            "ranks. Give each report as a file of its own, or keep the rows of one rank."
        )
    return False  # stacked at one rank, they are plain records


def read(grid: Grid, options: Options) -> Survey:
    """A taxon's reads include those of the taxa within it, so only one rank may be read."""
    report = _report(grid)
    assert report
    rows = list(grid.rows(ragged=False))
    # Databases made from GTDB number their ranks, and mark them in the names.
    marks = (re.match(r" *([a-z])__", cells[report.name]) for _, cells in rows)
    codes = [m[1] if m else cells[report.rank] for m, (_, cells) in zip(marks, rows, strict=True)]
    found = list(map(ranks.named, codes))
    rank = ranks.choose(grid.name, set(found), options)
    kept = [row for row, own in zip(rows, found, strict=True) if own == rank]
    if len(kept) < len(rows):
        grid.note(ranks.one_rank_note(rank, len(rows) - len(kept)))
    name = ranks.column(grid, "species", options.species[0]) if options.species else report.name
    taxa, times = [], Counter[str]()
    for _, cells in kept:  # Bacillus is a genus of bacteria, and another of stick insects
        times[taxon := cells[name].strip()] += 1
        taxa.append(taxon if times[taxon] == 1 or options.species else f"{taxon} ({times[taxon]})")
    matrix = ranks.as_matrix(grid, kept, taxa, ranks.samples_in(grid, report.samples, options))
    caveat, floor = "", 1
    if report.kind == BRACKEN and options.min_count is None:
        floor = max(1, int(matrix.counts.min(initial=THRESHOLD)))
        caveat = (floor > 1) * (
            f"Bracken drops taxa with few reads, and none here has under {floor}. To take the "
            f"counts as they are, give {option('min_count', 1)}."
        )
    return ranks.read_profile(matrix, options, report.kind, rank, caveat, floor)


FORMAT = Format("a Kraken or Bracken report", recognises, read, ranks.OPTIONS)
