"""unseen describe"""

import click

from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.questions import describe as question
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@prints_result
@reads_survey
def describe(survey: Survey) -> Result:
    """What was seen, one row a sample.

    size is individuals (for incidence, presences); f1 and f2 are the species seen once and twice.
    """
    return question.describe(survey)
