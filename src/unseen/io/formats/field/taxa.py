"""Which names of a public export are species."""

from dataclasses import replace

from unseen.io.options import Options
from unseen.io.reduce.plan import VAGUE, Plan, Rule

GENUS = r"^\S+ (?:\(\S+\) |(?:subg|subgen|sect)\. \S+ )?"
EPITHET = rf"{GENUS}[a-z][a-zäëïöüæœ-]+(?: |\.?$)|^[A-Z]+ [A-Z-]+(?: [A-Z-]+)?$"
# What stands where an epithet would: a qualifier, or the start of the genus's author.
NO_EPITHET = (
    rf"{GENUS}(?:spp?|spec|species|indet|cf|aff|nr|gen|d[aeiu]|de[lnr]|v[ao]n|l[ae])(?:[. ]|$)"
    r"|^(?:no|nothing|unknown|unidentified|undetermined|uncultured|indet) "
    r"|^\S+ \S*/| spp?(?:[. ]|$)"
)
# A cross of two subspecies, "Junco hyemalis mearnsi x caniceps", is still of its species.
HYBRID = r"^(?!\S+ [a-z-]+ (?:[a-z/-]+|\[.*\]) [x×] (?:[a-z/-]+|\[.*\])$).*(?: [xX] |×)|^[xX] "


def to_species(plan: Plan, options: Options) -> Plan:
    """For scientific names: those above species rank are set aside, and those below roll up."""
    if options.keep_unidentified or options.exact_names:
        return plan
    rules = (
        Rule("species", HYBRID, "of hybrids", cased=True),
        Rule("species", NO_EPITHET, VAGUE),
        Rule("species", EPITHET, VAGUE, unless=True, cased=True),
    )
    return replace(plan, rules=(*plan.rules, *rules), binomial=True)
