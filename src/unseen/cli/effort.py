"""unseen effort"""

from typing import Any

import click
from click.core import ParameterSource

from unseen.cli.amounts import amount_option, so_far_option
from unseen.cli.options import method_options
from unseen.cli.points import shares_option
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import PlansEffort
from unseen.questions import effort as question
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@shares_option("--coverage", "The coverage to reach.  [default: 95%]")
@amount_option("--new-species", "How many new species to find.")
@shares_option("--fraction", "The share of Chao's estimate of richness to find.")
@so_far_option
@method_options(PlansEffort)
@prints_result
@reads_survey
def effort(survey: Survey, **options: Any) -> Result:
    """How many more individuals or units a target needs.

    \b
      unseen effort corbet --coverage 99.5%
      unseen effort corbet --new-species 50 --so-far "2 years"
      unseen effort corbet --fraction 95%
    """
    if click.get_current_context().get_parameter_source("method") is ParameterSource.DEFAULT:
        del options["method"]  # it depends on the target
    return question.effort(survey, **options)
