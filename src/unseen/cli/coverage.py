"""unseen coverage"""

from typing import Any

import click

from unseen.cli.amounts import amount_option, extra_options
from unseen.cli.options import method_options
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import EstimatesCoverage
from unseen.questions import coverage as question
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@extra_options
@amount_option("--size", "At this total effort, which may be less than the sample's.")
@method_options(EstimatesCoverage)
@prints_result
@reads_survey
def coverage(survey: Survey, **options: Any) -> Result:
    """The chance that the next individual is of a known species.

    \b
      unseen coverage rothamsted
      unseen coverage shakespeare --extra 1x,5x
    """
    return question.coverage(survey, **options)
