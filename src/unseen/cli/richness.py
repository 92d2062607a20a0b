"""unseen richness"""

from typing import Any

import click

from unseen.cli.options import method_options
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import EstimatesRichness
from unseen.questions import richness as question
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@method_options(EstimatesRichness)
@prints_result
@reads_survey
def richness(survey: Survey, **options: Any) -> Result:
    """How many species there are in all, seen and unseen.

    No sample bounds this from above: read the lower limit as "at least".

    \b
      unseen richness rothamsted
      unseen richness rothamsted --method all
    """
    return question.richness(survey, **options)
