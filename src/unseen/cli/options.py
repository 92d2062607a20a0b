"""Options that the questions share, named as the library's keywords."""

import re
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any, TypeAlias

import click

from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.data.survey import Survey
from unseen.io.options import Options
from unseen.questions.choice import answering
from unseen.results import Result

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]

BASE = click.Choice(["size", "coverage"])
GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
# One number or two? "100,200" may be grouped by thousands, and "1,5x" may have a decimal comma.
DOUBTFUL = re.compile(r"\d{2,3}(,[1-9]\d\d)+|\d,\d\d?[a-z]|0,\d+[a-z]?", re.IGNORECASE)
# A comma in 99,5 may be a decimal one, so it is left to be refused.
BETWEEN_SHARES = re.compile(r"(?<=%),|,(?=0\.)")


class ReadsFile(click.Command):
    """A command whose help lists its own options apart from the many for reading FILE."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        reading = {field.name for field in fields(Options)}
        sections: dict[str, list[tuple[str, str]]] = {"Options": [], "Reading FILE": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                sections["Reading FILE" if parameter.name in reading else "Options"].append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def _several(flags: str, metavar: str, help: str, split: Callable[[str], list[str]]) -> Decorator:
    """An option that may be repeated, or hold a list such as 1x,2x,5x. Unset, it is None."""

    def spread(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> list[str] | None:
        return [item for text in texts for item in split(text)] or None

    return click.option(*flags.split(), multiple=True, callback=spread, metavar=metavar, help=help)


def _amounts(text: str) -> list[str]:
    if DOUBTFUL.fullmatch(text):
        raise click.BadParameter(
            f"{text} may be one number or several. Write one number with no comma, "
            "or repeat the option for each."
        )
    return [text] if GROUPED.fullmatch(text) else text.split(",")


def amount_option(flag: str, help: str) -> Decorator:
    return _several(flag, "AMOUNT,...", help, _amounts)


def shares_option(flag: str, help: str) -> Decorator:
    return _several(flag, "SHARE,...", help, BETWEEN_SHARES.split)


def numbers_option(flags: str, metavar: str, help: str) -> Decorator:
    return _several(flags, f"{metavar},...", help, lambda text: text.split(","))


def orders_option(default: str) -> Decorator:
    return numbers_option(
        "--q -q",
        "ORDER",
        "The order: 0 counts species, 1 the common ones (Shannon), 2 the dominant ones (Simpson)."
        f"  [default: {default}]",
    )


level_option = click.option(
    "--level", default=0.95, show_default=True, help="The intervals' level."
)
target_option = click.option(
    "--coverage",
    metavar="SHARE",
    help="The target, such as 95%.  [default: the next of 50%, 95%, 99%, ... that is well ahead]",
)
so_far_option = click.option(
    "--so-far",
    metavar="EFFORT",
    help="The effort so far in a unit of your own, such as '2 years'. Amounts are then in it.",
)
cost_option = click.option(
    "--cost",
    type=float,
    help="The cost of one individual or unit (with --so-far, of one of your own units).",
)


def extra_options(command: Command) -> Command:
    """Add --extra, --extra-ratio and --so-far."""
    extra = amount_option(
        "--extra",
        "More individuals or units (500, 5M), or a multiple of the effort so far, on top (2x).",
    )
    ratio = amount_option("--extra-ratio", "--extra-ratio 2 is the same as --extra 2x.")
    return extra(ratio(so_far_option(command)))


def asks(protocol: type, default: str = "mixture") -> Decorator:
    """Make a command of a question: read FILE, add --method, --level and --rng, and print.

    Options that were not given are left out, so that the library's defaults hold.
    """
    methods = answering(protocol)
    settings = [
        f"{m.name}:{f.name}={f.default}"
        for m in methods
        for f in fields(m)
        if f.default and f.metadata
    ]
    example = f" A method's options follow a colon, as in {settings[0]}." if settings else ""
    method_option = _several(
        "--method",
        "NAME,...",
        f"{', '.join(m.name for m in methods)}, or all.{example}  [default: {default}]",
        lambda text: [text],  # the library splits these
    )
    rng_option = click.option(
        "--rng", type=int, metavar="SEED", help="Another seed for any resampling."
    )

    def decorate(question: Callable[..., Result]) -> Command:
        @wraps(question)
        def run(survey: Survey, **options: Any) -> Result:
            return question(survey, **{k: v for k, v in options.items() if v is not None})

        return method_option(level_option(rng_option(prints_result(reads_survey(run)))))

    return decorate
