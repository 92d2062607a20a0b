"""Random surveys, saved in random ordinary forms, read back equal."""

import csv
import gzip
import io
import random

import numpy as np
import pytest

from tests.io.helpers import LATIN, named_counts

SITES = ["Forêt", "dune 2", "Fen, north", "001", "NA", "heath", "O'Hare", "Wet; low"]


def random_survey(rng):
    sites, species = rng.sample(SITES, rng.randint(2, 5)), rng.sample(LATIN, rng.randint(8, 30))
    draw = np.random.default_rng(rng.getrandbits(32))
    counts = draw.poisson(draw.lognormal(0.5, 2.2, (len(sites), len(species))))
    counts[:, 0] = 1
    counts[0, 1] = 150  # nobody could take these for percentages
    return {
        s: dict(zip(species, row.tolist(), strict=True))
        for s, row in zip(sites, counts, strict=True)
    }


def as_table(survey, rng):
    species = list(next(iter(survey.values())))
    cells = [[site, *counts.values()] for site, counts in survey.items()]
    if rng.random() < 0.4:
        species.append(rng.choice(["Total", "SUM", ""]))
        cells = [[*row, sum(row[1:])] for row in cells]
    if rng.random() < 0.4:
        cells.append(
            [rng.choice(["Total", "total", ""]), *map(sum, list(zip(*cells, strict=True))[1:])]
        )
    cells = [["", *species], *cells]
    turned = rng.random() < 0.5
    cells = [list(row) for row in zip(*cells, strict=True)] if turned else cells
    cells[0][0] = rng.choice(["", "Species" if turned else "Site"])
    if rng.random() < 0.3:
        cells = [[cell or "" for cell in row] for row in cells]
    return cells


def as_records(survey, rng):
    def spell(name):
        return rng.choice([name, name, name.lower(), f" {name} "])

    rows = [[site, spell(name), n] for site, counts in survey.items() for name, n in counts.items()]
    rng.shuffle(rows)
    header = [
        rng.choice(pair) for pair in (["site", "Locality"], ["TAXON", "species"], ["n", "Count"])
    ]
    order = rng.sample(range(3), 3)
    return [[row[at] for at in order] for row in [header, *rows]]


def as_bytes(cells, rng):
    separator = rng.choice(",;\t")
    thousands = rng.choice(["", " ", "." if separator == ";" else ","])
    cells = [
        [f"{cell:,}".replace(",", thousands) if isinstance(cell, int) else cell for cell in row]
        for row in cells
    ]
    padding = [""] * len(cells[0]) * rng.randint(0, 1)
    if rng.random() < 0.3:
        cells.insert(rng.randint(1, len(cells)), padding)
    if rng.random() < 0.3:
        cells = [["Beetle survey", *padding[1:]], padding, *cells]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=separator,
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(cells)
    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return gzip.compress(content) if rng.random() < 0.2 else content


@pytest.mark.parametrize("seed", range(150))
def test_round_trip(read, seed):
    rng = random.Random(seed)
    truth = random_survey(rng)
    content = as_bytes(rng.choice([as_table, as_records])(truth, rng), rng)
    survey = read(content, rng.choice(["data.csv", "data.txt", "data"]), min_count=1)
    assert {
        site: {name.lower(): n for name, n in named_counts(sample).items()}
        for site, sample in survey.items()
    } == {
        site: {name.lower(): n for name, n in counts.items() if n} for site, counts in truth.items()
    }
