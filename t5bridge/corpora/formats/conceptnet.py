"""ConceptNet as Li et al. (2016) publish it: relation, head, tail, and a confidence or a label."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.formats.fields import excerpt, triple_from_names
from t5bridge.corpora.formats.tables import line_cells
from t5bridge.errors import InputError
from t5bridge.system.files import StrPath

log = logging.getLogger(__name__)

CONFIDENCE_CUT = 1.6  # DualTKB's, for the 600k file

_HEAD_LINES = 1000
_RELATION_NAMES = """
    AtLocation CapableOf Causes CausesDesire CreatedBy DefinedAs DesireOf Desires HasA
    HasFirstSubevent HasLastSubevent HasPainCharacter HasPainIntensity HasPrerequisite HasProperty
    HasSubevent InheritsFrom InstanceOf IsA LocatedNear LocationOfAction MadeOf MotivatedByGoal
    NotCapableOf NotDesires NotHasA NotHasProperty NotIsA NotMadeOf PartOf ReceivesAction RelatedTo
    SymbolOf UsedFor
"""
_RELATIONS = {name.casefold(): name for name in _RELATION_NAMES.split()}


def separator_of(head: Sequence[str]) -> str | None:
    """What separates the columns, if most of a file's first rows are ConceptNet's."""
    for separator in "\t,;":
        rows = [cells for cells in (_cells(line, separator) for line in head) if any(cells[1:])]
        ours = sum(
            _score(cells) is not None and cells[0].casefold() in _RELATIONS for cells in rows
        )
        if ours and 2 * ours >= len(rows):
            return separator
    return None


def conceptnet_entries(lines: Iterator[str], path: StrPath) -> Iterator[Entry]:
    """An entry without text for each true row. Dev and test label half of their rows 0: false."""
    head, name = list(islice(lines, _HEAD_LINES)), Path(path).name
    separator = separator_of(head) or "\t"
    cut = CONFIDENCE_CUT if "600k" in name.lower() else 0
    counts: Counter[bool] = Counter()
    for where, (relation, subject, object_, _), score in _rows(chain(head, lines), separator, path):
        counts[score > cut] += 1
        if score > cut:
            names = subject, _RELATIONS.get(relation.casefold(), relation), object_
            yield Entry((triple_from_names(names, where),), confidence=score)
    if counts[False]:
        reason = f"with a confidence of {cut} or less" if cut else "labelled false"
        kept, dropped = f"{counts[True]:,}", f"{counts[False]:,}"
        log.info("%s: kept %s rows and left out %s %s", name, kept, dropped, reason)


def _rows(
    lines: Iterable[str], separator: str, path: StrPath
) -> Iterator[tuple[str, list[str], float]]:
    started = False
    for number, line in enumerate(lines, 1):
        cells, where = _cells(line, separator), f"{path}, line {number}"
        if (score := _score(cells)) is not None:
            started = True
            yield where, cells, score
        elif any(cells) and (started or cells[0].casefold() in _RELATIONS):  # or else a heading
            raise InputError(f"{where}: expected relation, head, tail, number, not {excerpt(line)}")


def _cells(line: str, separator: str) -> list[str]:
    cells = line_cells(line, separator)
    return cells if any(cells[4:]) else cells[:4]


def _score(cells: Sequence[str]) -> float | None:
    try:
        return float(cells[3].replace(",", ".")) if len(cells) == 4 else None
    except ValueError:
        return None
