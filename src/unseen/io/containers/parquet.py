"""Parquet, in one file or a folder of them."""

from collections.abc import Sequence

from unseen.errors import InputError
from unseen.io.containers.cell_grid import Grid
from unseen.io.containers.source import Source
from unseen.io.format_protocol import Format
from unseen.io.options import Options, all_but


def recognises(source: Source, options: Options) -> bool:
    return source.start.startswith(b"PAR1")


def read(source: Source, options: Options) -> Grid:
    return read_many([source], options)


def read_many(sources: Sequence[Source], options: Options) -> Grid:
    from unseen.io.containers import frames
    from unseen.io.reduce import duckdb_engine

    for source in sources:
        if not recognises(source, options):
            raise InputError(f"{source.name} is not Parquet, as the other files are. Leave it out.")
    scratch, paths = sources[0].scratch, [source.file for source in sources]
    name = sources[0].name + f" and {len(paths) - 1:,} more" * (len(paths) > 1)
    # Folders named key=value are columns, but only below the folder that was given.
    partitioned = len({path.parent for path in paths}) > 1 and "=" in paths[0].parent.name
    with duckdb_engine.explained(name):
        database = duckdb_engine.Database(scratch, options.memory)
        relation = database.parquet(paths, partitioned=partitioned)
        return frames.as_grid(name, relation, options, scratch, database)


FORMAT = Format("Parquet", recognises, read, all_but("sheet", "header", "decimal", "encoding"))
