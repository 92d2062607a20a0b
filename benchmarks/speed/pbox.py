"""P-box arithmetic against pba, in CPU time.

    python benchmarks/speed/pbox.py [PYTHON_WITH_PBA]

The peer runs this same file in its own Python, which need not have unseen.
"""

import contextlib
import io
import json
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial

Jobs = dict[str, Callable[[], object]]

SCENARIOS = "five arthropod scenarios, 200 steps"
# Each operation: its name here and in pba, and the ranges of its two uniform operands.
OPERATIONS = {
    "sum": ("add", "add", (1, 2), (2, 5)),
    "product": ("multiply", "mul", (1, 2), (2, 5)),
}
DEPENDENCE = {"unknown": ("f", 20), "independent": ("i", 10)}  # pba's code, and the goal
CASES = {
    f"{operation}, {dependence}, {steps:,} steps": (operation, dependence, steps)
    for dependence in DEPENDENCE
    for operation in OPERATIONS
    for steps in (200, 1000)
}
GOALS = {name: DEPENDENCE[case[1]][1] for name, case in CASES.items()} | {SCENARIOS: 20}


def cpu_time(job: Callable[[], object], budget: float = 0.05) -> float:
    """Seconds a call: the best of three batches, after one call to warm up."""
    job()
    times = []
    for _ in range(3):
        calls, start = 0, time.process_time()
        while (spent := time.process_time() - start) < budget:
            job()
            calls += 1
        times.append(spent / calls)
    return min(times)


def our_jobs() -> Jobs:
    from unseen import bounds

    jobs: Jobs = {}
    for name, (operation, dependence, steps) in CASES.items():
        function, _, *ranges = OPERATIONS[operation]
        operands = [bounds.uniform(*ends, steps=steps) for ends in ranges]
        jobs[name] = partial(getattr(bounds, function), *operands, dependence=dependence)

    def scenarios() -> object:
        """From the file, whose reading is timed too."""
        model = bounds.load_model("hamilton-2013", steps=200)
        names = ("NAd", "NAiMM", "NAdMM", "NAiEH", "NAdEH")
        return [model.scenarios[name].box.median() for name in names]

    return jobs | {SCENARIOS: scenarios}


def peer_jobs() -> Jobs:
    import numpy as np
    import pba

    jobs: Jobs = {}
    for name, (operation, dependence, steps) in CASES.items():
        _, function, *ranges = OPERATIONS[operation]
        x, y = (pba.U(*ends, steps=steps) for ends in ranges)
        jobs[name] = partial(getattr(x, function), y, method=DEPENDENCE[dependence][0])

    def band(data: list[float], distance: float) -> object:
        levels = np.linspace(0, 1, 200)
        edge = partial(np.quantile, data, method="inverted_cdf")
        return pba.Pbox(*(edge(np.clip(levels + d, 0, 1)) for d in (-distance, distance)))

    def scenarios() -> object:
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

    return jobs | {SCENARIOS: scenarios}


def measure(python: str = sys.executable) -> list[dict[str, object]]:
    """A row for each job: our time, pba's in the given Python, their ratio and the goal."""
    printed = subprocess.run([python, __file__, "--peer"], stdout=subprocess.PIPE, check=True)
    peer = json.loads(printed.stdout)
    ours = {name: cpu_time(job) for name, job in our_jobs().items()}
    return [
        {"job": n, "ours": ours[n], "peer": peer[n], "ratio": peer[n] / ours[n], "goal": GOALS[n]}
        for n in ours
    ]


def main() -> None:
    if sys.argv[1:] == ["--peer"]:
        warnings.simplefilter("ignore")
        with contextlib.redirect_stdout(io.StringIO()):  # pba prints remarks
            times = {name: cpu_time(job) for name, job in peer_jobs().items()}
        print(json.dumps(times))
        return
    for row in measure(*sys.argv[1:]):
        print("{job:38} {ours:9.5f} s  pba {peer:7.4f} s {ratio:5.0f}x  goal {goal}x".format(**row))


if __name__ == "__main__":
    main()
