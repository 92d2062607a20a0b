"""eBird's Basic Dataset, and its download of one's own data. Checklists are the units."""

import re
from dataclasses import replace

from unseen.data.spelling import fold
from unseen.data.survey import Survey
from unseen.errors import OptionError, option
from unseen.io.containers.cell_grid import Grid
from unseen.io.format_protocol import Format
from unseen.io.formats.field.tables import column, values
from unseen.io.formats.field.taxa import BLANK, selected, to_species, without, without_vague
from unseen.io.options import Options
from unseen.io.reduce import plan
from unseen.io.reduce.plan import VAGUE, Key, make_plan, one_of
from unseen.io.reduce.records import read_records

KIND = "eBird records"

CHECKLIST = ("samplingeventidentifier", "submissionid")
NO = "^(?:0|f|false)$"


def recognises(grid: Grid, options: Options) -> bool:
    from_auk = column(grid, "checklistid") and column(grid, "observationcount", "speciesobserved")
    return bool(column(grid, "scientificname") and (column(grid, *CHECKLIST) or from_auk))


def read(grid: Grid, options: Options) -> Survey:
    # Each member of a party has a copy of its checklist, under one group identifier.
    group, species = column(grid, "groupidentifier"), column(grid, "scientificname")
    checklist = tuple(filter(None, (group, column(grid, "checklistid", *CHECKLIST))))
    birds, category = column(grid, "observationcount", "count"), column(grid, "category")
    if options.incidence is False and group and _other_than(BLANK, grid, group):
        raise OptionError(
            f"{grid.name} has shared checklists, whose birds would be counted once for each "
            f"observer. Leave out {option('incidence', False)}, or keep one copy of each."
        )
    count = birds if options.incidence is False or options.max_over else None
    unit = Key(checklist, None) if checklist else None
    made = make_plan(grid, options, KIND, species=[species], count=count, unit=unit, in_units=True)
    if not options.keep_unidentified:
        made = without(made, options, [category], one_of("spuh", "slash"), VAGUE)
        made = without(made, options, [category], one_of("hybrid"), "of hybrids")
    made = without(made, options, [column(grid, "speciesobserved") or birds], NO, "of absence")
    is_scientific = made.keys["species"].columns == (species,)
    made = (to_species if is_scientific else without_vague)(made, options)
    complete = column(grid, "allspeciesreported", "allobsreported")
    if complete and not selected(options, complete):
        if _other_than(NO, grid, complete):
            why = f"of incomplete checklists (to keep them, give {option('ignore', complete)})"
            made = without(made, options, [complete], NO, why, wholly=True)
        else:
            made = replace(made, notes=(*made.notes, "No checklist lists all that was found."))
    if not options.unit:
        made = replace(made, terms=replace(made.terms, units="checklists"))
    return read_records(grid, made, options)


def _other_than(pattern: str, grid: Grid, heading: str) -> bool:
    """Whether any cell of a column does not match. Its first rows mostly settle that."""

    def among(cells: list[str]) -> bool:
        return not all(re.search(pattern, fold(cell)) for cell in set(cells))

    return among(grid.column(heading)) or among(values(grid, heading))


FORMAT = Format(KIND, recognises, read, plan.OPTIONS, name="ebird")
