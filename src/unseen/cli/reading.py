"""The FILE argument and the reading options, which are the same for every command."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import click

from unseen import datasets
from unseen.survey import Survey

T = TypeVar("T")


def reads_survey(command: Callable[..., T]) -> Callable[..., T]:
    """Read FILE, and pass the survey to the command as its first argument."""

    @click.argument("file")
    @wraps(command)
    def run(file: str, **options: Any) -> T:
        return command(Survey([datasets.BUNDLED[file]()]), **options)

    return run
