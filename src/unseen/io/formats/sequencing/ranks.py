"""What taxonomic profiles share: the choice of one rank, and a column of values for each sample."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from unseen.data.matrix import Matrix, as_line
from unseen.data.sample import POOLED, Terms
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, InputError, OptionError, option
from unseen.io.containers.cell_grid import Grid, Row
from unseen.io.detect import vocabulary
from unseen.io.layouts.labelled_matrix import read_matrix
from unseen.io.options import Options
from unseen.io.reduce.assemble import assemble
from unseen.prose.wording import counted, either

PLURALS = {
    "species": "species",
    "genus": "genera",
    "family": "families",
    "order": "orders",
    "class": "classes",
    "phylum": "phyla",
    "kingdom": "kingdoms",
    "domain": "domains",
    "strain": "strains",
}
LETTERS = dict(zip("sgfocpkdt", PLURALS, strict=True))
OPTIONS = {"rank", "species", "count", "ignore", "species_in", "incidence", "units", "by"}
OPTIONS |= {"exact_names", "keep_unidentified", "shares", "round"}


def named(code: str) -> str:
    """A rank from its letter or its name. A finer code, such as Kraken's S1, is its own rank."""
    code = code.strip().lower()
    return LETTERS.get(code, "domain" if code == "superkingdom" else code)


def choose(name: str, found: Collection[str], options: Options) -> str:
    """The rank that was asked for; or else species; or else the only one."""
    usual = [rank for rank in PLURALS if rank in found]
    usual += sorted((rank for rank in found if rank.isdecimal()), key=int, reverse=True)
    wish = named(str(options.rank or "species"))
    if wish in found:
        return wish
    if not usual:
        raise InputError(f"{name} has nothing that was classified. There is nothing to count.")
    if options.rank is not None:
        wrong = option("rank", options.rank)
        raise OptionError(f"{name} has no {wrong}. Give {either('rank', usual)}.")
    if len(set(found) - {""}) == 1:
        return usual[0]
    raise AmbiguousInputError(
        f"{name} holds several ranks, which cannot be added up, and none is marked as "
        f"species. Give {either('rank', usual)}.",
        [{"rank": rank} for rank in usual],
    )


def column(grid: Grid, name: str, wish: object) -> int:
    return grid.headings.index(vocabulary.choose(grid.headings, name, str(wish)))


def samples_in(grid: Grid, usual: Mapping[int, str], options: Options) -> dict[int, str]:
    """The columns of values and their samples' names, once the options have had their say."""
    if options.count is not None:
        return {column(grid, "count", options.count): POOLED}
    ignored = {column(grid, "ignore", wish) for wish in options.ignore or ()}
    if kept := {at: name for at, name in usual.items() if at not in ignored}:
        return kept
    raise InputError(f"{grid.name} has no column of counts. Name one with {option('count')}.")


def as_matrix(
    grid: Grid, rows: Sequence[Row], taxa: list[str], samples: Mapping[int, str]
) -> Matrix:
    columns = ([grid.number(cells[at], line, at) for line, cells in rows] for at in samples)
    lines = [as_line(np.array(values)) for values in columns]
    return Matrix.from_lines(lines, len(taxa), {"sample": list(samples.values())}, {"taxon": taxa})


def read_profile(
    matrix: Matrix, options: Options, kind: str, rank: str, caveat: str = "", floor: int = 1
) -> Survey:
    """`caveat` goes with answers from the counts. `floor` is the fewest reads that were kept."""
    survey = read_matrix(matrix, options, kind=kind, fixed=True)
    in_reads = survey.samples[0].units is None
    return assemble(
        survey.samples,
        terms=Terms(PLURALS.get(rank, "taxa"), "reads", "samples"),
        notes=survey.notes,
        caveats=(caveat,) if caveat and in_reads else (),
        floor=floor if in_reads else 1,
    )


def one_rank_note(rank: str, others: int) -> str:
    return (
        f"Read only the rank {rank}, and set aside {counted(others, 'entries')} at other ranks or "
        f"none. For another, give {option('rank')}."
    )
