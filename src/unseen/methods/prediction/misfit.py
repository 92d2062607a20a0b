"""A check on a fitted model."""

import math

from unseen.data.sample import Sample


def misfit(sample: Sample, singletons: float) -> str:
    """A warning if a model implies the wrong number of singletons: they set the discovery rate."""
    f1 = sample.f(1)
    known = sample.censored_above or not sample.censored
    if not known or abs(singletons - f1) <= 3 * math.sqrt(max(singletons, f1, 1)):
        return ""
    return (
        f"The model does not fit: it implies {singletons:,.0f} singletons where {f1:,} were seen. "
        "Its interval does not allow for that."
    )
