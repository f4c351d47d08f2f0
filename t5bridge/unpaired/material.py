"""A graph and documents, cut into pieces of the size of a training example."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, cycle

from t5bridge.config.settings import Settings
from t5bridge.corpora.corpus import Corpus
from t5bridge.corpora.documents import read_documents
from t5bridge.corpora.entry import Entry
from t5bridge.corpora.formats.omcs import sentence_key
from t5bridge.errors import InputError
from t5bridge.inference.parsing.coreference import with_names
from t5bridge.languages.language import Language
from t5bridge.languages.sentences import split_sentences
from t5bridge.system.subsampling import subsample
from t5bridge.tasks.examples import PAIRED
from t5bridge.tasks.task import Task
from t5bridge.triples.grouping import group_triples
from t5bridge.triples.linearisation import graph_key
from t5bridge.unpaired.matching import FactFinder
from t5bridge.unpaired.pairs import Graph, matched

logger = logging.getLogger(__name__)

_SHORT = 400  # characters of a text that stays whole
_SURVEYED = 10_000  # texts that are matched before training, for what the bundle keeps of pairs


@dataclass(frozen=True, slots=True)
class Surveyed(Entry):
    """A text of the documents, with the facts that it was matched with."""


class HeldOut:
    """The graphs and texts of a corpus that are not for training."""

    def __init__(self, corpus: Corpus, lang: str) -> None:
        held = [e for split, own in corpus.entries.items() if split != "train" for e in own]
        texts = [text for entry in held for text in entry.texts]
        self._lang, self._graphs = lang, {graph_key(entry.triples) for entry in held}
        self._texts = set(map(sentence_key, texts))
        self._sentences = set(chain(*map(self._sentence_keys, texts)))

    def has_graph(self, graph: Graph) -> bool:
        return graph_key(graph) in self._graphs

    def has_text(self, text: str) -> bool:
        """Whether it is one of theirs, or is a sentence of one, or has one as a sentence."""
        if not self._texts:
            return False
        key = sentence_key(text)
        return key in self._sentences or not self._texts.isdisjoint(
            [key, *self._sentence_keys(text)]
        )

    def _sentence_keys(self, text: str) -> list[str]:
        return [sentence_key(each.text) for each in split_sentences(text, self._lang)]


def both_directions(tasks: Sequence[Task]) -> tuple[Task, Task]:
    """The task that generates, and the one that parses."""
    found = sorted((task for task in tasks if task.examples in PAIRED), key=lambda task: task.job)
    is_plain = all(not task.loss for task in tasks)
    if (
        [t.job for t in found] != ["generate", "parse"]
        or found[0].lang != found[1].lang
        or not is_plain
    ):
        raise InputError(
            "learning from documents takes both directions in one language; "
            "give --mixture monolingual --direction both"
        )
    return found[0], found[1]


def with_documents(corpus: Corpus, tasks: Sequence[Task], settings: Settings) -> Corpus:
    """The training entries become the given pairs, parts of the graph, and the documents' texts."""
    _, parse = both_directions(tasks)
    lang, train, held = parse.lang, corpus.entries.get("train", []), HeldOut(corpus, parse.lang)
    if corpus.is_sample or not (triples := corpus.triples("train")):
        raise InputError("documents need a graph beside them; give it with --data")
    documents = list(_read(settings.documents, lang))
    unlabelled = [text for entry in train if not entry.is_labelled for text in entry.texts]
    found = dict.fromkeys(t for each in documents + unlabelled for t in _passages(each, parse))
    texts = [text for text in found if not held.has_text(text)]
    if not texts:
        raise InputError(f"{', '.join(settings.documents)}: no text to learn from")
    if barred := len(found) - len(texts):
        logger.info("Left out %s texts of the documents that dev data has.", f"{barred:,}")
    loose = [entry.triples for entry in train if entry.triples and not entry.texts]
    graphs = [g for g in _parts(loose, settings.decoding.group_size) if not held.has_graph(g)]
    pairs = [entry for entry in train if entry.texts and entry.is_labelled]
    counts = (f"{len(each):,}" for each in (pairs, graphs, texts))
    logger.info("To learn from: %s pairs, %s parts of the graph and %s texts.", *counts)

    surveyed = subsample(texts, _SURVEYED) if settings.unpaired.matching else []
    entries = {text: Entry((), (text,), lang) for text in texts}
    for pair in matched(surveyed, FactFinder(triples, lang), parse):
        if not held.has_graph(pair.triples):
            entries[pair.texts[0]] = Surveyed(
                pair.triples, pair.texts, lang, only_for=pair.only_for
            )
    train = [*pairs, *(Entry(graph, (), lang) for graph in graphs), *entries.values()]
    digest = hashlib.sha256(json.dumps(documents).encode()).hexdigest()
    return replace(
        corpus,
        entries=corpus.entries | {"train": train},
        fingerprints=corpus.fingerprints | {"documents": digest},
    )


def _read(paths: Iterable[str], lang: str) -> Iterator[str]:
    for path in paths:
        yield from (document.text for document in read_documents(path, lang))


def _passages(document: str, parse: Task) -> Iterator[str]:
    """A short text stays whole, unless the model parses a sentence at a time."""
    if len(document) <= _SHORT and "\n" not in document.strip() and not parse.by_relation:
        texts = [document]
    else:
        sentences = split_sentences(document, parse.lang)
        texts = [each.text for each in with_names(sentences, sentences, Language.of(parse.lang))]
    return filter(None, (" ".join(text.split()) for text in texts))


def _parts(graphs: Sequence[Graph], most: int) -> list[Graph]:
    """Small graphs stay as they are. Large ones, or a list of single facts, are cut into connected
    parts of all sizes."""
    if all(len(graph) == 1 for graph in graphs):
        graphs = [tuple(chain(*graphs))]
    parts: list[Graph] = []
    sizes = cycle(range(1, most + 1))
    for graph in filter(None, graphs):
        if len(graph) <= most:
            parts.append(graph)
            continue
        for group in group_triples(graph, most):
            parts += map(tuple, group_triples(group, next(sizes)))
    return list(dict.fromkeys(parts))
