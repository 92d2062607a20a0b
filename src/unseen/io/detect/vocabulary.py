"""What column headings mean."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import dropwhile

from unseen.data.sample import Terms
from unseen.errors import OptionError, option
from unseen.io.names import CODE, are_latin, are_words, share
from unseen.io.options import Options
from unseen.prose.wording import listed, quoted


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Each list holds headings as `plain` leaves them, the most telling first.
SEQUENCE = words("otu asv zotu feature")
WORD = words("word wordform lemma token ngram")
ANSWER = words("answer answers response responses")
SCIENTIFIC = words("""species scientific latin binomial taxon taxa morphospecies morphotype spp sp
    spec especie especies espece especes art arten soort specie""")
TAXON = (*SCIENTIFIC, "common", "vernacular")
SPECIES = (*SEQUENCE, *SCIENTIFIC, *words("clonotype clone haplotype"), *WORD, *TAXON[-2:], *ANSWER)
COUNT = words("""count counts abundance individuals individualcount nindividuals numindividuals
    noofindividuals numberofindividuals noindividuals n number num freq frequency reads readcount
    quantity qty howmany tally abund specimens occurrences copies anzahl abundancia abondance
    totalcount individuos individus effectif nombre aantal antal cantidad quantidade
    observationcount presence present""")
SITE = words("""site locality location station assemblage community sample sitio standort fundort
    localidad localidade localite local""")
UNIT = words("""plot trap quadrat quadrate subplot transect pitfall replicate rep samplingunit
    checklist parcela placette""")
VISIT = words("visit occasion session census week day")
RANKS = words("kingdom phylum class order superfamily family subfamily tribe genus taxonomy guild")
DATE = words("date eventdate observationdate observedon samplingdate collectiondate datum fecha")
MEASURE = words("""cover coverage percent percentage pct proportion relative biomass density
    basalarea importance""")
# Columns that may hold numbers, yet are neither counts, nor a species, nor a sample.
OTHER = words("""id index row record key unnamed0 year month time hour season lat
    latitude lon long lng longitude decimallatitude decimallongitude easting northing elevation elev
    altitude depth slope aspect ph temperature temp moisture humidity salinity rainfall area effort
    duration distance weight mass length height width diameter dbh age sex stage tag block treatment
    habitat observer note notes comment comments remarks confidence taxonomy rank label numotus
    respondent code tsn soilph trapdays trapnights bodysize""")
UNIT_OF_MEASURE = r"[_.](?:m|km|ha|mm|cm|g|kg|c)$"
# Of all those, the ones that people also call their samples.
PLACES = words(
    "slope day season treatment habitat block area depth altitude community station long"
)
# Usual headings of text, which show that a row is the header.
LABEL = words("name label title work item type category family genus country region")

# These match folded names.
TOTAL = (
    "(?:(?:grand |sub[ -]?)?(?:totals?|totale|totaal|totaux|totalt|sums?)|total g[eé]n?[eé]?ral"
    "|summe|gesamt(?:ergebnis|summe)?|insgesamt|razem|celkem|yhteensä|итого|всего|合計|合计|σ)"
)
SUMMARY = (
    rf"(?:{TOTAL}|(?:species )?richness|artenzahl|(?:total |all )(?:abundance|counts?|sites|plots)"
    r"|(?:total|all|(?:total )?(?:number|no\.?|n|#))[ _.](?:of[ _.])?(?:species|taxa|individuals))"
    r"(?: ?\(.*\))?:?"
)
# Perhaps a total, and perhaps a name: the values must bear it out.
MAYBE_TOTAL = words("""all n s count abundance individuals taxa overall pooled size frequency
    suma somme summa soma""")


@lru_cache(maxsize=4096)
def squeezed(heading: str) -> str:
    """A heading without its case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).lower())


def plain(heading: str) -> str:
    """A heading without its unit or its ending: 'Plot ID' is 'plot'."""
    bare = squeezed(heading.partition("(")[0] or heading)
    for ending in ("id", "name", "code", "number", "no", "nr"):
        if bare.endswith(ending) and len(bare) > len(ending) + 1:
            return bare.removesuffix(ending)
    return bare


def find(headings: Sequence[str], words: Iterable[str]) -> str | None:
    """The heading that is the earliest of the words."""
    headings = headings if len(headings) < 600 else [*headings[:500], *headings[-100:]]
    known = {plain(heading): heading for heading in reversed(headings)}
    known |= {squeezed(heading): heading for heading in reversed(headings)}
    return next((known[word] for word in words if word in known), None)


