"""Records to samples by the calendar: bursts count once, and each day that ran has its unit."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import compress, pairwise

import numpy as np

from unseen.arrays import Bools, Floats, Ints
from unseen.data.calendar import STATION, duration_of
from unseen.data.sample import Terms
from unseen.data.spelling import fold, spaced
from unseen.data.survey import BLANK
from unseen.data.units import Duration, Units
from unseen.errors import AmbiguousInputError, InputError, option
from unseen.io import names
from unseen.io.dates import CLOCK, DAY, moments, too_vague
from unseen.io.deployments import TABLE, Deployments, running
from unseen.io.detect import vocabulary
from unseen.io.reduce.order import Arranged
from unseen.io.reduce.plan import Calendar, Plan, Rule
from unseen.io.reduce.verdicts import Judged
from unseen.prose.wording import counted, listed, quoted, roughly

UNDATED, OUTSIDE = "with no date", "outside any deployment"
MOST_NAMED = 12
EARLIEST, SPAN = -(2**20), 2**23  # days from 1970, wide enough for the years 1 to 9999
# Columns that change while a station stands, even if its records all share one value.
CHANGING = (*vocabulary.DATE, *vocabulary.VISIT, "year", "month", "season")
MIDNIGHT = re.compile(r"[T ]0?0:00(?::00(?:\.0+)?)?$")
UNKNOWN_EFFORT = (
    "Only the {}s with a record are known, so the effort, and the effort still needed, are "
    f"understated. Add the rest with {option('deployments')}."
)


@dataclass
class Dated:
    """Records, or groups of like records, with their samples and stations as numbers.

    `kept` are those that show a visit. The steps narrow it, and say what they did.
    """

    plan: Plan
    calendar: Calendar
    judged: Mapping[str, Judged]
    records: Ints
    samples: list[str]
    sample: Ints
    stations: list[str]
    station: Ints
    seconds: Floats
    written: Sequence[str]
    kept: Bools
    aside: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        keys: Mapping[str, Sequence[str]],
        judged: Mapping[str, Judged],
        records: Ints,
        plan: Plan,
        samples: list[str],
        sample: Ints,
        visited: Bools,
    ) -> "Dated":
        calendar = plan.calendar
        assert calendar
        texts = keys["date"]
        if not calendar.gap:
            texts = list(map(cache(partial(re.compile(CLOCK).sub, "")), texts))
        elif "time" in keys:
            pairs = zip(map(partial(MIDNIGHT.sub, ""), texts), keys["time"], strict=True)
            texts = [d if ":" in d or ":" not in t or len(d) < 6 else f"{d} {t}" for d, t in pairs]
        seconds = np.full(visited.size, np.nan)
        place = f"The column {plan.heading('date')}"
        needed = "time" if calendar.gap else "day" if calendar.table else calendar.every or ""
        seconds[visited] = moments(list(compress(texts, visited)), plan.day_first, place, needed)
        if 2 * records[vague := np.isinf(seconds)].sum() > records[~np.isnan(seconds)].sum():
            raise too_vague(place, texts[vague.argmax()], needed)
        seconds[vague] = np.nan
        stations, station = [""], np.zeros_like(records)
        if "station" in judged:
            stations, station, _ = judged["station"].named(np.ones_like(visited), records)
        self = cls(
            plan,
            calendar,
            judged,
            records,
            samples,
            sample,
            stations,
            station,
            seconds,
            texts,
            visited,
        )
        self._set_aside(vague, f"with a date that does not tell the {needed}")
        self._set_aside(np.isnan(seconds), UNDATED)
        return self

    @property
    def day(self) -> Ints:
        return (np.nan_to_num(self.seconds) // DAY).astype(np.int64)

    @property
    def finds(self) -> Bools:
        """The kept records that no rule sets aside, as it does blanks and people."""
        sound: Bools = np.bitwise_or.reduce([key.broken for key in self.judged.values()]) == 0
        return self.kept & sound

    def _set_aside(self, rows: Bools, reason: str) -> None:
        self.aside += Counter({reason: int(self.records[rows & self.finds].sum())})
        self.kept = self.kept & ~rows

    def effort(self) -> tuple[Ints, Ints, Ints]:
        """The sample, station and day of all that is known to have run, with repeats."""
        if self.calendar.table:
            return self._deployed(self.calendar.table)
        if self.calendar.every:
            self.notes.append(UNKNOWN_EFFORT.format(self.calendar.every))
        return self.sample[self.kept], self.station[self.kept], self.day[self.kept]

    def _deployed(self, table: Deployments) -> tuple[Ints, Ints, Ints]:
        periods, recorded = table.periods(self.plan.day_first), self.station[self.kept]
        listed_at = np.zeros(len(table), np.int64)
        if table.link:
            listed_at = _among(self.stations, names.joined(table.cells(table.link), " / "))
            for at in np.flatnonzero(np.isin(listed_at, recorded, invert=True)).tolist():
                if not self.stations[listed_at[at]].strip(" /"):
                    raise InputError(f"{TABLE}, row {at + 1}, names no station. Fill it in.")
        if absent := np.setdiff1d(recorded, listed_at).tolist():
            raise InputError(
                f"{TABLE} lacks {listed(self.stations[at] or BLANK for at in absent)}, which the "
                f"records have under {self.plan.heading('station')}. Add a row for each."
            )
        rows = np.flatnonzero(self._selected(table, listed_at))
        rows, owner = self._owners(table, listed_at, rows)
        periods, station, day = periods[:, :, rows], listed_at[rows], self.day
        own, size = self.sample * len(self.stations) + self.station, len(self.stations)
        if (open_ended := np.isnan(periods[0]).any(axis=0)).any():
            for at in np.flatnonzero(open_ended).tolist():
                days = day[self.kept & (own == owner[at] * size + station[at])]
                seen = [days.min(), days.max()] if days.size else np.nan
                periods[0, :, at] = np.where(np.isnan(periods[0, :, at]), seen, periods[0, :, at])
            self.notes.append(
                f"For {counted(int(open_ended.sum()), 'deployments')} with no start or no end, "
                "took the station's first or last record; with no record, it adds no effort."
            )
        row, days, state = running(periods)
        slots, slot = _slots(owner[row] * size + station[row], days), _slots(own, day)
        outside = ~np.isin(slot, slots[state > 0])
        ours, theirs = (self.station, station) if table.link else (self.sample, owner)
        titles = self.stations if table.link else self.samples
        astray = self._astray(outside, ours, titles)
        if self.calendar.outside == "station":
            row, days, state, slots = (
                a[~np.isin(theirs[row], astray)] for a in (row, days, state, slots)
            )
        self._set_aside(np.isin(ours, astray), OUTSIDE)
        if 2 * self.records[outside & self.kept].sum() > self.records[self.kept].sum():
            at = int((outside & self.kept).argmax())
            raise InputError(
                f"Most records are {OUTSIDE}, such as that of {quoted(self.written[at])} at "
                f"{quoted(self.stations[self.station[at]] or self.samples[self.sample[at]])}. "
                "Check the dates in both tables."
            )
        if partly := np.unique(ours[outside & self.finds]).tolist() * (len(titles) > 1):
            where = listed((titles[at] for at in partly), MOST_NAMED)
            self.notes.append(f"Some records of {where} are {OUTSIDE}.")
        self._set_aside(outside, OUTSIDE)
        ran = (state == 2) | ((state == 1) & np.isin(slots, slot[self.kept]))
        if lost := np.setdiff1d(slots, slots[ran]).size:
            self.notes.append(f"Left out {counted(lost, 'days')} on which a station had a problem.")
        if table.place:  # successive deployments at one spot share the day of the change
            self.stations, places = names.encode(table.columns[table.place])
            moved = np.zeros(size, np.int64)
            moved[listed_at] = places
            self.station, station = moved[self.station], moved[station]
        heard = np.r_[self.station[self.kept], station[np.isin(theirs, astray)]]
        if silent := np.setdiff1d(station[row[ran]], heard).tolist():
            self.notes.append(
                f"Nothing was recorded at {listed(self.stations[s] for s in silent)}."
            )
        return owner[row[ran]], station[row[ran]], days[ran]

    def _astray(self, outside: Bools, owner: Ints, titles: Sequence[str]) -> Ints:
        """The stations with finds, but none in their periods. Their days may not be empty."""
        astray = np.setdiff1d(owner[self.finds], owner[self.finds & ~outside])
        if not astray.size or outside[self.kept].all():  # then the table is at fault
            return astray[:0]
        which = listed((titles[at] for at in astray.tolist()), MOST_NAMED)
        said = f"All the finds at {which} are {OUTSIDE}"
        if not self.calendar.outside:
            example = self.written[int((self.finds & (owner == astray[0])).argmax())]
            raise AmbiguousInputError(
                f"{said}, such as that of {quoted(example)}. A clock may be wrong. Correct the "
                f"dates; or leave out its days too, with {option('outside', 'station')}; or if it "
                f"truly saw nothing, keep them, with {option('outside', 'records')}.",
                [{"outside": "station"}, {"outside": "records"}],
            )
        fate = "were left out too" if self.calendar.outside == "station" else "count as empty"
        self.notes.append(f"{said}, and the days there {fate}.")
        return astray

    def _selected(self, table: Deployments, listed_at: Ints) -> Bools:
        """The rows that `where` leaves. A choice among species or records leaves all the effort."""
        chosen, keys = np.ones(len(table), bool), self.plan.keys
        of_species = {
            title for key in ("species", *self.plan.traits) for title in keys[key].columns
        }
        for bit, rule in enumerate(self.plan.rules):
            if not rule.reason.startswith("where "):
                continue
            [column] = keys[rule.key].columns
            met = self.judged[rule.key].broken >> bit & 1 == 0
            by_species = _decides(self.judged["species"].spelling, met)
            if column in table.shared:
                chosen &= _meets(table.cells([column])[0], rule)
            elif vocabulary.find([column], CHANGING):
                raise _needs(quoted(column))
            elif column in of_species or met.all() or not met.any():
                continue
            elif _decides(self.station, met):
                if by_species or not np.isin(listed_at, self.station).all():
                    raise _needs(quoted(column))
                chosen &= np.isin(listed_at, self.station[met])
            elif not by_species:
                _, days = names.encode([re.sub(CLOCK, "", text) for text in self.written])
                if _decides(days, met):
                    raise _needs(quoted(column))
        return chosen

    def _owners(self, table: Deployments, listed_at: Ints, rows: Ints) -> tuple[Ints, Ints]:
        """The rows, and the sample of each, which is new if it has no record."""
        if "sample" not in self.plan.keys:
            return rows, np.zeros_like(rows)
        by = self.plan.keys["sample"].columns
        if table.shared.keys() >= set(by):
            labels = names.joined(table.cells(by), " / ")
            return rows, _among(self.samples, [labels[at] or BLANK for at in rows.tolist()])
        if vocabulary.find(by, CHANGING):
            raise _needs(self.plan.heading("sample"))
        if not table.link:
            everyone = np.arange(len(self.samples))
            return np.tile(rows, everyone.size), everyone.repeat(rows.size)
        owner = np.full(len(self.stations), -1)
        owner[self.station[self.kept]] = self.sample[self.kept]
        moved, owners = (owner[self.station] != self.sample) & self.kept, owner[listed_at]
        if table.homes:  # a station whose records are all off the map takes its effort with it
            off = np.isin(listed_at, self.station[self.judged["sample"].broken > 0])
            rows = rows[~(off & (owners < 0))[rows]]
            silent = [at for at in rows.tolist() if owners[at] < 0 and table.homes[at]]
            owners[silent] = _among(self.samples, [table.homes[at] for at in silent])
        if lost := [*self.station[moved][:1], *listed_at[rows[owners[rows] < 0]]]:
            if not table.homes:
                raise _needs(self.plan.heading("sample"))
            raise InputError(
                f"The station {quoted(self.stations[lost[0]])} is not known to be in one cell. "
                f"Give each spot a name, a latitude and a longitude in {option('deployments')}."
            )
        return rows, owners[rows]

    def first_of_bursts(self, species: Ints, found: Bools) -> Ints:
        """1 for a find that is over the gap after the last of its species there; otherwise 0."""
        gap, rows = self.calendar.gap or 0, np.flatnonzero(found)
        keys = np.stack([self.sample[rows], self.station[rows], species[rows]])
        order = np.lexsort([self.seconds[rows], *keys])
        rows, first = rows[order], np.zeros_like(self.records)
        later = np.diff(self.seconds[rows], prepend=-np.inf) > gap
        first[rows] = later | np.diff(keys[:, order], prepend=-1).any(axis=0)
        where = f" at one {self.plan.heading('station')}" if "station" in self.plan.keys else ""
        self.notes.append(
            f"Records of a species{where} within {roughly(gap / 60)} minutes of the last count "
            f"once: {counted(int(self.records[found].sum()), 'records')} make "
            f"{counted(int(first.sum()), 'detections')}."
        )
        if untimed := int(self.records[found & (self.seconds % DAY == 0)].sum()):
            self.notes.append(
                f"With no time of day, or that of midnight, {counted(untimed, 'records')} can "
                "give a species only one detection a day there."
            )
        return first

    def durations(self, effort: tuple[Ints, Ints, Ints]) -> list[Duration | None]:
        """How long each sample took, where no units will say so."""
        sample, station, day = effort
        size, period = len(self.stations), "day" if self.calendar.table else None
        slots = np.unique(_slots(sample, day) * size + station) // size
        ends = (slots // SPAN).searchsorted(np.arange(1, len(self.samples)))
        dates = (slots % SPAN + EARLIEST).astype("M8[D]")
        return [duration_of(own, period) for own in np.split(dates, ends)]

    def units(self, effort: tuple[Ints, Ints, Ints], found: Bools) -> tuple[Arranged, Terms]:
        """The units in order of time and then of their stations' names, and each find's unit."""
        every, (sample, station, day) = self.calendar.every or "", effort
        ranked = sorted(range(len(self.stations)), key=lambda at: names.natural(self.stations[at]))
        rank, size = np.argsort(ranked) * self.calendar.apart, len(ranked)

        def numbered(sample: Ints, station: Ints, day: Ints) -> Ints:
            return _slots(sample, _period(day, every)[0]) * size + rank[station]

        units, of_day = np.unique(numbered(sample, station, day), return_inverse=True)
        owner, first, place = units // size // SPAN, units // size % SPAN + EARLIEST, units % size
        ends = owner.searchsorted(np.arange(len(self.samples) + 1))
        several = np.unique(owner * size + place).size > np.unique(owner).size
        dates = first.astype("M8[D]")
        texts = dates.astype({"month": "M8[M]", "year": "M8[Y]"}.get(every, "M8[D]")).astype(str)
        titles = texts.tolist()
        if several:
            pairs = zip(place.tolist(), titles, strict=True)
            titles = [f"{self.stations[ranked[at]]} / {text}" for at, text in pairs]
        designs = [
            Units(titles[a:b], first[a:b], dates[a:b].astype("M8[s]"))
            for a, b in pairwise(ends.tolist())
        ]
        mine = self.sample[found]
        unit = units.searchsorted(numbered(mine, self.station[found], self.day[found]))
        term, notes = f"{STATION * several}{every}s", []
        if self.calendar.table:
            empty = units.size - np.unique(unit).size
            notes = [f"The deployments give {counted(units.size, term)}, {empty:,} with no find."]
            days = np.bincount(np.unique(_slots(of_day, day)) // SPAN, minlength=units.size)
            if short := int((days < _period(first, every)[1]).sum()):
                notes.append(f"{short:,} of those ran for only part of the {every}, and count.")
        terms = self.plan.terms
        arranged = Arranged(unit - ends[mine], designs, [()] * len(designs), notes)
        return arranged, Terms(terms.species, terms.individuals, term)


def _slots(owner: Ints, day: Ints) -> Ints:
    return owner * SPAN + day - EARLIEST


def _period(day: Ints, every: str) -> tuple[Ints, Ints]:
    """The first day of each day's period, and its length. A week begins on Monday."""
    if every in ("day", "week"):
        length = 7 if every == "week" else 1
        return day - (day + 3) % length, np.full_like(day, length)
    period = day.astype("M8[D]").astype("M8[M]" if every == "month" else "M8[Y]")
    first, after = (start.astype("M8[D]").astype(np.int64) for start in (period, period + 1))
    return first, after - first


def _among(known: list[str], labels: Sequence[str]) -> Ints:
    """Each label's place among the known names, which gain those that they lack."""
    exact = {name: at for at, name in enumerate(known)}
    folded = {fold(name): at for name, at in exact.items()}
    for label in map(spaced, labels):
        if label not in exact:
            exact[label] = folded.setdefault(fold(label), len(known))
            known += [label] * (exact[label] == len(known))
    return np.array([exact[spaced(label)] for label in labels], np.int64)


def _meets(cells: Sequence[str], rule: Rule) -> Bools:
    return np.array([bool(re.search(rule.pattern, fold(cell))) for cell in cells])


def _decides(owner: Ints, met: Bools) -> bool:
    return not np.intersect1d(owner[met], owner[~met]).size


def _needs(heading: str) -> InputError:
    return InputError(
        f"{TABLE} needs the column {heading} too, to tell where the days with no record belong. "
        "Add it, and split any period in which it changes."
    )
