"""Files and frames to samples."""

from unseen.read.files import read
from unseen.read.formats.saved import save
from unseen.read.memory import from_counts, from_records, from_table, from_text

__all__ = ["from_counts", "from_records", "from_table", "from_text", "read", "save"]
