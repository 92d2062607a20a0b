"""The default model, fitted once for any number of questions."""

from collections.abc import Mapping
from itertools import chain
from typing import overload

from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import InputError
from unseen.methods.mixture import DEFAULT_PRIOR, Fit, Mixture, Prior
from unseen.questions.common.ask import Data, as_survey
from unseen.questions.common.batches import in_batches


@overload
def fit(data: Sample, *, prior: Prior = ..., workers: int | None = ...) -> Fit: ...
@overload
def fit(
    data: Survey | Mapping[str, Sample], *, prior: Prior = ..., workers: int | None = ...
) -> Survey: ...
def fit(data: Data, *, prior: Prior = DEFAULT_PRIOR, workers: int | None = None) -> Fit | Survey:
    """Fit the default model. Every question and figure takes the fit in place of the data.

    A sample gives a `Fit`: print it for its weights, and its expected and observed frequencies. A
    survey gives a survey of them, in which any sample that cannot be fitted stays as it is.

    Args:
        prior: Other constants for the model. The fit keeps them for the questions asked of it.
    """
    survey, method = as_survey(data), Mixture(prior)
    fits = list(chain(*in_batches(method.refit, survey.samples, "fit", workers)))
    if not isinstance(data, Sample):
        return Survey(fits, notes=survey.notes, paths=survey.paths)
    if not isinstance(fits[0], Fit):
        raise InputError(f"{data.name} cannot be fitted. {method.objection(data)}")
    return fits[0]
