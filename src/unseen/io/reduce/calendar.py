"""Planning to count records by the calendar: `every`, `deployments` and `gap`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unseen.data.calendar import DETECTED, RECORDED
from unseen.data.sample import Sample, Terms
from unseen.errors import AmbiguousInputError, OptionError, option
from unseen.io.containers.cell_grid import Grid
from unseen.io.deployments import STATIONS, Deployments, limits
from unseen.io.detect import design, vocabulary
from unseen.io.options import Options, as_minutes
from unseen.io.reduce.gather import Counted
from unseen.io.reduce.plan import NO_UNIT, Calendar, Key, Plan

STAMPS = vocabulary.words("""timestamp datetimeoriginal datetime eventstart starttime
    datetimecaptured capturetime photodatetime""")
OF_TIME = ("dates", "days", "weeks", "months", "years")


def by_calendar(grid: Grid, plan: Plan, options: Options) -> Plan:
    """The plan with the keys "date", "time" and "station" in place of any units."""

    def chosen(name: str, wishes: Sequence[str]) -> tuple[str, ...]:
        return tuple(vocabulary.choose(grid.headings, name, wish) for wish in wishes)

    ignored = chosen("ignore", options.ignore or ())
    free = [t for t in grid.headings if t not in (*ignored, *plan.keys["species"].columns)]
    keys = {name: key for name, key in plan.keys.items() if name not in ("unit", "date")}
    by = keys["sample"].columns if "sample" in keys else ()
    date = chosen("order", [options.order]) if options.order else _clock(grid, free)
    keys["date"] = Key(date)
    if options.gap and (time := vocabulary.find([t for t in free if t not in date], ["time"])):
        keys["time"] = Key((time,))
    station, table = chosen("unit", options.unit or ()), None
    if set(station) & set(date):
        raise OptionError(
            f"Give the dates as {option('order')}. Here {option('unit')} names the stations."
        )
    columns = options.deployments
    if columns is None and options.every and limits(list(grid.deployments)):
        columns = grid.deployments
    if columns:
        table = Deployments.of(columns, free, by, station)
        station = table.link
    elif options.gap and not station:
        station = tuple(filter(None, [vocabulary.find(free, STATIONS)]))
    if station:
        keys["station"] = Key(station)
    calendar = Calendar(
        options.every,
        60 * as_minutes(options.gap) if options.gap else None,
        table,
        apart=bool(table or options.unit),
        outside=options.outside,
    )
    return replace(
        plan,
        keys=keys,
        rules=tuple(r for r in plan.rules if r.key != "unit" and r.reason != NO_UNIT),
        calendar=calendar,
        ordered=True,
        daily=False,
        labels=plan.labels * bool(by),
    )


def _clock(grid: Grid, headings: Sequence[str]) -> tuple[str, ...]:
    stamp = vocabulary.find(headings, STAMPS)
    if stamp and not any(":" in cell[:3] for cell in grid.column(stamp)):  # no mere time of day
        return (stamp,)
    clock = design.clock(headings)
    if clock and vocabulary.find(clock, (*vocabulary.DATE, "year")):
        return clock
    dated = (t for t in headings if design.heading_for([grid.column(t)[0][:10]]) == "date")
    raise AmbiguousInputError(
        f"{grid.name}: name the column of dates, with {option('order')}.",
        ({"order": title} for title in dated),
    )


def worded(plan: Plan, found: Counted, options: Options) -> Terms:
    """Where units of time are known only from their finds, the word for them says so."""

    def all_found(sample: Sample) -> bool:
        unit = sample.detail.unit if sample.detail else None
        return not found.aside if unit is None else np.unique(unit).size == sample.units

    samples, calendar = found.samples, plan.calendar
    terms = samples[0].terms if calendar else plan.terms
    timed = calendar.every and not calendar.table if calendar else terms.units in OF_TIME
    if not (timed and samples[0].units) or options.units:
        return terms
    if all(map(all_found, samples)):
        return replace(terms, units=terms.units + DETECTED)
    is_partial = bool(calendar) or (plan.daily and terms.units == "days")  # a camera's blanks
    return replace(terms, units=terms.units + RECORDED * is_partial)
