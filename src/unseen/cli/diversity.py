"""unseen diversity"""

from typing import Any

import click

from unseen.cli.amounts import amount_option
from unseen.cli.options import method_options
from unseen.cli.points import orders_option, shares_option
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import EstimatesDiversity
from unseen.questions import diversity as question
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@orders_option("0,1,2")
@amount_option("--size", "At this total effort (500, 2x); 1x is the sample itself.")
@shares_option("--coverage", "At this coverage, such as 95%.")
@click.option("--profile", is_flag=True, help="Every order from 0 to 3, in quarters.")
@click.option(
    "--index",
    type=click.Choice(list(question.INDICES)),
    help="This index, instead of an effective number.",
)
@method_options(EstimatesDiversity)
@prints_result
@reads_survey
def diversity(survey: Survey, **options: Any) -> Result:
    """Hill numbers: the effective number of species.

    They are for endless sampling, unless a size or a coverage is given.

    \b
      unseen diversity rothamsted
      unseen diversity rothamsted --q 1 --coverage 99%
      unseen diversity rothamsted --index shannon
    """
    if not (options["q"] or options["profile"] or options["index"]):
        options["q"] = [0, 1, 2]
    return question.diversity(survey, **options)
