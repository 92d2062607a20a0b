"""Options that take amounts of effort."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
# One number or two? "100,200" may be grouped by thousands, and "1,5x" may have a decimal comma.
DOUBTFUL = re.compile(r"\d{2,3}(,[1-9]\d\d)+|\d,\d\d?[a-z]|0,\d+[a-z]?", re.IGNORECASE)


def split_lists(_: click.Context, flag: click.Parameter, texts: tuple[str, ...]) -> Any:
    """A repeated option's values, with lists such as 1x,2x,5x spread out. None if there is none."""
    items = []
    for text in texts:
        if DOUBTFUL.fullmatch(text):
            raise click.BadParameter(
                f"{text} may be one number or several. Write one number with no comma, "
                f"or repeat {flag.opts[0]} for each."
            )
        items += [text] if GROUPED.fullmatch(text) else text.split(",")
    return items or None


def amount_option(flag: str, help: str) -> Callable[[F], F]:
    """An option whose values go as they are to `questions.amounts.as_amounts`."""
    return click.option(flag, multiple=True, callback=split_lists, metavar="AMOUNT", help=help)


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


def extra_options(command: F) -> F:
    """Add --extra, --extra-ratio and --so-far."""
    extra = amount_option(
        "--extra",
        "More individuals or units (500, 5M), or a multiple of the effort so far on top of it "
        "(2x). Several are allowed.",
    )
    ratio = amount_option("--extra-ratio", "--extra-ratio 2 is the same as --extra 2x.")
    decorated: F = extra(ratio(so_far_option(command)))
    return decorated
