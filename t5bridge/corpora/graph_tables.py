"""Graphs as CSV or TSV, a triple to a row."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.fields import language_code, language_of, triple_from_names
from t5bridge.errors import InputError
from t5bridge.files import StrPath, read_lines
from t5bridge.triples.triple import Triple

log = logging.getLogger(__name__)

_HEADER_WITHIN = 100  # lines
_SEPARATORS = "\t;,|"
_HEADINGS = {
    "subject": ("subject", "subj", "s", "head", "source"),
    "predicate": ("predicate", "pred", "p", "relation", "rel", "property"),
    "object": ("object", "obj", "o", "tail", "target"),
    "id": ("id", "eid", "entry id", "entry"),
    "text": ("text",),
    "lang": ("lang", "language"),
    "category": ("category",),
}
# What a spreadsheet would run as a formula. An apostrophe in front makes it text.
_FORMULA = re.compile(r"'*(?:[=@]|[+-](?![\d .,:-]*+(?:\([a-z ]+\))?$))", re.IGNORECASE)


class _Layout(NamedTuple):
    separator: str
    columns: dict[str, int]
    header: list[str]
    lines_above: int  # the header's own among them


class _Row(NamedTuple):
    line: int
    key: str  # what ties it to the other rows of its entry
    cells: dict[str, str]


@dataclass(slots=True)
class _Group:
    first: dict[str, str]
    triples: list[Triple] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # each with its language


def read_table(lines: Iterator[str], path: StrPath, lang: str | None) -> Iterator[Entry]:
    """Rows with one id, or without ids one text, are an entry, wherever they stand."""
    head = list(islice(lines, _HEADER_WITHIN))
    layout = _headed_layout(head, path) or _bare_layout(head, path)
    # A first pass tells when an entry is whole and can leave memory. A pipe has no second pass.
    last_lines = {}
    if layout.columns.keys() & {"id", "text"} and Path(path).is_file():
        last_lines = {row.key: row.line for row in _rows(read_lines(path), layout, path)}
    groups: dict[str, _Group] = {}
    order = iter(last_lines)
    due = next(order, None)
    for line, key, cells in _rows(chain(head, lines), layout, path):
        group = groups.get(key) or groups.setdefault(key, _Group(cells))
        names = [cells[role] for role in Triple._fields]
        group.triples.append(triple_from_names(names, f"{path}, line {line}"))
        if (text := cells.get("text")) and text not in group.texts:
            group.texts[text] = language_of(text, cells.get("lang") or group.first.get("lang", ""))
        while due is not None and last_lines[due] <= line:
            yield from _entries(groups.pop(due), lang)
            due = next(order, None)
    for group in groups.values():
        yield from _entries(group, lang)


def write_table(graphs: Iterable[tuple[str, Iterable[Triple]]], stream: TextIO) -> None:
    """Write TSV, with the id of its graph in front of each triple."""
    writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
    writer.writerow(["id", *Triple._fields])
    for id_, triples in graphs:
        writer.writerows([_inert(cell) for cell in (id_, *triple)] for triple in triples)


def _inert(cell: str) -> str:
    cell = cell.strip().replace("\r\n", "\n").replace("\r", "\n")
    return "'" + cell if _FORMULA.match(cell) else cell


def _as_meant(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _entries(group: _Group, lang: str | None) -> Iterator[Entry]:
    stated = language_code(group.first.get("lang", "")) or "en"
    for code in [lang] if lang else list(dict.fromkeys(group.texts.values())) or [stated]:
        yield Entry(
            # A table can give a second text only by repeating a triple.
            triples=tuple(dict.fromkeys(group.triples) if group.texts else group.triples),
            texts=tuple(text for text, own in group.texts.items() if own == code),
            lang=code,
            id=group.first.get("id", ""),
            category=group.first.get("category", ""),
        )


def _headed_layout(head: list[str], path: StrPath) -> _Layout | None:
    for number, line in enumerate(head, 1):
        for separator in _SEPARATORS:
            header = _loose_cells(line, separator)
            columns = _columns(header)
            if not columns.keys() >= set(Triple._fields):
                continue
            headings = [_heading(cell) for cell in header]
            for role, index in columns.items():
                if headings.count(headings[index]) > 1:
                    raise InputError(f"{path}, line {number}: two columns hold the {role}")
            if skipped := sum(bool(above.strip()) for above in head[: number - 1]):
                log.warning("%s: lines skipped above the header: %d", path, skipped)
            return _Layout(separator, columns, header, number)
    return None


def _bare_layout(head: list[str], path: StrPath) -> _Layout:
    filled = (pair for pair in enumerate(head, 1) if pair[1].strip(_SEPARATORS + " "))
    number, line = next(filled, (1, ""))
    for separator in _SEPARATORS:
        cells = _loose_cells(line, separator)
        missing = [role for role in Triple._fields if role not in _columns(cells)]
        if len(missing) == 1:
            raise InputError(f"{path}, line {number}: the header has no {missing[0]} column")
        if len(cells) == 3:
            log.warning("%s: no header, so line %d is read as a triple too", path, number)
            return _Layout(separator, _columns(Triple._fields), list(Triple._fields), 0)
    raise InputError(
        f"{path}, line {number}: expected a header with subject, predicate and object, "
        "or a triple in three columns"
    )


def _loose_cells(line: str, separator: str) -> list[str]:
    start = line[: csv.field_size_limit()]
    cells = next(csv.reader([start], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _heading(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").split())


def _columns(header: Iterable[str]) -> dict[str, int]:
    indexes = {_heading(cell): index for index, cell in enumerate(header)}
    # In reverse, so that `subject` wins over a `source` beside it.
    return {
        role: indexes[name]
        for role, names in _HEADINGS.items()
        for name in reversed(names)
        if name in indexes
    }


def _rows(lines: Iterable[str], layout: _Layout, path: StrPath) -> Iterator[_Row]:
    width = len(layout.header)
    tie = next((role for role in ("id", "text") if role in layout.columns), None)
    for line, row in _split(lines, layout, path):
        if not any(row) or row == layout.header:
            continue
        if any(row[width:]):
            raise InputError(
                f"{path}, line {line}: {len(row)} cells where {width} are expected; "
                f"put a value that holds {layout.separator!r} in double quotes"
            )
        row += [""] * (width - len(row))
        cells = {role: _as_meant(row[index]) for role, index in layout.columns.items()}
        if tie and not cells[tie]:
            raise InputError(f"{path}, line {line}: the {tie} is empty, so the row is in no entry")
        yield _Row(line, cells[tie] if tie else "", cells)


def _split(lines: Iterable[str], layout: _Layout, path: StrPath) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row below the header, with the line that it starts on."""
    latest = ""

    def remembered() -> Iterator[str]:
        nonlocal latest
        for latest in islice(lines, layout.lines_above, None):
            yield latest + "\n"

    reader = csv.reader(
        remembered(), delimiter=layout.separator, skipinitialspace=True, strict=True
    )
    while True:
        start = reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if layout.separator != "\t" or reader.line_num > start:
                raise InputError(
                    f"{path}, line {layout.lines_above + start}: {error}; a cell that starts with "
                    'a quote must end with one, and a quote inside it is written ""'
                ) from error
            row = latest.split("\t")  # TSV is often written with no quoting: "Weird Al" Yankovic
        yield layout.lines_above + start, [cell.strip() for cell in row]
