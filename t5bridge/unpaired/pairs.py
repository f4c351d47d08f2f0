"""The ways to make a pair from a text alone or a graph alone, and what each may teach."""

from collections.abc import Iterable, Sequence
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
from t5bridge.triples.linearisation import plain
from t5bridge.triples.name_matching import words_of
from t5bridge.triples.triple import Triple
from t5bridge.unpaired.matching import FactFinder

Graph = tuple[Triple, ...]

_OWN_WORDS = 2  # that a text may have for each triple, beyond as many as the triples have


class Origin(StrEnum):
    """How a pair was made. It is the pair's `category`."""

    MATCHED = "matched"
    PARSED = "parsed"
    WRITTEN = "written"
    PATTERN = "pattern"


def matched(texts: Iterable[str], finder: FactFinder, lang: str) -> list[Entry]:
    """Both sides are real, so they teach both directions."""
    pairs = (_pair(finder.find(text), text, lang, Origin.MATCHED) for text in texts)
    return [pair for pair in pairs if _has_evidence(pair)]


def by_patterns(graphs: Iterable[Graph], lang: str) -> list[Entry]:
    language = Language.of(lang)
    return [
        _pair(graph, " ".join(by_pattern(plain(t), language) for t in graph), lang, Origin.PATTERN)
        for graph in graphs
    ]


class Translator:
    """A model that makes the other side. It then learns to write the real side back from that."""

    def __init__(self, bridge: Bridge, lang: str, relations: Iterable[str]) -> None:
        self._bridge, self._lang = bridge, lang
        self._schema = Schema.of(relations=[name.replace("|", " ") for name in relations])

    def parsed(self, texts: Sequence[str]) -> list[Entry]:
        task = self._bridge.bundle.task("parse", self._lang)
        texts = [text for text in texts if self._fits(task, text)]
        pairs = []
        for parse in self._bridge.parser.answer(task, texts, self._schema):
            pair = _pair(tuple(parse.triples), parse.text, self._lang, Origin.PARSED)
            missing = _evidence(pair).missing
            stated = tuple(triple for triple in pair.triples if triple not in missing)
            pairs.append(_pair(stated, parse.text, self._lang, Origin.PARSED))
        return self.verified([pair for pair in pairs if pair.only_for and _has_evidence(pair)])

    def written(self, graphs: Sequence[Graph]) -> list[Entry]:
        task = self._bridge.bundle.task("generate", self._lang)
        graphs = [graph for graph in graphs if self._fits(task, graph)]
        pairs = (
            _pair(graph, self._bridge.generator.as_scored(result), self._lang, Origin.WRITTEN)
            for graph, result in zip(
                graphs, self._bridge.generator.answer(task, graphs), strict=True
            )
        )
        return self.verified([pair for pair in pairs if _has_evidence(pair)])

    def verified(self, pairs: Sequence[Entry]) -> list[Entry]:
        """Those that the model's `verify` task confirms too, or all if it has none."""
        claims = [(pair.triples, pair.texts[0]) for pair in pairs]
        passed = [Check([], [], [], [], [], [1.0] * len(pair.triples)) for pair in pairs]
        checks = self._bridge.checker.verify(self._lang, claims, passed)
        return [pair for pair, check in zip(pairs, checks, strict=True) if not check.faults]

    def _fits(self, task: Task, source: Side) -> bool:
        return self._bridge.engine.fits(SearchRequest(task, serialise(source)))


def _pair(triples: Graph, text: str, lang: str, origin: Origin) -> Entry:
    """Only a real side is taught as a target."""
    uses = []
    if origin in (Origin.MATCHED, Origin.PARSED) and not _says_more(text, triples, lang):
        uses.append("generate")
    if origin != Origin.PARSED:
        uses.append("parse")
    return Entry(triples, (text,), lang, category=origin.value, only_for=tuple(uses))


def _says_more(text: str, triples: Graph, lang: str) -> bool:
    """The check sees added names and numbers. Other added words would teach a model to invent."""
    stop_words = Language.of(lang).stop_words

    def count(words: str) -> int:
        return sum(word.key not in stop_words for word in words_of(words))

    fields = set(chain(*map(plain, triples)))
    return count(text) > sum(map(count, fields)) + _OWN_WORDS * len(triples)


def _evidence(pair: Entry) -> Check:
    spells_names = Conventions({pair.lang: True})  # or any text would pass
    return check_text(pair.triples, pair.texts[0], pair.lang, conventions=spells_names)


def _has_evidence(pair: Entry) -> bool:
    if not pair.triples:
        return False
    check = _evidence(pair)
    return not (check.faults or check.unjudged)
