"""Darwin Core occurrences, as GBIF and OBIS serve them."""

import re
from dataclasses import replace
from functools import partial

from unseen.data.spelling import fold
from unseen.data.survey import Survey
from unseen.errors import option
from unseen.io.containers.cell_grid import Grid
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.formats.field import occurrence_status as status
from unseen.io.formats.field.tables import column, values
from unseen.io.formats.field.taxa import BLANK, selected, to_species, without, without_vague
from unseen.io.names import share
from unseen.io.options import Options
from unseen.io.reduce import plan
from unseen.io.reduce.plan import VAGUE, Key, Plan, make_plan
from unseen.io.reduce.records import read_records
from unseen.prose.wording import listed, quoted

KIND = "Darwin Core occurrences"

TELLING = vocabulary.words("gbifid taxonrank occurrenceid basisofrecord occurrencestatus taxonkey")
ABOVE_SPECIES = "(?:kingdom|phylum|division|class|order|family|tribe|genus|section|series)$"
ZERO = "^(?=.*0)(?:[0.,% /]|n/?a|null)*$"  # in one column, or in two that are joined
# Not "individuals per m2", nor "relative count".
COUNTED = (
    r"^(?:(?:number|no|n|count|número|nombre)\.? ?(?:of |de |d')?)?"
    r"(?:ind(?:iv)?|indiv[ií]du(?:al|o|en)?s?|specimens?|(?:individual ?)?counts?"
    r"|(?:dna ?)?(?:sequence ?)?reads)$"
)
NO_COUNT = "A record with no count is one individual, and one with a count of 0 is an absence."
UNKNOWN_STATUS, OTHER_QUANTITY = "of unknown status", "of another type of quantity"


def recognises(grid: Grid, options: Options) -> bool:
    terms = set(map(vocabulary.squeezed, grid.headings))
    named = (
        "scientificname" in terms or "specificepithet" in terms or {"species", "gbifid"} <= terms
    )
    telling = terms.intersection(TELLING)
    # A rank or a key may also stand beside the counts of a researcher's own table.
    counts = (grid.headings[at] for at in grid.numeric if any(row[at] for row in grid.sample))
    is_own = telling <= {"taxonrank", "taxonkey"} and not all(map(_is_term, counts))
    return named and bool(telling) and not is_own


def _is_term(heading: str) -> bool:
    """Darwin Core's are written as individualCount is."""
    return bool(re.fullmatch("[a-z]+(?:[A-Z][A-Za-z]*)+|year|month|day", heading))


def read(grid: Grid, options: Options) -> Survey:
    """The first rows suggest a reading. The rules catch any later row that belies it."""
    stated = column(grid, "occurrencestatus")
    if stated and not selected(options, stated):
        status.refuse_unknown(grid.name, stated, grid.column(stated), options)
    # A survey counts what it finds. GBIF's mixed records often do not, and each is one find.
    # So is each sighting on a map, where a herd would otherwise make its cell look well known.
    count = None if column(grid, "gbifid") or options.grid else _count(grid)
    survey = read_records(grid, _plan(grid, options, count), options)
    if stated and any(UNKNOWN_STATUS in note for note in survey.notes):
        status.refuse_unknown(grid.name, stated, values(grid, stated), options)
    if any(OTHER_QUANTITY in note for note in survey.notes):
        return read_records(grid, _plan(grid, options, None), options)
    return survey


def _plan(grid: Grid, options: Options, count: str | None) -> Plan:
    term = partial(column, grid)
    species, unit = _names(grid), Key((event,)) if (event := term("eventid")) else None
    made = make_plan(grid, options, KIND, species=species, count=count, unit=unit)
    named = made.keys["species"].columns
    scientific = named in (species, (term("scientificname"),))
    made = (to_species if scientific and named != (term("species"),) else without_vague)(
        made, options
    )
    if scientific and not options.keep_unidentified:
        made = without(made, options, [term("taxonrank")], ABOVE_SPECIES, VAGUE)
    made, stated = _with_quantities(made, grid, options), [term("occurrencestatus")]
    made = without(made, options, stated, status.KNOWN, UNKNOWN_STATUS, unless=True)
    made = without(made, options, stated, status.DOUBTFUL, "in doubt")
    return without(made, options, stated, status.ABSENT, "of absence")


