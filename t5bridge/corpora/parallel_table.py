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
_ENGLISH = frozenset({"en", "eng", "english", "английский"})
_RUSSIAN = frozenset({"ru", "rus", "russian", "русский"})
_ROLES = frozenset({"source", "src", "original", "target", "tgt", "trg", "translation"})
_HEADINGS = _ENGLISH | _RUSSIAN | _ROLES


class Layout(NamedTuple):
    separator: str
    width: int
    columns: tuple[int, int]  # English, Russian
    all_quoted: bool


def layout_of(head: Sequence[str], separators: str) -> Layout | None:
    """How a file's first lines hold two languages, if most of them do."""
    for separator in separators:
        try:
            rows = [cells for _, cells in _rows(head, separator, strict=False) if any(cells)]
        except csv.Error:
            continue
        width, columns = _named_columns(rows) or (2, [0, 1])
        pairs = [[row[i] for i in columns] for row in rows if max(columns) < len(row) <= width]
        languages = [language_by_alphabet(side) for side in zip(*pairs, strict=True)]
        if 2 * len(pairs) >= len(rows) and set(languages) == {"en", "ru"}:
            first = languages.index("en")
            all_quoted = all(_QUOTED.fullmatch(cell) for pair in pairs for cell in pair)
            return Layout(separator, width, (columns[first], columns[1 - first]), all_quoted)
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
            # An unclosed quote is no title: it opens a cell with a line break, which TSV lacks.
            if not started and not any(cells[1:]) and cells[0].count('"') % 2 == 0:
                log.warning("%s, line %d: skipped as a title", path, number)
                continue
            if not 2 <= len(cells) <= layout.width:
                raise InputError(
                    f"{path}, line {number}: expected {layout.width} columns, not {len(cells)}"
                )
            english, russian = (cells[i] if i < len(cells) else "" for i in layout.columns)
            if started or not {english.lower(), russian.lower()} <= _HEADINGS:
                started = True
                yield english, russian
    except csv.Error as error:
        raise InputError(f"{path}, line {number + 1}: not valid CSV: {error}") from error


def _named_columns(rows: Iterable[list[str]]) -> tuple[int, list[int]] | None:
    """The width of a table whose header names both languages, and their columns."""
    header = next((row for row in rows if any(row[1:])), [])
    names = [cell.strip('"').lower() for cell in header]
    english, russian = (
        [i for i, n in enumerate(names) if n in own] for own in (_ENGLISH, _RUSSIAN)
    )
    return (len(names), english + russian) if len(english) == len(russian) == 1 else None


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
