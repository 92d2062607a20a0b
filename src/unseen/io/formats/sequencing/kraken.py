"""Reports with a row for each taxon and a column of ranks: Kraken's, Bracken's and their kin."""

import re
from collections import Counter
from typing import NamedTuple

from unseen.data.sample import POOLED
from unseen.data.survey import Survey
from unseen.errors import option
from unseen.io.containers.cell_grid import Grid
from unseen.io.format_protocol import Format
from unseen.io.formats.sequencing import ranks
from unseen.io.options import Options

# Per cent, reads in the clade, reads of its own, perhaps two counts of minimizers, rank, id, name.
ROW = r" *[\d.]+(?:\t\d+\t\d+){1,2}\t(?:[URDKPCOFGS]\d*|-)\t\d+\t[^\t\n]*[A-Za-z][^\t\n]*(?:\n|$)"
BRACKEN, THRESHOLD = "Bracken's estimates", 10  # by default it drops taxa with fewer reads
# The headings of the names and the ranks, and a pattern for the reads that captures the sample.
HEADED = {
    BRACKEN: ("name", "taxonomy_lvl", r"()new_est_reads|(.+)_num"),
    "a KrakenUniq report": ("taxName", "rank", "()reads"),
    "combined Kraken reports": ("name", "lvl_type", r"(?!tot_all)(.+)_all"),
    "mothur's summary of taxa": ("taxon", "taxlevel", r"(?!taxlevel$|rankID|taxon$|daughter)(.+)"),
}


class Report(NamedTuple):
    kind: str
    name: int
    rank: int
    samples: dict[int, str]


def _report(grid: Grid) -> Report | None:
    for kind, (name, rank, reads) in HEADED.items():
        if name in grid.headings and rank in grid.headings:
            found = enumerate(re.fullmatch(reads, heading) for heading in grid.headings)
            samples = {at: "".join(match.groups("")) or POOLED for at, match in found if match}
            if len(samples) > 1:
                samples = {at: sample for at, sample in samples.items() if sample != "total"}
            if samples:
                return Report(kind, grid.headings.index(name), grid.headings.index(rank), samples)
    rows = ("\t".join(["0", *(row[at] for at in grid.used[1:])]) for row in grid.sample[:20])
    if all(re.match(ROW, row) for row in rows):
        return Report("a Kraken report", grid.used[-1], grid.used[-3], {grid.used[1]: POOLED})
    return None


def recognises(grid: Grid, options: Options) -> bool:
    return options.species_in != "columns" and _report(grid) is not None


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
