"""Carrying out a plan on a grid of records, and saying what was done."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from unseen.data.survey import Survey
from unseen.errors import InputError, option
from unseen.io import names
from unseen.io.containers.cells import Grid
from unseen.io.layouts.table import replicates_note
from unseen.io.numbers import MISSING
from unseen.io.options import Options
from unseen.io.reduce.assemble import assemble, with_units
from unseen.io.reduce.gather import BLANK, Counted, gather
from unseen.io.reduce.plan import VAGUE, Plan
from unseen.prose.wording import counted, quoted


def read_records(grid: Grid, plan: Plan, options: Options) -> Survey:
    def count(plan: Plan) -> Counted:
        return grid.engine(plan) if grid.engine and grid.sample else count_rows(grid, plan)

    found = count(plan)
    if plan.guessed_unit and all(sample.units == 1 for sample in found.samples):
        found = count(plan := plan.without_unit())
    found.samples = [t for t in found.samples if t.name != BLANK or t.counts.size]
    if found.records == found.aside.total() or not found.samples:
        raise InputError(" ".join([f"{grid.name} has no records to count.", *aside_note(found)]))
    notes = [_summary(grid, plan, found), *plan.notes, *found.notes, *aside_note(found)]
    if plan.guessed_unit:
        notes.append(replicates_note(plan.keys["unit"].columns[0], plan.keys["sample"].columns[0]))
    return assemble(
        [with_units(sample, options.units) for sample in found.samples],
        min_count=options.min_count,
        terms=plan.terms,
        notes=notes,
        own_count=not plan.count,
    )


def aside_note(found: Counted) -> list[str]:
    parts = [f"{counted(n, 'records')} {reason}" for reason, n in found.aside.most_common()]
    note = f"Set aside {', '.join(parts)}."
    if VAGUE in found.aside:
        note += f" To count such names, give {option('keep_unidentified', True)}."
    return [note] if parts else []


def _summary(grid: Grid, plan: Plan, found: Counted) -> str:
    where = f"in column {plan.heading('species')}" if len(grid.used) > 1 else "by name"
    parts = [f"{plan.terms.species} {where}"]
    if plan.count:
        parts.append(f"counts in {quoted(plan.count)}")
    if "unit" in plan.keys:
        parts.append(f"units in {plan.heading('unit')}")
    elif not plan.count:
        parts.append("each record counted once")
    parts.append(
        f"{counted(len(found.samples), 'samples')} by {plan.heading('sample')}"
        if "sample" in plan.keys
        else "one pooled sample"
    )
    return f"Read as {plan.kind}, {counted(found.records, 'rows')}: {', '.join(parts)}."


def needs_filling(grid: Grid, plan: Plan) -> list[str]:
    """The columns in which a site or plot is written only once for its run of rows."""
    labels = (c for key in ("sample", "unit") if key in plan.keys for c in plan.keys[key].columns)
    coalesced = {c for key in plan.keys.values() if key.between is None for c in key.columns}
    return [
        column
        for column in labels
        if column not in coalesced and names.fill_down(texts := grid.column(column)) is not texts
    ]


def plan_rows(grid: Grid, plan: Plan) -> Iterator[tuple[int, list[Any]]]:
    """Each record's line, and its cells in the plan's columns; the count is a number, or blank."""
    places = [grid.headings.index(column) for column in plan.columns]
    filled = {plan.columns.index(column): "" for column in needs_filling(grid, plan)}
    if filled:
        grid.note("Took a blank sample or unit to be the same as the one above it.")
    bare_names = not plan.count and grid.headings[0] in plan.keys["species"].columns
    for line, cells in grid.rows(bare_names=bare_names):
        row: list[Any] = [cells[at] for at in places]
        for at in filled:
            row[at] = filled[at] = row[at].strip() or filled[at]
        if plan.count:
            value = grid.numbers[row[-1]]
            blank = not value > 0 and row[-1].strip().lower() in MISSING
            row[-1] = "" if blank else value
        yield line, row


def count_rows(grid: Grid, plan: Plan) -> Counted:
    """Count records that are few, with no engine to start."""
    numbered = list(plan_rows(grid, plan))
    columns = {c: [row[at] for _, row in numbered] for at, c in enumerate(plan.columns)}
    keys = {
        name: names.joined([columns[column] for column in key.columns], key.between)
        for name, key in plan.keys.items()
    }
    totals = None
    if plan.count:
        totals = np.array([plan.blank_count if v == "" else v for v in columns[plan.count]], float)

    def place(at: int) -> str:
        line, column = numbered[at][0], grid.headings.index(plan.count or "")
        if numbered[at][1][-1] != "" and math.isnan(numbered[at][1][-1]):
            cells = next(cells for number, cells in grid.rows() if number == line)
            grid.number(cells[column], line, column)
        return f"{grid.place(line, column)}: the count"

    return gather(keys, np.ones(len(numbered), np.int64), totals, plan, place)
