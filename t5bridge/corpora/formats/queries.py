"""A file of queries for completion: a triple on each line, with ? for one of its nodes."""

from collections.abc import Iterator

from t5bridge.corpora.formats.fields import line_names
from t5bridge.corpora.formats.tables import line_cells
from t5bridge.system.files import StrPath, read_lines
from t5bridge.triples.triple import Triple


def read_queries(path: StrPath) -> Iterator[tuple[str, str | list[str]]]:
    """Each query after its place: as three parts, or as its line if no separator gives three."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip(" \t,;") or line.startswith("# "):
            continue
        ways = line_names(line), *(line_cells(line, separator) for separator in "\t,;")
        parts = [cells for cells in ways if len(cells) == len(Triple._fields)]
        if not any(tuple(map(str.casefold, cells)) == Triple._fields for cells in parts):
            yield f"{path}, line {number}", next((p for p in parts if "?" in p), line)
