"""Public exports of field records. The first in each list that recognises an input reads it."""

from unseen.io.format_protocol import OfCells, OfFile
from unseen.io.formats.field import darwin_archive, darwin_core, ebird, inaturalist

FILES: tuple[OfFile, ...] = (darwin_archive.FORMAT,)
EXPORTS: tuple[OfCells, ...] = (ebird.FORMAT, inaturalist.FORMAT, darwin_core.FORMAT)
