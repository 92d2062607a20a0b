"""The default method. Data flow from shapes through laplace, posterior and community to method."""

from unseen.methods.mixture.fit import Fit
from unseen.methods.mixture.method import Mixture
from unseen.methods.mixture.prior import DEFAULT_PRIOR, Prior

__all__ = ["DEFAULT_PRIOR", "Fit", "Mixture", "Prior"]
