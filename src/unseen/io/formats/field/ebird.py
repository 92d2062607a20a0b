"""eBird's Basic Dataset, and its download of one's own data. Checklists are the units."""

from dataclasses import replace

from unseen.data.survey import Survey
from unseen.errors import OptionError, option
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.formats.field.taxa import to_species
from unseen.io.options import Options
from unseen.io.reduce import plan
from unseen.io.reduce.plan import VAGUE, Key, make_plan, one_of
from unseen.io.reduce.records import read_records

KIND = "eBird records"

CHECKLIST = ("samplingeventidentifier", "submissionid")


def recognises(grid: Grid, options: Options) -> bool:
    return all(vocabulary.find(grid.headings, words) for words in (CHECKLIST, ["scientificname"]))


def read(grid: Grid, options: Options) -> Survey:
    def column(*words: str) -> str | None:
        return vocabulary.find(grid.headings, words)

    # Each member of a party has a copy of its checklist, under one group identifier.
    group, species = column("groupidentifier"), column("scientificname")
    checklist = tuple(filter(None, (group, column(*CHECKLIST))))
    count = column("observationcount", "count") if options.incidence is False else None
    if options.incidence is False and group and any(grid.column(group)):
        raise OptionError(
            f"{grid.name} has shared checklists, whose birds would be counted once for each "
            f"observer. Leave out {option('incidence', False)}, or keep one copy of each."
        )
    unit = Key(checklist, None) if checklist else None
    made = make_plan(grid, options, KIND, species=[species], count=count, unit=unit, in_units=True)
    if not options.keep_unidentified:
        made = made.with_rule(column("category"), one_of("spuh", "slash"), VAGUE)
        made = made.with_rule(column("category"), one_of("hybrid"), "of hybrids")
    made = made.with_rule(
        column("observationcount", "count") if not made.count else None, "^0$", "of absence"
    )
    if made.keys["species"].columns == (species,):
        made = to_species(made, options)
    if not options.unit:
        made = replace(made, terms=replace(made.terms, units="checklists"))
    return read_records(grid, made, options)


FORMAT = Format(KIND, recognises, read, plan.OPTIONS, name="ebird")
