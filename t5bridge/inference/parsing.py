"""Triples from texts of any length."""

from collections.abc import Sequence

from t5bridge.inference.searching import Fault, Searcher
from t5bridge.inference.writing import text_pieces
from t5bridge.registry.task import Task
from t5bridge.triples.linear import delinearise
from t5bridge.triples.markup import escape
from t5bridge.triples.names import NameBook
from t5bridge.triples.triple import Triple


def parse_texts(
    searcher: Searcher, task: Task, texts: Sequence[str], names: NameBook
) -> list[list[Triple]]:
    pieces = [text_pieces(searcher, task, text) for text in texts]
    found = iter(searcher.search(task, [escape(piece.text) for own in pieces for piece in own]))
    graphs = []
    for own in pieces:
        triples: list[Triple] = []
        for _ in own:
            plain, malformed = delinearise(next(found)[0].text)
            searcher.faults[Fault.MALFORMED] += malformed
            triples += map(names.restore, plain)
        graphs.append(list(dict.fromkeys(triples)))
    return graphs
