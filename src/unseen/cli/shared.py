"""unseen shared"""

from typing import Any

import click

from unseen.cli.options import method_options
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.shared import EstimatesShared
from unseen.questions.shared_species import shared_species
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@click.option("--pair", nargs=2, metavar="NAME NAME", help="Two samples.  [default: every pair]")
@click.option(
    "--index",
    type=click.Choice(["jaccard", "sorensen"]),
    help="This similarity, with its interval.",
)
@method_options(EstimatesShared, "chao-shared")
@prints_result
@reads_survey
def shared(survey: Survey, **options: Any) -> Result:
    """The species that samples share, the unseen included.

    \b
      unseen shared beetles.xlsx
      unseen shared beetles.xlsx --pair north south --index jaccard
    """
    return shared_species(survey, **options)
