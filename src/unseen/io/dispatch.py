"""Which format reads an input: the first in these lists that recognises it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from unseen.data.labels import Numbered
from unseen.data.sample import POOLED
from unseen.data.spelling import fold
from unseen.data.survey import Survey
from unseen.errors import OptionError, option
from unseen.io.containers import archive, delimited, parquet, spreadsheet
from unseen.io.containers.cell_grid import Grid
from unseen.io.containers.source import Source, refuse_other_kinds
from unseen.io.format_protocol import OfFile
from unseen.io.formats import field, saved, sequencing
from unseen.io.grids import NAMED, read_grid
from unseen.io.layouts import running_text
from unseen.io.options import Options
from unseen.io.reduce.assemble import together
from unseen.prose.wording import listed

FILES: tuple[OfFile, ...] = (
    parquet.FORMAT,
    saved.FORMAT,
    *sequencing.FILES,
    *field.FILES,
    spreadsheet.FORMAT,
    archive.FORMAT,
)
NAMES = (running_text.KIND, *NAMED)


def read_sources(sources: Sequence[Source], options: Options) -> Survey:
    """Parquet files are parts of one table, and texts of one corpus. Other files stay apart."""
    if options.layout not in (None, *NAMES):
        choices = ", ".join(NAMES)
        raise OptionError(f"{option('layout', options.layout)} is unknown. Choose from: {choices}.")
    if len(sources) == 1:
        return _read_source(sources[0], options)
    if options.layout == running_text.KIND or _are_texts(sources, options):
        options.allow(running_text.FORMAT.options, running_text.KIND)
        return running_text.read_many(sources, options)
    if any(parquet.recognises(source, options) for source in sources):
        options.allow(parquet.FORMAT.options, parquet.FORMAT.kind)
        return read_grid(parquet.read_many(sources, options), options)
    surveys = {}
    for name, source in running_text.by_name(sources).items():
        surveys[name] = _read_source(source, options)
        source.forget()
    return _side_by_side(surveys, options)


def _side_by_side(surveys: dict[str, Survey], options: Options) -> Survey:
    samples, files = [], defaultdict(list)
    for name, survey in surveys.items():
        for note in survey.notes:
            files[note].append(name)
        for sample in survey.samples:
            if sample.detail and isinstance(sample.detail.names, Numbered):
                sample = replace(sample, detail=None)  # such species match none in another file
            own = name if sample.name == POOLED else f"{name} / {sample.name}"
            samples.append(replace(sample, name=own))
    notes = (f"{listed(names)}: {note}" for note, names in files.items())
    survey = Survey(together(samples), notes=notes)
    return survey.with_one_list(str if options.exact_names else fold)


def _are_texts(sources: Sequence[Source], options: Options) -> bool:
    """Among many texts, a few may be too short to be known as such."""
    doubtful = 0
    for source in sources:
        found = _format(source, options)
        source.forget()
        if found is not running_text.FORMAT:
            doubtful += 1
            if found in FILES or source.suffix != ".txt" or 3 * doubtful > len(sources):
                return False
    return True


def _known_format(source: Source, options: Options) -> OfFile:
    return next(found for found in (*FILES, delimited.FORMAT) if found.recognises(source, options))


def cells_of(sources: Sequence[Source], options: Options) -> Grid | Survey | Sequence[Source]:
    """What one source holds, out of any archive, and not yet understood if it is a grid."""
    found: Grid | Survey | Sequence[Source] = sources
    while isinstance(found, Sequence) and len(found) == 1:
        found = _known_format(found[0], options).read(found[0], options)
    return found


def headings_of(sources: Sequence[Source], options: Options) -> list[str]:
    """All that may head a column of the first source, whichever way round it is."""
    options = replace(options, by=None, unit=None, where=None, order=None)
    found = cells_of(sources[:1], options)
    if isinstance(found, Grid):
        rows = (*found.above, *found.below, *found.sample)
        return [*found.headings, *(cell for row in rows for cell in row[:1])]
    return found.sites.columns if isinstance(found, Survey) else headings_of(found, options)


def _format(source: Source, options: Options) -> OfFile:
    found = _known_format(source, options)
    if options.layout:
        return (
            running_text.FORMAT
            if options.layout == running_text.KIND and found is not archive.FORMAT
            else found
        )
    if found is delimited.FORMAT and (options.word or running_text.recognises(source, options)):
        refuse_other_kinds(source)
        return running_text.FORMAT
    return found


def _read_source(source: Source, options: Options) -> Survey:
    format = _format(source, options)
    if options.sheet is not None and "sheet" not in format.options:
        raise OptionError(f"{source.name} is no workbook. Leave out {option('sheet')}.")
    options.allow(format.options, format.kind)
    found = format.read(source, options)
    if isinstance(found, Survey):
        return found
    return read_grid(found, options) if isinstance(found, Grid) else read_sources(found, options)
