"""Groups compared, with sites as the replicates."""

import math
from collections.abc import Callable, Iterator, Sequence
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
        design, found, kept = self.design, self.found, self.found.kept
        self.y = found.values[self.order]
        self.thinned = None if found.thinned is None else found.thinned[self.order]
        self.x = design.numbers(kept)
        self.block = design.numbers(kept, of_blocks=True).astype(np.int64)
        self.nested = bool(design.blocks) and not tests.crossed(self.x, self.block).size
        self.places: dict[Any, list[int]] = {group: [] for group in design.groups.values()}
        for at, name in enumerate(kept):
            self.places[design.groups[name]].append(at)

    def replicates(self, y: Floats, places: Sequence[int] | Ints) -> Floats:
        """Sites; or their means, where each block lies within one group."""
        at = np.array(places, np.int64)
        return tests.block_means(y[at], self.block[at]) if self.nested else y[at]

    def slope(self) -> Iterator[Row]:
        everyone = np.arange(self.x.size)
        x = self.replicates(self.x, everyone)
        block = np.zeros(x.size, np.int64) if self.nested else self.block
        test = words.OF_BLOCKS * self.nested + words.SLOPE
        row = self.judged(lambda y: tests.slope(self.replicates(y, everyone), x, block), 1)
        yield row | {
            "sample": f"per unit of {self.design.factor}",
            "sites": self.x.size,
            "test": test,
        }

    def between(self, pairs: Sequence[tuple[str, str]]) -> Iterator[Row]:
        groups = {name: at for name, at in self.places.items() if name is not None}
        for name, at in groups.items():
            mean = tests.mean(self.replicates(self.y, at))
            row = {"sample": name, "quantity": "mean", "group": name, "sites": len(at), "note": ""}
            yield row | _estimate(mean, self.level)
        ways = [self.way(*pair) for pair in pairs]
        among = sum(not math.isnan(effect(self.y).se) for effect, _ in ways)
        rows = []
        for (first, second), (effect, said) in zip(pairs, ways, strict=True):
            row = self.judged(effect, max(among, 1)) | {"sample": first, "other": second}
            row |= said | {"note": row["note"] or said["note"]}
            if len(groups[first]) == len(groups[second]) == 1:
                row |= self.samples_alone(groups[first][0], groups[second][0])
            rows.append(row)
        yield from rows
        if among > 1:
            yield self.overall(list(groups.values()), rows)

    def way(self, first: str, second: str) -> tuple[Callable[[Floats], Effect], Row]:
        """How to find the difference between two groups, and what to say of that."""
        a, b = self.places[first], self.places[second]
        if self.nested or not self.design.blocks:
            test = words.OF_BLOCKS * self.nested + words.WELCH
            said = {"test": test, "sites": len(a + b), "note": ""}
            return lambda y: tests.welch(self.replicates(y, a), self.replicates(y, b)), said
        at = np.array(a + b, np.int64)
        at = at[tests.crossed(self.x[at], self.block[at])]
        x, block = np.isin(at, a).astype(float), self.block[at]
        test = words.PAIRED if at.size == 2 * np.unique(block).size else words.BLOCKED
        unused = [self.found.kept[place] for place in sorted({*a, *b} - set(at.tolist()))]
        note = f"Left out, with no partner in their blocks: {listed(unused)}." * bool(unused)
        said = {"test": test, "sites": at.size, "note": note}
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
        _, low, high = lead(rows[self.found.kept[first]], rows[self.found.kept[second]])
        return {"low": low, "high": high, "test": None, "note": words.NO_REPLICATES}

    def overall(self, groups: Sequence[Sequence[int]], pairs: Sequence[Row]) -> Row:
        row: Row = {"sample": "all groups", "quantity": "overall", "note": ""}
        groups = [at for at in groups if self.replicates(self.y, at).size > 1]
        shift = 0 if self.thinned is None else self.thinned - self.y
        if self.nested or not self.design.blocks:
            blends = (
                self.y + share * shift for share in np.linspace(0, 1, 21 if np.any(shift) else 1)
            )
            found = np.array(
                [tests.welch_anova([self.replicates(y, at) for at in groups]) for y in blends]
            )
            if not np.isnan(found).any():
                f, df, p = found[found[:, 2].argmax()].tolist()
                row |= {"value": f, "df": df, "p": p, "sites": sum(map(len, groups))}
                return row | {"test": words.OF_BLOCKS * self.nested + words.ANOVA}
        return row | {
            "value": math.nan,
            "p": np.nanmin([r["p"] for r in pairs]).item(),
            "test": words.LEAST,
        }


def _estimate(effect: Effect, level: float, among: int = 1) -> Row:
    low, high = effect.limits(level, among)
    return {"value": effect.value, "low": low, "high": high, "se": effect.se, "df": effect.df}
