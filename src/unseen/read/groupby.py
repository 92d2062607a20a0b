"""The one group-by, on narwhals, that reduces records wherever they are.

Like records are grouped first. If the groups are few they come back, names and all. If they are
many, the plan is carried out where they are, and only histograms come back.
"""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np

from unseen.counts import whole_numbers
from unseen.errors import option
from unseen.read import names
from unseen.read.assemble import POOLED, Tally
from unseen.read.gather import BLANK, Counted, check, gather
from unseen.read.order import natural
from unseen.read.plan import BINOMIAL, Key, Plan, Rule
from unseen.read.wording import counted, quoted

Frame: TypeAlias = "nw.LazyFrame[Any]"

MAX_DETAIL = 250_000  # groups that come back unasked


@dataclass(frozen=True)
class Engine:
    """Records, and what differs between the libraries that may hold them.

    Attributes:
        columns: The frame's own name for each heading.
        keep: Computes a frame, to be used several times.
        rows: Brings a frame back.
        position: A column that numbers the records, where their order is known.
        remote: The records are on a cluster.
    """

    frame: Frame
    columns: dict[str, str]
    keep: Callable[[Frame], Frame]
    rows: Callable[[Frame], list[Any]]
    position: str | None = None
    remote: bool = False

    def size(self, frame: Frame) -> int:
        return int(self.rows(frame.select(nw.len()))[0][0])


def count_records(engine: Engine, plan: Plan, detail: bool | None) -> Counted:
    groups = engine.keep(_grouped(engine, plan))
    if detail is None:
        detail = not engine.remote and engine.size(groups) <= MAX_DETAIL
    return _with_names(engine, groups, plan) if detail else _histograms(engine, groups, plan)


def _grouped(engine: Engine, plan: Plan) -> Frame:
    """One row for each combination of the keys, as they are spelled."""
    columns = {name: _key(key, engine) for name, key in plan.keys.items()}
    sums = {"records": nw.len()}
    if plan.count:
        count = nw.col(engine.columns[plan.count])
        whole = engine.frame.collect_schema()[engine.columns[plan.count]].is_integer()
        # A value that is no count must not vanish in a sum. Missing ones become -inf.
        blank = -math.inf if math.isnan(plan.blank_count) else plan.blank_count
        count = count.cast(nw.Float64).fill_null(blank)
        flawed = count < 0
        if not whole:
            count = nw.when(count.is_nan()).then(-math.inf).otherwise(count)
            flawed = (count < 0) | (count != count.floor())
        columns |= {"total": count, "flaw": nw.when(flawed).then(count)}
        sums |= {"total": nw.col("total").sum(), "flaw": nw.col("flaw").min()}
    if engine.position:
        columns["first"], sums["first"] = nw.col(engine.position), nw.col("first").min()
    grouped = engine.frame.select(**columns).group_by(list(plan.keys)).agg(**sums)
    return grouped.with_columns(nw.col(*plan.keys).fill_null(""))


def _key(key: Key, engine: Engine) -> nw.Expr:
    parts = [nw.col(engine.columns[column]).cast(nw.String) for column in key.columns]
    if len(parts) == 1:
        return parts[0]
    parts = [nw.when(part != "").then(part) for part in parts]
    if key.between is None:
        return nw.coalesce(parts)
    return nw.concat_str(parts, separator=key.between, ignore_nulls=True)


def _with_names(engine: Engine, groups: Frame, plan: Plan) -> Counted:
    if engine.position:
        groups = groups.sort("first")
    if plan.count:
        groups = groups.with_columns(total=nw.coalesce("flaw", "total"))
    wanted = [*plan.keys, "records", *["total"] * bool(plan.count)]
    rows = engine.rows(groups.select(wanted))
    found = {name: list(map(operator.itemgetter(at), rows)) for at, name in enumerate(wanted)}
    if not engine.position:
        order = np.lexsort([_ranks(found[k]) for k in ("species", "unit", "sample") if k in found])
        found = {name: np.array(column, object)[order].tolist() for name, column in found.items()}
    totals = _totals(found.pop("total")) if plan.count else None
    records = np.array(found.pop("records"), np.int64)
    return gather(found, records, totals, plan, lambda at: _place(plan, found["species"][at]))


def _ranks(texts: list[str]) -> Any:
    distinct, codes = names.encode(texts)
    order = sorted(range(len(distinct)), key=lambda at: natural(distinct[at]))
    return np.argsort(order)[codes]


def _totals(values: Any) -> Any:
    totals = np.array(values, float)
    return np.where(totals == -math.inf, math.nan, totals)


def _place(plan: Plan, species: str, _: int = 0) -> str:
    return f"In the column {quoted(plan.count or '')}, a count of {quoted(species)}"


