"""Groups of records that are too many to bring back, to histograms.

Python judges each distinct label, and sends back only the verdicts that change anything.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import narwhals as nw
import numpy as np

from unseen.data.checks import whole_numbers
from unseen.data.sample import Sample
from unseen.errors import InputError, option
from unseen.io.reduce.engine import Frame, Records, Rows, distinct
from unseen.io.reduce.gather import Counted, name_samples
from unseen.io.reduce.plan import NAMING
from unseen.io.reduce.verdicts import Judged, judge, set_aside, show_a_visit
from unseen.prose.wording import counted

Cells = tuple[str, ...]  # a label as the engine has it


@dataclass
class _Changes:
    """A key's labels that break rules, and for each variant, the one that stands for its name."""

    broken: dict[Cells, int] = field(default_factory=dict)
    merged: dict[Cells, Cells] = field(default_factory=dict)


def count_histograms(records: Records, groups: Frame, in_order: Callable[[Rows], Rows]) -> Counted:
    """`in_order` has rows that begin with a sample first name each in the records' order."""
    engine, plan = records.engine, records.plan
    by = records.columns("sample") if "sample" in plan.keys else []
    labels = {
        key: engine.keep(groups.group_by(records.columns(key)).agg(nw.col("records").sum()))
        for key in plan.judged_keys
    }
    changes = {key: _judge_all(records, key, frame) for key, frame in labels.items()}
    groups = _with_verdicts(records, groups, changes)

    census = groups  # where no rule is broken, the distinct labels tell as much
    if not any(change.broken for change in changes.values()):
        census = labels["sample" if by else "species"].with_columns(broken=nw.lit(0))
    census = census.group_by(*by, "broken").agg(nw.col("records").sum())
    rows = engine.rows(census.select(*by, "broken", "records"))
    rows = in_order(rows) if by else rows
    broken, sizes = (np.array([row[at] for row in rows], np.int64) for at in (-2, -1))
    visits = show_a_visit(broken, plan)
    judged = Judged.of("sample", records.labels(rows, "sample")["sample"], plan) if by else None
    names, sample, notes = name_samples(judged, visits, sizes)
    place = {tuple(row[: len(by)]): at for row, at in zip(rows, sample.tolist(), strict=True)}

    groups = groups.filter(nw.col("broken").is_in(sorted({0, *broken[visits].tolist()})))
    if plan.count:
        spoiled = groups.filter(nw.col("broken") == 0, ~nw.col("total").is_finite())
        for species in engine.rows(spoiled.select(records.columns("species")).head(1)):
            raise InputError(f"{records.refuse_count(species)} is no count. Correct it.")
    groups = _merged(records, groups, changes)
    bins, units = defaultdict(list), {}
    counts = _species_counts(records, groups.filter(nw.col("broken") == 0), by, changes)
    histograms = counts.group_by(*by, "count").agg(frequency=nw.len()).filter(nw.col("count") > 0)
    for *cells, count, frequency in engine.rows(histograms.select(*by, "count", "frequency")):
        bins[place[tuple(cells)]].append((count, frequency))
    if "unit" in plan.keys:
        each = distinct(groups, *by, *records.columns("unit"))
        each = each.group_by(by).agg(units=nw.len()) if by else each.select(units=nw.len())
        units = {
            place[tuple(cells)]: int(n) for *cells, n in engine.rows(each.select(*by, "units"))
        }

    samples = []
    for at, name in enumerate(names):
        pairs = whole_numbers(sorted(bins[at]), lambda _: "A count").reshape(-1, 2)
        samples.append(Sample.of_histogram(*pairs.T.copy(), units=units.get(at), name=name))
    if variants := sum(a != b for a, b in changes["species"].merged.items()):
        notes.append(f"Merged {counted(variants, 'variants')} of a name.")
    notes.append(
        "Only histograms were kept, so shared species and a backtest in order are not available. "
        f"To keep the names, give {option('detail', True)}."
    )
    return Counted(samples, int(sizes.sum()), set_aside(broken, sizes, plan), notes)


def _judge_all(records: Records, key: str, labels: Frame) -> _Changes:
    """There may be many millions of labels, so variants are found from a hash of each."""
    labels, changes = labels.select(records.columns(key)), _Changes()
    hashes = [np.zeros(0, np.int64)]
    for rows in records.engine.batches(labels):
        found = judge(key, records.labels(rows, key)[key], records.plan)
        for at in np.flatnonzero(found.broken).tolist():
            changes.broken[tuple(rows[at])] = int(found.broken[at])
        hashes.append(np.fromiter(map(hash, found.identities), np.int64))
    ordered = np.sort(np.concatenate(hashes))
    shared = set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())
    if not shared or key not in NAMING:
        return changes
    stands_for: dict[str, Cells] = {}
    for rows in records.engine.batches(labels):
        found = judge(key, records.labels(rows, key)[key], replace(records.plan, rules=()))
        for row, identity in zip(rows, found.identities, strict=True):
            if hash(identity) in shared:
                changes.merged[tuple(row)] = stands_for.setdefault(identity, tuple(row))
    return changes


def _with_verdicts(records: Records, groups: Frame, changes: dict[str, _Changes]) -> Frame:
    """The groups with the rules that they break, and each key's columns as they are to be."""
    broken = nw.lit(0, nw.Int64)
    for key, change in changes.items():
        columns = records.columns(key)
        if labels := list(change.broken.keys() | change.merged.keys()):
            table = {f"{key}_broken": [str(change.broken.get(label, 0)) for label in labels]}
            for at, column in enumerate(columns):
                table[column] = [label[at] for label in labels]
                table[f"new_{column}"] = [change.merged.get(label, label)[at] for label in labels]
            verdicts = records.engine.upload(table)
            verdicts = verdicts.with_columns(nw.col(f"{key}_broken").cast(nw.Int64))
            groups = groups.join(verdicts, on=columns, how="left")
            broken += nw.col(f"{key}_broken").fill_null(0).cast(nw.Int64)
    return groups.with_columns(broken=broken)


def _merged(records: Records, groups: Frame, changes: dict[str, _Changes]) -> Frame:
    for column in records.columns(*(key for key, change in changes.items() if change.merged)):
        groups = groups.with_columns(nw.coalesce(f"new_{column}", column).alias(column))
    return groups


def _species_counts(
    records: Records, groups: Frame, by: list[str], changes: dict[str, _Changes]
) -> Frame:
    """A row for each species of each sample, with its individuals or its units as `count`."""
    plan, species = records.plan, records.columns("species")
    counts = groups.with_columns(count=nw.col("total" if plan.count else "records"))
    if "unit" in plan.keys:
        finds = distinct(
            counts.filter(nw.col("count") > 0), *by, *records.columns("unit"), *species
        )
        return finds.group_by(*by, *species).agg(count=nw.len())

    def summed(part: Frame) -> Frame:
        return part.group_by(*by, *species).agg(nw.col("count").sum())

    if not set(plan.keys) <= set(NAMING):
        return summed(counts)
    unchanged = [nw.col(f"new_{key}_0").is_null() for key in changes if changes[key].merged]
    if not unchanged:
        return counts
    # Only the few groups whose names vary need adding up again.
    plain = nw.all_horizontal(unchanged, ignore_nulls=False)
    parts = summed(counts.filter(~plain)), counts.filter(plain)
    return nw.concat([part.select(*by, nw.col("count").cast(nw.Float64)) for part in parts])
