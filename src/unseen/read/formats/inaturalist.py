"""iNaturalist's export of observations."""

from dataclasses import replace

from unseen.read import headings, plan
from unseen.read.grid import Grid
from unseen.read.options import Options
from unseen.read.plan import Key, make_plan, to_species
from unseen.read.records import read_records
from unseen.survey import Survey

NAME, KIND = "inaturalist", "an iNaturalist export"
OPTIONS = plan.OPTIONS


def recognises(grid: Grid, options: Options) -> bool:
    telling = ("qualitygrade", "iconictaxonname", "speciesguess", "taxonspeciesname")
    return bool(headings.find(grid.headings, telling))


def read(grid: Grid, options: Options) -> Survey:
    species = headings.find(grid.headings, ("taxonspeciesname", "scientificname"))
    day = headings.find(grid.headings, ["observedon"])
    made = make_plan(grid, options, KIND, species=[species], unit=Key((day,)) if day else None)
    if made.keys["species"].columns == (species,):
        made = to_species(made, options)
    made = replace(made, terms=replace(made.terms, individuals="observations"))
    return read_records(grid, made, options)
