"""unseen predict"""

from typing import Any

import click

from unseen.cli.amounts import cost_option, extra_options
from unseen.cli.options import method_options
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.methods.base import PredictsSpecies
from unseen.questions.predict import new_species
from unseen.results import Result
from unseen.survey import Survey


@click.command()
@extra_options
@cost_option
@method_options(PredictsSpecies)
@prints_result
@reads_survey
def predict(survey: Survey, **options: Any) -> Result:
    """How many new species more sampling will find.

    With no --extra, the answer is for as much effort again.

    \b
      unseen predict corbet --extra 500 --extra 2x
      unseen predict corbet --so-far "2 years" --extra 3 --cost 12000
      unseen predict shakespeare --extra 5x --method efron-thisted:k=9
    """
    return new_species(survey, **options)
