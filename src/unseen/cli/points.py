"""Options that name points on a curve."""

from collections.abc import Callable
from typing import Any

import click

from unseen.cli.options import F


def _spread(_: click.Context, flag: click.Parameter, texts: tuple[str, ...]) -> Any:
    return [item for text in texts for item in text.split(",")] or None


def orders_option(default: str) -> Callable[[F], F]:
    help = (
        "The order: 0 counts species, 1 the common ones (Shannon), 2 the dominant ones (Simpson). "
        f"Several are allowed.  [default: {default}]"
    )
    return click.option("--q", "-q", multiple=True, callback=_spread, metavar="ORDER", help=help)


def shares_option(flag: str, help: str) -> Callable[[F], F]:
    """Repeat it for several: a comma in 99,5 may be a decimal one, so it is refused."""
    return click.option(
        flag, multiple=True, callback=lambda _, __, texts: texts or None, metavar="SHARE", help=help
    )


def base_option(default: str | None, help: str) -> Callable[[F], F]:
    choice = click.Choice(["size", "coverage"])
    return click.option("--base", type=choice, default=default, show_default=True, help=help)
