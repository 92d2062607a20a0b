"""Every constant of the default method. docs/model.md says what each is for."""

from unseen.methods.mixture.shapes import Curve, Curves, Hump, Humps

CURVES = Curves(
    Curve("log-series", 0.45, slope=(-0.2, 0.15), curvature=(-0.09, 0.025), roughness=0.03),
    Curve("power law", 0.2, (-0.5, 0.3), (-0.09, 0.025), roughness=0.04, errors=(-3.5, 1)),
    Curve("rough", 0.15, (-0.4, 0.55), (-0.1, 0.025), roughness=0.2),
    Curve("rough, with errors", 0.08, (-0.2, 0.6), (-0.1, 0.025), 0.2, errors=(-2.5, 1.5)),
    Curve("very rough", 0.02, (-0.3, 0.8), (-0.1, 0.025), roughness=0.8),
)
HUMPS = Humps(
    Hump("one rate", 0.025, log_spread=(-6, 0), skew=(0, 0)),
    Hump("two rates", 0.015, (-6, 0), (0, 0), log_odds=(-1, 1.2), log_gap=(0.3, 0.5)),
    Hump("lognormal or gamma", 0.035, (0, 0.7), (0.2, 0.4)),
    Hump("finite Zipf", 0.018, (-1.5, 0.4), (-3.5, 0)),
    Hump("even, with errors", 0.007, (-1, 0.7), (0.2, 0.4), (-2, 1.5), (1.7, 0.3)),
)

# Incidence comes from field surveys, which seldom stray from the first shape. Where there are rare
# species, the others' weights are multiplied by this for values, though not for intervals.
INCIDENCE_DOUBT = 0.01

# No frequency is trusted to better than this share of itself.
PRECISION = 0.001
# A count of k has the weight 1 / (1 + S (LOCALITY (k² - 1))²) in a sample of S species: as in local
# regression, the more data there are, the closer to the unseen the fit can afford to look.
LOCALITY = 3e-5
# Singletons this many standard errors from the fit show that its shapes do not suit the sample.
MISFIT = 3
# The power of the evidence. It is below 1 since no shape is exactly true.
TEMPER = 0.8

# The model's own error in the log of a prediction: ERROR × log(1 + t)^1.5, and at least the floor.
ERROR = 0.015
ERROR_FLOOR = 0.003
FILTERED_ERROR = 0.3  # the floor where the singletons are inferred
SLOPE = 2.5  # the factor on ERROR for rare species and coverage, which follow the curve's slope
# For incidence, how much units vary in their yield of rare species beyond chance: a squared
# coefficient of variation.
PATCHINESS = 0.35

# The lower limit on richness raises the shapes' weights to this power, and spends this share of
# its allowed risk.
SCEPTICISM = 0.3
LOWER_TAIL = 0.5
