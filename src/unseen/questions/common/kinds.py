"""From `tree=` or `traits=` to the kind of diversity that is asked for."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.data.sample import Sample, histogram
from unseen.data.spelling import loose
from unseen.data.survey import Survey
from unseen.data.tree import Tree
from unseen.errors import InputError, LimitError, OptionError, option
from unseen.methods.base import Confidence
from unseen.methods.diversity.chao import Chao
from unseen.methods.diversity.items import Branches, Groups
from unseen.methods.diversity.related import Related
from unseen.prose.wording import listed, percent, quoted
from unseen.questions.common.arguments import as_list, at_most_one
from unseen.results import Cell, Columns, show

# The keywords of `as_kind`, each with those of which it needs one.
KEYWORDS = {
    "tree": (),
    "tree_depth": ("tree",),
    "equal_lengths": ("tree",),
    "traits": (),
    "trait_columns": ("traits",),
    "threshold": ("traits",),
    "drop_missing": ("tree", "traits"),
}
MAX_WITH_TRAITS = 5000  # species, all of whose pairs are held
THRESHOLDS = np.linspace(1e-8, 1, 50)  # as in iNEXT.3D
ROUNDING = 1e-3  # of the depth, by which the tips of a dated tree may differ
BY_THE_MODEL = (
    "The default method starts from the estimators of Chao et al. (2021), and moves them as the "
    "mixture moves those for species, which matters most at order 0 beyond the sample. Each new "
    "species that it predicts there adds what a singleton adds now, or less as more are found. "
    "That step is this package's own."
)


@dataclass(frozen=True)
class Kind:
    """A kind of diversity, fixed for a whole survey. The defaults are those of plain species.

    Attributes:
        setting: The tree's depth or the threshold, as a column.
        places: Of each of the survey's names, in the relation.
    """

    quantity: str = ""
    setting: dict[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    relation: Branches | Groups | None = None
    places: Ints = field(default_factory=lambda: np.zeros(0, int))

    def columns(self, orders: Floats) -> Columns:
        """What the Hill number of each order is, in plain words."""
        quantity: list[Cell] = [
            self.quantity or ("effective_species" if order else "species") for order in orders
        ]
        settings = {name: [value] * orders.size for name, value in self.setting.items()}
        return {"quantity": quantity, "q": orders.tolist(), **settings}

    def by(self, method: Any, sample: Sample, confidence: Confidence) -> Any:
        """What estimates it for this sample."""
        if self.relation is None:
            return method
        return Related(method, sample, self.relation, self.places, confidence.seed)

    def remarks(self, methods: Sequence[Any]) -> list[str]:
        modelled = any(m.extrapolates and not isinstance(m, Chao) for m in methods)
        return [*self.notes, *[BY_THE_MODEL] * bool(self.relation and modelled)]


def as_kind(survey: Survey, **given: Any) -> tuple[Survey, Kind]:
    """The kind that the `KEYWORDS` ask for, and the survey less any species that were dropped.

    As the `tree`, a kind that was made for these samples, or for more, stands as it is.
    """
    if isinstance(given.get("tree"), Kind):
        return survey, given["tree"]
    given = {
        name: value for name, value in given.items() if value is not None and value is not False
    }
    at_most_one(tree=given.get("tree"), traits=given.get("traits"))
    for name in given:
        if (needs := KEYWORDS[name]) and not given.keys() & needs:
            raise OptionError(f"{option(name)} needs {' or '.join(map(option, needs))}.")
    if not given:
        return survey, Kind()
    survey = survey.with_one_list()
    if not survey.species and any(sample.species for sample in survey.samples):
        raise InputError(
            "A tree or traits need the species' names, and these data are only histograms. "
            f"Read a table or records of named species, with {option('detail', True)}."
        )
    return _of_tree(survey, **given) if "tree" in given else _of_traits(survey, **given)


def _of_tree(
    survey: Survey,
    tree: Any,
    tree_depth: Any = None,
    equal_lengths: bool = False,
    drop_missing: bool = False,
) -> tuple[Survey, Kind]:
    from unseen.io import newick

    depth = None if tree_depth is None else _positive("tree_depth", tree_depth, "a number above 0")
    whole, paths = newick.load(tree)
    survey, kept, places, notes = _matched(survey, whole.tips, "the tree", paths, drop_missing)
    if equal_lengths:
        whole = replace(whole, lengths=np.sign(np.arange(whole.lengths.size), dtype=float))
        notes.append("Every branch of the tree was given the length 1.")
    if negative := int((whole.lengths < 0).sum()):
        notes.append(f"Negative branch lengths ({negative:,}) were taken as 0.")
    lengths = np.r_[0, whole.lengths[1:].clip(0)]
    pruned = replace(whole, lengths=lengths).pruned(kept)
    pruned.lengths[0] *= kept.size == 1  # what lies above their common ancestor does not count
    pruned.lengths[0] = np.nan_to_num(pruned.lengths[0])
    _require_lengths(pruned)
    reach = pruned.depths[pruned.terminal]
    deepest = float(f"{reach.max():.12g}")
    if reach.min() < (1 - ROUNDING) * deepest:
        notes.append(
            f"The tree is not ultrametric: its tips lie {show(float(reach.min()))} to "
            f"{show(deepest)} from the root. Its lengths and root are used as they stand, so a "
            "species on a shorter path counts for less, and values may be below 1."
        )
    if depth is not None:
        lengths = (pruned.depths + depth - deepest).clip(0, pruned.lengths)
        pruned = replace(
            pruned, lengths=np.r_[max(depth - deepest + pruned.lengths[0], 0), lengths[1:]]
        )
    origin = "as given" if depth else "from the common ancestor of all the species found"
    depth = depth or deepest
    notes.insert(
        0,
        "Mean phylogenetic diversity is the effective number of lineages over the tree's depth of "
        f"{show(depth)}, {origin}. Times that depth it is branch length: at order 0, Faith's PD.",
    )
    relation = Branches(pruned, depth)
    quantity = "mean_phylogenetic_diversity"
    return survey, Kind(quantity, {"tree_depth": depth}, tuple(notes), relation, places)


def _require_lengths(tree: Tree) -> None:
    if (unknown := np.isnan(tree.lengths)).any():
        at = unknown.argmax()
        ends = dict.fromkeys(quoted(tree.tips[tip]) for tip in (tree.first[at], tree.end[at] - 1))
        fault = f"lacks a length on the way to {' and '.join(ends)}"
    elif not tree.lengths.any():
        fault = "has no length between these species"
    else:
        return
    raise InputError(
        f"The tree {fault}. Give a tree with branch lengths, or make every branch 1 with "
        f"{option('equal_lengths', True)}."
    )


def _of_traits(
    survey: Survey,
    traits: Any,
    trait_columns: Any = None,
    threshold: Any = "auc",
    drop_missing: bool = False,
) -> tuple[Survey, Kind]:
    from unseen.io.traits import load

    rule = str(threshold).lower()
    if rule not in ("auc", "mean"):
        threshold = _positive("threshold", threshold, "a distance above 0, mean or auc")
    wanted = (
        None if trait_columns is None else list(map(str, as_list("trait_columns", trait_columns)))
    )
    table, said, paths = load(traits, list(survey.species), wanted)
    survey, kept, places, notes = _matched(survey, table.names, "the traits", paths, drop_missing)
    if kept.size > MAX_WITH_TRAITS:
        raise LimitError(
            f"Traits serve up to {MAX_WITH_TRAITS:,} species, and these data have {kept.size:,}. "
            "Take fewer sites or one group of species, or give a dendrogram as a tree."
        )
    distances = table.between(kept)
    if (unknown := np.isnan(distances)).any():
        a, b = (quoted(table.names[kept[at]]) for at in divmod(int(unknown.argmax()), kept.size))
        raise InputError(
            f"The traits give no distance from {a} to {b}, since no value is known for both. "
            "Fill one in, or leave one of these species out."
        )
    if rule == "auc":
        meaning = (
            f"averaged over all thresholds of distance from 0 to {show(table.widest)} (the AUC)"
        )
        quantity, setting, thresholds = "functional_diversity_auc", {}, THRESHOLDS * table.widest
    else:
        if rule == "mean":
            shares = np.bincount(places[places >= 0], _pooled(survey, places.size)[places >= 0])
            threshold = float(shares @ distances @ shares / shares.sum() ** 2) or THRESHOLDS[0]
        meaning = f"where species {show(threshold)} or more apart are wholly distinct"
        meaning += ": the mean distance between two records of the survey" * (rule == "mean")
        quantity, setting, thresholds = (
            "functional_diversity",
            {"threshold": threshold},
            np.array([threshold]),
        )
    first = (
        f"Functional diversity is the effective number of distinct groups of species, {meaning}."
    )
    relation = Groups(distances, thresholds.tolist())
    return survey, Kind(quantity, setting, (first, said, *notes), relation, places)


def _positive(name: str, given: Any, allowed: str) -> float:
    try:
        if 1e-100 < float(given) < math.inf and given is not True:
            return float(given)
    except (TypeError, ValueError):
        pass
    raise OptionError(f"{option(name, given)} makes no sense. Give {allowed}.")


def _pooled(survey: Survey, names: int) -> Floats:
    """Each name's count in all the samples together."""
    totals = [sample.detail.totals() for sample in survey.samples if sample.detail]
    species, counts = map(np.concatenate, zip(*totals, strict=True))
    return np.bincount(species, counts, names).astype(float)


