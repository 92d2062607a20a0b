"""Printing: data to standard output, remarks to standard error."""

import ast
import re
import shlex
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from unseen.results import Result, printable

FILE = click.Path(dir_okay=False, path_type=Path)
OPTION = re.compile(r"`([a-z_]+)=([^`]*)`")


def as_flag(keyword: str, value: object) -> str:
    name = f"--{keyword.replace('_', '-')}"
    if isinstance(value, bool):
        return name if value else name.replace("--", "--no-")
    values = value if isinstance(value, list | tuple) else [value]
    return " ".join(f"{name} {shlex.quote(str(v))}" for v in values)


def as_flags(message: str) -> str:
    """Rewrite the options in a message, from `species_in='rows'` to --species-in rows."""

    def flag(match: re.Match[str]) -> str:
        try:
            return as_flag(match[1], ast.literal_eval(match[2]))
        except (SyntaxError, ValueError):
            return f"{as_flag(match[1], True)} {match[2]}".rstrip()

    return "\n".join(map(printable, OPTION.sub(flag, message).split("\n")))


def remark(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(as_flags(note), err=True)


def emit(result: Result, form: str) -> None:
    """Print a result, after the notes on how its input was read."""
    reading = getattr(result.source, "notes", ())
    columns = dict(result.columns)
    if "note" in columns:
        columns["note"] = [as_flags(x) if isinstance(x, str) else x for x in result["note"]]
    shown = replace(result, columns=columns, notes=tuple(map(as_flags, (*reading, *result.notes))))
    remark(reading)
    if form == "json":
        click.echo(shown.to_json())
    elif form == "csv":
        click.echo(shown.to_csv(), nl=False)
    else:
        click.echo(shown.to_text())
    remark(result.notes)


format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="How to print the answer.",
)


def prints_result(command: Callable[..., Result]) -> Callable[..., None]:
    """Add --format and --plot to a command that returns a result."""

    @format_option
    @click.option("--plot", type=FILE, help="Also draw the figure, to a .png, .svg or .pdf file.")
    @wraps(command)
    def run(form: str, plot: Path | None, **options: Any) -> None:
        if plot is None:
            return emit(command(**options), form)
        from unseen.plot import format_of, save

        format_of(plot)  # refuse a bad name before the work is done
        result = command(**options)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            save(result, plot)
        emit(result, form)
        return remark(dict.fromkeys(str(warning.message) for warning in caught))

    return run
