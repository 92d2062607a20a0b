"""The command for the species that a site most likely holds."""

from typing import Any

from click import option

import unseen
from unseen.cli import flags
from unseen.cli.printing import prints_result
from unseen.cli.reading import reads_survey


@flags.command(unseen.missing)
@option("--site", multiple=True, metavar="NAME", help="List only this site. Repeatable.")
@option(
    "--top",
    metavar="N|all",
    type=lambda text: int(text) if str(text).isdecimal() else text,
    help="How many species to list for each site.",
)
@flags.extra_option
@flags.so_far_option
@prints_result
@reads_survey
def missing(survey: unseen.Survey, **options: Any) -> unseen.Result:
    """Which species, known from other sites, each site most likely holds.

    value is the chance that further effort there (by default, as much again) finds the species.
    found_at is how many other sites have it, and expected is the sum of all the site's chances.

    \b
      unseen missing beetles.xlsx --site meadow --extra 3x --plot missing.png
    """
    return unseen.missing(survey, **flags.given(options))
