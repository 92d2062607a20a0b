"""What `--grid` adds to counting a GBIF download.

    python -m benchmarks.speed.cells [MILLIONS ...]

The same file is counted by cells, by a column that already names cells of 1°, and by a bare DuckDB
query on that column. Each is a whole process, timed once in CPU seconds.
"""

import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.speed.records import run

BARE = """
import duckdb, json, sys
connection = duckdb.connect().execute('SET enable_progress_bar = false')
print(json.dumps(connection.execute(f'''
    SELECT square, n, count(*) FROM (
        SELECT square, species, count(*) AS n FROM "{sys.argv[1]}" GROUP BY ALL
    ) GROUP BY ALL''').fetchall()))
"""


def write_occurrences(path: Path, records: int) -> None:
    """20,000 species over 30° by 40°. One record in fifty has no coordinates."""
    relation = duckdb.connect().sql(f"""
        SELECT i AS gbifID, 'Animalia' AS kingdom,
               'Taxon ' || translate(taxon::VARCHAR, '0123456789', 'abcdefghij') || 'us' AS species,
               'SPECIES' AS taxonRank, 'PRESENT' AS occurrenceStatus,
               floor(y)::INT || ' ' || floor(x)::INT AS square,
               y AS decimalLatitude, x AS decimalLongitude,
               nullif(hash(i + 0.75) % 5, 0) * 250.0::DOUBLE AS coordinateUncertaintyInMeters,
               2000 + i % 25 AS year, 'HUMAN_OBSERVATION' AS basisOfRecord
        FROM (
            SELECT i, floor(pow(20000, hash(i + 0.5) % 1000003 / 1000003))::INT AS taxon,
                   if(i % 50 = 0, NULL, (3500000 + hash(i) % 3000000) / 1e5) AS y,
                   (hash(i::VARCHAR) % 4000000) / 1e5 AS x
            FROM range({records}) AS numbers(i))
    """)
    if path.suffix == ".parquet":
        relation.to_parquet(str(path))
    else:
        relation.to_csv(str(path), sep="\t")


def main(millions: list[float]) -> None:
    print("| Records | File | Bare, s | By a column, s | `--grid 1deg`, s | `--grid 100km`, s |")
    print("|---|---|---|---|---|---|")
    for size in millions:
        for form in ("parquet", "tsv"):
            with tempfile.TemporaryDirectory() as folder:
                write_occurrences(path := Path(folder) / f"gbif.{form}", int(size * 1e6))
                ways = ("--by", "square"), ("--grid", "1deg"), ("--grid", "100km")
                (plain, named), *gridded = (run("-m", "unseen", "count", path, *w) for w in ways)
                bare, _ = run("-c", BARE, path)
            expected, found = (
                sorted(s["frequencies"] for s in saved["samples"] if s["name"] != "(blank)")
                for saved in (named, gridded[0][1])
            )
            if found != expected:
                raise AssertionError(f"The histograms of {path.name} differ.")
            ratios = " | ".join(
                f"{c.seconds:.1f} ({c.seconds / plain.seconds:.2f})" for c, _ in gridded
            )
            others = f"{bare.seconds:.1f} | {plain.seconds:.1f}"
            print(f"| {size:g} million | {form} | {others} | {ratios} |", flush=True)


if __name__ == "__main__":
    main([float(size) for size in sys.argv[1:]] or [20])
