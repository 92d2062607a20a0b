"""A QIIME 2 artifact: a zipped BIOM table, with the history of how it was made."""

import re

from unseen.data.survey import Survey
from unseen.errors import InputError
from unseen.io.containers.source import Source
from unseen.io.format_protocol import Format
from unseen.io.formats.sequencing import biom
from unseen.io.options import Options

KIND = "a QIIME 2 feature table"
DENOISERS = {"dada2": "DADA2", "deblur": "Deblur"}


def recognises(source: Source, options: Options) -> bool:
    return all(_member(source, name) for name in ("VERSION", "metadata.yaml"))


def _member(source: Source, name: str) -> str | None:
    return next((m for m in source.members if m.partition("/")[2] == name), None)


def read(source: Source, options: Options) -> Survey:
    table = _member(source, "data/feature-table.biom")
    metadata = source.member(_member(source, "metadata.yaml") or "").head.decode(errors="replace")
    kind = "".join(re.findall(r"(?m)^type: *(.*)", metadata)[:1]).strip(" \r'\"")
    if table is None:
        raise InputError(f"{source.name} holds {kind!r}. Give a FeatureTable[Frequency].")
    if not (re.match(r"FeatureTable\[(?:Frequency|PresenceAbsence)\b", kind) or options.incidence):
        raise InputError(
            f"{source.name} holds {kind!r}, not counts. Give a FeatureTable[Frequency]."
        )
    history = (source.member(m).head for m in source.members if m.endswith("action/action.yaml"))
    plugins = {p for text in history for p in re.findall(rb"plugin: .*plugins:([\w-]+)", text)}
    used = [name for plugin, name in DENOISERS.items() if plugin.encode() in plugins]
    filtered = f"The table was made by {used[0]}, which removes singletons" if used else None
    return biom.read(source.member(table), options, KIND, filtered)


FORMAT = Format(KIND, recognises, read, biom.FORMAT.options)
