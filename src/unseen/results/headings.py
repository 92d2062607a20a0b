"""A question's columns, narrowed for reading. CSV and JSON keep them all, as they are."""

import math

from unseen.results.columns import Cell, Columns, printable, show
from unseen.results.table import Table

# Where one of these is the same in every row, it is said once, above the table.
LABELS = {
    "q": "q = {}",
    "sample": "{}",
    "grouped_by": "by {}",
    "unit": "in {}",
    "own_unit": "own unit {}",
    "split": "split {}",
    "trials": "trials {}",
    "tree_depth": "tree depth {}",
    "threshold": "threshold {}",
    "method": "method {}",
}
# The kinds of diversity besides that of species: each one's name, and what it counts.
KINDS = {
    "mean_phylogenetic_diversity": ("mean phylogenetic diversity", "effective lineages"),
    "functional_diversity": ("functional diversity", "effective groups"),
    "functional_diversity_auc": ("functional diversity, AUC", "effective groups"),
}
OF_ANY_ORDER = (
    *("alpha", "gamma", "beta", "1-C", "1-U", "1-V", "1-S"),
    *("E1", "E2", "E3", "E4", "E5", "completeness"),
)
MULTIPLES = {
    "extra_ratio": "on top of the effort so far",
    "size_ratio": "in all as a multiple of the effort so far",
}

Draft = dict[str, list[Cell]]


def printed_names(columns: Columns) -> dict[str, str]:
    """The headings that these columns are printed under, where those are plainer: old by new."""
    quantities, targets = set(columns.get("quantity", [""])), set(columns.get("target", ()))
    by_mixture = set(columns.get("method", [""])) <= {"mixture"}
    if quantities <= {"richness"} and by_mixture and "observed" in columns:
        names = {"observed": "observed", "at_least": "low", "best_guess": "value"}
        bounded = any(high < math.inf for high in columns["high"] if isinstance(high, float))
        return names | ({"at_most": "high"} if bounded else {})
    names = {f"target_{target}": "goal" for target in targets} if len(targets) == 1 else {}
    if columns.get("so_far_own"):  # effort's answer, first in the unit that was asked for
        own, units = f"extra_{columns['own_unit'][0]}", set(columns["unit"])
        names["extra_own" if own in columns else own] = "extra_own"
        names[f"in_{units.pop() if len(units) == 1 else 'units'}"] = "value"
    return names


def narrowed(given: Columns, level: float | None, species: str, limit: int | None) -> Table:
    """Take what all the rows share into a caption, and fold each column's limits into it."""
    columns = {name: list(cells) for name, cells in given.items()}
    if not {"sample", "quantity", "method"} <= columns.keys():
        return Table("", columns, limit)
    renamed = printed_names(given)
    first = {new: columns.pop(old) for new, old in {"sample": "sample", **renamed}.items()}
    if columns.get("so_far_own"):
        *_, own, theirs = first
        for end in ("low", "high"):
            first[f"{own}_{end}"] = columns.pop(f"extra_own_{end}")
            first[f"{theirs}_{end}"] = columns.pop(end)
        columns["unit"] = columns.pop("own_unit")
        del columns["so_far_own"]
    columns = first | columns
    title = _take_title(columns, species)
    later = "later" in columns.get("split", ())
    unsaid = {
        "sample": set(columns["sample"]) == {"sample"},  # it was given no name
        "high": "at_least" in renamed,
        "share_found": "at_least" in renamed and "at_most" not in renamed,  # no total is known
        "target": "goal" in renamed.values(),
        "next": True,  # it is the row below
        "extra_ratio": "hidden" in columns and not later,  # it follows from that
        "hidden": later,
    }
    columns = {name: cells for name, cells in columns.items() if not unsaid.get(name)}
    remarks = [
        phrase.format(show(columns.pop(name)[0]))
        for name, phrase in LABELS.items()
        # A pair's two names stay together.
        if _constant(columns, name) and not (name == "sample" and "other" in columns)
    ]
    remarks += [f"{name} {meaning}" for name, meaning in MULTIPLES.items() if name in columns]
    if level:
        remarks.append(f"{100 * level:g}% intervals")
    for name in list(columns):
        if {f"{name}_low", f"{name}_high"} <= columns.keys():
            limits = columns.pop(f"{name}_low"), columns.pop(f"{name}_high")
            columns[name] = list(map(_with_interval, columns[name], *limits))
    return Table(f"{title} ({', '.join(remarks)})" if remarks else title, columns, limit)


def _take_title(columns: Draft, species: str) -> str:
    """Say what the values are, and remove the columns that then add nothing."""
    kind = KINDS.get(str(columns["quantity"][0])) if _constant(columns, "quantity") else None
    columns["quantity"] = [str(name).replace("_", " ") for name in columns["quantity"]]
    title = str(columns.pop("quantity")[0]) if _constant(columns, "quantity") else "estimates"
    if title == "seen at least":
        title = f"species seen at least {columns.pop('times')[0]} times"
    if kind:
        title = kind[0]
    elif title not in ("estimates", "effective species", "difference", *OF_ANY_ORDER):
        columns.pop("q", None)
    if set(columns.get("point", ())) == {"limit"}:
        del columns["point"], columns["size"]
        title += " with endless sampling"
    if title == "extra effort" and _constant(columns, "unit"):
        title = f"extra {columns.pop('unit')[0]} needed"
    title = (title[0].upper() + title[1:]).replace("Species", species[0].upper() + species[1:])
    return printable(title.replace("species", species))


def _constant(columns: Draft, name: str) -> bool:
    return len(set(columns.get(name, ()))) == 1


def _with_interval(value: Cell, low: Cell, high: Cell) -> str | None:
    if value is None or value != value:
        return None
    return f"{show(value)} ({show(low)} to {show(high)})"