_DESCRIBING = frozenset(SPECIES + SITE + UNIT + VISIT + DATE + OTHER)
# "Wing mm" is a measurement, and "0-5 cm" a sample.
_DESCRIBING_END = (
    r"(?i:[ _.](?:id|length|weight)|_key|[a-z][ _.](?:mm|cm|kg))$|[a-z](?:ID|Key)$|^taxid$"
)
_KNOWN = _DESCRIBING | frozenset(COUNT + MEASURE + LABEL)


def describes(heading: str) -> bool:
    """Whether a column says something about its row, and so holds no counts."""
    return (
        plain(heading) in _DESCRIBING
        or plain(re.sub(UNIT_OF_MEASURE, "", heading)) in OTHER
        or bool(re.search(_DESCRIBING_END, heading))
    )


def is_known(heading: str) -> bool:
    return plain(heading) in _KNOWN or describes(heading)


def is_measure(text: str) -> bool:
    """Whether a heading or title speaks of something measured, not counted."""
    text = re.sub(r"\b(?:low|medium|high)[ _.-][a-z]+", "", text.lower())  # these name treatments
    return "%" in text or not set(MEASURE).isdisjoint(re.findall(r"[a-z]+", text))


def choose(headings: Sequence[str], name: str, wish: str) -> str:
    """The heading that an option names, in any letter case or by its position from 1."""
    for same in (str, str.lower, squeezed):
        if found := [heading for heading in headings if same(heading) == same(wish)]:
            if len(found) > 1:
                raise OptionError(f"Several columns are headed {quoted(wish)}. Rename all but one.")
            return found[0]
    if wish.isdecimal() and len(wish) < 9 and 1 <= int(wish) <= len(headings):
        return headings[int(wish) - 1]
    close = difflib.get_close_matches(wish, headings[:1000], 1)
    raise OptionError(
        f"{option(name, wish)} names no column that can be used."
        + "".join(f" Did you mean {quoted(heading)}?" for heading in close)
        + (f" Choose from {listed(headings, 20)}." if headings else "")
    )


def with_order_named(options: Options, headings: Sequence[str]) -> Options:
    """A table's labels are known by heading, so an `order` by position is given its heading."""
    if options.order and options.order.isdecimal():
        return replace(options, order=choose(headings, "order", options.order))
    return options


WORDS = Terms("distinct words", "words", "texts")


def terms_for(species: str, unit: str = "") -> Terms:
    """The user's own words, from the headings of the species and of the units."""
    kind, units = plain(species), plain(unit)
    units = "date" if units in DATE else units
    known = (*UNIT[:6], *VISIT[:3], *words("checklist site sample date year month week day"))
    units = f"{units}s" if units in known else "units"
    if kind in WORD:
        return Terms(WORDS.species, WORDS.individuals, units)
    if kind in ANSWER:
        return Terms("distinct answers", "answers", units)
    if kind in SEQUENCE:
        return Terms("features" if kind == "feature" else f"{kind.upper()}s", "reads", units)
    return Terms(units=units)


def lists_species(labels: Mapping[str, Sequence[str]], options: Options) -> bool:
    """Whether the rows with these labels are plainly species."""
    if options.species_in:
        return options.species_in == "rows"
    return bool(find(list(labels), SPECIES)) or any(map(are_latin, labels.values()))


def label_columns(
    headings: Sequence[str], options: Options, *, of_samples: bool = False
) -> set[str]:
    """The columns of a table that are labels even if they hold numbers."""
    found = set() if are_words(headings) else set(filter(describes, headings))
    if share(headings, CODE) >= 0.8 and len(headings) >= 8:
        # Once the codes of species have begun, AREA is one of them.
        coded = list(dropwhile(found.__contains__, headings))
        found -= {heading for heading in coded if re.match(CODE, heading)}
    measures = {heading for heading in headings[:50] if is_measure(heading)}
    if 3 * len(measures) < len(headings) - 1:  # among counts, a column of canopy cover or the like
        found |= measures
    if of_samples:
        found = {heading for heading in found if squeezed(heading) not in PLACES}
    elif {"x", "y"} <= set(map(str.lower, headings)) and sum(len(h) > 3 for h in headings) >= 5:
        found |= {"x", "y", "X", "Y"}
    for name in ("species", "by", "unit"):
        if wishes := set(map(squeezed, getattr(options, name) or ())):
            found |= {heading for heading in headings if squeezed(heading) in wishes}
    return found | {h for h in headings if options.order and squeezed(h) == squeezed(options.order)}
