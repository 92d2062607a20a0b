"""The report on a sample or a survey."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unseen.data.survey import Survey
from unseen.methods import METHODS
from unseen.methods.mixture import Mixture
from unseen.pages.outlook import (
    MULTIPLES,
    depth_answer,
    is_sequencing,
    outlook,
    outlook_table,
    share,
    whole,
)
from unseen.pages.page import Entry, Figure, Notes, Page, Section, Table
from unseen.plot.curves import spaced
from unseen.plot.rows import interval_name, title
from unseen.plot.ruler import WITHIN, multiples
from unseen.plot.text import capital
from unseen.prose import manuscript
from unseen.prose.summary import in_words
from unseen.prose.wording import effort_term, part, percent, sample_notes, spanned
from unseen.questions.amounts import Given, as_amounts
from unseen.questions.backtest import backtest
from unseen.questions.compare import compare
from unseen.questions.curve import curve
from unseen.questions.describe import describe
from unseen.questions.effort import effort
from unseen.questions.predict import new_rare_species, new_species
from unseen.questions.richness import richness
from unseen.questions.summary import summary
from unseen.results import Result, Row, show

ESTIMATORS = ("mixture", "chao1", "chao2", "ace", "ice", "jackknife1", "jackknife2")
PREDICTORS = ("mixture", "chao", "smoothed-good-toulmin", "log-series")
MOST_CURVED, MOST_TESTED = 40, 12  # samples in the slower figures
LINES = "Solid lines are within the sample, and dashed ones are predicted."


def survey_page(
    survey: Survey,
    *,
    coverage: float | str | None = None,
    extra: Given = None,
    so_far: float | str | None = None,
    cost: float | None = None,
    level: float = 0.95,
) -> Page:
    amounts = as_amounts("extra", extra, so_far=so_far)
    first = f"{float(amounts.numbers[0])!r}{'x' if amounts.is_ratio[0] else ''}"
    headline = summary(
        survey, extra=first, coverage=coverage, so_far=so_far, cost=cost, level=level
    )
    ahead = outlook(survey, extra, so_far, cost, level)
    answers = in_words(headline)
    able = [s for s in survey.samples if not Mixture().objection(s)]
    if not able:
        methods = manuscript.of_counts(survey)
        return Page(_title(survey), answers, [_reading(survey, False)], methods, [])
    known, goal = Survey(able), headline.where(quantity="extra_effort")["goal"][0]
    needed = effort(known, coverage=goal, so_far=so_far, level=level)
    if is_sequencing(survey):
        answers.insert(1, depth_answer(survey, ahead))
    if extra is None and is_sequencing(survey):
        extra = [f"{multiple - 1}x" for multiple in MULTIPLES]
    totals = richness(known, method=_suitable(ESTIMATORS, known), level=level)
    tested = backtest(_some(known, MOST_TESTED), method=_suitable(PREDICTORS, known), level=level)
    sections = [
        *([_overview(survey, headline)] if len(survey) > 1 else []),
        _more_effort(survey, new_species(known, extra=extra, so_far=so_far, level=level), ahead),
        _target(survey, needed),
        _rare(known, first, level),
        _in_all(known, totals),
        _diversity(known, level),
        _backtest(known, tested),
        _reading(survey, True),
    ]
    methods = manuscript.of_survey(survey, goal, level, totals, tested)
    return Page(_title(survey), answers, sections, methods, manuscript.references(methods))


def _title(survey: Survey) -> str:
    names = [path.name for path in survey.paths] or list(survey)
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more"


def _suitable(names: tuple[str, ...], survey: Survey) -> list[str]:
    return [n for n in names if not all(METHODS[n].objection(s) for s in survey.samples)]


def _some(survey: Survey, most: int) -> Survey:
    if len(survey) <= most:
        return survey
    return Survey(spaced(sorted(survey.samples, key=lambda sample: sample.species), most))


def _which(some: Survey, survey: Survey) -> str:
    if len(some) == len(survey):
        return ""
    return (
        f" This is for {len(some)} of the {len(survey):,} samples, evenly spaced from the fewest "
        f"{survey.terms.species} to the most."
    )


def _name(row: Row, survey: Survey) -> dict[str, Entry]:
    return {"Sample": row["sample"]} if len(survey) > 1 else {}


def _notes(result: Result) -> Notes:
    """The rows' notes, each once, with the samples that it concerns."""
    notes: dict[str, dict[str, None]] = {}
    for row in result:
        notes.setdefault(row["sample"], {})[row["note"]] = None
    survey = result.source
    assert isinstance(survey, Survey)
    noted = (replace(survey[name], notes=tuple(filter(None, own))) for name, own in notes.items())
    return Notes.of(sample_notes(Survey(noted)))


