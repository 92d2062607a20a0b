"""Records to 1,000 histograms: `unseen count` against a bare DuckDB query.

    python benchmarks/speed/records.py [MILLIONS ...]

Each side is a whole process under the same memory limit. Times are CPU seconds, the least of
three runs, and memory is the peak resident size. Needs Linux or macOS.
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import duckdb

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


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def write_records(path: Path, records: int, species: int = 200_000) -> Path:
    """Sites at random, species with shares that fall as 1 / rank, and counts from 1 to 4.

    In a file named "variants", one record in a hundred has its species in capitals.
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
    (relation.to_parquet if path.suffix == ".parquet" else relation.to_csv)(str(path))
    return path


def run(*arguments: object) -> tuple[Cost, object]:
    """The cost of a Python process, and the JSON that it prints."""
    with tempfile.TemporaryFile() as output:
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(usage.ru_utime + usage.ru_stime, peak / 1e6), json.load(output)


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
    """`form` is "parquet", "csv", or "variants": Parquet with names to merge."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / ("variants.parquet" if form == "variants" else f"records.{form}")
        # A child's peak memory starts from its parent's, so the data are made elsewhere.
        subprocess.run([sys.executable, __file__, "--write", path, str(records)], check=True)
        return compare(path, repeats)


def main(millions: list[float]) -> None:
    print("| Records | File | unseen, s | DuckDB, s | Ratio | unseen, MB | DuckDB, MB |")
    print("|---|---|---|---|---|---|---|")
    for size in millions:
        for form in ("parquet", "csv", "variants"):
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
