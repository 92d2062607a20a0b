"""Counting the words of a text as it streams past."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from unseen.errors import AmbiguousInputError, InputError, OptionError, option
from unseen.io.options import Options

LETTER = r"[^\W\d_]"
UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff]{12}"
BURSTS = (
    "Words come in bursts, so text on new topics brings more new words than predicted. To allow "
    f"for that, make several files the units, with {option('unit', 'file')}."
)


def rule(options: Options) -> str:
    """What a word is taken to be."""
    case = "kept" if options.exact_names else "folded"
    if options.word:
        return f"a word is a match of {options.word!r}, with case {case}."
    return (
        f"a word is a run of letters, with any apostrophes inside it and case {case}. "
        f"To replace this rule, give a pattern with {option('word')}."
    )


def count_words(lines: Iterable[str], options: Options) -> Counter[str]:
    blocks = (block if options.exact_names else block.casefold() for block in _blocks(lines))
    words: Counter[str] = Counter()
    if options.word is not None:
        try:
            pattern = re.compile(options.word, 0 if options.exact_names else re.IGNORECASE)
        except re.error as error:
            raise OptionError(f"{option('word', options.word)} is no pattern: {error}.") from None
        for block in blocks:
            words.update(match[0] for match in pattern.finditer(block) if match[0])
        return words
    # Splitting at spaces is quick, and leaves few distinct tokens for the pattern.
    tokens: Counter[str] = Counter()
    for block in blocks:
        tokens.update(block.split())
    tidy = [unicodedata.normalize("NFC", t.replace("’", "'").replace("\xad", "")) for t in tokens]
    marks = "".join(c for c in set("".join(tidy)) if unicodedata.category(c).startswith("M"))
    letters = f"(?:{LETTER}[{marks}]*)+" if marks else f"{LETTER}+"
    find = re.compile(f"{letters}(?:'{letters})*").findall
    for token, times in zip(tidy, tokens.values(), strict=True):
        for word in find(token):
            words[word] += times
    if (
        10 * sum(n for w, n in words.items() if len(w) > 11 and re.search(UNSPACED, w))
        > words.total()
    ):
        raise AmbiguousInputError(
            "This script puts no spaces between words. Segment the text first, or count "
            f"characters with {option('word', LETTER)}."
        )
    return words


def _blocks(lines: Iterable[str]) -> Iterator[str]:
    block, size = [], 0
    for line in lines:
        if not isinstance(line, str):
            raise InputError(f"Give lines of text, not of {type(line).__name__}.")
        block.append(line)
        size += len(line)
        if size > 2**20:
            yield "\n".join(block)
            block, size = [], 0
    yield "\n".join(block)
