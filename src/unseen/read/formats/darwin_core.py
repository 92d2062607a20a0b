"""Darwin Core occurrences, as GBIF and OBIS serve them."""

from dataclasses import replace

from unseen.errors import option
from unseen.read import headings, plan
from unseen.read.grid import Grid
from unseen.read.options import Options
from unseen.read.plan import VAGUE, Key, make_plan, one_of, to_species
from unseen.read.records import read_records
from unseen.survey import Survey

NAME, KIND = "darwin-core", "Darwin Core occurrences"
OPTIONS = plan.OPTIONS

TELLING = headings.words("gbifid taxonrank occurrenceid basisofrecord occurrencestatus taxonkey")
ABOVE_SPECIES = "(?:kingdom|phylum|division|class|order|family|tribe|genus|section|series)$"


def recognises(grid: Grid, options: Options) -> bool:
    terms = set(map(headings.squeezed, grid.headings))
    return bool(terms & {"scientificname", "species"} and terms.intersection(TELLING))


def read(grid: Grid, options: Options) -> Survey:
    def term(name: str) -> str | None:
        return next((h for h in grid.headings if headings.squeezed(h) == name), None)

    # GBIF's `species` is the accepted name, with synonyms and subspecies resolved.
    species = term("species") or term("acceptedscientificname") or term("scientificname")
    event, individuals = term("eventid"), term("individualcount")
    unit = Key((event,)) if event else None
    made = make_plan(grid, options, KIND, species=[species], unit=unit)
    made = made.with_rule(term("occurrencestatus"), one_of("absent", "notdetected"), "of absence")
    if made.count:
        made = replace(made, blank_count=1, notes=("A record with no count is one individual.",))
    elif individuals:
        made = made.with_rule(individuals, r"^0(?:\.0+)?$", "of absence")
        if "unit" not in made.keys and any(grid.column(individuals)):
            note = f"To count individuals, not records, give {option('count', individuals)}."
            made = replace(made, notes=(note,))
    if "unit" not in made.keys and not made.count:
        made = replace(made, terms=replace(made.terms, individuals="records"))
    if made.keys["species"].columns in ((species,), (term("scientificname"),)):
        made = (
            to_species(made, options)
            if made.keys["species"].columns != (term("species"),)
            else made
        )
        if not options.keep_unidentified:
            made = made.with_rule(term("taxonrank"), ABOVE_SPECIES, VAGUE)
    return read_records(grid, made, options)
