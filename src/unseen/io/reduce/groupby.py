"""The one group-by, on narwhals, that reduces records wherever they are.

Like records are grouped first. If the groups are few they come back, names and all. If they are
many, the plan is carried out where they are, and only histograms come back.
"""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np

from unseen.data.checks import whole_numbers
from unseen.data.sample import POOLED, Sample
from unseen.data.spelling import SPACES, fold, spaced
from unseen.errors import InputError, option
from unseen.io import names
from unseen.io.reduce.gather import BLANK, Counted, check, gather
from unseen.io.reduce.order import natural
from unseen.io.reduce.plan import BINOMIAL, Key, Plan, Rule
from unseen.prose.wording import counted, quoted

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
        # A value that is no count must not vanish in a sum, so it spoils the sum.
        count, sound = _count(engine, plan)
        columns["total"] = nw.when(sound).then(count).otherwise(-math.inf)
        sums["total"] = nw.col("total").sum()
    if engine.position:
        columns["first"], sums["first"] = nw.col(engine.position), nw.col("first").min()
    grouped = engine.frame.select(**columns).group_by(list(plan.keys)).agg(**sums)
    return grouped.with_columns(nw.col(*plan.keys).fill_null(""))


def _count(engine: Engine, plan: Plan) -> tuple[nw.Expr, nw.Expr]:
    """Each record's count, and whether it can be used."""
    column = engine.columns[plan.count or ""]
    count = nw.col(column).cast(nw.Float64)
    if not math.isnan(plan.blank_count):
        count = count.fill_null(plan.blank_count)
    if "unit" in plan.keys or engine.frame.collect_schema()[column].is_integer():
        return count, count >= 0
    return count, (count >= 0) & (count == count.floor())


def _key(key: Key, engine: Engine) -> nw.Expr:
    schema, parts = engine.frame.collect_schema(), []
    for column in map(engine.columns.__getitem__, key.columns):
        part = nw.col(column).fill_nan(None) if schema[column].is_float() else nw.col(column)
        parts.append(part.cast(nw.String))
    if len(parts) == 1:
        return parts[0]
    parts = [nw.when(part != "").then(part) for part in parts]
    if key.between is None:
        return nw.coalesce(parts)
    return nw.concat_str(parts, separator=key.between, ignore_nulls=True)


def _with_names(engine: Engine, groups: Frame, plan: Plan) -> Counted:
    if engine.position:
        groups = groups.sort("first")

    wanted = [*plan.keys, "records", *["total"] * bool(plan.count)]
    rows = engine.rows(groups.select(wanted))
    found = {name: list(map(operator.itemgetter(at), rows)) for at, name in enumerate(wanted)}
    if not engine.position:
        order = np.lexsort([_ranks(found[k]) for k in ("species", "unit", "sample") if k in found])
        found = {name: np.array(column, object)[order].tolist() for name, column in found.items()}
    totals = np.array(found.pop("total"), float) if plan.count else None
    records = np.array(found.pop("records"), np.int64)
    return gather(
        found, records, totals, plan, lambda at: _refuse(engine, plan, found["species"][at])
    )


def _ranks(texts: list[str]) -> Any:
    distinct, codes = names.encode(texts)
    order = sorted(range(len(distinct)), key=lambda at: natural(distinct[at]))
    return np.argsort(order)[codes]


def _refuse(engine: Engine, plan: Plan, species: str) -> str:
    """Go back for the value that spoiled a species' sum, and refuse it by name."""
    place = f"In the column {quoted(plan.count or '')}, a count of {quoted(species)}"
    count, sound = _count(engine, plan)
    named = _key(plan.keys["species"], engine) == species
    spoiling = engine.frame.filter(named & ~(sound & count.is_finite()).fill_null(False))
    values = [value for [value] in engine.rows(spoiling.select(value=count).head(1))]
    check(
        np.array([v if isinstance(v, float) else math.nan for v in values]), plan, lambda _: place
    )
    return place


def _histograms(engine: Engine, groups: Frame, plan: Plan) -> Counted:
    by = ["sample"] * ("sample" in plan.keys)
    verdicts = {key: _judged(engine, groups, plan, key) for key in plan.keys if key != "date"}
    groups, flags, merged = _tidied(engine, groups, plan, verdicts)
    if by and not (flags or merged):  # nothing changed, so a pass over the groups can be saved
        samples = verdicts["sample"].with_columns(spelling=nw.col("sample"))
        census = _census(engine, samples, flags, plan)
    else:
        census = _census(engine, groups, flags, plan)
    visited = kept = groups
    for flag, rule in flags.items():
        kept = kept.filter(~nw.col(flag))
        visited = visited.filter(~nw.col(flag)) if rule.wholly else visited
    if plan.count:
        spoiled = kept.filter(~nw.col("total").is_finite()).select("spelled").head(1)
        for [species] in engine.rows(spoiled):
            raise InputError(f"{_refuse(engine, plan, species)} is no count. Correct it.")

    bins = _bins(engine, _species_counts(kept, by, plan, bool(merged)), by)
    units = _units(engine, visited, by) if "unit" in plan.keys else {}
    tallies = []
    for sample, name in sorted(census.samples.items(), key=lambda item: natural(item[1])):
        pairs = whole_numbers(sorted(bins[sample]), lambda _: "A count").reshape(-1, 2)
        counts, frequencies = pairs.T.copy()
        tallies.append(Sample.of_histogram(counts, frequencies, units=units.get(sample), name=name))
    notes = [f"Merged {counted(merged, 'variants')} of a name."] if merged else []
    notes.append(
        "Only histograms were kept, so shared species and a backtest in order are not available. "
        f"To keep the names, give {option('detail', True)}."
    )
    return Counted(tallies, census.records, census.aside, notes)