def _overview(survey: Survey, headline: Result) -> Section:
    species, term = survey.terms.species, effort_term(survey)
    by_sample: dict[str, dict[str, Row]] = {}
    for row in headline:
        by_sample.setdefault(row["sample"], {})[row["quantity"]] = row
    again = {r for r in headline.where(quantity="new_species")["extra_ratio"] if r == r} == {1}
    rows: list[dict[str, Entry]] = [
        {
            "Sample": name,
            capital(term): survey[name].effort,
            f"{capital(species)} seen": survey[name].species,
            "Coverage": share(own["coverage"]),
            f"New with {'as much again' if again else 'the extra effort'}": whole(
                own["new_species"]
            ),
            "At least in all": float(np.floor(own["richness"]["low"])),
            f"More {term} for {percent(own['extra_effort']['goal'])}": whole(own["extra_effort"]),
        }
        for name, own in by_sample.items()
    ]
    caption = f"The headline answers, with {interval_name(headline.level)}s in brackets."
    return Section("Sample by sample", [Table.of("summary", caption, rows, headline)])


def _more_effort(survey: Survey, new: Result, ahead: Result) -> Section:
    caption = (
        f"The discovery curve: {survey.terms.species} against effort. {LINES} A band is the "
        f"{interval_name(new.level, 'prediction')} for carrying on from the present sample."
    )
    heading = "Deeper sequencing" if is_sequencing(survey) else "More effort"
    figure = Figure.of("discovery", new, caption)
    return Section(heading, [figure, outlook_table(survey, ahead), _notes(new)])


def _target(survey: Survey, needed: Result) -> Section:
    goal, term = percent(needed["goal"][0]), effort_term(survey)
    caption = (
        f"Coverage against effort, with the target of {goal}. {LINES} The axis is stretched "
        "toward 100%, where each step takes more effort than the last."
    )
    rows = []
    for row in needed:
        cells = _name(row, survey) | {
            f"{capital(term)} so far": survey[row["sample"]].effort,
            f"More {term} needed": whole(row),
            "Times the effort so far": _finite(row.get("extra_ratio")),
        }
        if row.get("own_unit"):
            own = row["extra_own"]
            ranged = (spanned(part(row, "extra_own")), own) if 0 < own < math.inf else _finite(own)
            cells[f"More {row['own_unit']}"] = ranged
        rows.append(cells)
    table = f"The further effort for {goal} coverage, with its {interval_name(needed.level)}."
    parts = Figure.of("coverage", needed, caption), Table.of("effort", table, rows, needed)
    return Section(f"Reaching {goal} coverage", [*parts, _notes(needed)])


def _finite(number: float | None) -> float | None:
    return None if number is None or math.isinf(number) else float(f"{number:.3g}")


def _rare(survey: Survey, extra: str, level: float) -> Section:
    some, species = _some(survey, MOST_CURVED), survey.terms.species
    found = new_rare_species(some, extra=extra, times=range(1, 7), level=level)
    caption = f"The new {species}, by how often the further sample would hold each."
    return Section(f"Rare {species}", [Figure.of("rare", found, caption + _which(some, survey))])


def _in_all(survey: Survey, totals: Result) -> Section:
    species = survey.terms.species
    text = (
        f"Estimators of the total disagree, because the rarest {species} leave almost no trace in "
        "a sample. Read each as a lower bound. The mixture's value is what 100 times the effort "
        "would find, and it has no upper limit."
    )
    shown = totals if len(survey) <= 3 else totals.where(method="mixture")
    caption = f"{capital(species)} in all, seen and unseen"
    caption += ", by several estimators." if shown is totals else ", by the mixture."
    rows: dict[str, dict[str, Entry]] = {}
    for row in totals:
        if len(survey) == 1:
            rows[row["method"]] = {
                "Method": row["method"],
                "Seen": row["observed"],
                "In all": whole(row),
            }
        else:
            cells = rows.setdefault(row["sample"], _name(row, survey) | {"Seen": row["observed"]})
            cells[row["method"]] = whole(row)
    table = Table.of("richness", "The estimators side by side.", list(rows.values()), totals)
    return Section("How many in all", [text, Figure.of("richness", shown, caption), table])


