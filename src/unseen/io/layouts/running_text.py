"""Running text, in one file or many: its words are the species."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePath

from unseen import progress
from unseen.data.sample import POOLED
from unseen.data.survey import Survey
from unseen.data.units import Units
from unseen.errors import InputError, OptionError, option
from unseen.io import names
from unseen.io.containers.delimited import TABLE_SUFFIXES, find_dialect
from unseen.io.containers.source import Source
from unseen.io.detect import vocabulary
from unseen.io.format_protocol import Format
from unseen.io.layouts import words
from unseen.io.numbers import is_number
from unseen.io.options import Options
from unseen.prose.wording import counted

KIND = "text"


def recognises(source: Source, options: Options) -> bool:
    """Lines of several words that form no table, and are no list of names."""
    if source.suffix in TABLE_SUFFIXES:
        return False
    opening = "".join(islice(source.blocks(), 2)).split("\n", 400)[:400]
    lines = [line[:5000].strip() for line in opening if line.strip() and line[0] != "#"]
    tokens = [token for line in lines for token in re.findall(r'[^\s,;|"]+', line)]
    sentences = 2 * sum(line.endswith((".", "!", "?")) for line in lines) > len(lines)
    numbers = sum(map(is_number, tokens)) / max(len(tokens), 1)
    if not tokens or numbers > (0.4 if sentences else 0.2) or names.are_latin(lines):
        return False
    separator = find_dialect(source).separator if re.search(r"[\t,;|]", " ".join(lines)) else ""
    if 2 * sum(map(words.unspaced_words, lines)) > len(tokens):
        return _are_sentences(lines, separator)
    if separator in ("", " "):
        wordy = len(tokens) > 3 * len(lines) or (
            len(tokens) > 1.5 * len(lines) and names.are_words(tokens)
        )
        return (wordy or len(tokens) > len(lines) == 1) and len(set(lines)) > 0.6 * len(lines)
    # Prose has a space after each comma, and no heading over its clauses.
    clauses = lines[0].split(separator)
    spaced = all(clause.startswith(" ") for clause in clauses[1:] if clause)
    headed = any(vocabulary.is_known(clause.strip()) for clause in clauses)
    return separator in ",;" and spaced and not headed and len(tokens) > 5 * len(lines)


def is_jotting(source: Source) -> bool:
    """Lines of words that are no table, and no list of species: too few to be known as prose."""
    lines = [line.strip() for line in source.first_lines if line.strip()]
    wordy = 2 * sum(" " in line and not is_number(line[-1]) for line in lines) > len(lines)
    unlisted = wordy and len(set(lines)) == len(lines) and not names.are_latin(lines)
    found = unlisted and not find_dialect(source).separator
    source.forget()
    return found


def _are_sentences(lines: list[str], separator: str) -> bool:
    """Without spaces, prose is told from a list of names by its stops and its long lines."""
    stops = r"[。！？，；។။]|[^\0-\x7f][.!?]$"
    if separator not in ("", " "):
        headed = any(vocabulary.is_known(cell.strip()) for cell in lines[0].split(separator))
        if headed or separator != "," or len({line.count(",") for line in lines}) == 1 < len(lines):
            return False
    prose = [line for line in lines if re.search(stops, line) or words.unspaced_words(line) > 10]
    if len(lines) == 1 or 2 * sum(map(len, prose)) > sum(map(len, lines)):
        return len(set(lines)) > 0.6 * len(lines) or len(set(lines)) < 2
    return sum(len(line.split()) for line in lines) > 3 * len(lines)  # spaces were put in


def read(source: Source, options: Options) -> Survey:
    return read_many([source], options)


def read_many(sources: Sequence[Source], options: Options) -> Survey:
    for name in ("by", "unit"):
        if getattr(options, name) not in (None, (), ("file",)):
            raise OptionError(f"Texts can be told apart only by file. Give {option(name, 'file')}.")
    in_units = bool(options.unit or options.incidence)
    if in_units and (options.by or len(sources) == 1):
        raise OptionError(
            "Texts are units only where several files make one sample. Give a folder."
        )

    def texts() -> Iterator[Iterator[str]]:
        for source in progress.track(sources, "counting words"):
            yield source.blocks()
            source.forget()

    with words.read_words(texts(), options) as found:
        if not found.names:
            raise InputError(f"{sources[0].name} holds no words. Give counts, records or text.")
        if in_units:
            lines = list(map(found.counts, found.spans))
            samples = [found.as_units(POOLED, lines, Units(list(by_name(sources))))]
        elif options.by:
            samples = list(map(found.in_order, by_name(sources), found.spans))
        else:
            samples = [found.in_order(POOLED)]
    notes = [f"Read as {KIND}: {words.rule(options, found.by_dictionary)}"]
    if len(sources) > 1 and not (options.by or in_units):
        notes.append(
            f"Pooled {counted(len(sources), 'files')} in their order. For a sample from each, give "
            f"{option('by', 'file')}; to make them units, {option('unit', 'file')}."
        )
    return words.as_survey(samples, notes)


def by_name(sources: Sequence[Source]) -> dict[str, Source]:
    """The files, under the shortest names that tell them apart. A package has its folder's."""
    paths = {s: PurePath(s.name).parent if s.companions else PurePath(s.name) for s in sources}
    for part in (lambda path: path.stem, lambda path: path.name, str):
        named = {part(path) or ".": source for source, path in paths.items()}
        if len(named) == len(sources):
            return named
    raise InputError("A file is given twice. Give each once.")


FORMAT = Format(
    KIND,
    recognises,
    read,
    {"layout", "encoding", "word", "exact_names", "by", "unit", "incidence"},
    name=KIND,
)
