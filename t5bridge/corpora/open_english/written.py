"""Texts that the untouched base writes for made-up graphs, kept if they pass a string check."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.open_english.phrasebook import Phrasebook, spellings
from t5bridge.triples.triple import Triple

Graph = tuple[Triple, ...]
Writer = Callable[[Sequence[Graph]], list[list[str]]]  # texts for each graph, the best first

_SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7)
_NAME = re.compile(r"(?<![.!?] )(?<!^)\b[A-Z]\w+")
_UNIT = r" ?(?:[kcm]?m|kg|g|met(?:re|er)s|kilo\w+|feet|degrees|square|grams|pounds|inches)\b"
_REPEAT = re.compile(r"\b(\w+(?: \w+){3})\b.*\b\1\b|\b(\w+),? (?:and )?\2\b")


def find(name: str, text: str) -> str | None:
    """The words of `text` that are the name, whole and with its sign."""
    for spelling in spellings(name):
        pattern = rf"(?<![\w−-])(?<!\d[.,]){re.escape(spelling)}(?!\w|[.,]\d)"
        if found := re.search(pattern, text) or re.search(pattern, text, re.IGNORECASE):
            return found[0]
    return None


def in_words_of(text: str, triple: Triple) -> Triple | None:
    """The triple with the text's own spelling of its names, if it has both."""
    subject, object_ = find(triple.subject, text), find(triple.object, text)
    if not subject or not object_ or subject == object_:
        return None
    return Triple(subject, triple.predicate, object_)


def graphs_to_write(count: int, book: Phrasebook, real: Sequence[Graph]) -> list[Graph]:
    """By turns a graph of the phrasebook, and real ones with their names shuffled."""
    objects = defaultdict(list)
    for graph in real:
        for triple in graph:
            objects[triple.predicate].append(triple.object)
    several = [graph for graph in real if len(graph) > 1]
    return [
        _shuffled(book.random.choice(several), objects, book)
        if number % 3 == 2
        else _made_up(book.random.choice(_SIZES), book)
        for number in range(count)
    ]


def _made_up(size: int, book: Phrasebook) -> Graph:
    return tuple(triple for fact in book.graph(size) for triple in fact.triples)[:size]


def _shuffled(graph: Graph, objects: dict[str, list[str]], book: Phrasebook) -> Graph:
    random: Random = book.random
    names = {triple.object: random.choice(objects[triple.predicate]) for triple in graph}
    first, *rest = graph[0].subject.split()
    names[graph[0].subject] = " ".join([book.fill("word") if first.istitle() else first, *rest])
    return tuple(dict.fromkeys(Triple(names.get(s, s), p, names[o]) for s, p, o in graph))


def written_entries(graphs: Sequence[Graph], beams: Sequence[Sequence[str]]) -> Iterator[Entry]:
    """Each graph with the best of its texts that passes, if any does."""
    for graph, texts in zip(graphs, beams, strict=True):
        for text in texts:
            found = [in_words_of(text, triple) for triple in graph]
            if graph and all(found) and _adds_nothing(graph, text):
                yield Entry(graph, (text,), category="written", only_for=("generate",))
                # The check cannot see a wrong relation, and long texts have more of them.
                if len(graph) <= 4:
                    spans = tuple(filter(None, found))
                    yield Entry(spans, (text,), category="written", only_for=("parse", "relations"))
                break


def _adds_nothing(graph: Graph, text: str) -> bool:
    names = {name for triple in graph for name in triple}
    given = " ".join(spelling for name in names for spelling in spellings(name)).lower()
    numbers = set(re.findall(r"\d+", given))
    bare = (name for name in names if re.fullmatch(r"[-−\d.,]+", name))
    return not (
        any(word.lower() not in given for word in _NAME.findall(text))
        or not numbers.issuperset(re.findall(r"\d+", text))
        or any(re.search(re.escape(number) + _UNIT, text) for number in bare)
        or _REPEAT.search(text)
    )
