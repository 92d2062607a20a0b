"""Any other zip archive: its files are read."""

from unseen.errors import InputError
from unseen.io.containers.source import Source
from unseen.io.format_protocol import Format
from unseen.io.options import Options, all_but


def recognises(source: Source, options: Options) -> bool:
    return source.start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read(source: Source, options: Options) -> list[Source]:
    if "word/document.xml" in source.members:
        raise InputError(f"{source.name} is a Word document. Save it as plain text.")
    if not source.members:
        raise InputError(f"{source.name} holds no files.")
    return [source.member(name) for name in source.members]


FORMAT = Format("a zip archive", recognises, read, all_but())
