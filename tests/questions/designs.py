"""A sample of each kind of sampling."""

from dataclasses import replace

import numpy as np

import unseen
from tests.methods.mixture.cases import A, in_order, visits


def text(words, blocks=16):
    records = {
        "block": np.arange(words.size) * blocks // words.size,
        "word": [f"w{w}" for w in words],
    }
    [parts] = unseen.from_records(records, species="word", unit="block", order="block").samples
    return replace(unseen.from_counts(np.unique(words, return_counts=True)[1]), blocks=parts)


RNG = np.random.default_rng(0)
COUNTS = unseen.from_counts(RNG.poisson(RNG.lognormal(0, 1.6, 300)))
DESIGNS = {
    "small": unseen.from_counts(A),
    "clumped": replace(COUNTS, sampling="clumped"),
    "ordered": in_order(visits(RNG, 24, drift=3)),
    "text": text(
        RNG.zipf(1.5, 3200) % 5000 + np.arange(3200) // 400 * RNG.integers(0, 2, 3200) * 30
    ),
    "filtered": unseen.from_frequencies({2: 200, 3: 110, 4: 70, 5: 50, 8: 40}, min_count=2),
    "seems filtered": unseen.from_frequencies({1: 3, 2: 200, 3: 110, 4: 70, 5: 50, 8: 40}),
    "population": replace(COUNTS, population=3 * COUNTS.size),
}