def _names(grid: Grid) -> tuple[str, ...]:
    """The columns of the species: the most resolved that is not left mostly blank."""
    # GBIF's `species` is the accepted name, with synonyms and subspecies resolved. Elsewhere it
    # may be a bare epithet.
    resolved, genus = column(grid, "species"), column(grid, "genus")
    if resolved and share(grid.column(resolved), r"[a-z-]+$") > 0.5:
        resolved = resolved if not column(grid, "scientificname") else None
    if resolved and column(grid, "gbifid", "specieskey"):
        return (resolved,)
    whole = (resolved, column(grid, "acceptedscientificname"), column(grid, "scientificname"))
    ways: list[tuple[str, ...]] = [(heading,) for heading in whole if heading]
    if genus and (epithet := column(grid, "specificepithet")):
        ways.append((genus, epithet))
    sizes = [len(_filled(grid, way[-1])) for way in ways]
    return next((way for way, n in zip(ways, sizes, strict=True) if 2 * n >= max(sizes)), ())


def _filled(grid: Grid, heading: str) -> list[str]:
    return [cell for cell in map(fold, grid.column(heading)) if not re.search(BLANK, cell)]


def _with_quantities(made: Plan, grid: Grid, options: Options) -> Plan:
    """None of anything is an absence, and only individuals are counts."""
    individuals, quantity = column(grid, "individualcount"), column(grid, "organismquantity")
    kind, note = column(grid, "organismquantitytype"), ""
    if made.count:
        made, note = replace(made, blank_count=1), NO_COUNT
        if made.count == quantity and not options.count:
            pattern = f"{COUNTED}|{BLANK}"
            made = without(made, options, [kind], pattern, OTHER_QUANTITY, unless=True)
        elif quantity:  # unless a zero is only a weight too small to show
            rows = zip(grid.column(made.count or ""), grid.column(quantity), strict=True)
            beside_zero = [count for count, amount in rows if re.search(ZERO, amount)]
            if beside_zero and not re.search("[1-9]", "".join(beside_zero)):
                made = without(made, options, [quantity], ZERO, "of absence")
    else:
        made = without(made, options, [individuals, quantity], ZERO, "of absence")
        if individuals and "0" in grid.column(individuals):
            made = replace(made, notes=(*made.notes, "A record with a count of 0 is an absence."))
    if "unit" not in made.keys and not made.count:
        made = replace(made, terms=replace(made.terms, individuals="records"))
        if individuals and any(grid.column(individuals)):
            note = f"To count individuals, not records, give {option('count', individuals)}."
        elif quantity and kind and (kinds := sorted(set(grid.column(kind)) - {""})):
            note = f"Did not add up {quoted(quantity)}, which is in {listed(kinds)}."
    return replace(made, notes=(*made.notes, *filter(None, [note])))


def _count(grid: Grid) -> str | None:
    """The first column of counts that nine records in ten fill."""
    filled = partial(_filled, grid)
    terms = ["count", "abundance", "individualcount", "numberofoccurrences"]
    kind, quantity = column(grid, "organismquantitytype"), column(grid, "organismquantity")
    if kind and quantity and (kinds := filled(kind)) and share(kinds, COUNTED) == 1:
        terms += ["organismquantity"] * (share(filled(quantity), r"\d+[.,]\d*[1-9]") == 0)
    columns = filter(None, (vocabulary.find(grid.headings, [term]) for term in terms))
    return next((c for c in columns if 10 * len(filled(c)) > 9 * len(grid.sample)), None)


FORMAT = Format(KIND, recognises, read, plan.OPTIONS, name="darwin-core")
