"""Public exports of field records. The first in each list that recognises an input reads it."""

from collections.abc import Callable
from pathlib import PurePath

from unseen.io.containers.source import Source
from unseen.io.format_protocol import OfCells, OfFile
from unseen.io.formats.field import (
    camera_download,
    camera_traps,
    darwin_archive,
    darwin_core,
    ebird,
    inaturalist,
)

FILES: tuple[OfFile, ...] = (darwin_archive.FORMAT, camera_download.FORMAT)
EXPORTS: tuple[OfCells, ...] = (
    ebird.FORMAT,
    inaturalist.FORMAT,
    camera_traps.WILDLIFE_INSIGHTS,
    camera_traps.CAMTRAP_DP,
    camera_traps.RECORD_TABLE,
    darwin_core.FORMAT,
)
# Each gives the folder of which a file is the main one, and then its own among the files there.
PACKAGES: tuple[tuple[Callable[[Source], PurePath | None], Callable[[list[str]], list[str]]], ...]
PACKAGES = (
    (darwin_archive.root, list),
    (camera_download.described_root, list),
    (darwin_archive.loose_root, darwin_archive.loose_files),
    (camera_download.root, camera_download.own_files),
)