def _matched(
    survey: Survey, theirs: Sequence[str], what: str, paths: Sequence[Path], drop: bool
) -> tuple[Survey, Ints, Ints, list[str]]:
    """The survey; which of their names it has; where each of its own is among those; and notes."""
    ours = next((sample.detail.names for sample in survey.samples if sample.detail), ())
    counts = _pooled(survey, len(ours)) if ours else np.zeros(0)
    alike = defaultdict(list)
    for at, name in enumerate(theirs):
        alike[loose(name)].append(at)
    places, taken = np.full(len(ours), -1), dict[int, str]()
    for at in np.flatnonzero(counts).tolist():
        name = ours[at]
        found = alike.get(loose(name), [])
        found = [place for place in found if theirs[place] == name] or found
        if len(found) > 1:
            raise InputError(f"{quoted(name)} is in {what} {len(found):,} times. Keep one.")
        if found and taken.setdefault(found[0], name) != name:
            both = listed([taken[found[0]], name])
            raise InputError(f"{both} are one name in {what}. Spell them alike in the data.")
        places[at] = found[0] if found else -1
    missing, notes = (counts > 0) & (places < 0), []
    names = [ours[at] for at in np.flatnonzero(missing).tolist()]
    if not taken:
        raise InputError(
            f"No species of the data is in {what}. The data have {listed(names) or 'none'}, and "
            f"{what} {listed(theirs)}. Name them alike in both."
        )
    if names:
        which = (
            f"{len(names):,} of the {len(names) + len(taken):,} species, with "
            f"{percent(counts[missing].sum() / counts.sum())} of the records: {listed(names, 30)}"
        )
        if not drop:
            spare = [name for at, name in enumerate(theirs) if at not in taken]
            raise InputError(
                f"Missing from {what} are {which}.{_guess(names, spare)} Add or rename them, or "
                f"leave them out with {option('drop_missing', True)}."
            )
        notes.append(f"Left out, as missing from {what}, {which}.")
        survey = survey.with_samples(_without(sample, missing) for sample in survey.samples)
    kept = np.array(sorted(taken))
    survey = Survey(survey.samples, notes=survey.notes, paths=[*survey.paths, *paths])
    return survey, kept, np.where(places < 0, -1, kept.searchsorted(places)), notes


def _guess(names: Sequence[str], spare: Sequence[str]) -> str:
    from difflib import get_close_matches

    close = ((name, get_close_matches(name, spare[:20_000], 1, 0.85)) for name in names[:3])
    return "".join(f" Is {quoted(name)} {quoted(near[0])}?" for name, near in close if near)


def _without(sample: Sample, missing: Bools) -> Sample:
    """A plain sample, since neither a fit of the whole nor its population holds for a part."""
    if not (sample.detail and (gone := missing[sample.detail.species]).any()):
        return sample
    detail = sample.detail.where(~gone)
    counts, frequencies = histogram(detail.totals()[1])
    size = int(counts @ frequencies)
    population = sample.population
    if population and sample.units is None:
        population = population * size // sample.size or None
    kept = {each.name: getattr(sample, each.name) for each in fields(Sample)}
    kept |= {"counts": counts, "frequencies": frequencies, "size": size, "detail": detail}
    kept |= {"population": population, "blocks": None, "parts": ()}
    return Sample(**kept)
