"""Options that the questions share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from unseen.methods import METHODS

F = TypeVar("F", bound=Callable[..., Any])


def method_options(protocol: type, default: str = "mixture") -> Callable[[F], F]:
    """Add --method, --level and --rng, named as the library's keywords."""
    names = ", ".join(name for name, method in METHODS.items() if isinstance(method, protocol))
    options = [
        click.option(
            "--method",
            multiple=True,
            default=[default],
            metavar="NAME",
            help=f"{names}, or all. Several are allowed, and options follow a colon, "
            f"as in efron-thisted:k=9.  [default: {default}]",
        ),
        click.option("--level", default=0.95, show_default=True, help="The intervals' level."),
        click.option("--rng", type=int, metavar="SEED", help="Another seed for any resampling."),
    ]

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
