"""iNaturalist's export of observations."""

from dataclasses import replace

from unseen.data.survey import Survey
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.formats.field.taxa import to_species, without_vague
from unseen.io.options import Options
from unseen.io.reduce import plan
from unseen.io.reduce.plan import Key, make_plan
from unseen.io.reduce.records import read_records

KIND = "an iNaturalist export"


def recognises(grid: Grid, options: Options) -> bool:
    telling = ("qualitygrade", "iconictaxonname", "speciesguess", "taxonspeciesname")
    return bool(vocabulary.find(grid.headings, telling))


def read(grid: Grid, options: Options) -> Survey:
    species = vocabulary.find(grid.headings, ("taxonspeciesname", "scientificname"))
    day = vocabulary.find(grid.headings, ["observedon"])
    made = make_plan(grid, options, KIND, species=[species], unit=Key((day,)) if day else None)
    is_scientific = made.keys["species"].columns == (species,)
    made = (to_species if is_scientific else without_vague)(made, options)
    made = replace(made, terms=replace(made.terms, individuals="observations"))
    return read_records(grid, made, options)


FORMAT = Format(KIND, recognises, read, plan.OPTIONS, name="inaturalist")
