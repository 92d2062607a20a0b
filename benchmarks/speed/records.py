"""Records to 1,000 histograms: `unseen count` against a bare DuckDB query.

    python -m benchmarks.speed.records [MILLIONS ...]

Each side is a whole process under the same memory limit. Times are CPU seconds, the least of
three runs, and memory is the peak resident size. Needs Linux or macOS.
"""

import json
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.speed import timing
from benchmarks.speed.timing import Cost

MEMORY = "500MB"
SITES = 1000
BARE = """
import duckdb, json, sys
path, memory, spill = sys.argv[1:]
config = dict(memory_limit=memory, temp_directory=spill, preserve_insertion_order=False)
connection = duckdb.connect(config=config).execute('SET enable_progress_bar = false')
name = "lower(species)" if path.endswith("variants.parquet") else "species"
rows = connection.execute(f'''
    SELECT site, total, count(*) FROM (
        SELECT site, {name}, sum(n) AS total FROM read_{path.rpartition(".")[2]}(?) GROUP BY ALL
    ) GROUP BY ALL''', [path]).fetchall()
print(json.dumps(rows))
"""


def write_records(path: Path, records: int, species: int = 200_000) -> Path:
    """Sites at random, species with shares that fall as 1 / rank, and counts from 1 to 4.

    In a file named "variants", one record in a hundred has its species in capitals. One
    named "labels" has two more columns, which describe the sites.
    """
    relation = duckdb.connect().sql(f"""
        SELECT 'site ' || hash(i, 1) % {SITES} AS site,
               'Taxon ' || floor(pow({species}, hash(i + 0.5) % 1000003 / 1000003))::INT AS species,
               (1 + hash(i::VARCHAR) % 4)::INT AS n
        FROM range({records}) AS numbers(i)
    """)
    if path.stem == "variants":
        spelled = "if(hash(site, species, n) % 100 = 0, upper(species), species)"
        relation = relation.project(f"site, {spelled} AS species, n")
    if path.stem == "labels":
        labels = "'habitat ' || hash(site) % 5 AS habitat, (hash(site) % 900)::INT AS height"
        relation = relation.project(f"site, {labels}, species, n")
    (relation.to_parquet if path.suffix == ".parquet" else relation.to_csv)(str(path))
    return path


def run(*arguments: object) -> tuple[Cost, object]:
    """The cost of a Python process, and the JSON that it prints."""
    cost, printed = timing.run(sys.executable, *arguments)
    return cost, json.loads(printed)


def compare(path: Path, repeats: int = 3) -> tuple[Cost, Cost]:
    """Our cost and the bare query's, having checked that they give the same histograms."""
    ours, bare = [], []
    for _ in range(repeats):
        cost, saved = run("-m", "unseen", "count", path, "--by", "site", "--memory", MEMORY)
        ours.append(cost)
        cost, rows = run("-c", BARE, path, MEMORY, path.parent / "spill")
        bare.append(cost)
    found = [
        [sample["name"], *pair]
        for sample in saved["samples"]
        for pair in zip(sample["counts"], sample["frequencies"], strict=True)
    ]
    if sorted(found) != sorted(rows):
        raise AssertionError(f"The histograms of {path.name} differ.")
    return _summary(ours), _summary(bare)


def _summary(costs: list[Cost]) -> Cost:
    return Cost(min(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def measure(records: int, form: str, repeats: int = 3) -> tuple[Cost, Cost]:
    """`form` is "parquet", "csv", or the name of a Parquet file for `write_records`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / ("records.csv" if form == "csv" else f"{form}.parquet")
        # A child's peak memory starts from its parent's, so the data are made elsewhere.
        timing.run(sys.executable, "-m", "benchmarks.speed.records", "--write", path, records)
        return compare(path, repeats)


def main(millions: list[float]) -> None:
    print("| Records | File | unseen, s | DuckDB, s | Ratio | unseen, MB | DuckDB, MB |")
    print("|---|---|---|---|---|---|---|")
    for size in millions:
        for form in ("parquet", "csv", "variants", "labels"):
            ours, bare = measure(int(size * 1e6), form)
            print(
                f"| {size:g} million | {form} | {ours.seconds:.1f} | {bare.seconds:.1f} "
                f"| {ours.seconds / bare.seconds:.2f} | {ours.megabytes:.0f} "
                f"| {bare.megabytes:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--write"]:
        write_records(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        main([float(size) for size in sys.argv[1:]] or [2, 20])
