"""Opening users' files, and writing ours so that no partial one passes for whole."""

import gzip
import io
import os
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from t5bridge.errors import InputError

StrPath = str | os.PathLike[str]

LONGEST_LINE = 64_000_000
_UNDECODED = re.compile("[\0\udc80-\udcff]")


def bundled(folder: str) -> Path:
    """Locate `tasks` or `configs`: inside an installed package, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder


def path_list(paths: StrPath | Iterable[StrPath] | None) -> list[str]:
    """None, one or many paths, as a list."""
    return [
        os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths or ())
    ]


def suffix_of(path: StrPath) -> str:
    """The lower-case suffix that tells a file's format, `.gz` aside."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: StrPath) -> Iterator[IO[bytes]]:
    """Open a file, a gzipped file, or `-` for standard input."""
    if str(path) == "-":
        yield sys.stdin.buffer
        return
    try:
        with gzip.open(path) if str(path).lower().endswith(".gz") else Path(path).open("rb") as raw:
            yield cast(IO[bytes], raw)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a whole gzip file ({error})") from error


def decode_lines(stream: IO[bytes], name: StrPath) -> Iterator[str]:
    """Yield UTF-8 lines without their endings. Only LF, CRLF and CR end a line."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"{name}, line {number}: longer than {LONGEST_LINE:,} characters")
        if _UNDECODED.search(line):
            raise InputError(f"{name}, line {number}: not UTF-8 text; save the file as UTF-8")
        yield line.removesuffix("\n")


def read_lines(path: StrPath) -> Iterator[str]:
    with open_bytes(path) as stream:
        yield from decode_lines(stream, path)


@contextmanager
def atomic(target: StrPath) -> Iterator[Path]:
    """Yield a path to write a file or a new folder at; it becomes `target` only when whole."""
    target = Path(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{uuid.uuid4().hex[:8]}-{target.name}")
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)
