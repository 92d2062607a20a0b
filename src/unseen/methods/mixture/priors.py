"""The shapes that the default method weighs against each other."""

from unseen.methods.mixture.shapes import Curve, Curves, Family, Hump, Humps

CURVES = (
    Curve(0.35, slope=(-0.25, 0.25), curvature=(-0.1, 0.05), roughness=0.02),
    Curve(0.2, slope=(-0.3, 0.3), curvature=(-0.1, 0.05), roughness=0.06),
    Curve(0.15, slope=(-0.4, 0.5), curvature=(-0.1, 0.05), roughness=0.2),
    Curve(0.05, slope=(-0.3, 0.8), curvature=(-0.1, 0.05), roughness=0.6),
    Curve(0.1, slope=(-0.2, 0.6), curvature=(-0.1, 0.05), roughness=0.3, errors=(-2.5, 1.5)),
)
HUMPS = (
    Hump(0.03, log_spread=(-6, 0), skew=(0, 0)),
    Hump(0.02, log_spread=(-6, 0), skew=(0, 0), log_odds=(-1, 1.2), log_gap=(0.3, 0.5)),
    Hump(0.01, log_spread=(-1, 0.7), skew=(0.2, 0.4), log_odds=(-2, 1.5), log_gap=(1.7, 0.3)),
    Hump(0.04, log_spread=(0, 0.7), skew=(0.2, 0.4)),
    Hump(0.02, log_spread=(-1.5, 0.4), skew=(-3.5, 0)),
)
FAMILIES: tuple[Family, ...] = (Curves(CURVES), Humps(HUMPS))

# No frequency is trusted to better than this share of itself.
PRECISION = 0.003
# The power of the evidence. Below 1, since no shape is exactly true.
TEMPER = 0.8

# The model's own error on the log of a prediction: ERROR × log(1 + t)^1.5, and never below FLOOR.
ERROR = 0.012
ERROR_FLOOR = 0.003
# For incidence, how much units vary in their yield of rare species beyond chance: a squared
# coefficient of variation.
PATCHINESS = 0.3