def _species_counts(groups: Frame, by: list[str], plan: Plan, merged: bool) -> Frame:
    """A row for each species of each sample, with its individuals or its units as `count`."""
    counts = groups.with_columns(count=nw.col("total" if plan.count else "records"))
    if "unit" in plan.keys:
        finds = _distinct(counts.filter(nw.col("count") > 0), *by, "unit", "species")
        return finds.group_by(*by, "species").agg(count=nw.len())

    def summed(part: Frame) -> Frame:
        return part.group_by(*by, "species").agg(nw.col("count").sum())

    if set(plan.keys) != {*by, "species"}:
        return summed(counts)
    if not merged:
        return counts
    # Only the few groups whose names vary need adding up again.
    parts = summed(counts.filter(nw.col("varies"))), counts.filter(~nw.col("varies"))
    return nw.concat([part.select(*by, nw.col("count").cast(nw.Float64)) for part in parts])


def _bins(engine: Engine, counts: Frame, by: list[str]) -> dict[str, list[tuple[float, int]]]:
    bins = defaultdict(list)
    histograms = counts.group_by(*by, "count").agg(frequency=nw.len()).filter(nw.col("count") > 0)
    for *sample, count, frequency in engine.rows(histograms.select(*by, "count", "frequency")):
        bins["".join(sample)].append((count, frequency))
    return bins


def _units(engine: Engine, visited: Frame, by: list[str]) -> dict[str, int]:
    places = _distinct(visited, *by, "unit")
    places = places.group_by(by).agg(units=nw.len()) if by else places.select(units=nw.len())
    return {"".join(sample): int(n) for *sample, n in engine.rows(places.select(*by, "units"))}


def _distinct(frame: Frame, *columns: str) -> Frame:
    # Not unique(), which some backends get wrong over several partitions.
    return frame.group_by(*columns).agg(nw.len()).select(*columns)


def _flags(plan: Plan, key: str) -> dict[str, Rule]:
    return {f"flag{at}": rule for at, rule in enumerate(plan.rules) if rule.key == key}


def _judged(engine: Engine, groups: Frame, plan: Plan, key: str) -> Frame:
    """Each distinct text of a key: its records, its name once tidied, and the rules it breaks."""
    texts = groups.group_by(key).agg(nw.col("records").sum())
    text = nw.col(key).str.replace_all(SPACES, " ").str.strip_chars(" ")
    folded = nw.col("text").str.to_lowercase().str.replace_all("[. ]+$", "")
    texts = texts.with_columns(text=text).with_columns(folded=folded)
    name = nw.col("text" if plan.exact else "folded")
    if key == "species" and plan.binomial:
        dollar = groups.implementation.is_polars() or groups.implementation.is_spark_like()
        name = name.str.replace_all(BINOMIAL, "$1 $2" if dollar else r"\1 \2")
    flags = {flag: _breaks(rule) for flag, rule in _flags(plan, key).items()}
    return _normalised(engine, engine.keep(texts.select(key, "records", name=name, **flags)), plan)


def _normalised(engine: Engine, texts: Frame, plan: Plan) -> Frame:
    """Unicode has several ways to write é, which few engines know. So such names come back."""
    name = nw.col("name")
    unusual = name.str.contains("[^ -~]")
    forms = defaultdict(list)
    for [form] in engine.rows(_distinct(texts.filter(unusual), "name")):
        forms[spaced(form) if plan.exact else fold(form)].append(form)
    changes = {
        form: normal
        for normal, found in forms.items()
        for form in found
        if form != normal and (len(found) > 1 or normal.isascii())
    }
    if not changes:
        return texts
    changed = name.replace_strict(changes, default=name, return_dtype=nw.String)
    return engine.keep(texts.with_columns(name=nw.when(unusual).then(changed).otherwise(name)))


def _tidied(
    engine: Engine, groups: Frame, plan: Plan, verdicts: dict[str, Frame]
) -> tuple[Frame, dict[str, Rule], int]:
    """The groups with those verdicts that matter, each flag's rule, and the number of variants."""
    groups = groups.with_columns(spelled=nw.col("species"), varies=nw.lit(False))
    if "sample" in plan.keys:
        groups = groups.with_columns(spelling=nw.col("sample"))
    flags: dict[str, Rule] = {}
    variants = 0
    for key, texts in verdicts.items():
        rules = _flags(plan, key)
        sums = texts.select(nw.len(), *(nw.col(flag).cast(nw.Int64).sum() for flag in rules))
        [(size, *hits)] = engine.rows(sums)
        broken = list(compress(rules, hits))
        named = key in ("species", "sample", "unit")
        merged = int(size) - engine.size(_distinct(texts, "name")) if named else 0
        if merged:
            spellings = texts.group_by("name").agg(spellings=nw.len())
            texts = texts.join(spellings, on="name").select(key, "name", "spellings", *broken)
            groups = groups.join(engine.keep(texts), on=key).rename({key: "old", "name": key})
            varies = nw.col("varies") | (nw.col("spellings") > 1)
            groups = groups.with_columns(varies=varies).drop("old", "spellings")
        elif broken:
            groups = groups.join(texts.select(key, *broken), on=key)
        flags |= {flag: rules[flag] for flag in broken}
        variants += merged
    return groups, dict(sorted(flags.items(), key=lambda item: plan.rules.index(item[1]))), variants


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
            found.samples[row[0]] = spaced(row[1]) or BLANK
    return found
