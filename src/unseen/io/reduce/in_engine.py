"""Counting records where they are: in a frame, in DuckDB or on Spark.

Like records are grouped first. If the groups are few they come back, and are counted as a small
file's rows are. If they are many, only their distinct labels and the histograms come back.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import compress, count
from operator import itemgetter

import narwhals as nw
import numpy as np

from unseen.data.sample import Sample
from unseen.errors import InputError, LimitError, option
from unseen.io.names import natural
from unseen.io.reduce.engine import CELL, Engine, Frame, Records, Rows
from unseen.io.reduce.gather import Counted, gather
from unseen.io.reduce.histograms_only import count_histograms
from unseen.io.reduce.plan import Plan
from unseen.io.reduce.site_labels import Constant, constant
from unseen.io.reduce.verdicts import site_of_each

MAX_DETAIL = 250_000  # groups that come back unasked
MAX_DATED = 3_000_000  # the same, by the calendar; each takes about a kilobyte
PREVIEW = 100_000  # records that often settle a matter, and so save a pass over the rest
UNORDERED = (
    "Spark keeps no order of rows, so the units are in the order of its partitions. Before relying "
    f"on the test of drift, or on a backtest in order, give {option('order')}."
)
TIED = "Spark keeps no order of rows, so units that tie are in the order of their names."


def count_records(engine: Engine, plan: Plan, detail: bool | None) -> Counted:
    if plan.placing:
        in_cells: Counted = plan.placing.count(engine, plan, partial(count_records, detail=detail))
        return in_cells
    records = Records(engine, plan := _with_plain_columns(engine, plan))
    labels = {heading: f"label_{at}" for at, heading in enumerate(plan.labels)}
    if labels:
        texts = {column: records.text(heading) for heading, column in labels.items()}
        labelled = engine.frame.select(**records.texts(*plan.site_keys), **texts)
        labelled = labelled.with_columns(records=nw.lit(1, nw.Int64))
        first = _constant_labels(records, labelled.head(PREVIEW), labels)
        labels = {heading: labels[heading] for heading in first}
    if labels and engine.in_memory:
        labelled = engine.keep(records.grouped(**{c: texts[c] for c in labels.values()}))
        sums = nw.col("records", *["total"] * bool(plan.count)).sum()
        groups = engine.keep(labelled.group_by(records.columns(*plan.keys)).agg(sums))
    else:
        groups = engine.keep(records.grouped())
    if detail is None:
        [[size]] = engine.rows(groups.select(nw.len()))
        if plan.calendar and size > MAX_DATED:
            raise LimitError(
                f"Counting by the calendar would bring {size:,} distinct records into memory, "
                f"about {size / 1e6:.0f} GB. Give {option('detail', True)} to do so, or name a "
                f"column such as the year with {option('unit')} instead."
            )
        detail = plan.ordered or size <= MAX_DETAIL
    if detail:
        found = _with_names(records, groups)
    else:
        found = count_histograms(records, groups, lambda rows: _in_order(records, rows, "sample"))
    if labels and (detail or "sample" in plan.keys):
        more = found.records > PREVIEW
        found.labels = _constant_labels(records, labelled, labels) if more else first
    return found


def _with_plain_columns(engine: Engine, plan: Plan) -> Plan:
    """The plan without what it only hoped to use, in columns that no file could hold."""
    hoped = [key for key in plan.keys if key not in plan.judged_keys]
    odd = [key for key in hoped if not all(map(engine.is_plain, plan.keys[key].columns))]
    if plan.ordered and "date" in odd:
        raise InputError(
            f"{option('order')} needs numbers or dates. Convert the column {plan.heading('date')}."
        )
    return replace(plan.without(odd), labels=tuple(filter(engine.is_plain, plan.labels)))


def _with_names(records: Records, groups: Frame) -> Counted:
    plan = records.plan
    keys = [*plan.place_keys, *(key for key in plan.keys if key not in plan.place_keys)]
    sums = ["total"] * bool(plan.count) + ["records"]
    species = list(map(records.columns(*keys).index, records.columns("species")))

    def gathered(rows: Rows) -> Counted:
        return gather(
            records.labels(rows, *keys),
            np.array([row[-1] for row in rows], np.int64),
            np.array([row[-2] for row in rows], float) if plan.count else None,
            plan,
            lambda at: records.refuse_count([rows[at][column] for column in species]),
        )

    rows = records.engine.rows(groups.select(*records.columns(*keys), *sums))
    by, has_order = ["sample"] * ("sample" in plan.keys), records.engine.has_order
    if "unit" not in plan.keys:
        return gathered(_in_order(records, rows, *by))
    if plan.ordered:  # the order of the rows takes a pass, and then matters only in a tie
        found = gathered(_in_order(records, rows, *by))
        if not has_order:
            unit = slice(len(records.columns(*by)), len(records.columns(*by, "unit")))
            rows = sorted(rows, key=lambda row: (natural(" ".join(row[unit]).lower()), row[unit]))
            by_name = {sample.name: sample for sample in gathered(rows).samples}
            found.samples = [by_name[sample.name] for sample in found.samples]
    if not plan.ordered or (has_order and not all(map(_is_settled, found.samples))):
        found = gathered(_in_order(records, rows, *plan.place_keys))
    if not has_order:
        doubt = TIED if plan.ordered else UNORDERED
        found.samples = [
            s if _is_settled(s) else replace(s, notes=(*s.notes, doubt)) for s in found.samples
        ]
    return found


def _is_settled(sample: Sample) -> bool:
    """Whether the order of its units owes nothing to that of the rows."""
    design = sample.design
    if not design or design.position is None:
        return False
    return bool(np.diff(design.position if design.date is None else design.date).all())


def _in_order(records: Records, rows: Rows, *keys: str) -> Rows:
    """Rows that begin with these keys' columns, led by one for each place in the records' order.

    This is a pass of its own, since numbering the records would hold the main one to one core.
    """
    engine, texts = records.engine, records.texts(*keys)
    if not texts or all(CELL in records.plan.keys[key].columns for key in keys):  # they are sorted
        return rows
    place = itemgetter(*range(len(texts)))
    leaders = dict(zip(map(place, rows), count()))
    if len(leaders) < 2:
        return rows
    for frame in [engine.frame.head(PREVIEW)] * engine.has_order + [engine.frame]:
        numbered = engine.numbered(frame.select(**texts)).with_columns(nw.col(*texts).fill_null(""))
        firsts = numbered.group_by(*texts).agg(nw.col("position").min()).select(*texts, "position")
        first = {place(row): row[-1] for row in engine.rows(firsts)}
        if first.keys() >= leaders.keys():
            break
    leading = [leaders[own] for own in sorted(leaders, key=lambda own: first.get(own, -1))]
    others = np.ones(len(rows), bool)
    others[leading] = False
    return [*(rows[at] for at in leading), *compress(rows, others.tolist())]


def _constant_labels(
    records: Records, frame: Frame, labels: Mapping[str, str]
) -> dict[str, Constant]:
    """The headings that prove constant within each site. `labels` has their columns in `frame`."""
    engine, plan = records.engine, records.plan
    sites, total = records.columns(*plan.site_keys), nw.col("records").sum()
    kinds = engine.keep(frame.group_by(*sites, *labels.values()).agg(total))

    def cells(heading: str) -> Iterator[tuple[tuple[str, str], int]]:
        columns = [*sites, labels[heading]]
        own = kinds.group_by(columns).agg(total).select(nw.col(columns).fill_null(""), "records")
        for rows in engine.batches(own):
            owners = site_of_each(records.labels(rows, *plan.site_keys), plan)
            texts = engine.as_written(heading, [row[-2] for row in rows])
            yield from zip(zip(owners, texts, strict=True), (r[-1] for r in rows), strict=True)

    return {heading: own for heading in labels if (own := constant(cells(heading)))}
