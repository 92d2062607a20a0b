"""The commands for beta diversity, evenness and completeness."""

from dataclasses import replace
from functools import wraps
from typing import Any

from click import option

import unseen
from unseen.cli.flags import asks, numbers_option, orders_option, shares_option
from unseen.methods.evenness import EstimatesCompleteness
from unseen.methods.protocols import ReachesCoverage
from unseen.results.square import square

COVERAGE = shares_option("--coverage", "Such as 95%.  [default: that at twice the least effort]")
PROFILE = orders_option("  [default: 0 to 2, in fifths]")


@wraps(unseen.beta)
def _beta(survey: unseen.Survey, matrix: bool = False, **options: Any) -> unseen.Result:
    options["pairs"] = matrix or options.get("pairs", False)
    result = unseen.beta(survey, **options)
    if not matrix:
        return result
    table, note = square(result.columns), "The matrix holds {quantity} of order {q:g}."
    return replace(result, columns=table, notes=(note.format(**next(iter(result))), *result.notes))


@asks(
    _beta,
    ReachesCoverage,
    orders_option(),
    COVERAGE,
    numbers_option("--group", "COLUMN", "Compare the sites within each group of this column."),
    option("--pairs", is_flag=True, help="Every pair of sites, a row each."),
    option("--matrix", is_flag=True, help="Every pair of sites, as a square table."),
    numbers_option(
        "--quantity",
        "NAME",
        "alpha, gamma, beta, 1-C, 1-U, 1-V, 1-S, turnover, nestedness or all.  "
        "[default: all; for pairs, 1-C]",
    ),
    option("--min-size", type=int, help="Set aside sites with fewer individuals or units."),
)
def beta() -> None:
    """How much the sites differ in their species, at equal coverage.

    beta is gamma (the sites pooled) over alpha (one site), from 1 to the number of sites. 1-C, 1-U,
    1-V and 1-S put it on a scale from 0 to 1; at order 0, 1-C is Sørensen's dissimilarity and 1-U
    is Jaccard's. turnover and nestedness add up to 1-C.

    \b
      unseen beta beetles.xlsx --q 0,1,2 --coverage 95%
      unseen beta counts.csv --sites sites.csv --group habitat
      unseen beta beetles.xlsx --matrix --format csv > distances.csv
    """


@asks(
    unseen.evenness,
    ReachesCoverage,
    PROFILE,
    COVERAGE,
    numbers_option("--quantity", "CLASS", "E1, E2, E3, E4, E5 or all."),
)
def evenness() -> None:
    """How equally common the species are, from 0 to 1, at equal coverage.

    With D the Hill number of order q and S the species, E3 is (D - 1)/(S - 1). E5 is
    log D / log S, which at order 1 is Pielou's J.

    \b
      unseen evenness beetles.xlsx --plot evenness.png
      unseen evenness beetles.xlsx --q 1 --quantity E5 --coverage 95%
    """


@asks(unseen.completeness, EstimatesCompleteness, PROFILE)
def completeness() -> None:
    """How much of its community each sample has found, over the orders.

    Order 0 is the share of the species, order 1 the coverage, and order 2 weighs the commonest.

    \b
      unseen completeness beetles.xlsx --plot completeness.png
    """
