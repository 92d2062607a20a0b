"""Three classic tables."""

from collections.abc import Callable
from dataclasses import replace

from unseen.data.checks import from_frequencies
from unseen.data.sample import Sample, Terms

# Species seen once, twice, and so on.
_CORBET = """
    118 74 44 24 29 22 20 19 20 15 12 14 6 12 6 9 9 6 10 10 11 5 3 3
"""
_SHAKESPEARE = """
    14376 4343 2292 1463 1043 837 638 519 430 364 305 259 242 223 187 181 179 130 127 128
    104 105 99 112 93 74 83 76 72 63 73 47 56 59 53 45 34 49 45 52
    49 41 30 35 37 21 41 30 28 19 25 19 28 27 31 19 19 22 23 14
    30 19 21 18 15 10 15 14 11 16 13 12 10 16 18 11 8 15 12 7
    13 12 11 8 10 11 7 12 9 8 4 7 6 7 10 10 15 7 7 5
"""
# count:species
_ROTHAMSTED = """
    1:35 2:11 3:15 4:14 5:10 6:11 7:5 8:6 9:4 10:4 11:2 12:2 13:5 14:2 15:4
    16:3 17:3 18:3 19:3 20:4 21:1 22:3 23:3 24:1 25:3 26:1 27:1 28:3 29:2 32:1
    34:2 36:3 37:2 43:2 44:2 45:1 49:3 51:4 52:1 53:1 54:2 57:1 58:2 60:3 61:1
    64:1 67:1 73:1 76:2 78:1 84:1 89:1 96:1 99:1 109:1 112:1 120:1 122:1 129:1 135:1
    141:1 148:1 149:1 151:1 154:1 177:1 181:1 187:1 190:1 199:1 211:1 221:1 226:1 235:1 239:1
    244:1 246:1 282:1 305:1 306:1 333:1 464:1 560:1 572:1 589:1 604:1 743:1 823:1 2349:1
"""


def corbet() -> Sample:
    """The butterflies that A. S. Corbet caught in Malaya: 620 species in 9,031 individuals.

    Fisher, Corbet and Williams (1943), Journal of Animal Ecology 12:42-58. The table stops at 24;
    119 species were seen more often.
    """
    return from_frequencies(_from_one(_CORBET), censored=119, size=9031, name="corbet")


def shakespeare() -> Sample:
    """Shakespeare's vocabulary: 31,534 distinct words in 884,647.

    Efron and Thisted (1976), Biometrika 63:435-447, from Spevack's concordance. The table stops
    at 100; 846 words were used more often.
    """
    sample = from_frequencies(
        _from_one(_SHAKESPEARE), censored=846, size=884647, name="shakespeare"
    )
    return replace(sample, terms=Terms(species="distinct words", individuals="words"))


def rothamsted() -> Sample:
    """The moths in C. B. Williams's light trap at Rothamsted: 240 species in 15,609 individuals.

    Fisher, Corbet and Williams (1943), Journal of Animal Ecology 12:42-58.
    """
    pairs = (pair.split(":") for pair in _ROTHAMSTED.split())
    return from_frequencies({int(k): int(f) for k, f in pairs}, name="rothamsted")


def _from_one(table: str) -> dict[int, int]:
    return dict(enumerate(map(int, table.split()), start=1))


BUNDLED: dict[str, Callable[[], Sample]] = {
    table.__name__: table for table in (corbet, shakespeare, rothamsted)
}
