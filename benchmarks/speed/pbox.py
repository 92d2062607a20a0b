"""P-box arithmetic, here and in pba."""

from functools import partial

import numpy as np

OPERANDS = (1, 2), (2, 5)  # the ranges of two uniform distributions


def ours(operation: str, dependence: str, steps: str):
    from unseen import bounds

    operands = [bounds.uniform(*ends, steps=int(steps)) for ends in OPERANDS]
    function = {"sum": bounds.add, "product": bounds.multiply}[operation]
    return partial(function, *operands, dependence=dependence)


def theirs(operation: str, dependence: str, steps: str):
    import pba

    x, y = (pba.U(*ends, steps=int(steps)) for ends in OPERANDS)
    function = {"sum": x.add, "product": x.mul}[operation]
    return partial(function, y, method={"unknown": "f", "independent": "i"}[dependence])


def our_scenarios():
    """From the file, whose reading is timed too."""
    from unseen import bounds

    def job():
        model = bounds.load_model("hamilton-2013", steps=200)
        names = ("NAd", "NAiMM", "NAdMM", "NAiEH", "NAdEH")
        return [model.scenarios[name].box.median() for name in names]

    return job


def their_scenarios():
    import pba

    def band(data: list[float], distance: float):
        levels = np.linspace(0, 1, 200)
        edge = partial(np.quantile, data, method="inverted_cdf")
        return pba.Pbox(*(edge(np.clip(levels + d, 0, 1)) for d in (-distance, distance)))

    def job():
        x = pba.N(6.65, 0.45)
        ranges = [(1.79, 2.7), (43000, 50000), (0.25, 0.66), (0.18, 0.33)]
        uniforms, boxes = [pba.U(*ends) for ends in ranges], [pba.box(*ends) for ends in ranges]
        bands = [
            band([1.79, 2.13, 2.27, 2.44, 2.5, 2.7], 0.51926),
            boxes[1],
            band([0.25, 0.33, 0.5, 0.66], 0.62394),
            band([0.18, 0.22, 0.23, 0.23, 0.33], 0.56328),
        ]
        cases = [(uniforms, "f"), (boxes, "i"), (boxes, "f"), (bands, "i"), (bands, "f")]
        return [
            x.mul(c, how).mul(trees, how).div(canopy.mul(beetles, how), how)
            for (c, trees, canopy, beetles), how in cases
        ]

    return job
