"""The report on a sample or a survey."""

from typing import Any

import numpy as np

from unseen.data.survey import Survey
from unseen.methods import METHODS, Fit, Mixture
from unseen.pages.page import Download, Figure, Notes, Page, Part
from unseen.plot.canvas.rows import spread, survey_of
from unseen.plot.series import WITHIN, multiples
from unseen.prose import manuscript, tables
from unseen.prose.captions import PARAGRAPHS, filled
from unseen.prose.outlook import MULTIPLES, depth_answer, is_sequencing, outlook_table
from unseen.prose.summary import answers
from unseen.prose.wording import percent, row_notes
from unseen.questions.backtest import backtest
from unseen.questions.common.amounts import as_amounts
from unseen.questions.common.arguments import Given
from unseen.questions.compare import compare
from unseen.questions.curve import curve
from unseen.questions.describe import describe
from unseen.questions.effort import effort
from unseen.questions.fit import fit
from unseen.questions.outlook import outlook
from unseen.questions.predict import new_rare_species, new_species
from unseen.questions.richness import richness
from unseen.questions.summary import summary
from unseen.results import Result

ESTIMATORS = ("mixture", "chao1", "chao2", "ace", "ice", "jackknife1", "jackknife2")
PREDICTORS = ("mixture", "chao", "smoothed-good-toulmin", "log-series", "pitman-yor")
MOST_CURVED, MOST_TESTED = 40, 12  # samples in the slower figures
MOST_KEPT = 2000  # fits, of about 50 kB each; past that, each question fits for itself


def survey_page(
    survey: Survey,
    *,
    coverage: float | str | None = None,
    extra: Given = None,
    so_far: float | str | None = None,
    cost: float | None = None,
    level: float = 0.95,
    workers: int | None = None,
) -> Page:
    common: dict[str, Any] = {"level": level, "workers": workers}
    amounts = as_amounts("extra", extra, so_far=so_far)
    first = f"{float(amounts.numbers[0])!r}{'x' if amounts.is_ratio[0] else ''}"
    if len(survey) <= MOST_KEPT and not any(isinstance(s, Fit) for s in survey.samples):
        survey = fit(survey, workers=workers)
    headline = summary(survey, extra=first, coverage=coverage, so_far=so_far, cost=cost, **common)
    ahead, opening = outlook(survey, extra, so_far, cost, **common), answers(headline)
    able = [sample for sample in survey.samples if not Mixture().objection(sample)]
    if not able:
        return Page(
            _title(survey), opening, _reading(survey, False), manuscript.of_counts(survey), []
        )
    known, goal = Survey(able), headline.where(quantity="extra_effort")["goal"][0]
    if deeper := is_sequencing(survey):
        opening.insert(1, depth_answer(survey, ahead))
        extra = [f"{multiple - 1}x" for multiple in MULTIPLES] if extra is None else extra
    some, few = (Survey(spread(able, most)) for most in (MOST_CURVED, MOST_TESTED))
    new = new_species(known, extra=extra, so_far=so_far, **common)
    needed = effort(known, coverage=goal, so_far=so_far, **common)
    rare = new_rare_species(some, extra=first, times=range(1, 7), **common)
    totals = richness(known, method=_suitable(ESTIMATORS, known), **common)
    tested = backtest(few, method=_suitable(PREDICTORS, known), **common)
    sections: dict[str, list[Part]] = {}
    if len(survey) > 1:
        sections["Sample by sample"] = [
            Download("summary", tables.summary(survey, headline), headline)
        ]
    sections["Deeper sequencing" if deeper else "More effort"] = [
        Figure.of("discovery", known, new),
        Download("outlook", outlook_table(survey, ahead), ahead),
        _notes(new),
    ]
    sections[f"Reaching {percent(goal)} coverage"] = [
        Figure.of("coverage", known, needed),
        Download("effort", tables.effort(survey, needed), needed),
        _notes(needed),
    ]
    sections[f"Rare {survey.terms.species}"] = [Figure.of("rare", known, rare)]
    bounded = all(sample.population for sample in able)
    sections["How many in all"] = [
        filled(PARAGRAPHS["population" if bounded else "richness"], known, totals),
        Figure.of("richness", known, totals if len(known) <= 3 else totals.where(method="mixture")),
        Download("richness", tables.richness(known, totals), totals),
    ]
    sections["Diversity"] = _diversity(known, some, common)
    sections["Backtest"] = _backtest(
        known, tested, backtest(few, times=1, method="mixture", **common)
    )
    sections |= _reading(survey, True)
    methods = manuscript.of_survey(survey, goal, level, totals, tested)
    return Page(_title(survey), opening, sections, methods, manuscript.references(methods))


def _title(survey: Survey) -> str:
    names = [path.name for path in survey.paths] or list(survey)
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more"


def _suitable(names: tuple[str, ...], survey: Survey) -> list[str]:
    return [n for n in names if not all(METHODS[n].objection(s) for s in survey.samples)]


def _notes(result: Result) -> Notes:
    return Notes.of(row_notes(result))


def _diversity(survey: Survey, some: Survey, common: dict[str, Any]) -> list[Part]:
    sizes = None
    if min(sample.effort for sample in some.samples) * WITHIN[0] >= 1:
        sizes = multiples(np.r_[WITHIN, np.linspace(1, 2, 9)[1:]])
    parts: list[Part] = []
    for base in ("size", "coverage"):
        curves = curve(
            some, q=[0, 1, 2], size=sizes, points=None if sizes else 30, base=base, **common
        )
        parts.append(Figure.of(f"hill-by-{base}", survey, curves))
    if len(survey) > 1:
        ranked = compare(survey, **common)
        table = Download("compare", tables.compare(survey, ranked), ranked)
        parts += [Figure.of("compare", survey, ranked), table]
    return [filled(PARAGRAPHS["diversity"], survey, curves), *parts]


def _backtest(survey: Survey, tested: Result, rare: Result) -> list[Part]:
    if not (table := tables.backtest(survey, tested)):
        return [PARAGRAPHS["untested"], _notes(tested)]
    return [
        filled(PARAGRAPHS["backtest"], survey, tested),
        Notes.of(tables.own_notes(survey_of(tested), tested)),
        Figure.of("backtest", survey, tested),
        Download("backtest", table, tested),
        *(
            [Download("backtest-rare", once, rare)]
            if (once := tables.backtest(survey, rare))
            else []
        ),
    ]


def _reading(survey: Survey, fitted: bool) -> dict[str, list[Part]]:
    seen = describe(survey)
    table = Download("samples", tables.samples(survey, seen), seen)
    figure = [Figure.of("histogram", survey, seen)] if fitted else []
    heading = "How it was read" if survey.notes else "The data"
    return {heading: [*survey.notes, Notes.of(seen.notes), table, *figure]}
