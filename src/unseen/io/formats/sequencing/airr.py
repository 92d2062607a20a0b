"""AIRR rearrangements: a row for each sequence of an immune repertoire."""

from dataclasses import replace

from unseen.data.sample import Terms
from unseen.data.survey import Survey
from unseen.errors import AmbiguousInputError, option
from unseen.io.containers.cell_grid import Grid
from unseen.io.format_protocol import Format
from unseen.io.options import Options
from unseen.io.reduce import plan
from unseen.io.reduce.plan import ROWS, make_plan
from unseen.io.reduce.records import read_records
from unseen.prose.wording import either

KIND = "AIRR rearrangements"


def recognises(grid: Grid, options: Options) -> bool:
    return {"sequence_id", "v_call", "junction"} <= set(map(str.lower, grid.headings))


def read(grid: Grid, options: Options) -> Survey:
    def filled(*fields: str) -> list[str]:
        named = {heading.lower(): heading for heading in grid.headings}
        return [named[f] for f in fields if f in named and any(grid.column(named[f]))]

    counts = filled("duplicate_count", "umi_count", "consensus_count")
    if counts and options.count is None and not options.unit:
        raise AmbiguousInputError(
            f"{grid.name}: counting sequences and counting their copies give different answers. "
            f"Give {option('count', ROWS)}, or {either('count', counts)}."
        )
    clone, repertoire = filled("clone_id", "junction")[:1], filled("repertoire_id")
    made = make_plan(grid, options, KIND, species=clone, site=repertoire[0] if repertoire else None)
    terms = Terms("clones", "copies" if made.count else "sequences", made.terms.units)
    return read_records(grid, replace(made, terms=terms), options)


FORMAT = Format(KIND, recognises, read, plan.OPTIONS, name="airr")
