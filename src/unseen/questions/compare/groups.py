"""Groups compared, with sites as the replicates."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from unseen.arrays import Floats, Ints
from unseen.data.labels import label_text
from unseen.data.spelling import fold
from unseen.errors import InputError, LimitError, OptionError, option
from unseen.methods.between import groups as tests
from unseen.methods.between.groups import Effect
from unseen.prose import groups as words
from unseen.prose.wording import listed, quoted
from unseen.questions.compare.design import Design
from unseen.questions.compare.samples import Asked, lead
from unseen.questions.compare.sites import Standardised, standardise
from unseen.results import Row
from unseen.results.groups import COLUMNS

MAX_PAIRS = 5000


def compare_groups(
    design: Design,
    aside: dict[str, str],
    method: Any,
    asked: Asked,
    reference: object,
    clump: float | None,
    per_site: bool,
) -> tuple[list[Row], list[str]]:
    """The rows and the notes."""
    pairs = [] if design.gradient else _pairs(design, reference)
    if design.gradient and reference is not None:
        raise OptionError(f"With {option('reference')}, give {option('categorical', True)}.")
    found = standardise(design, aside, method, asked, clump)
    if len({design.groups[name] for name in found.kept}) < 2:
        left = listed(name for name in design.sites if name not in found.kept)
        raise InputError(
            f"Only one group is left once {left} are set aside. Compare lower down, or lower "
            f"{option('min_size')} or {option('min_coverage')}."
        )
    rows: list[Row] = []
    for at, sites in enumerate(found.rows):
        common = {name: sites[0][name] for name in ("method", "measure", "q")}
        common |= {"base": asked.base, "factor": design.factor, "blocked_by": design.blocked_by}
        common["averaged_by"] = design.averaged_by
        rows += [common | row | _labels(design, row["sample"]) for row in sites]
        if not per_site:
            trial = _Trial(design, found, at, asked.confidence.level)
            answers = trial.slope() if design.gradient else trial.between(pairs)
            rows += [common | {asked.base: found.place} | row for row in answers]
    return rows, words.notes(rows, found.floor)


def _pairs(design: Design, reference: object) -> list[tuple[str, str]]:
    names = [str(group) for group in dict.fromkeys(design.groups.values()) if group is not None]
    if reference is not None:
        wish = fold(label_text(reference))
        if (other := next((name for name in names if fold(name) == wish), None)) is None:
            raise OptionError(
                f"{option('reference', reference)} is no {quoted(design.factor)}. "
                f"Choose from {listed(names, 20)}."
            )
        return [(name, other) for name in names if name != other]
    if math.comb(len(names), 2) > MAX_PAIRS:
        raise LimitError(
            f"{len(names):,} groups make more than the limit of {MAX_PAIRS:,} pairs. Compare each "
            f"with one {option('reference')}, or rank pooled samples with {option('pooled', True)}."
        )
    return list(combinations(names, 2))


def _labels(design: Design, name: str) -> Row:
    """The site's own columns. One whose heading is taken gets a prefix."""
    labels = design.sites[name].labels
    said = {("group", design.factor), ("block", design.blocked_by)}
    own = {f"site_{t}" if t in COLUMNS else t: v for t, v in labels.items() if (t, t) not in said}
    own["group"] = design.groups[name]
    return own | ({"block": design.blocks[name]} if design.blocks else {})


