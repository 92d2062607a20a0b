"""The commands that measure samples and compare them."""

from typing import Any

import click

from unseen.cli.options import (
    BASE,
    ReadsFile,
    amount_option,
    asks,
    extra_options,
    orders_option,
    shares_option,
)
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey
from unseen.data.survey import Survey
from unseen.methods.protocols import (
    EstimatesCoverage,
    EstimatesDiversity,
    EstimatesRichness,
    EstimatesShared,
)
from unseen.questions.compare import compare as ask_compare
from unseen.questions.coverage import coverage as ask_coverage
from unseen.questions.curve import curve as ask_curve
from unseen.questions.describe import describe as ask_describe
from unseen.questions.diversity import INDICES
from unseen.questions.diversity import diversity as ask_diversity
from unseen.questions.richness import richness as ask_richness
from unseen.questions.shared_species import INDICES as SIMILARITIES
from unseen.questions.shared_species import shared_species
from unseen.results import Result


@click.command(cls=ReadsFile)
@prints_result
@reads_survey
def describe(survey: Survey) -> Result:
    """What was seen, one row a sample.

    size is individuals (for incidence, presences); f1 and f2 are the species seen once and twice.
    """
    return ask_describe(survey)


@click.command(cls=ReadsFile)
@asks(EstimatesRichness)
def richness(survey: Survey, **options: Any) -> Result:
    """How many species there are in all, seen and unseen.

    No sample bounds this from above: read the lower limit as "at least".

    \b
      unseen richness rothamsted
      unseen richness rothamsted --method all
    """
    return ask_richness(survey, **options)


@click.command(cls=ReadsFile)
@extra_options
@amount_option("--size", "At this total effort, which may be less than the sample's.")
@asks(EstimatesCoverage)
def coverage(survey: Survey, **options: Any) -> Result:
    """The chance that the next individual is of a known species.

    \b
      unseen coverage rothamsted
      unseen coverage shakespeare --extra 1x,5x
    """
    return ask_coverage(survey, **options)


@click.command(cls=ReadsFile)
@orders_option("0,1,2")
@amount_option("--size", "At this total effort (500, 2x); 1x is the sample itself.")
@shares_option("--coverage", "At this coverage, such as 95%.")
@click.option("--profile", is_flag=True, help="Every order from 0 to 3, in quarters.")
@click.option(
    "--index",
    type=click.Choice(list(INDICES)),
    help="This index, instead of an effective number.",
)
@asks(EstimatesDiversity)
def diversity(survey: Survey, **options: Any) -> Result:
    """The effective number of species (Hill numbers).

    They are for endless sampling, unless a size or a coverage is given.

    \b
      unseen diversity rothamsted
      unseen diversity rothamsted --q 1 --coverage 99%
      unseen diversity rothamsted --index shannon
    """
    if not (options.get("q") or options["profile"] or options.get("index")):
        options["q"] = [0, 1, 2]
    return ask_diversity(survey, **options)


@click.command(cls=ReadsFile)
@orders_option("0")
@click.option("--points", default=40, show_default=True, help="How many points to give.")
@click.option("--end", metavar="AMOUNT", help="The total effort at which to stop.  [default: 2x]")
@amount_option("--size", "Instead, these totals of individuals or units.")
@click.option("--times", default=1, help="Count only the species seen at least this often.")
@click.option("--base", type=BASE, help="What the intervals hold fixed.  [default: size]")
@asks(EstimatesDiversity)
def curve(survey: Survey, **options: Any) -> Result:
    """The discovery curve: rarefaction and extrapolation.

    \b
      unseen curve rothamsted --end 5x
      unseen curve rothamsted --q 0,1,2 --method chao
      unseen curve rothamsted --times 10
    """
    return ask_curve(survey, **options)


@click.command(cls=ReadsFile)
@orders_option("0")
@click.option("--coverage", metavar="SHARE", help="The coverage to compare at, such as 95%.")
@click.option("--size", metavar="AMOUNT", help="Instead, the individuals or units to compare at.")
@click.option("--base", type=BASE, help="What to make equal.  [default: coverage]")
@click.option("--pairs", is_flag=True, help="The difference for every pair of samples.")
@asks(EstimatesDiversity)
def compare(survey: Survey, **options: Any) -> Result:
    """Rank samples at equal coverage or size.

    By default they go as far as the least complete one would with twice its effort. difference is
    each sample's lead over the next.

    \b
      unseen compare beetles.xlsx
      unseen compare beetles.xlsx --size 200 --q 0,1,2 --pairs
    """
    return ask_compare(survey, **options)


@click.command(cls=ReadsFile)
@click.option("--pair", nargs=2, metavar="NAME NAME", help="Two samples.  [default: every pair]")
@click.option(
    "--index",
    type=click.Choice(SIMILARITIES),
    help="This similarity, with its interval.",
)
@asks(EstimatesShared, default="chao-shared")
def shared(survey: Survey, **options: Any) -> Result:
    """The species that samples share, the unseen included.

    \b
      unseen shared beetles.xlsx
      unseen shared beetles.xlsx --pair north south --index jaccard
    """
    return shared_species(survey, **options)
