"""Counting the words of a text as it streams past, and keeping their order."""

import re
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, islice, pairwise
from typing import IO

import numpy as np

from unseen.arrays import Ints
from unseen.data.matrix import Matrix
from unseen.data.sample import CLUMPED, Sample, histogram
from unseen.data.survey import Survey
from unseen.data.units import Units
from unseen.errors import AmbiguousInputError, InputError, OptionError, option
from unseen.io.detect.vocabulary import WORDS
from unseen.io.options import Options
from unseen.io.reduce.assemble import add_up, assemble

LETTER = r"[^\W\d_]"
# The scripts that put no spaces between words, each with about the letters of a usual word.
UNSPACED = {
    "[\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]+": 1.6,
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+": 4.0,  # Thai, Lao, Burmese and Khmer
}
CLAUSE = 3  # so many words' worth of such letters, with no space, are more than one word
MOST_BLOCKS, FEWEST_BLOCKS, SHORTEST_BLOCK = 16, 4, 20  # the last in words
PIECE = 2**15  # characters, or tokens, that are held at a time


def unspaced_words(text: str) -> float:
    """About how many words a text has in the scripts without spaces."""
    if text.isascii():
        return 0
    return sum(len("".join(re.findall(script, text))) / n for script, n in UNSPACED.items())


def rule(options: Options, by_dictionary: bool) -> str:
    """What a word is taken to be."""
    case = "kept" if options.exact_names else "folded"
    if options.word:
        return f"a word is a match of {options.word!r}, with case {case}."
    return (
        f"a word is a run of letters, with any apostrophes inside it and case {case}. "
        + "Scripts without spaces are split by ICU's dictionaries. " * by_dictionary
        + f"To replace this rule, give a pattern with {option('word')}."
    )


