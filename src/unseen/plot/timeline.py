"""A line for each sample: when it ran, when it found something, and when something new."""

import numpy as np
from matplotlib import dates

from unseen.data.calendar import DAYS_IN, STATION, bare
from unseen.plot.canvas.dots import MOST_LISTED, height_for
from unseen.plot.canvas.rows import spread, survey_of
from unseen.plot.canvas.sheet import COLOURS, SMALL, Sheet
from unseen.plot.canvas.text import literal, short
from unseen.prose.wording import plain
from unseen.questions.timeline import history
from unseen.results import Result

RAN, FOUND, NEW = "#d5d5d5", COLOURS[0], COLOURS[1]


def timeline(result: Result, sheet: Sheet) -> None:
    survey = survey_of(result)
    samples = spread(survey.samples, MOST_LISTED)
    if len(samples) < len(survey):
        sheet.remarks.append(f"{len(samples)} of the {len(survey):,} samples are drawn.")
    [ax] = sheet.panels(1, height=height_for(len(samples), 3))
    sheet.frame(ax, None, None)
    zero = dates.date2num(np.datetime64(0, "D"))  # type: ignore[no-untyped-call]
    for y, sample in enumerate(samples):
        days, finds, firsts = (np.unique(own) + zero for own in history(sample))
        width = DAYS_IN.get(bare(sample.effort_term).removeprefix(STATION)[:-1], 1)
        for starts, colour in ((days, RAN), (finds, FOUND)):
            runs = np.split(starts, np.flatnonzero(np.diff(starts) > 1.1 * width) + 1)
            bars = [(run[0], np.ptp(run) + width) for run in runs if run.size]
            ax.broken_barh(bars, (y - 0.22, 0.5), color=colour, linewidth=0.2)
        ax.plot(firsts + width / 2, np.full(firsts.size, y - 0.33), "v", color=NEW, markersize=3.5)
        if days.size > finds.size:
            sheet.patch_key("Running, with no find", color=RAN)
    sheet.patch_key("Something found", color=FOUND)
    sheet.key(f"New {plain(survey.terms.species)} there", color=NEW, marker="v", linestyle="")
    ax.set_yticks(range(len(samples)), [literal(short(sample.name)) for sample in samples])
    ax.tick_params(axis="y", length=0)
    ax.set_ylim(len(samples) - 0.4, -0.7)
    locator = dates.AutoDateLocator(minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.get_offset_text().set_fontsize(SMALL)
    ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
