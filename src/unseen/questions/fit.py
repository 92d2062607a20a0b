"""The default model, fitted once for any number of questions."""

from collections.abc import Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, overload

from unseen.data.sample import Sample
from unseen.data.survey import Survey
from unseen.errors import InputError
from unseen.methods.mixture import DEFAULT_PRIOR, Fit, Mixture, Prior
from unseen.questions.common.ask import Data, as_survey
from unseen.questions.common.batches import in_batches
from unseen.results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Fits(Survey):
    """A survey of fits. With one sample, it has that fit's `weights`, `expected` and `plot`."""

    @property
    def weights(self) -> Result:
        return self._only("weights").weights

    @property
    def expected(self) -> Result:
        return self._only("expected").expected

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        return self._only("plot()").plot(ax)

    def _only(self, wanted: str) -> Fit:
        first = self.samples[0]
        if len(self) > 1:
            raise InputError(
                f"Each of the {len(self):,} samples has its own fit. "
                f"Choose one, as in fits[{first.name!r}].{wanted}."
            )
        return first if isinstance(first, Fit) else fit(first)


@overload
def fit(data: Sample, *, prior: Prior = ..., workers: int | None = ...) -> Fit: ...
@overload
def fit(
    data: Mapping[str, Sample] | Mapping[Any, Survey],
    *,
    prior: Prior = ...,
    workers: int | None = ...,
) -> Fits: ...
def fit(data: Data, *, prior: Prior = DEFAULT_PRIOR, workers: int | None = None) -> Fit | Fits:
    """Fit the default model. Every question and figure takes the fit in place of the data.

    A sample gives a `Fit`: print it for its weights, and its expected and observed frequencies. A
    survey gives a survey of them, in which any sample that cannot be fitted stays as it is.

    Args:
        prior: Other constants for the model. The fit keeps them for the questions asked of it.
    """
    survey, method = as_survey(data), Mixture(prior)
    fits = list(chain(*in_batches(method.refit, survey.samples, "fit", workers)))
    if not isinstance(data, Sample):
        return Fits(fits, notes=survey.notes, paths=survey.paths)
    if not isinstance(fits[0], Fit):
        raise InputError(f"{data.name} cannot be fitted. {method.objection(data)}")
    return fits[0]
