"""What sequencing tools write. The first format in each list that recognises an input reads it."""

from unseen.io.format_protocol import OfCells, OfFile
from unseen.io.formats.sequencing import airr, biom, mothur, picard, qiime2

FILES: tuple[OfFile, ...] = (qiime2.FORMAT, biom.FORMAT, picard.FORMAT)
EXPORTS: tuple[OfCells, ...] = (airr.FORMAT,)
TABLES: tuple[OfCells, ...] = (mothur.FORMAT,)
