"""The simulated data. Peers' environments import this too, so it needs only NumPy."""

import numpy as np


def vector(n: int) -> np.ndarray:
    """V(n): the counts of n individuals from n/10 lognormal species, without the zeros."""
    rng = np.random.default_rng(n)
    shares = rng.lognormal(0, 2, n // 10)
    counts = rng.multinomial(n, shares / shares.sum())
    return counts[counts > 0]


def table(rows: int, columns: int, depth: int) -> np.ndarray:
    """Samples of one lognormal community, whose shares vary from row to row."""
    rng = np.random.default_rng([rows, columns, depth])
    base, counts = rng.lognormal(0, 2, columns), np.empty((rows, columns), np.int64)
    for row in counts:
        shares = base * rng.lognormal(0, 1, columns)
        row[:] = rng.multinomial(depth, shares / shares.sum())
    return counts


def rotated(sites: int) -> np.ndarray:
    """3,000 individuals of 300 species by a power law, moved on ten species from site to site."""
    shares = np.arange(1, 301) ** -1.2
    counts = 1 + (2700 * shares / shares.sum()).astype(np.int64)
    counts[0] += 3000 - counts.sum()
    return np.array([np.roll(counts, 10 * site) for site in range(sites)])


def reads(n: float = 1e9, molecules: int = 2_000_000) -> dict[int, int]:
    """The histogram of about n reads. At 10⁹ it has some 20,000 distinct counts."""
    rng = np.random.default_rng(molecules)
    rates = rng.lognormal(0, 2.5, molecules)
    return histogram(rng.poisson(rates * (n / rates.sum())))


def related(species: int, individuals: int) -> tuple[dict[str, int], str, dict[str, list]]:
    """Counts that fall as a power of the rank, a random dated tree, and three random traits."""
    rng, names = np.random.default_rng(species), [f"s{at}" for at in range(species)]
    shares = np.arange(1, species + 1) ** -1.2
    counts = 1 + ((individuals - species) * shares / shares.sum()).astype(int)
    counts[0] += individuals - counts.sum()
    nodes, time = [(name, 0) for name in names], 0
    while len(nodes) > 1:
        time += rng.exponential(1 / len(nodes))
        pair = [nodes.pop(rng.integers(len(nodes))) for _ in range(2)]
        nodes.append((f"({','.join(f'{text}:{time - height}' for text, height in pair)})", time))
    traits = {"species": names} | dict(zip("xyz", rng.random((3, species)).tolist(), strict=True))
    return dict(zip(names, counts.tolist(), strict=True)), nodes[0][0] + ";", traits


def histogram(counts: np.ndarray) -> dict[int, int]:
    times, species = np.unique(counts[counts > 0], return_counts=True)
    return dict(zip(times.tolist(), species.tolist(), strict=True))
