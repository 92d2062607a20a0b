"""Any other zip archive: its files are read."""

from unseen.errors import InputError
from unseen.io.containers.source import Source
from unseen.io.options import Options

OPTIONS = None


def recognises(source: Source) -> bool:
    return source.start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read(source: Source, options: Options) -> list[Source]:
    if "word/document.xml" in source.members:
        raise InputError(f"{source.name} is a Word document. Save it as plain text.")
    if not source.members:
        raise InputError(f"{source.name} holds no files.")
    return [source.member(name) for name in source.members]
