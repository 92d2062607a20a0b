"""Counting records where they are: in a frame, in DuckDB or on Spark.

Like records are grouped first. If the groups are few they come back, and are counted as a small
file's rows are. If they are many, only their distinct labels and the histograms come back.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import compress, count
from operator import itemgetter

import narwhals as nw
import numpy as np

from unseen.data.sample import Sample
from unseen.errors import option
from unseen.io.reduce.engine import Engine, Frame, Records, Rows, distinct
from unseen.io.reduce.gather import Counted, gather
from unseen.io.reduce.histograms_only import count_histograms
from unseen.io.reduce.plan import Plan
from unseen.io.reduce.site_labels import constant
from unseen.io.reduce.verdicts import site_of_each

MAX_DETAIL = 250_000  # groups that come back unasked
PREVIEW = 100_000  # records that often settle a matter, and so save a pass over the rest
UNORDERED = (
    "Spark keeps no order of rows, so the units are in the order of its partitions. Before relying "
    f"on the test of drift, or on a backtest in order, give {option('order')}."
)


def count_records(engine: Engine, plan: Plan, detail: bool | None) -> Counted:
    records = Records(engine, plan)
    labels = {
        h: f"label_{at}" for at, h in enumerate(plan.labels) if not engine.types[h].is_nested()
    }
    if labels:
        texts = {column: records.text(heading) for heading, column in labels.items()}
        labelled = engine.frame.select(**records.texts(*plan.site_keys), **texts)
        first = _constant_labels(records, labelled.head(PREVIEW), labels)
        labels = {heading: labels[heading] for heading in first}
    if labels and engine.in_memory:
        labelled = engine.keep(records.grouped(**{c: texts[c] for c in labels.values()}))
        sums = nw.col("records", *["total"] * bool(plan.count)).sum()
        groups = engine.keep(labelled.group_by(records.columns(*plan.keys)).agg(sums))
    else:
        groups = engine.keep(records.grouped())
    if detail is None:
        detail = plan.ordered or engine.rows(groups.select(nw.len()))[0][0] <= MAX_DETAIL
    if detail:
        found = _with_names(records, groups)
    else:
        found = count_histograms(records, groups, lambda rows: _in_order(records, rows, "sample"))
    if labels and (detail or "sample" in plan.keys):
        more = found.records > PREVIEW
        found.labels = _constant_labels(records, labelled, labels) if more else first
    return found


def _with_names(records: Records, groups: Frame) -> Counted:
    plan = records.plan
    by_first_rows = "unit" in plan.keys and not plan.ordered
    placing = plan.place_keys if by_first_rows else ["sample"] * ("sample" in plan.keys)
    keys = [*placing, *(key for key in plan.keys if key not in placing)]
    sums = ["total"] * bool(plan.count) + ["records"]
    rows = records.engine.rows(groups.select(*records.columns(*keys), *sums))
    rows = _in_order(records, rows, *placing)
    species = list(map(records.columns(*keys).index, records.columns("species")))
    found = gather(
        records.labels(rows, *keys),
        np.array([row[-1] for row in rows], np.int64),
        np.array([row[-2] for row in rows], float) if plan.count else None,
        plan,
        lambda at: records.refuse_count([rows[at][column] for column in species]),
    )
    if by_first_rows and not records.engine.has_order:
        found.samples = list(map(_warn_of_order, found.samples))
    return found


def _warn_of_order(sample: Sample) -> Sample:
    position = sample.design.position if sample.design else None
    is_settled = position is not None and np.diff(position).all()
    return sample if is_settled else replace(sample, notes=(UNORDERED,))


def _in_order(records: Records, rows: Rows, *keys: str) -> Rows:
    """Rows that begin with these keys' columns, led by one for each place in the records' order.

    This is a pass of its own, since numbering the records would hold the main one to one core.
    """
    engine, texts = records.engine, records.texts(*keys)
    if not texts:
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
) -> dict[str, dict[str, str]]:
    """The headings that prove constant within each site. `labels` has their columns in `frame`."""
    engine, plan = records.engine, records.plan
    sites = records.columns(*plan.site_keys)
    kinds = engine.keep(distinct(frame, *sites, *labels.values()))

    def cells(heading: str) -> Iterator[tuple[str, str]]:
        own = distinct(kinds, *sites, labels[heading])
        for rows in engine.batches(own.select(nw.all().fill_null(""))):
            owners = site_of_each(records.labels(rows, *plan.site_keys), plan)
            texts = engine.as_written(heading, [row[-1] for row in rows])
            yield from zip(owners, texts, strict=True)

    return {heading: own for heading in labels if (own := constant(cells(heading))) is not None}
