"""Splitting a large graph into inputs of the size that a model was trained on."""

from collections.abc import Iterable, Iterator
from itertools import chain

from t5bridge.errors import InputError
from t5bridge.triples.triple import Triple


def group_triples(triples: Iterable[Triple], size: int = 7) -> list[list[Triple]]:
    """Connected groups of at most `size` triples, each triple in exactly one.

    Subjects come in the order of the input, each with its triples together. Where all that is said
    of an object fits into the group that mentions it, it goes there. An input that fits stays as
    it is.
    """
    if size < 1:
        raise InputError(f"a group must hold at least one triple, not {size}")
    triples = list(triples)
    if len(triples) <= size:
        return [triples] if triples else []
    untold = _by_subject(triples)
    groups = []
    for subject in list(untold):
        for group in _even_parts(untold.pop(subject, []), size):
            for triple in group:  # which grows as it is read
                if len(group) + len(untold.get(triple.object, ())) <= size:
                    group.extend(untold.pop(triple.object, ()))
            groups.append(group)
    return groups


def group_paragraphs(groups: Iterable[list[Triple]]) -> list[list[list[Triple]]]:
    """The groups of each paragraph: those that open with the same subject."""
    paragraphs: dict[str, list[list[Triple]]] = {}
    for group in groups:
        paragraphs.setdefault(group[0].subject, []).append(group)
    return list(paragraphs.values())


def _by_subject(triples: list[Triple]) -> dict[str, list[Triple]]:
    """Each subject's triples, with those of one predicate side by side."""
    nested: dict[str, dict[str, list[Triple]]] = {}
    for triple in triples:
        nested.setdefault(triple.subject, {}).setdefault(triple.predicate, []).append(triple)
    return {subject: list(chain(*runs.values())) for subject, runs in nested.items()}


def _even_parts(triples: list[Triple], size: int) -> Iterator[list[Triple]]:
    """Eight triples as four and four, rather than seven and a straggler."""
    count = -(-len(triples) // size)
    for part in range(count):
        yield triples[part * len(triples) // count : (part + 1) * len(triples) // count]