@dataclass
class _Trial:
    """The tests of one order. Each holds whether the sites are rarefied or thinned."""

    design: Design
    found: Standardised
    order: int
    level: float

    def __post_init__(self) -> None:
        """`y`, `x` and `block` have an entry for each replicate, and `places` index those."""
        design, found, kept = self.design, self.found, self.found.kept
        shared = [(design.replicates or {}).get(name) or (name,) for name in kept]
        replicate = _numbered(shared)
        self.names = [kept[at] for at in np.unique(replicate, return_index=True)[1]]
        self.sizes = np.bincount(replicate)
        self.y, self.thinned = tests.block_means(found.values[self.order], replicate), None
        if found.thinned is not None:
            self.thinned = tests.block_means(found.thinned[self.order], replicate)
        groups = [design.groups[name] for name in self.names]
        self.x = np.array(groups if design.gradient else _numbered(groups), float)
        blocks = {} if design.blocks is design.replicates else design.blocks or {}
        self.blocked, self.block = bool(blocks), _numbered(map(blocks.get, self.names))
        self.places: dict[Any, list[int]] = {group: [] for group in design.groups.values()}
        for at, group in enumerate(groups):
            self.places[group].append(at)

    def sites(self, places: Sequence[int] | Ints) -> int:
        return int(self.sizes[list(places)].sum())

    def used(self, places: Sequence[int] | Ints) -> Row:
        """What an estimate rests on."""
        row = {"sites": self.sites(places)}
        row |= {"replicates": len(places)} if self.design.averaged_by else {}
        return row | ({"blocks": np.unique(self.block[list(places)]).size} if self.blocked else {})

    def slope(self) -> Iterator[Row]:
        row = self.judged(lambda y: tests.slope(y, self.x, self.block), 1)
        row |= self.used(tests.crossed(self.x, self.block))
        yield row | {"sample": f"per unit of {self.design.factor}", "test": words.SLOPE}

    def between(self, pairs: Sequence[tuple[str, str]]) -> Iterator[Row]:
        groups = {name: at for name, at in self.places.items() if name is not None}
        for name, at in groups.items():
            row = {"sample": name, "quantity": "mean", "group": name, **self.used(at)}
            yield row | _estimate(tests.mean(self.y[at]), self.level) | {"note": ""}
        ways = [self.way(*pair) for pair in pairs]
        among = sum(not math.isnan(effect(self.y).se) for effect, _ in ways)
        rows = []
        for (first, second), (effect, said) in zip(pairs, ways, strict=True):
            row = self.judged(effect, max(among, 1)) | {"sample": first, "other": second}
            row |= said | {"note": row["note"] or said["note"]}
            if said.get("blocks", 2) < 2 and math.isnan(row["se"]):
                row["note"] = words.unshared(said["blocks"], self.design.blocked_by or "")
            if self.sites(groups[first]) == self.sites(groups[second]) == 1:
                row |= self.samples_alone(groups[first][0], groups[second][0])
            rows.append(row)
        yield from rows
        if among > 1:
            yield self.overall(list(groups.values()), rows)

    def way(self, first: str, second: str) -> tuple[Callable[[Floats], Effect], Row]:
        """How to find the difference between two groups, and what to say of that."""
        a, b = self.places[first], self.places[second]
        if not self.blocked:
            lopsided = tests.is_lopsided(len(a), len(b))
            test, how = (words.CAUTIOUS, tests.cautious) if lopsided else (words.WELCH, tests.welch)
            return lambda y: how(y[a], y[b]), {"test": test, "note": "", **self.used(a + b)}
        at = np.array(a + b, np.int64)
        at = at[tests.crossed(self.x[at], self.block[at])]
        x, block = np.isin(at, a).astype(float), self.block[at]
        test = words.PAIRED if at.size == 2 * np.unique(block).size else words.BLOCKED
        unused = [self.names[place] for place in sorted({*a, *b} - set(at.tolist()))]
        note = f"{words.UNPAIRED}: {listed(unused)}." * bool(unused)
        said = {"test": test, "note": note, **self.used(at)}
        return lambda y: tests.slope(y[at], x, block), said

    def judged(self, effect: Callable[[Floats], Effect], among: int) -> Row:
        plain = effect(self.y)
        row = {"quantity": "difference", "note": "", **_estimate(plain, self.level, among)}
        if math.isnan(plain.se):
            return row | {"p": math.nan, "note": words.UNTESTED}
        row |= {"p": plain.p(among), "p_alone": plain.p() if among > 1 else None}
        if self.thinned is not None and not math.isnan((other := effect(self.thinned)).se):
            (low, high), opposed = other.limits(self.level, among), plain.value * other.value < 0
            row |= {"low": min(row["low"], low), "high": max(row["high"], high)}
            row |= {"thinned": other.value, "clump": self.found.clump}
            for name, count in {"p": among, "p_alone": 1}.items():
                if row[name] is not None:
                    row[name] = 1.0 if opposed else max(row[name], other.p(count))
        return row

    def samples_alone(self, first: int, second: int) -> Row:
        rows = {row["sample"]: row for row in self.found.rows[self.order]}
        _, low, high = lead(rows[self.names[first]], rows[self.names[second]])
        return {"low": low, "high": high, "test": None, "note": words.NO_REPLICATES}

    def overall(self, groups: Sequence[list[int]], pairs: Sequence[Row]) -> Row:
        row: Row = {"sample": "all groups", "quantity": "overall", "note": ""}
        groups = [at for at in groups if len(at) > 1]
        shift = 0 if self.thinned is None else self.thinned - self.y
        if not self.blocked and min(map(len, groups)) >= tests.FEW / 2:
            blends = (
                self.y + share * shift for share in np.linspace(0, 1, 21 if np.any(shift) else 1)
            )
            found = np.array([tests.welch_anova([y[at] for at in groups]) for y in blends])
            if not np.isnan(found).any():
                f, df, p = found[found[:, 2].argmax()].tolist()
                row |= {"value": f, "df": df, "p": p, "sites": sum(map(self.sites, groups))}
                return row | {"test": words.ANOVA}
        return row | {
            "value": math.nan,
            "p": np.nanmin([r["p"] for r in pairs]).item(),
            "test": words.LEAST,
        }


def _numbered(labels: Iterable[object]) -> Ints:
    """From 0, in order of appearance."""
    seen: dict[object, int] = {}
    return np.array([seen.setdefault(label, len(seen)) for label in labels], np.int64)


def _estimate(effect: Effect, level: float, among: int = 1) -> Row:
    low, high = effect.limits(level, among)
    return {"value": effect.value, "low": low, "high": high, "se": effect.se, "df": effect.df}
