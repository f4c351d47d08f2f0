"""Telling a file's format: from its suffix, or else from its first bytes."""

import io
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import IO, Any

from t5bridge.errors import InputError
from t5bridge.files import StrPath, open_bytes, suffix_of

XML_START = re.compile(r"<(\?xml|!--|!DOCTYPE|(benchmark|entries|entry)[\s>])")

_HEAD_BYTES = 4096
_ALIASES = {
    "json": "jsonl",
    "ndjson": "jsonl",
    "tab": "tsv",
    "nt": "ntriples",
    "n-triples": "ntriples",
    "ttl": "turtle",
}


def format_named(name: str, formats: Collection[str]) -> str:
    """The format that a user means by `name`, which may be its usual suffix."""
    format_ = _ALIASES.get(name.lower(), name.lower())
    if format_ not in formats:
        raise InputError(f"unknown format {name!r}; choose from {', '.join(formats)}")
    return format_


@contextmanager
def open_with_format(
    path: StrPath, named: str | None, formats: Collection[str], guess: Callable[[str], str]
) -> Iterator[tuple[IO[bytes], str]]:
    """Open a file in the format named, or its suffix's, or the one guessed from how it starts."""
    suffix = suffix_of(path).removeprefix(".")
    format_ = format_named(named, formats) if named else _ALIASES.get(suffix, suffix)
    with open_bytes(path) as stream:
        if format_ in formats:
            yield stream, format_
        else:
            head = stream.read(_HEAD_BYTES)
            start = head.decode("utf-8-sig", errors="replace").lstrip()
            yield io.BufferedReader(_Rejoined(head, stream)), guess(start)


class _Rejoined(io.RawIOBase):
    """A stream with the bytes already taken from it put back, for pipes cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)
