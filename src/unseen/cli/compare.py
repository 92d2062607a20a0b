"""unseen compare"""

from typing import Any

import click

from unseen.cli.options import method_options
from unseen.cli.points import base_option, orders_option
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import EstimatesDiversity
from unseen.questions import compare as question
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@orders_option("0")
@click.option("--coverage", metavar="SHARE", help="The coverage to compare at, such as 95%.")
@click.option("--size", metavar="AMOUNT", help="Instead, the individuals or units to compare at.")
@base_option(None, "What to make equal.  [default: coverage]")
@click.option("--pairs", is_flag=True, help="The difference for every pair of samples.")
@method_options(EstimatesDiversity)
@prints_result
@reads_survey
def compare(survey: Survey, **options: Any) -> Result:
    """Rank samples at equal coverage or size.

    By default they go as far as the least complete one would with twice its effort.

    \b
      unseen compare beetles.xlsx
      unseen compare beetles.xlsx --size 200 --q 0,1,2 --pairs
    """
    return question.compare(survey, q=options.pop("q") or 0, **options)
