"""unseen compare"""

from functools import reduce

from click import Choice, option

import unseen
from unseen.cli.flags import Function, asks, orders_option, related_options
from unseen.methods import protocols

DESIGN = (
    option(
        "--group",
        metavar="COLUMN",
        multiple=True,
        help="The sites' column of groups, or of numbers along a gradient.",
    ),
    option("--block", metavar="COLUMN", multiple=True, help="The column of their pairs or blocks."),
    option("--reference", metavar="GROUP", help="Compare each group with this one alone."),
    option("--categorical", is_flag=True, help="The numbers in --group are names of groups."),
    option(
        "--base",
        type=Choice(["size", "coverage"]),
        help="What to make equal.  [default: size for groups, coverage for samples]",
    ),
    option(
        "--min-size",
        metavar="AMOUNT",
        help="Set aside sites with less effort.  [default: 0.25x the least sampled group's median]",
    ),
    option("--min-coverage", metavar="SHARE", help="Also set aside sites with less coverage."),
    option(
        "--clump",
        type=float,
        help="Individuals that come together, on average; 1 for none.  [default: from the counts]",
    ),
)


def design_options(run: Function) -> Function:
    """The report takes these too."""
    return reduce(lambda command, flag: flag(command), reversed(DESIGN), run)


@asks(
    unseen.compare,
    protocols.EstimatesDiversity,
    design_options,
    orders_option(),
    option("--coverage", metavar="SHARE", help="The coverage to compare at, such as 95%."),
    option("--size", metavar="AMOUNT", help="Instead, the individuals or units to compare at."),
    option("--per-site", is_flag=True, help="Only the sites' rows, with their own columns."),
    option("--pooled", is_flag=True, help="Rank the samples, even if --by pooled sites into them."),
    option("--pairs", is_flag=True, help="For samples in rank, the difference for every pair."),
    related_options,
)
def compare() -> None:
    """Test whether groups of sites differ, or rank samples.

    With --group, or where --by pools several sites, the sites are the replicates. Each is rarefied
    to the smallest sample, by the method chao unless one is given.

    Otherwise the samples are ranked by the method mixture, at the coverage that the least complete
    one would have with twice its effort. That compares these samples and no more.

    \b
      unseen compare bees.csv --sites sites.csv --group treatment --block farm
      unseen compare bees.csv --sites sites.csv --group elevation --q 0,1,2
      unseen compare beetles.xlsx --size 200 --q 0,1,2 --pairs
    """