def _diversity(survey: Survey, level: float) -> Section:
    species, some = survey.terms.species, _some(survey, MOST_CURVED)
    text = (
        f"A Hill number is how many equally common {species} would be as diverse. Order 0 counts "
        "them all alike, order 1 weighs each by its share, and order 2 heeds the dominant ones."
    )
    parts: list[str | Figure | Table | Notes] = [text]
    sizes = None
    if min(sample.effort for sample in some.samples) * WITHIN[0] >= 1:
        sizes = multiples(np.r_[WITHIN, np.linspace(1, 2, 9)[1:]])
    for base, along in (("size", "effort"), ("coverage", "coverage")):
        curves = curve(some, q=[0, 1, 2], size=sizes, points=30, base=base, level=level)
        caption = f"Hill numbers against {along}. {LINES}{_which(some, survey)}"
        parts.append(Figure.of(f"hill-by-{base}", curves, caption))
    if len(survey) > 1:
        ranked = compare(survey, level=level)
        caption = "The samples at equal coverage, which is fair to the richer ones."
        rows: list[dict[str, Entry]] = [
            {"Rank": row.get("rank"), "Sample": row["sample"], capital(species): whole(row)}
            | {f"{capital(effort_term(survey))} that it takes": _finite(row.get("size"))}
            for row in ranked
        ]
        own = [note for note in ranked.notes if note not in sample_notes(survey)]
        parts += [
            Figure.of("compare", ranked, caption),
            Table.of("compare", " ".join(own), rows, ranked),
        ]
    return Section("Diversity", parts)


def _backtest(survey: Survey, tested: Result) -> Section:
    assert isinstance(tested.source, Survey)
    text = (
        f"Part of the data was hidden, and each method predicted its new {survey.terms.species} "
        f"from the rest. Hiding 90% tests a tenfold extrapolation.{_which(tested.source, survey)}"
    )
    own = [note for note in tested.notes if note not in sample_notes(tested.source)]
    caption = "How far each method missed, and how often its interval held the truth."
    table = Table.of("backtest", "Means over the trials.", list(_trials(survey, tested)), tested)
    parts: list[Figure | Table] = [Figure.of("backtest", tested, caption), table]
    if not table.rows:
        return Section("Backtest", ["No part of these data could be hidden.", _notes(tested)])
    return Section("Backtest", [text, Notes.of(own), *parts])


def _trials(survey: Survey, tested: Result) -> Iterator[dict[str, Entry]]:
    for row in tested:
        if not math.isnan(row["value"]):
            yield _name(row, survey) | {
                "Method": row["method"],
                "Split": row["split"],
                "Hidden": (title(row, "hidden").removesuffix(" hidden"), row["hidden"]),
                "Predicted": whole(row),
                "Truth": (show(round(row["truth"], 1)), row["truth"]),
                "Mean miss": (f"{row['error']:.1%}", row["error"]),
                "Intervals held": (f"{row['held']:.0%}", row["held"]),
            }


def _reading(survey: Survey, fitted: bool) -> Section:
    seen, terms = describe(survey), survey.terms
    incidence = survey.samples[0].units is not None
    rows: list[dict[str, Entry]] = [
        {
            "Sample": row["sample"],
            capital(terms.units): row["units"],
            "Presences" if incidence else capital(terms.individuals): row["size"],
            capital(terms.species): row["species"],
            "Seen once": row["f1"],
            "Seen twice": row["f2"],
        }
        for row in seen
    ]
    parts: list[str | Figure | Table | Notes] = [*survey.notes, Notes.of(seen.notes)]
    parts.append(Table.of("samples", "What was counted.", rows, seen))
    if fitted:
        caption = f"How many {terms.species} were seen once, twice and so on, with the model's fit."
        parts.append(Figure.of("histogram", seen, caption))
    return Section("How it was read" if survey.notes else "The data", parts)
