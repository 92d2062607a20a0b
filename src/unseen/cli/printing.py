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

plot_option = click.option(
    "--plot", type=FILE, help="Also draw the figure, to a .png, .svg or .pdf file."
)
geojson_option = click.option(
    "--geojson", type=FILE, help="Also write the answer for the cells of a --grid, for QGIS."
)


def prints_result(command: Callable[..., Result], of_samples: bool = True) -> Callable[..., None]:
    """Add --format, --plot and for samples --geojson to a command that returns a result."""

    @wraps(command)
    def run(form: str, plot: Path | None, geojson: Path | None = None, **options: Any) -> None:
        if plot:
            from unseen.plot import format_of, save

            format_of(plot)  # refuse a bad name before the work is done
        result, caught = command(**options), list[warnings.WarningMessage]()
        if geojson:
            result.to_geojson(geojson)
        if plot:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                save(result, plot)
        emit(result, form)
        remark(dict.fromkeys(str(warning.message) for warning in caught))

    return format_option(plot_option(geojson_option(run) if of_samples else run))
