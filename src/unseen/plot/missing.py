"""A panel for each site, with a bar for each species that it may hold."""

import math

import numpy as np

from unseen.plot.canvas.dots import height_for
from unseen.plot.canvas.rows import column, grouped, reason, survey_of
from unseen.plot.canvas.scales import Scale
from unseen.plot.canvas.sheet import COLOURS, Sheet
from unseen.plot.canvas.text import literal, short
from unseen.prose.wording import counted, percent
from unseen.results import Result

MOST_SITES, MOST_SPECIES = 8, 20


def missing(result: Result, sheet: Sheet) -> None:
    survey, sites = survey_of(result), list(grouped(result.to_dicts(), "sample").values())
    if len(sites) > MOST_SITES:
        sheet.remarks.append(f"The {MOST_SITES} of {len(sites):,} sites that lack most are drawn.")
        sites = sorted(sites, key=lambda rows: -np.nan_to_num(rows[0]["expected"]))[:MOST_SITES]
    if (lines := max(map(len, sites))) > MOST_SPECIES:
        sheet.remarks.append(f"The likeliest {MOST_SPECIES} are drawn.")
        lines, sites = MOST_SPECIES, [rows[:MOST_SPECIES] for rows in sites]
    axes = sheet.panels(len(sites), columns=1 if sheet.narrow else 2, height=height_for(lines))
    scale = Scale("Chance of finding it with that effort", kind="share")
    longest = np.nan_to_num(column([row for rows in sites for row in rows], "value")).max()
    for ax, rows in zip(axes, sites, strict=True):
        name, extra = rows[0]["sample"], rows[0]["extra"]
        if math.isnan(rows[0]["value"]):
            sheet.frame(ax, scale, None, name)
            sheet.say(ax, reason(rows))
            continue
        more = counted(round(extra), f"more {survey[name].effort_term}")
        sheet.frame(ax, scale, None, f"{name}: {more}")
        ax.barh(range(len(rows)), column(rows, "value"), height=0.65, color=COLOURS[0])
        ax.set_yticks(range(len(rows)), [literal(short(row["species"])) for row in rows])
        ax.tick_params(axis="y", length=0)
        ax.set(xlim=(0, min(1.05 * longest, 1) or 1), ylim=(lines - 0.4, -0.6))
        for y, row in enumerate(rows):
            sheet.tips.append((ax, row["value"], y, f"{row['species']}\n{percent(row['value'])}"))