def _histograms(engine: Engine, groups: Frame, plan: Plan) -> Counted:
    by = ["sample"] * ("sample" in plan.keys)
    groups, flags, merged = _tidied(engine, groups, plan)
    found = _census(engine, groups, flags, plan)
    visited = kept = groups
    for flag, rule in flags.items():
        kept = kept.filter(~nw.col(flag))
        visited = visited.filter(~nw.col(flag)) if rule.wholly else visited
    if plan.count:
        flawed = kept.filter(~nw.col("flaw").is_null()).select("species", "flaw").sort("flaw")
        for species, flaw in engine.rows(flawed.head(1)):
            check(_totals([flaw]), plan, partial(_place, plan, species))

    counts = kept.with_columns(count=nw.col("total" if plan.count else "records"))
    units: dict[str, int] = {}
    if "unit" in plan.keys:
        counts = _distinct(counts.filter(nw.col("count") > 0), *by, "unit", "species")
        counts = counts.group_by(*by, "species").agg(count=nw.len())
        places = _distinct(visited, *by, "unit")
        places = places.group_by(by).agg(units=nw.len()) if by else places.select(units=nw.len())
        units = {"".join(key): int(n) for *key, n in engine.rows(places.select(*by, "units"))}
    elif merged or len(plan.keys) > len(by) + 1:
        counts = counts.group_by(*by, "species").agg(nw.col("count").sum())
    bins: dict[str, list[tuple[float, int]]] = defaultdict(list)
    histograms = counts.group_by(*by, "count").agg(frequency=nw.len()).filter(nw.col("count") > 0)
    for *key, count, frequency in engine.rows(histograms.select(*by, "count", "frequency")):
        bins["".join(key)].append((count, frequency))

    tallies = []
    for sample, name in sorted(found.samples.items(), key=lambda item: natural(item[1])):
        pairs = whole_numbers(sorted(bins[sample]), lambda _: "A count").reshape(-1, 2)
        counted_times, frequencies = pairs.T.copy()
        tallies.append(Tally(name, counted_times, frequencies, units.get(sample)))
    notes = [f"Merged {counted(merged, 'variant')} of a name."] if merged else []
    notes.append(
        "Only histograms were kept, so shared species and a backtest in order are not available. "
        f"To keep the names, give {option('detail', True)}."
    )
    return Counted(tallies, found.records, found.aside, notes)


def _distinct(frame: Frame, *columns: str) -> Frame:
    # Not unique(), which some backends get wrong over several partitions.
    return frame.group_by(*columns).agg(nw.len()).select(*columns)


def _tidied(engine: Engine, groups: Frame, plan: Plan) -> tuple[Frame, dict[str, Rule], int]:
    """The groups with variants merged and a flag for each rule that any of them breaks.

    Texts are judged once each, and the verdicts joined on only if any of them matters. Also
    returns the rule of each flag, and how many variants there were.
    """
    if "sample" in plan.keys:
        groups = groups.with_columns(spelling=nw.col("sample"))
    flags: dict[str, Rule] = {}
    variants, tidy = 0, groups
    for key in plan.keys.keys() - {"date"}:
        rules = {f"flag{at}": rule for at, rule in enumerate(plan.rules) if rule.key == key}
        texts = _distinct(groups, key)
        texts = texts.with_columns(text=nw.col(key).str.replace_all(names.SPACES, " "))
        texts = texts.with_columns(nw.col("text").str.strip_chars(" "))
        texts = texts.with_columns(
            folded=nw.col("text").str.to_lowercase().str.replace_all("[. ]+$", "")
        )
        name = nw.col("text" if plan.exact else "folded")
        if key == "species" and plan.binomial:
            dollar = groups.implementation.is_polars() or groups.implementation.is_spark_like()
            name = name.str.replace_all(BINOMIAL, "$1 $2" if dollar else r"\1 \2")
        texts = engine.keep(
            texts.select(key, name=name, **{f: _breaks(r) for f, r in rules.items()})
        )
        sums = texts.select(nw.len(), *(nw.col(flag).cast(nw.Int64).sum() for flag in rules))
        [(size, *hits)] = engine.rows(sums)
        broken = [flag for flag, hit in zip(rules, hits, strict=True) if hit]
        named = key in ("species", "sample", "unit")
        merged = size - engine.size(_distinct(texts, "name")) if named else 0
        if merged or broken:
            tidy = tidy.join(texts.select(key, *["name"] * bool(merged), *broken), on=key)
            tidy = tidy.drop(key).rename({"name": key}) if merged else tidy
        flags |= {flag: rules[flag] for flag in broken}
        variants += int(merged)
    in_order = sorted(flags.items(), key=lambda item: plan.rules.index(item[1]))
    return tidy, dict(in_order), variants


def _breaks(rule: Rule) -> nw.Expr:
    found = nw.col("text" if rule.cased else "folded").str.contains(rule.pattern)
    return ~found if rule.unless else found


@dataclass
class _Census:
    samples: dict[str, str]  # the commonest spelling of each
    records: int
    aside: Counter[str]


def _census(engine: Engine, groups: Frame, flags: dict[str, Rule], plan: Plan) -> _Census:
    """The samples that were visited, and what became of the records."""
    labels = ["sample", "spelling"] * ("sample" in plan.keys)
    columns, total = [*labels, *flags], nw.col("records").sum()
    sums = groups.group_by(columns).agg(total) if columns else groups.select(total)
    found = _Census({} if labels else {"": POOLED}, 0, Counter())
    for number, *row in sorted(
        map(tuple, engine.rows(sums.select(nw.col("records").fill_null(0), *columns)))
    ):
        broken = list(compress(flags.values(), row[len(labels) :]))
        found.records += int(number)
        if broken:
            found.aside[broken[0].reason] += int(number)
        if labels and not any(rule.wholly for rule in broken):
            found.samples[row[0]] = names.spaced(row[1]) or BLANK
    return found
