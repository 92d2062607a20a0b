"""The folder of a Camtrap DP package, or of a download from Wildlife Insights."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from unseen.data.spelling import spaced
from unseen.errors import InputError
from unseen.io.containers import delimited
from unseen.io.containers.cell_grid import Grid, Row
from unseen.io.containers.source import Source
from unseen.io.format_protocol import Format
from unseen.io.formats.field import tables
from unseen.io.options import Options, all_but

TABLE = r"(?:{})(?:[_-]\d+)*\.csv(?:\.gz)?"  # Wildlife Insights numbers its projects and parts
RECORDS = "images|sequences|observations(?![_-])"
LIKE = {"timestamp": "start_time", "number_of_objects": "group_size"}  # in images, and sequences


def described_root(source: Source) -> PurePath | None:
    path = PurePath(source.name)
    if path.name != "datapackage.json" or not source.is_readable:
        return None
    return path.parent if b'"observations"' in source.head and b'"deploym' in source.head else None


def root(source: Source) -> PurePath | None:
    path = PurePath(source.name)
    if not (_named(RECORDS, [path.name]) and source.is_readable):
        return None
    if not re.search(rb"(?i)wi_taxon_id|observation_?type", source.head[:2000].replace(b"\0", b"")):
        return None
    return path.parent.parent if path.parent.name == "images" else path.parent


def own_files(names: list[str]) -> list[str]:
    """A whole download is its folder. Loose tables of records leave other files alone."""
    return names if _named("deployments", names) else _named(RECORDS, names)


def _named(stem: str, names: Iterable[str]) -> list[str]:
    return [n for n in names if re.fullmatch(TABLE.format(stem), PurePath(n).name.lower())]


def recognises(source: Source, options: Options) -> bool:
    return bool(described_root(source) or (source.companions and root(source)))


def read(source: Source, options: Options) -> Grid:
    def grids(name: str) -> list[Grid]:
        if described_root(source):
            files = _described(source, name)
        else:
            files = list(map(source.beside, _named(name, source.companions)))
        found = (_as_grid(file, options) for file in files if file.start)
        return [grid for grid in found if grid.sample]

    parts = grids("observations") or _each_project_once(grids("sequences"), grids("images"))
    if not parts:
        raise InputError(f"{source.name} has no observations, and so nothing to count.")
    grid = tables.stacked(parts, source.scratch, options)
    if not (deployments := grids("deployments")):
        return grid
    other = tables.stacked(deployments, source.scratch, options)
    ids = (tables.column(other, word) for word in ("projectid", "deploymentid"))
    key = [heading for heading in ids if heading and heading in grid.headings]
    if not key:
        return grid
    cells = zip(*(map(spaced, cells) for _, cells in other.rows()), strict=True)
    grid = replace(grid, deployments=dict(zip(other.headings, cells, strict=True)))
    headings = [heading for heading in other.headings if heading not in grid.headings]
    rows = (dict(zip(other.headings, cells, strict=True)) for _, cells in other.rows())
    described = {tuple(r[h].strip() for h in key): [r[h] for h in headings] for r in rows}
    places = list(map(grid.headings.index, key))
    return tables.widened(grid, headings, described, places, source.scratch, options)


def _as_grid(file: Source, options: Options) -> Grid:
    """The header shows the separator. In the rows, lists are joined by bars."""
    separator = max(",;\t", key="".join(file.first_lines[:1]).count)
    return delimited.read(file, replace(options, header=True), delimited.Dialect(separator))


def _described(source: Source, name: str) -> list[Source]:
    """The files of a resource. Nothing is fetched from an address."""
    files = []
    try:
        for resource in source.json["resources"]:
            paths: Any = resource.get("path", []) if resource["name"] == name else []
            for path in [paths] if isinstance(paths, str) else paths:
                files.append(source.beside(path.rpartition("/")[2] if "://" in path else path))
                files[-1].given_encoding = files[-1].given_encoding or resource.get("encoding")
    except (AttributeError, LookupError, TypeError) as error:
        raise source.damaged(repr(error)) from error
    return files


def _each_project_once(sequences: list[Grid], images: list[Grid]) -> list[Grid]:
    """A project that labels sequences lists their images too, each with the sequence's label."""
    if not (sequences and images):
        return sequences or images
    if not all("project_id" in grid.headings for grid in (*sequences, *images)):
        return sequences
    labelled = {project for grid in sequences for project in tables.values(grid, "project_id")}

    def others(grid: Grid) -> Grid:
        def body() -> Iterator[Row]:
            at = grid.headings.index("project_id")
            return (row for row in grid.rows() if row[1][at].strip() not in labelled)

        headings = [LIKE.get(heading, heading) for heading in grid.headings]
        return replace(grid, headings=headings, body=body, sample=tables.first_rows(body()))

    sequences[0].note("Where a project has sequences, its images are not counted again.")
    return [*sequences, *(grid for grid in map(others, images) if grid.sample)]


FORMAT = Format("a download of camera traps", recognises, read, all_but("sheet", "header"))
