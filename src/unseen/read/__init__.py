"""Files and frames to samples."""

from unseen.read.memory import from_counts, from_table

__all__ = ["from_counts", "from_table"]
