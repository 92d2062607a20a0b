"""unseen curve"""

from typing import Any

import click

from unseen.cli.amounts import amount_option
from unseen.cli.options import method_options
from unseen.cli.points import base_option, orders_option
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import EstimatesDiversity
from unseen.questions import curve as question
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@orders_option("0")
@click.option("--points", default=40, show_default=True, help="How many points to give.")
@click.option("--end", metavar="AMOUNT", help="The total effort at which to stop.  [default: 2x]")
@amount_option("--size", "Instead, these totals of individuals or units.")
@click.option("--times", default=1, help="Count only the species seen at least this often.")
@base_option("size", "What the intervals hold fixed.")
@method_options(EstimatesDiversity)
@prints_result
@reads_survey
def curve(survey: Survey, **options: Any) -> Result:
    """The discovery curve: rarefaction and extrapolation.

    \b
      unseen curve rothamsted --end 5x
      unseen curve rothamsted --q 0,1,2 --method chao
      unseen curve rothamsted --times 10
    """
    return question.curve(survey, q=options.pop("q") or 0, **options)
