"""unseen rare"""

from typing import Any

import click

from unseen.cli.amounts import cost_option, extra_options
from unseen.cli.options import method_options
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import PredictsRareSpecies
from unseen.questions.predict import new_rare_species
from unseen.results import Result
from unseen.survey import Survey


def _counts(context: click.Context, flag: click.Parameter, texts: tuple[str, ...]) -> Any:
    return [click.INT(k, flag, context) for text in texts for k in text.split(",")] or None


@click.command()
@extra_options
@click.option(
    "--times",
    multiple=True,
    callback=_counts,
    metavar="K",
    help="New species that will be seen exactly K times. Several are allowed.  [default: 1]",
)
@click.option(
    "--at-most",
    multiple=True,
    callback=_counts,
    metavar="K",
    help="New species that will be seen at most K times. Several are allowed.",
)
@cost_option
@method_options(PredictsRareSpecies)
@prints_result
@reads_survey
def rare(survey: Survey, **options: Any) -> Result:
    """How many of the new species will be rare in the further sample.

    With no --extra, the answer is for as much effort again.

    \b
      unseen rare corbet --extra 2x --times 1,2,3
      unseen rare corbet --extra 5000 --at-most 3 --method bayesian-weight
    """
    return new_rare_species(survey, **options)
