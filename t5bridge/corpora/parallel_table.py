"""Parallel text as a table: an English and a Russian column, in either order."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from t5bridge.errors import InputError
from t5bridge.files import read_lines
from t5bridge.languages import language_by_alphabet

log = logging.getLogger(__name__)

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_HEADINGS = frozenset(
    {"en", "eng", "english", "ru", "rus", "russian", "английский", "русский"}
    | {"source", "src", "target", "tgt", "trg", "original", "translation"}
)


class Layout(NamedTuple):
    separator: str
    english_column: int
    all_quoted: bool


def layout_of(head: Sequence[str], separators: str) -> Layout | None:
    """How a file's first lines hold two languages, if most of them do."""
    for separator in separators:
        try:
            rows = [cells for _, cells in _rows(head, separator, strict=False) if any(cells)]
        except csv.Error:
            continue
        pairs = [cells for cells in rows if len(cells) == 2 and all(cells)]
        languages = [language_by_alphabet(column) for column in zip(*pairs, strict=True)]
        if 2 * len(pairs) >= len(rows) and set(languages) == {"en", "ru"}:
            all_quoted = all(_QUOTED.fullmatch(cell) for pair in pairs for cell in pair)
            return Layout(separator, languages.index("en"), all_quoted)
    return None


def read_pairs(path: Path, layout: Layout) -> Iterator[tuple[str, str]]:
    """Yield (English, Russian), without a header or the titles above it."""
    started, number = False, 0
    try:
        for number, cells in _rows(read_lines(path), layout.separator, strict=True):
            if layout.separator == "\t":
                cells = [_unquoted(cell, layout.all_quoted) for cell in cells]
            if not any(cells):
                continue
            if not started and sum(map(bool, cells)) == 1:
                log.warning("%s, line %d: skipped as a title", path, number)
            elif len(cells) != 2:
                raise InputError(f"{path}, line {number}: expected 2 columns, not {len(cells)}")
            elif started or not _HEADINGS.issuperset(map(str.lower, cells)):
                started = True
                yield cells[layout.english_column], cells[1 - layout.english_column]
    except csv.Error as error:
        raise InputError(f"{path}, line {number + 1}: not valid CSV: {error}") from error


def _rows(lines: Iterable[str], separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's last line and its cells. TSV is not parsed as CSV: news opens with quotes."""
    rows: Iterable[tuple[int, list[str]]]
    if separator == "\t":
        rows = enumerate((line.split("\t") for line in lines), 1)
    else:
        ended = (line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)
        rows = ((reader.line_num, row) for row in reader)
    for number, row in rows:
        cells = [cell.strip() for cell in row]
        while len(cells) > 2 and not cells[-1]:
            cells.pop()
        yield number, cells


def _unquoted(cell: str, all_quoted: bool) -> str:
    """Quotes are text, unless a spreadsheet plainly added them."""
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match and (all_quoted or '""' in match[1]) else cell
