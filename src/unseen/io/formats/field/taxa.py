"""Which records of a public export are of a species."""

from collections.abc import Sequence
from dataclasses import replace

from unseen.io.detect.vocabulary import squeezed
from unseen.io.options import Options, as_texts
from unseen.io.reduce.plan import VAGUE, Key, Plan, Rule

BLANK = r"^(?:n/?a|nan|null|\\n)?$"  # also as R and databases write it
UNNAMED = (
    r"[ ._](?:spp?|indet)$|^(?:#?n/?a|nan|null|none|\?|-|\S+ species)$"
    r"|^(?:unknown|unidentified|undetermined|indet)$"
)
GENUS = r"^\S+ (?:\(\S+\) |(?:subg|subgen|sect)\. \S+ )?"
EPITHET = rf"{GENUS}[a-z][a-zäëïöüæœ-]+(?: |\.?$)|^[A-Z]+ [A-Z-]+(?: [A-Z-]+)?$"
# What stands where an epithet would: a qualifier, or the start of the genus's author.
NO_EPITHET = (
    rf"{GENUS}(?:spp?|spec|species|indet|cf|aff|nr|gen|d[aeiu]|de[lnr]|v[ao]n|l[ae])(?:[. ]|$)"
    r"|^(?:na|no|nothing|unknown|unidentified|undetermined|uncultured|indet) "
    r"|^\S+ \S*/| spp?(?:[. ]|$)"
)
# A cross of two subspecies, "Junco hyemalis mearnsi x caniceps", is still of its species.
SUBSPECIES = r"(?:[a-z/-]+|\[.*)"
HYBRID = rf"^(?!\S+ [a-z-]+ {SUBSPECIES} [x×] {SUBSPECIES}\]?$).*(?: [xX] |×)|^[xX] "


def selected(options: Options, heading: str | None) -> list[str]:
    """The values that the user keeps in a column."""
    for wish, kept in (options.where or {}).items():
        if heading and squeezed(str(wish)) == squeezed(heading):
            return as_texts(kept)
    return []


def without(
    plan: Plan,
    options: Options,
    columns: Sequence[str | None],
    pattern: str,
    reason: str,
    **how: bool,
) -> Plan:
    """The plan with a first rule on those columns that exist, unless the user selects by them."""
    own = tuple(column for column in columns if column and column != plan.count)
    if not own or any(selected(options, column) for column in own):
        return plan
    ours = (
        name for name, key in plan.keys.items() if name.startswith("own") and key.columns == own
    )
    key = next(ours, f"own{len(plan.rules)}")
    rules = (Rule(key, pattern, reason, **how), *plan.rules)
    return replace(plan, keys={**plan.keys, key: Key(own)}, rules=rules)


def without_vague(plan: Plan, options: Options) -> Plan:
    """For names that are taken as they stand: "Parus sp." and "unknown" are set aside."""
    if options.keep_unidentified or options.exact_names:
        return plan
    return replace(plan, rules=(*plan.rules, Rule("species", UNNAMED, VAGUE)))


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
