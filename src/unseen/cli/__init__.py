"""The command line: it parses and prints, nothing else."""

import importlib
from typing import Any

import click

from unseen.cli.printing import as_flags
from unseen.errors import UnseenError
from unseen.version import __version__

# Each is the function of that name in the module of that name, imported when it is needed.
COMMANDS = (
    "summary",
    "describe",
    "predict",
    "rare",
    "richness",
    "coverage",
    "diversity",
    "curve",
    "effort",
    "compare",
    "shared",
    "backtest",
    "report",
    "count",
    "model",
)


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name
        )
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*COMMANDS, "-h", "--help", "--version"):
            args = ["summary", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UnseenError as error:
            raise Refusal(as_flags(str(error))) from error


@click.group(
    cls=Commands,
    subcommand_metavar="FILE | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="unseen")
def main() -> None:
    """What have we not seen yet?

    `unseen FILE` says how it read the file and gives the headline answers. FILE may also be -
    for standard input, or a bundled data set: corbet, shakespeare, rothamsted.

    \b
      unseen beetles.xlsx
      unseen predict beetles.xlsx --extra 2x
      unseen effort beetles.xlsx --coverage 95%
      unseen report beetles.xlsx -o report.html
      unseen model hamilton-2013
    """
