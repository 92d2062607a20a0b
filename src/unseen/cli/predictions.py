"""The commands that look ahead."""

from typing import Any

import click

from unseen.cli.options import (
    ReadsFile,
    amount_option,
    asks,
    cost_option,
    extra_options,
    numbers_option,
    shares_option,
    so_far_option,
)
from unseen.data.survey import Survey
from unseen.methods.protocols import (
    PlansEffort,
    PredictsRareSpecies,
    PredictsSpecies,
)
from unseen.questions.backtest import backtest as ask_backtest
from unseen.questions.effort import effort as ask_effort
from unseen.questions.predict import new_rare_species, new_species
from unseen.results import Result


@click.command(cls=ReadsFile)
@extra_options
@cost_option
@asks(PredictsSpecies)
def predict(survey: Survey, **options: Any) -> Result:
    """How many new species more sampling will find.

    With no --extra, the answer is for as much effort again.

    \b
      unseen predict corbet --extra 500 --extra 2x
      unseen predict corbet --so-far "2 years" --extra 3 --cost 12000
      unseen predict shakespeare --extra 5x --method efron-thisted:k=9
    """
    return new_species(survey, **options)


@click.command(cls=ReadsFile)
@extra_options
@numbers_option("--times", "K", "New species that will be seen exactly K times.  [default: 1]")
@numbers_option("--at-most", "K", "New species that will be seen at most K times.")
@cost_option
@asks(PredictsRareSpecies)
def rare(survey: Survey, **options: Any) -> Result:
    """How many of the new species will be rare in the further sample.

    With no --extra, the answer is for as much effort again.

    \b
      unseen rare corbet --extra 2x --times 1,2,3
      unseen rare corbet --extra 5000 --at-most 3 --method bayesian-weight
    """
    return new_rare_species(survey, **options)


@click.command(cls=ReadsFile)
@shares_option("--coverage", "The coverage to reach.  [default: 95%]")
@amount_option("--new-species", "How many new species to find.")
@shares_option("--fraction", "The share of Chao's estimate of richness to find.")
@so_far_option
@asks(PlansEffort, default="mixture, or for a fraction chao")
def effort(survey: Survey, **options: Any) -> Result:
    """How many more individuals or units a target needs.

    \b
      unseen effort corbet --coverage 99.5%
      unseen effort corbet --new-species 50 --so-far "2 years"
      unseen effort corbet --fraction 95%
    """
    return ask_effort(survey, **options)


@click.command(cls=ReadsFile)
@shares_option("--hide", "The share to hide, such as 0.5 or 50%.  [default: 50%,75%,90%]")
@click.option(
    "--repeats",
    type=int,
    help="Random splits for each share.  [default: 20, and fewer in a large survey]",
)
@asks(PredictsSpecies, default="all")
def backtest(survey: Survey, **options: Any) -> Result:
    """How well each method predicts these very data.

    Part of the data is hidden, and its new species are predicted from the rest. value, low and
    high are the mean prediction, and truth is what the hidden part held. error is the mean miss as
    a share of the truth; held is the share of intervals that held it.

    Where the file names its units, the last ones are also hidden in order, and a test says whether
    the community is drifting.
    """
    return ask_backtest(survey, **options)
