"""The command for effort in time."""

import unseen
from unseen.cli.flags import command
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey


@command()
@prints_result
@reads_survey
def timeline(survey: unseen.Survey) -> unseen.Result:
    """When each sample ran, and how long ago it last found a new species.

    \b
      unseen timeline cameras.csv --deployments active.csv --plot timeline.png
    """
    return unseen.timeline(survey)
