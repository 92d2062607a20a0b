"""unseen model"""

import sys
from pathlib import Path
from typing import Any

import click

import unseen
from unseen import bounds
from unseen.bounds.scenario import METHODS
from unseen.cli.printing import prints_result, remark
from unseen.results import Result


def open_model(file: str, **options: Any) -> bounds.Model:
    """A model file, standard input or a bundled model. It may name tables of field data."""
    source = sys.stdin.buffer if file == "-" else file
    return bounds.load_model(source, read=lambda *a, **k: unseen.read(*a, **k), **options)


@click.command()
@click.argument("file")
@click.option("--scenario", multiple=True, metavar="NAME", help="Only this. Several are allowed.")
@click.option(
    "--method",
    multiple=True,
    type=click.Choice(METHODS),
    help="In place of each scenario's own. Several are allowed.",
)
@click.option(
    "--exceeds",
    multiple=True,
    type=float,
    metavar="VALUE",
    help="Give the chance that the result is above this, such as 30e6. Several are allowed.",
)
@click.option("--sensitivity", is_flag=True, help="Rank what is most worth finding out.")
@click.option(
    "--level",
    default=0.9,
    show_default=True,
    help="With --sensitivity, the central share of the result whose bounds are measured.",
)
@click.option("--steps", type=int, help="Steps in each box.  [default: the model's, or 1000]")
@click.option("--samples", type=int, help="Monte Carlo draws.  [default: the model's, or 200000]")
@click.option("--rng", type=int, metavar="SEED", help="Another seed for the draws.")
@click.option(
    "--copy",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a bundled model to this new file, to edit it.",
)
@prints_result
def model(
    file: str,
    scenario: tuple[str, ...],
    sensitivity: bool,
    level: float,
    copy: Path | None,
    **options: Any,
) -> Result:
    """Bound and simulate a formula of uncertain quantities.

    FILE is a model in TOML, - for standard input, or a bundled model: hamilton-2013, erwin-1982.

    \b
      unseen model hamilton-2013
      unseen model hamilton-2013 --sensitivity --scenario NAd-tight
      unseen model hamilton-2013 --copy my-model.toml
    """
    context = click.get_current_context()
    if copy:
        remark([f"Wrote {bounds.copy_model(file, copy)}."])
        context.exit()
    options = {name: given for name, given in options.items() if given != ()}
    if sensitivity:
        return open_model(file, **options).sensitivity(scenario=scenario, level=level)
    if context.get_parameter_source("level") is not click.core.ParameterSource.DEFAULT:
        raise click.UsageError("--level goes with --sensitivity. A model lists its own quantiles.")
    return open_model(file, **options).run(scenario=scenario)
