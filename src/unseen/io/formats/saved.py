"""Saved counts: a reduced survey, as JSON. Users keep these files, so every release reads them all.

docs/large-data.md describes the format. A key may be added under the same version only if a
reader that ignores it still gives right answers; any other change takes a new version.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from unseen.arrays import Ints
from unseen.data.checks import build_sample, drop_below, whole_numbers, whole_option
from unseen.data.sample import Detail, Sample, Terms
from unseen.data.survey import Survey
from unseen.errors import InputError, UnseenError
from unseen.io.containers.source import Source
from unseen.io.options import Options
from unseen.io.reduce.assemble import histogram
from unseen.output import write_whole
from unseen.prose.wording import counted
from unseen.version import __version__

KIND = "saved counts"
OPTIONS: set[str] = set()
FORMAT, VERSION = "unseen-counts", 1


def save(data: Sample | Survey, path: str | os.PathLike[str], *, detail: bool = True) -> Path:
    """Write the counts as JSON, which `read` and every command take in place of the data.

    Args:
        detail: False leaves out species' names and units, and keeps only the histograms.
    """
    survey = Survey([data]) if isinstance(data, Sample) else data
    if not isinstance(survey, Survey):
        raise InputError(f"Give a sample or a survey to save, not a {type(data).__name__}.")
    return write_whole(path, to_json(survey, detail=detail), inputs=survey.paths)


def to_json(survey: Survey, *, detail: bool = True) -> str:
    places: dict[str, int] = {}  # one list of names, of those that any sample holds
    samples = [_to_dict(sample, places if detail else None) for sample in survey.samples]
    saved = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"unseen {__version__}",
        "notes": [note for note in survey.notes if not note.startswith(f"Read as {KIND}")],
        "names": list(places),
        "samples": samples,
    }
    return json.dumps(saved, separators=(",", ":")) + "\n"


def _to_dict(sample: Sample, places: dict[str, int] | None) -> dict[str, Any]:
    saved: dict[str, Any] = {
        "name": sample.name,
        "counts": sample.counts.tolist(),
        "frequencies": sample.frequencies.tolist(),
        "size": sample.size,
        "units": sample.units,
        "censored": sample.censored,
        "censored_above": sample.censored_above,
        "min_count": sample.min_count,
        "terms": asdict(sample.terms),
        "notes": sample.notes,
    }
    if places is not None and (detail := sample.detail):
        names = map(detail.names.__getitem__, detail.species.tolist())
        saved["detail"] = {
            "species": [places.setdefault(name, len(places)) for name in names],
            "counts": detail.counts.tolist(),
            "unit": None if detail.unit is None else detail.unit.tolist(),
        }
    return saved


def recognises(source: Source) -> bool:
    return source.is_json and isinstance(source.json, dict) and source.json.get("format") == FORMAT


def read(source: Source, options: Options) -> Survey:
    saved = source.json
    version = saved.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{source.name} is in version {version} of the format for saved counts, and this "
            f"release reads up to version {VERSION}. Upgrade unseen."
        )
    try:
        whole_option("version", version, least=1)
        names, notes = _texts(saved.get("names", [])), _texts(saved.get("notes", []))
        samples = [_from_dict(sample, names) for sample in saved["samples"]]
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        why = str(error).rstrip(".") if isinstance(error, UnseenError) else repr(error)
        raise source.damaged(why) from error
    if options.min_count:
        samples = [drop_below(sample, options.min_count) for sample in samples]
    first = f"Read as {KIND}: {counted(len(samples), 'samples')}."
    return Survey(samples, notes=[first + " When they were counted:" * bool(notes), *notes])


def _from_dict(saved: Mapping[str, Any], names: list[str]) -> Sample:
    counts, frequencies = _numbers(saved, "counts"), _numbers(saved, "frequencies")
    min_count = whole_option("min_count", saved.get("min_count", 1), least=1)
    censored = whole_option("censored", saved.get("censored", 0), least=0)
    above = whole_option("censored_above", saved.get("censored_above", 0), least=0)
    ascending = (np.diff(counts, prepend=min_count - 1) > 0).all()
    if counts.size != frequencies.size or not ascending or not frequencies.all():
        raise InputError("a histogram is out of order")
    if censored and above < counts.max(initial=0):
        raise InputError("a censored tail overlaps its histogram")
    terms = saved.get("terms", {})
    sample = build_sample(
        counts,
        frequencies,
        units=saved.get("units"),
        censored=censored,
        censored_above=above,
        size=saved["size"],
        min_count=min_count,
        name=_texts([saved["name"]])[0],
        terms=Terms(*_texts([terms.get(key, word) for key, word in asdict(Terms()).items()])),
        notes=tuple(_texts(saved.get("notes", []))),
    )
    return (
        replace(sample, detail=_detail(saved["detail"], names, sample))
        if saved.get("detail")
        else sample
    )


def _detail(saved: Mapping[str, Any], names: list[str], sample: Sample) -> Detail:
    species, counts = _numbers(saved, "species"), _numbers(saved, "counts")
    unit = None if saved.get("unit") is None else _numbers(saved, "unit")
    detail = Detail(names, species, counts, unit)
    keys = species[:, None] if unit is None else np.stack([species, unit], axis=1)
    sound = (
        counts.size == species.size == len(np.unique(keys, axis=0))
        and counts.all()
        and (species < len(names)).all()
        and (unit is None or (sample.units is not None and (unit < sample.units).all()))
        and np.array_equal(histogram(detail.totals()[1]), (sample.counts, sample.frequencies))
    )
    if not sound:
        raise InputError(f"the species of {sample.name!r} do not match its histogram")
    return detail


def _numbers(saved: Mapping[str, Any], key: str) -> Ints:
    numbers = whole_numbers(saved[key], lambda at: f"entry {at + 1} of {key}")
    if numbers.ndim != 1:
        raise InputError(f"{key} is not a list of numbers")
    return numbers


def _texts(values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise InputError("a name or a note is not text")
    return [value.encode(errors="replace").decode() for value in values]
