"""unseen backtest"""

from typing import Any

import click

from unseen.cli.options import method_options
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import PredictsSpecies
from unseen.questions import backtest as question
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@click.option(
    "--hide",
    multiple=True,
    metavar="SHARE",
    help="The share to hide, such as 0.5 or 50%. Several are allowed.  [default: 50%, 75%, 90%]",
)
@click.option(
    "--repeats",
    type=int,
    help="Random splits for each share.  [default: 20, and fewer in a large survey]",
)
@method_options(PredictsSpecies, default="all")
@prints_result
@reads_survey
def backtest(survey: Survey, hide: tuple[str, ...], **options: Any) -> Result:
    """How well each method predicts these very data.

    Part of the data is hidden, and its new species are predicted from the rest. value, low and
    high are the mean prediction, and truth is what the hidden part held. error is the mean miss as
    a share of the truth; held is the share of intervals that held it.

    Where the file names its units, the last ones are also hidden in order, and a test says whether
    the community is drifting.
    """
    return question.backtest(survey, hide=hide or question.HIDE, **options)
