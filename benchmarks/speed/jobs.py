"""Time one job, ours or a Python peer's, and print its CPU seconds.

    python -m benchmarks.speed.jobs JOB [ARGUMENT ...]

Each function makes its data and returns the call to time. Ours start from the raw counts every
time, since fits and replicates are kept by sample. Imports are local, since a peer's environment
need not have unseen.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.speed import inputs, pbox
from benchmarks.speed.timing import cpu_time

ORDERS = [0, 1, 2]
SMALL_TABLE, LARGE_TABLE = (100, 500, 1000), (1000, 10_000, 10_000)


def curve(data: str, method: str = "mixture"):
    import unseen

    if data == "table":
        make, counts = unseen.from_table, inputs.table(*SMALL_TABLE)
    elif data == "reads":
        make, counts = unseen.from_frequencies, inputs.reads()
    else:
        make, counts = unseen.from_counts, inputs.vector(int(data))
    return lambda: unseen.curve(make(counts), q=ORDERS, points=40, method=method)


def related_curve(kind: str, species: str, method: str = "mixture"):
    import unseen

    counts, tree, traits = inputs.related(int(species), 10 * int(species))
    options = {"tree": tree} if kind == "tree" else {"traits": traits, "threshold": kind}
    return lambda: unseen.curve(unseen.from_counts(counts), q=ORDERS, method=method, **options)


def hillrep_curve(data: str):
    import hillrep

    counts = inputs.table(*SMALL_TABLE)[0] if data == "table" else inputs.vector(int(data))
    return lambda: hillrep.estimate(counts[counts > 0], q=ORDERS, n_points=40)


def predictions():
    import unseen

    sample, ratios = unseen.datasets.shakespeare(), np.arange(1, 101)
    return lambda: unseen.new_species(replace(sample), extra_ratio=ratios)


def rare(method: str):
    import unseen

    counts = inputs.vector(10**5)
    return lambda: unseen.new_rare_species(unseen.from_counts(counts), at_most=3, method=method)


def chao1_and_ace():
    import unseen

    table = inputs.table(*LARGE_TABLE)
    return lambda: unseen.richness(unseen.from_table(table), method=["chao1", "ace"])


def skbio_chao1_and_ace():
    from skbio.diversity import alpha_diversity

    table = inputs.table(*LARGE_TABLE)
    return lambda: [alpha_diversity(metric, table) for metric in ("chao1", "ace")]


def every_row():
    import unseen

    table = inputs.table(*LARGE_TABLE)
    return lambda: unseen.new_species(unseen.from_table(table))


def one_by_one():
    import unseen

    table = inputs.table(*LARGE_TABLE)
    return lambda: [unseen.new_species(unseen.from_counts(row)) for row in table]


def beta(method: str):
    import unseen

    table, shares = inputs.rotated(10), np.arange(10, 20) / 20
    return lambda: unseen.beta(unseen.from_table(table), q=ORDERS, coverage=shares, method=method)


def profiles(method: str):
    import unseen

    def both():
        survey = unseen.from_table(inputs.rotated(10))
        unseen.completeness(survey, method=method)
        unseen.evenness(survey, coverage=0.95, method=method)

    return both


def beta_pairs():
    """The depths run from 400 to 1,000, so that every pair is rarefied."""
    import unseen

    kept = np.linspace(0.4, 1, SMALL_TABLE[0])[:, None]
    table = np.random.default_rng(0).binomial(inputs.table(*SMALL_TABLE), kept)
    return lambda: unseen.beta(unseen.from_table(table), pairs=True, workers=1)


def write_inputs(folder: Path) -> None:
    """The same data, for R."""
    import unseen

    for n in (10**4, 10**6):
        np.savetxt(folder / f"{n}.txt", inputs.vector(n), "%d")
    np.savetxt(folder / "table.txt", inputs.table(*SMALL_TABLE)[0], "%d")
    np.savetxt(folder / "shakespeare.txt", [*unseen.datasets.shakespeare().histogram.items()], "%d")
    inputs.table(*LARGE_TABLE).astype("<i4").tofile(folder / "table.bin")


JOBS = {
    "curve": curve,
    "related-curve": related_curve,
    "hillrep-curve": hillrep_curve,
    "predictions": predictions,
    "rare": rare,
    "chao1-and-ace": chao1_and_ace,
    "skbio-chao1-and-ace": skbio_chao1_and_ace,
    "every-row": every_row,
    "one-by-one": one_by_one,
    "beta": beta,
    "profiles": profiles,
    "beta-pairs": beta_pairs,
    "pbox": pbox.ours,
    "pba-pbox": pbox.theirs,
    "scenarios": pbox.our_scenarios,
    "pba-scenarios": pbox.their_scenarios,
}

if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    if name == "write":
        write_inputs(Path(*arguments))
    else:
        print(cpu_time(JOBS[name](*arguments)))
