"""When two names are one."""

import re
import unicodedata

SPACES = "[\\s\\x00\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff]+"


def spaced(name: str) -> str:
    """A name with single plain spaces between its words."""
    if name.isascii() and name.isprintable():
        return " ".join(name.split())
    return re.sub(SPACES, " ", unicodedata.normalize("NFC", name)).strip()


def fold(name: str) -> str:
    """What the variants of one name have in common, also in each part of "north / plot 1"."""
    return unicodedata.normalize("NFKC", spaced(name)).lower().rstrip(". ").replace(". / ", " / ")


def loose(name: str) -> str:
    """The same, where an underscore may stand for a space, as in a tree; or a dot, as in R."""
    return fold(name.replace("_", " ").replace(".", " "))
