"""Every statistical constant of the default method. docs/model.md says what each is for."""

from dataclasses import dataclass
from functools import cached_property

from unseen.methods.mixture.shapes import Curve, Curves, Hump, Humps


@dataclass(frozen=True)
class Prior:
    """What is assumed of a community before its sample is seen."""

    curves: tuple[Curve, ...] = (
        Curve("log-series", 0.45, slope=(-0.2, 0.15), curvature=(-0.09, 0.025), roughness=0.03),
        Curve("power law", 0.2, (-0.5, 0.3), (-0.09, 0.025), roughness=0.04, errors=(-3.5, 1)),
        Curve("rough", 0.15, (-0.4, 0.55), (-0.1, 0.025), roughness=0.2),
        Curve("rough, with errors", 0.08, (-0.2, 0.6), (-0.1, 0.025), 0.2, errors=(-2.5, 1.5)),
        Curve("very rough", 0.02, (-0.3, 0.8), (-0.1, 0.025), roughness=0.8),
    )
    humps: tuple[Hump, ...] = (
        Hump("one rate", 0.025, log_spread=(-6, 0), skew=(0, 0)),
        Hump("two rates", 0.015, (-6, 0), (0, 0), log_odds=(-1, 1.2), log_gap=(0.3, 0.5)),
        Hump("lognormal or gamma", 0.035, (0, 0.7), (0.2, 0.4)),
        Hump("finite Zipf", 0.018, (-1.5, 0.4), (-3.5, 0)),
        Hump("even, with errors", 0.007, (-1, 0.7), (0.2, 0.4), (-2, 1.5), (1.7, 0.3)),
    )
    incidence_doubt: float = 0.01
    precision: float = 0.001
    locality: float = 3e-5
    misfit: float = 3
    temper: float = 0.8
    error: float = 0.015
    error_floor: float = 0.003
    filtered_error: float = 0.3
    slope: float = 2.5
    patchiness: float = 0.35
    scepticism: float = 0.3
    lower_tail: float = 0.5

    @cached_property
    def families(self) -> tuple[Curves, Humps]:
        return Curves(*self.curves), Humps(*self.humps)

    @property
    def shapes(self) -> tuple[Curve | Hump, ...]:
        return (*self.curves, *self.humps)

    def __str__(self) -> str:
        return "own"


DEFAULT_PRIOR = Prior()
