"""How even each community is, and how complete each sample, over the orders."""

from typing import Any

import numpy as np

from unseen.arrays import Seed
from unseen.data.sample import Sample
from unseen.methods import evenness as formulas
from unseen.methods.base import Estimate
from unseen.methods.protocols import ReachesCoverage
from unseen.questions.common.arguments import Given, as_confidence, as_orders, as_shares
from unseen.questions.common.ask import Data, as_survey, ask
from unseen.questions.common.choice import MethodChoice, choose
from unseen.questions.common.ground import Names, as_names, grid_of, shared_coverage
from unseen.results import Columns, Result

PROFILE = np.arange(11) / 5


def evenness(
    data: Data,
    *,
    q: Given = None,
    coverage: Given = None,
    quantity: Names = "E3",
    method: MethodChoice = "mixture",
    level: float = 0.95,
    rng: Seed = None,
    workers: int | None = None,
) -> Result:
    """How equally common the species are, from 0 to 1, at one coverage for all the samples.

    It sets the Hill number D of order q against the species S. At order 0 it is always 1.

    Args:
        q: One order or several. By default, 0 to 2 in fifths.
        coverage: By default, the lowest that any sample would have with twice its effort.
        quantity: One or more of the classes `E1` to `E5`, or `all`. `E3` is (D - 1)/(S - 1), and
            `E5` is log D / log S, which at order 1 is Pielou's J.
    """
    survey, confidence = as_survey(data), as_confidence(level, rng)
    orders, classes = PROFILE if q is None else as_orders(q), as_names(quantity, formulas.CLASSES)
    methods, notes = choose(method, ReachesCoverage, survey), []
    if coverage is None:
        alone = [[sample] for sample in survey.samples]
        coverage, note = min(shared_coverage(each, alone, confidence) for each in methods)
        notes.append(note)
    shares = as_shares("coverage", coverage)

    def points(method: Any, sample: Sample) -> Columns:
        return grid_of(classes, orders, shares)

    def estimate(method: Any, sample: Sample, asked: Columns) -> Estimate:
        return formulas.evenness(method, sample, classes, orders, shares, confidence)

    return ask("evenness", survey, methods, confidence, workers, points, estimate, notes)


def completeness(
    data: Data,
    *,
    q: Given = None,
    method: MethodChoice = "mixture",
    level: float = 0.95,
    rng: Seed = None,
    workers: int | None = None,
) -> Result:
    """How much of its community a sample has found, with each species weighed by its share^q.

    Order 0 is the share of the species, and order 1 is the coverage.

    Args:
        q: One order or several. By default, 0 to 2 in fifths.
    """
    survey, confidence = as_survey(data), as_confidence(level, rng)
    orders = PROFILE if q is None else as_orders(q)

    def points(method: Any, sample: Sample) -> Columns:
        return {"quantity": ["completeness"] * orders.size, "q": orders.tolist()}

    def estimate(method: Any, sample: Sample, asked: Columns) -> Estimate:
        return formulas.completeness(method, sample, orders, confidence)

    methods = choose(method, formulas.EstimatesCompleteness, survey)
    note = (
        f"Orders below 1 rest on the {survey.terms.species} in all, of which any number may be too "
        "rare to show. At order 0, quote the upper limit."
    )
    notes = [note] * bool(orders.min() < 1)
    return ask("completeness", survey, methods, confidence, workers, points, estimate, notes)
