"""The ways to make a pair from a text alone or a graph alone, and what each may teach.

Only a real side is taught as a target: a text of the documents, or facts of the graph.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain

from t5bridge.artifacts.conventions import Conventions
from t5bridge.corpora.entry import Entry
from t5bridge.decoding.engine import SearchRequest
from t5bridge.inference.bridge import Bridge
from t5bridge.inference.faithfulness.evidence import check_text
from t5bridge.inference.generation.patterns import by_pattern
from t5bridge.inference.parsing.schema import Schema
from t5bridge.inference.results import Check
from t5bridge.languages.language import Language
from t5bridge.tasks.examples import Side, serialise
from t5bridge.tasks.task import Task
from t5bridge.triples.linearisation import plain, plain_relation
from t5bridge.triples.name_matching import words_of
from t5bridge.triples.triple import Triple
from t5bridge.unpaired.matching import FactFinder

Graph = tuple[Triple, ...]

_PARSING = ("parse", "relations")  # freely, and for one given relation
_OWN_WORDS = 2  # that a text may have for each triple, beyond as many as the triples have


class Origin(StrEnum):
    """How a pair was made. It is the pair's `category`."""

    MATCHED = "matched"
    PARSED = "parsed"
    WRITTEN = "written"
    PATTERN = "pattern"


def matched(texts: Iterable[str], finder: FactFinder, parse: Task) -> Iterator[Entry]:
    """A text with more names than its facts have can still teach the answer for one relation."""
    for text in texts:
        if not (graph := finder.find(text)):
            continue
        check = _evidence(graph, text, parse.lang)
        if _passes(check):
            uses = _PARSING if _says_more(graph, text, parse.lang) else ("generate", *_PARSING)
            yield _pair(graph, text, parse.lang, Origin.MATCHED, uses)
        elif parse.by_relation and _passes(check._replace(invented=[], repeated=[])):
            yield _pair(graph, text, parse.lang, Origin.MATCHED, ("relations",))


def by_patterns(graphs: Iterable[Graph], lang: str) -> Iterator[Entry]:
    for graph in graphs:
        text = " ".join(by_pattern(plain(triple), Language.of(lang)) for triple in graph)
        yield _pair(graph, text, lang, Origin.PATTERN, _PARSING)


class BackTranslator:
    """A model that makes the missing side of a pair, and the check that the pair must pass."""

    def __init__(self, bridge: Bridge, lang: str, facts: Iterable[Triple]) -> None:
        """A parse may have only the relations of `facts`."""
        self._bridge, self._lang = bridge, lang
        relations = {plain_relation(fact.predicate): fact.predicate for fact in facts}
        self._schema = Schema(relations, {}, {})

    def parsed(self, texts: Iterable[str]) -> list[Entry]:
        lang, task = self._lang, self._bridge.bundle.task("parse", self._lang)
        texts = [text for text in texts if self._fits(task, text)]
        pairs = []
        for parse in self._bridge.parser.answer(task, texts, self._schema):
            text, missing = parse.text, _evidence(parse.triples, parse.text, lang).missing
            graph = tuple(triple for triple in parse.triples if triple not in missing)
            if (
                graph
                and _passes(_evidence(graph, text, lang))
                and not _says_more(graph, text, lang)
            ):
                pairs.append(_pair(graph, text, lang, Origin.PARSED, ("generate",)))
        return self.verified(pairs)

    def written(self, graphs: Iterable[Graph]) -> list[Entry]:
        lang, task = self._lang, self._bridge.bundle.task("generate", self._lang)
        graphs = [graph for graph in graphs if self._fits(task, graph)]
        generator = self._bridge.generator
        texts = map(generator.as_scored, generator.answer(task, graphs))
        return self.verified(
            [
                _pair(graph, text, lang, Origin.WRITTEN, _PARSING)
                for graph, text in zip(graphs, texts, strict=True)
                if _passes(_evidence(graph, text, lang))
            ]
        )

    def verified(self, pairs: Sequence[Entry]) -> list[Entry]:
        """Those that the model's `verify` task confirms, or all if it has none."""
        claims = [(pair.triples, pair.texts[0]) for pair in pairs]
        passed = [Check([], [], [], [], [], [1.0] * len(pair.triples)) for pair in pairs]
        checks = self._bridge.checker.verify(self._lang, claims, passed)
        return [pair for pair, check in zip(pairs, checks, strict=True) if _passes(check)]

    def _fits(self, task: Task, source: Side) -> bool:
        return self._bridge.engine.fits(SearchRequest(task, serialise(source)))


def _pair(graph: Graph, text: str, lang: str, origin: Origin, uses: tuple[str, ...]) -> Entry:
    return Entry(graph, (text,), lang, category=origin.value, only_for=uses)


def _evidence(graph: Sequence[Triple], text: str, lang: str) -> Check:
    """Names must stand as the graph has them. Where they go unjudged, any text would pass."""
    return check_text(graph, text, lang, conventions=Conventions({lang: True}))


def _passes(check: Check) -> bool:
    return not (check.faults or check.unjudged)


def _says_more(graph: Graph, text: str, lang: str) -> bool:
    """The check sees added names and numbers. Other added words would teach a model to invent."""
    stop_words = Language.of(lang).stop_words

    def count(words: str) -> int:
        return sum(word.key not in stop_words for word in words_of(words))

    fields = set(chain(*map(plain, graph)))
    return count(text) > sum(map(count, fields)) + _OWN_WORDS * len(graph)
