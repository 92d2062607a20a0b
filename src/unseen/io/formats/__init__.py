"""The formats. To add one, write its module and put its name in one of the lists here.

Each module has `recognises`, `read`, its `KIND` in words, and the `OPTIONS` that apply to it. Those
in `FILES` are given a source of bytes, and return a survey, or else the grid or the sources found
within (their `OPTIONS` are None). The others are given a grid, and may have a `NAME` by which to
ask for them. The first that recognises its input reads it; plain records come last.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from types import ModuleType

from unseen.data.labels import Numbered
from unseen.data.sample import POOLED
from unseen.data.spelling import fold
from unseen.data.survey import Survey
from unseen.errors import InputError, OptionError, option
from unseen.io.containers import archive, parquet, spreadsheet
from unseen.io.containers.cells import Grid
from unseen.io.containers.delimited import as_grid, find_dialect
from unseen.io.containers.source import Source, refuse_other_kinds
from unseen.io.formats import (
    airr,
    biom,
    curve,
    darwin_archive,
    darwin_core,
    ebird,
    inaturalist,
    incidence_frequencies,
    mothur,
    picard,
    qiime2,
    saved,
    type_list,
)
from unseen.io.layouts import counts, histogram, long, text, wide
from unseen.io.options import Options
from unseen.prose.wording import listed

FILES = (parquet, qiime2, darwin_archive, spreadsheet, archive, saved, biom, picard)
EXPORTS = (ebird, inaturalist, darwin_core, airr, type_list)
TABLES = (mothur, curve, histogram, counts, incidence_frequencies, wide)
RECORDS = (*EXPORTS, long)
LAYOUTS = (*EXPORTS, *TABLES, RECORDS[-1])
NAMED = {layout.NAME: layout for layout in LAYOUTS if hasattr(layout, "NAME")}
NAMES = (text.NAME, *NAMED)


def read_sources(sources: Sequence[Source], options: Options) -> Survey:
    """Parquet files are parts of one table, and texts of one corpus. Other files stay apart."""
    if options.layout not in (None, *NAMES):
        choices = ", ".join(NAMES)
        raise OptionError(f"{option('layout', options.layout)} is unknown. Choose from: {choices}.")
    if len(sources) == 1:
        return _read_source(sources[0], options)
    if options.layout == text.NAME or _are_texts(sources, options):
        return text.read_many(sources, options)
    if any(map(parquet.recognises, sources)):
        return read_grid(parquet.read_many(sources, options), options)
    surveys = {}
    for name, source in text.by_name(sources).items():
        surveys[name] = _read_source(source, options)
        source.forget()
    samples = [
        replace(sample, name=name if sample.name == POOLED else f"{name} / {sample.name}")
        for name, survey in surveys.items()
        for sample in survey.samples
    ]
    files = defaultdict(list)
    for name, survey in surveys.items():
        for note in survey.notes:
            files[note].append(name)
    notes = (f"{listed(names)}: {note}" for note, names in files.items())
    # Species that have only numbers match none in another file.
    samples = [
        replace(s, detail=None) if s.detail and isinstance(s.detail.names, Numbered) else s
        for s in samples
    ]
    return Survey(samples, notes=notes).with_one_list(str if options.exact_names else fold)


def _are_texts(sources: Sequence[Source], options: Options) -> bool:
    """Among many texts, a few may be too short to be known as such."""
    doubtful = 0
    for source in sources:
        found = _format(source, options)
        source.forget()
        doubtful += found is not text
        if found is not text and (found or source.suffix != ".txt" or 3 * doubtful > len(sources)):
            return False
    return True


def _format(source: Source, options: Options) -> ModuleType | None:
    found = next((format for format in FILES if format.recognises(source)), None)
    is_text = options.layout == text.NAME or (
        found is None and options.layout is None and (options.word or text.recognises(source))
    )
    return text if is_text and found is not archive else found


def _read_source(source: Source, options: Options) -> Survey:
    format = _format(source, options)
    if options.sheet is not None and format not in (spreadsheet, archive):
        raise OptionError(f"{source.name} is no workbook. Leave out {option('sheet')}.")
    if format is None or (format is text and not options.layout):
        refuse_other_kinds(source)
    if format is None:
        return read_grid(as_grid(source, options, find_dialect(source)), options)
    if format.OPTIONS is not None:
        options.allow(format.OPTIONS, format.KIND)
    found = format.read(source, options)
    if isinstance(found, Survey):
        return found
    return read_grid(found, options) if isinstance(found, Grid) else read_sources(found, options)


def read_grid(grid: Grid, options: Options, among: Sequence[ModuleType] = LAYOUTS) -> Survey:
    if not grid.sample:
        raise InputError(f"{grid.name} has no rows of data. Give counts, records or text.")
    if options.layout:
        layout = NAMED[options.layout]
    else:
        layout = next(layout for layout in among if layout.recognises(grid, options))
    if layout.OPTIONS is not None:
        options.allow(layout.OPTIONS, layout.KIND)
    survey: Survey = layout.read(grid, options)
    notes = [*survey.notes[:1], *grid.notes, *survey.notes[1:]]
    return Survey(survey.samples, notes=notes)
