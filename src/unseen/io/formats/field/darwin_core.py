"""Darwin Core occurrences, as GBIF and OBIS serve them."""

from dataclasses import replace

from unseen.data.survey import Survey
from unseen.errors import option
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.formats.field.taxa import to_species
from unseen.io.names import share
from unseen.io.options import Options
from unseen.io.reduce import plan
from unseen.io.reduce.plan import VAGUE, Key, make_plan, one_of
from unseen.io.reduce.records import read_records

KIND = "Darwin Core occurrences"

TELLING = vocabulary.words("gbifid taxonrank occurrenceid basisofrecord occurrencestatus taxonkey")
ABOVE_SPECIES = "(?:kingdom|phylum|division|class|order|family|tribe|genus|section|series)$"


def recognises(grid: Grid, options: Options) -> bool:
    terms = set(map(vocabulary.squeezed, grid.headings))
    named = "scientificname" in terms or {"species", "gbifid"} <= terms
    return named and not terms.isdisjoint(TELLING)


def read(grid: Grid, options: Options) -> Survey:
    def term(name: str) -> str | None:
        return next((h for h in grid.headings if vocabulary.squeezed(h) == name), None)

    # GBIF's `species` is the accepted name, with synonyms and subspecies resolved. Elsewhere it
    # may be a bare epithet.
    resolved = term("species")
    if resolved and term("scientificname") and share(grid.column(resolved), r"[a-z-]+$") > 0.5:
        resolved = None
    species = resolved or term("acceptedscientificname") or term("scientificname")
    event, individuals = term("eventid"), term("individualcount")
    unit = Key((event,)) if event else None
    # A survey counts what it finds. GBIF's mixed records often do not, and each is one find.
    count = None if term("gbifid") else _count(grid)
    made = make_plan(grid, options, KIND, species=[species], count=count, unit=unit)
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
    [*others, named] = made.keys["species"].columns
    if not others and named in (species, term("scientificname")) and not options.keep_unidentified:
        made = made if named == resolved else to_species(made, options)
        made = made.with_rule(term("taxonrank"), ABOVE_SPECIES, VAGUE)
    return read_records(grid, made, options)


def _count(grid: Grid) -> str | None:
    """The first column of counts that nine records in ten fill."""
    terms = ["count", "abundance", "individualcount", "numberofoccurrences"]
    kind = vocabulary.find(grid.headings, ["organismquantitytype"])
    if kind and share(grid.column(kind), "(?i)individual|count|.*reads") == 1:
        terms.append("organismquantity")
    columns = filter(None, (vocabulary.find(grid.headings, [term]) for term in terms))
    return next((c for c in columns if 10 * grid.column(c).count("") < len(grid.sample)), None)


FORMAT = Format(KIND, recognises, read, plan.OPTIONS, name="darwin-core")