class Words:
    """Texts as the numbers of their tokens, which wait in `store` until their length is known.

    A token is what lies between spaces. Few are distinct, so only those are searched for words.
    """

    def __init__(self, texts: Iterable[Iterable[str]], options: Options, store: IO[bytes]) -> None:
        tokens: dict[str, int] = defaultdict(count().__next__)
        self._store, ends = store, [0]
        for lines in texts:
            for some in _tokens(lines, options):
                store.write(struct.pack(f"={len(some)}i", *map(tokens.__getitem__, some)))
            ends.append(store.tell())
        self.spans = list(pairwise(ends))
        words: dict[str, int] = defaultdict(count().__next__)
        sizes, numbers = list[int](), list[int]()
        self.by_dictionary = options.word is None and self._has_clauses(tokens)
        spaced = _split(tokens) if self.by_dictionary else tokens
        for found in zip(tokens) if options.word is not None else _words_in(spaced):
            sizes.append(len(found))
            numbers += map(words.__getitem__, found)
        self.names, self._numbers = list(words), np.array(numbers, np.int64)
        self._sizes = np.array(sizes, np.int64)
        self._ends, self._totals = self._sizes.cumsum(), np.zeros(len(words), np.int64)

    def in_order(self, name: str, span: tuple[int, int] | None = None) -> Sample:
        """The sample of one text, or of them all in a row, with its consecutive blocks."""
        span = span or (0, self.spans[-1][1])
        size = sum(int(self._sizes.take(tokens).sum()) for tokens in self._read(span))
        parts = min(size // SHORTEST_BLOCK, MOST_BLOCKS)
        if parts < FEWEST_BLOCKS:
            return Sample.of_detail(Matrix(self.names, *self.counts(span)), name=name)
        stream, left, lines = self._stream(span), np.zeros(0, np.int64), []

        def block(length: int) -> Iterator[Ints]:
            nonlocal left
            while left.size < length:
                yield left
                length, left = length - left.size, next(stream)
            last, left = left[:length], left[length:]
            yield last

        for length in np.diff(np.arange(parts + 1) * size // parts).tolist():
            lines.append(self._tally(block(length)))
        design = Units([str(at + 1) for at in range(parts)], np.arange(parts))
        blocks = self.as_units(name, lines, design)
        blocks = replace(blocks, terms=replace(WORDS, units="blocks"), unfiltered=True)
        species, counts = map(np.concatenate, zip(*lines, strict=True))
        return Sample.of_detail(
            Matrix(self.names, *add_up(species, counts)), name=name, blocks=blocks
        )

    def as_units(self, name: str, lines: Sequence[tuple[Ints, Ints]], design: Units) -> Sample:
        species, counts = map(np.concatenate, zip(*lines, strict=True))
        unit = np.arange(len(lines)).repeat([len(own) for own, _ in lines])
        return Sample.of_detail(Matrix(self.names, species, counts, unit), design, name=name)

    def counts(self, span: tuple[int, int]) -> tuple[Ints, Ints]:
        """The words of one text, and how often each occurs."""
        return self._tally(self._stream(span))

    def _tally(self, stream: Iterable[Ints]) -> tuple[Ints, Ints]:
        """Its cost follows the stream and not the vocabulary, since the texts may be many."""
        totals, new = self._totals, [np.zeros(0, np.int64)]
        for words in stream:
            new.append(histogram(words[totals.take(words) == 0] + 1)[0] - 1)
            np.add.at(totals, words, 1)
        found = np.sort(np.concatenate(new))
        counts, totals[found] = totals[found], 0
        return found, counts

    def _read(self, span: tuple[int, int]) -> Iterator[Ints]:
        for start in range(*span, 4 * PIECE):
            self._store.seek(start)
            yield np.frombuffer(self._store.read(min(4 * PIECE, span[1] - start)), np.int32)

    def _stream(self, span: tuple[int, int]) -> Iterator[Ints]:
        """The numbers of the words, in order. A token may hold several, or none."""
        for tokens in self._read(span):
            sizes = self._sizes.take(tokens)
            offsets = (self._ends.take(tokens) - sizes.cumsum()).repeat(sizes)
            yield self._numbers.take(offsets + np.arange(offsets.size))

    def _has_clauses(self, tokens: Iterable[str]) -> bool:
        """Whether any text needs splitting. One with spaces put in does not, nor a quotation."""
        worth = np.fromiter(map(unspaced_words, tokens), float)
        for span in self.spans if (worth >= CLAUSE).any() else ():
            clauses = unspaced = every = 0.0
            for own in map(worth.take, self._read(span)):
                clauses += own[own >= CLAUSE].sum()
                unspaced += own.sum()
                every += own.clip(1).sum()
            if 4 * clauses > unspaced > min(every / 2, 20 + every / 50):
                return True
        return False


def _split(tokens: Iterable[str]) -> Iterator[str]:
    """The tokens, with spaces put between their words."""
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        raise AmbiguousInputError(
            "This script puts no spaces between words. To split it, run: pip install icu4py (or, "
            'in a copy of the source, pip install ".[words]"). Or put the spaces in first, or '
            f"count characters with {option('word', LETTER)}.",
            [{"word": LETTER}],
        ) from None
    return (" ".join(WordBreaker(t, "")) if unspaced_words(t) else t for t in tokens)


@contextmanager
def read_words(texts: Iterable[Iterable[str]], options: Options) -> Iterator[Words]:
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(2**25, prefix="unseen-") as store:
        yield Words(texts, options, store)


def as_survey(samples: Iterable[Sample], notes: Iterable[str] = ()) -> Survey:
    """The words were counted here, so none can have been filtered out."""
    whole = [replace(sample, unfiltered=True) for sample in samples]
    return assemble(whole, sampling=CLUMPED, terms=WORDS, notes=notes, own_count=True)


def _tokens(lines: Iterable[str], options: Options) -> Iterator[list[str]]:
    passages = (text if options.exact_names else text.casefold() for text in _passages(lines))
    if options.word is not None:
        try:
            pattern = re.compile(options.word, 0 if options.exact_names else re.IGNORECASE)
        except re.error as error:
            raise OptionError(f"{option('word', options.word)} is no pattern: {error}.") from None
        found = (match[0] for text in passages for match in pattern.finditer(text) if match[0])
        yield from iter(lambda: list(islice(found, PIECE)), [])
        return
    piece = re.compile(rf"(?s).{{1,{PIECE}}}\S*")
    for text in passages:
        yield from (match[0].split() for match in piece.finditer(text))


def _words_in(tokens: Iterable[str]) -> Iterator[Sequence[str]]:
    tidy = [
        t if t.isascii() else unicodedata.normalize("NFC", t.replace("’", "'").replace("\xad", ""))
        for t in tokens
    ]
    marks = "".join(c for c in set("".join(tidy)) if unicodedata.category(c).startswith("M"))
    letters = f"(?:{LETTER}[{marks}]*)+" if marks else f"{LETTER}+"
    find = re.compile(f"{letters}(?:'{letters})*").findall
    return ((token,) if token.isalpha() else find(token) for token in tidy)


def _passages(lines: Iterable[str]) -> Iterator[str]:
    passage, size = [], 0
    for line in lines:
        if not isinstance(line, str):
            raise InputError(f"Give lines of text, not of {type(line).__name__}.")
        passage.append(line)
        size += len(line)
        if size > 2**20:
            yield "\n".join(passage)
            passage, size = [], 0
    yield "\n".join(passage)
