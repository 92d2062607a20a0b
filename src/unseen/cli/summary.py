"""unseen FILE"""

import shutil
import textwrap
from dataclasses import replace
from typing import Any

import click

from unseen.cli.options import (
    ReadsFile,
    amount_option,
    cost_option,
    level_option,
    so_far_option,
    target_option,
)
from unseen.cli.printing import as_flags, emit, format_option
from unseen.cli.reading import reads_survey
from unseen.data.survey import Survey
from unseen.prose.summary import in_words, overview
from unseen.questions import summary as question
from unseen.results import printable

NEXT = "For more, see: unseen predict, effort, curve, backtest or report, each with --help."


@click.command(cls=ReadsFile)
@amount_option("--extra", "The further effort to predict for: 500, 5M or 2x.  [default: 1x]")
@target_option
@so_far_option
@cost_option
@level_option
@format_option
@reads_survey
def summary(survey: Survey, form: str, **options: Any) -> None:
    """How the file was read, and the headline answers in plain words.

    `unseen FILE` is short for this.
    """
    result = question.summary(survey, **options)
    answers = in_words(result)
    if form != "table":
        words = tuple(f"{answer.heading}: {answer.text}" for answer in answers)
        emit(replace(result, notes=words) if form == "json" else result, form)
        return
    if survey.notes:
        _section("How it was read", *survey.notes)
    for answer in answers[:-1]:
        _section(answer.heading, answer.text)
    if len(survey) > 1:
        table = overview(result)
        _section("Sample by sample", *(f"{note} --format csv gives all." for note in table.notes))
        click.echo(textwrap.indent(table.to_text(), "  "))
    _section(answers[-1].heading, answers[-1].text)
    click.echo(f"\n{NEXT}")


def _section(heading: str, *paragraphs: str) -> None:
    width = min(shutil.get_terminal_size().columns, 100) - 2
    click.secho(f"\n{heading}", bold=True)
    for paragraph in paragraphs:
        text = textwrap.fill(
            printable(as_flags(paragraph)), width, break_on_hyphens=False, break_long_words=False
        )
        click.echo(textwrap.indent(text, "  "))
