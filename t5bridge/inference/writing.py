"""Text from graphs of any size, and translations of any length."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from t5bridge.corpora.documents import Piece, split_text
from t5bridge.corpora.fields import excerpt
from t5bridge.errors import InputError
from t5bridge.inference.searching import Searcher
from t5bridge.registry.task import Task
from t5bridge.triples.grouping import group_paragraphs, group_triples
from t5bridge.triples.linear import linearise
from t5bridge.triples.markup import escape, unescape
from t5bridge.triples.triple import Triple


class Part(NamedTuple):
    """The triples of one input, and the texts found for them, best first."""

    triples: list[Triple]
    texts: list[str]
    opens_paragraph: bool


def write_parts(
    searcher: Searcher, task: Task, graphs: Sequence[Sequence[Triple]], size: int
) -> list[list[Part]]:
    plans = [
        [
            (group, not place)
            for paragraph in group_paragraphs(_groups(searcher, task, graph, size))
            for place, group in enumerate(paragraph)
        ]
        for graph in graphs
    ]
    found = iter(searcher.search(task, [linearise(group) for plan in plans for group, _ in plan]))
    return [
        [Part(group, [unescape(each.text) for each in next(found)], opens) for group, opens in plan]
        for plan in plans
    ]


def join_parts(parts: Iterable[Part]) -> str:
    """The best texts, with a blank line between paragraphs."""
    return "".join(
        ("\n\n" if part.opens_paragraph else " ") + part.texts[0] for part in parts
    ).strip()


def translate_texts(searcher: Searcher, task: Task, texts: Sequence[str]) -> list[str]:
    pieces = [text_pieces(searcher, task, text) for text in texts]
    found = iter(searcher.search(task, [escape(piece.text) for own in pieces for piece in own]))
    return [" ".join(unescape(best[0].text) for best in islice(found, len(own))) for own in pieces]


def text_pieces(searcher: Searcher, task: Task, text: str) -> list[Piece]:
    """A text in pieces that each fit the model."""
    for longest in (600, 300, 150, 75):
        pieces = split_text(text, min(250, longest), longest)
        if all(searcher.fits(task, escape(piece.text)) for piece in pieces):
            return pieces
    raise InputError(f"even in small pieces, this is too long for the model: {excerpt(text)}")


def _groups(
    searcher: Searcher, task: Task, triples: Sequence[Triple], size: int
) -> Iterator[list[Triple]]:
    for group in group_triples(triples, size):
        if searcher.fits(task, linearise(group)):
            yield group
        elif len(group) > 1:
            yield from _groups(searcher, task, group, (len(group) + 1) // 2)
        else:
            raise InputError(
                f"this triple alone is too long for the model: {excerpt(str(group[0]))}. "
                "Shorten it, or choose other predicates with --predicate"
            )
