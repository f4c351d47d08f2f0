"""The examples that each kind of task draws from a corpus."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from t5bridge.corpora.corpus import Corpus
from t5bridge.corpora.entry import Entry
from t5bridge.corpora.sources.parts import Kind
from t5bridge.errors import InputError
from t5bridge.tasks.questions import RelationQuestions, claims
from t5bridge.tasks.task import Task
from t5bridge.triples.content_planning import in_order_of
from t5bridge.triples.linearisation import linearise, plain_entity
from t5bridge.triples.markup import escape
from t5bridge.triples.query import Graph, Query
from t5bridge.triples.questions import NO, YES, Claim, RelationAnswer
from t5bridge.triples.triple import Triple

Side = str | tuple[Triple, ...] | Query | Claim | RelationAnswer

PAIRED = ("triples-to-text", "text-to-triples")  # the two ways to learn from a graph and its text

_ANSWERS_AT_ONCE = 4  # their edges are hidden from the query's neighbours together


class Example(NamedTuple):
    """A source with all its targets, as the corpus has them. Each target counts as one example."""

    source: Side
    targets: tuple[Side, ...]
    entry: Entry | None = None


def serialise(side: Side) -> str:
    """A text, triples or a query, as a model reads and writes them."""
    if isinstance(side, Query | Claim | RelationAnswer):
        return side.serialise()
    return escape(side) if isinstance(side, str) else linearise(side)


def examples_of(task: Task, corpus: Corpus, split: str) -> Sequence[Example]:
    return BUILDERS[task.examples].build(task, corpus, split)


def examples_with_halves(task: Task, corpus: Corpus, split: str) -> Sequence[Example]:
    """Also the graphs that have no text and the texts that have no graph, with that side empty.

    They are not trained on as they are. They size a run, and fit its vocabulary and its records.
    """
    examples = examples_of(task, corpus, split)
    if task.examples not in PAIRED:
        return examples
    halves = []
    for entry in corpus.entries.get(split, ()):
        if entry.lang == task.lang and not (entry.texts and entry.is_labelled):
            sides: list[Side] = [entry.triples, next(iter(entry.texts), "")]
            source, target = sides if task.job == "generate" else reversed(sides)
            halves.append(Example(source, (target,), entry))
    return [*examples, *halves]


def kinds_read(tasks: Iterable[Task]) -> set[Kind]:
    return {BUILDERS[task.examples].reads for task in tasks}


def unpaired_tasks(tasks: Iterable[Task]) -> list[Task]:
    return [task for task in tasks if BUILDERS[task.examples].unpaired]


def count_targets(examples: Sequence[Example]) -> int:
    if isinstance(examples, _OnDemand):
        return len(examples)
    return sum(len(example.targets) for example in examples)


def one_target_each(examples: Sequence[Example]) -> Sequence[Example]:
    if count_targets(examples) == len(examples):
        return examples
    return [example._replace(targets=(one,)) for example in examples for one in example.targets]


def ordered_references(entry: Entry) -> Iterator[tuple[str, tuple[Triple, ...]]]:
    """Each of an entry's texts, with the triples in the order in which it states them."""
    # A translation respells names, so they are found more surely in its original.
    originals = {text: original for original, text in entry.sentence_pairs}
    return ((text, in_order_of(originals.get(text, text), entry.triples)) for text in entry.texts)


class _OnDemand(Sequence[Example]):
    """One-target examples made as they are asked for, so that a large corpus stays on disk."""

    def __init__(self, rows: Sequence[Any], make: Callable[[Any], Example]) -> None:
        self._rows, self._make = rows, make

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return self._make(self._rows[index])


def _entries(corpus: Corpus, split: str, lang: str | None) -> list[Entry]:
    return [
        entry for entry in corpus.entries.get(split, ()) if entry.lang == lang and entry.triples
    ]


def _labelled(corpus: Corpus, split: str, lang: str, *uses: str) -> list[Entry]:
    return [
        entry
        for entry in corpus.entries.get(split, ())
        if entry.lang == lang and entry.is_labelled and any(map(entry.teaches, uses))
    ]


def _triples_to_text(task: Task, corpus: Corpus, split: str) -> list[Example]:
    entries = (entry for entry in _entries(corpus, split, task.lang) if entry.teaches("generate"))
    return [Example(entry.triples, entry.texts, entry) for entry in entries if entry.texts]


def _text_to_triples(task: Task, corpus: Corpus, split: str) -> list[Example]:
    if task.by_relation and split == "train":
        return list(_text_to_answers(_labelled(corpus, split, task.lang, "parse", "relations")))
    own_test = _entries(corpus, "parse-test", task.lang) if split == "test" else []
    entries = own_test or _labelled(corpus, split, task.lang, "parse")
    return [
        Example(text, (triples,), entry)
        for entry in entries
        for text, triples in ordered_references(entry)
    ]


def _text_to_answers(entries: Sequence[Entry]) -> Iterator[Example]:
    """All of a text's triples, and then those of some relations, one relation at a time."""
    questions = RelationQuestions(entries)
    for entry in entries:
        for text, triples in ordered_references(entry):
            targets: list[Side] = [triples] if entry.teaches("parse") else []
            if entry.teaches("relations"):
                targets += questions.answers(entry, text, triples)
            if targets:
                yield Example(text, tuple(targets), entry)


def _claims(task: Task, corpus: Corpus, split: str) -> list[Example]:
    found = claims(_labelled(corpus, split, task.lang, "verify"))
    return [Example(claim, (YES if is_true else NO,), entry) for claim, is_true, entry in found]


def _direction(task: Task, languages: tuple[str, str]) -> int:
    """1 if a task translates the first language to the second, -1 if back, and 0 if neither."""
    for step in 1, -1:
        source, target = languages[::step]
        if source != target == task.lang and task.source_lang in (None, source):
            return step
    return 0


def _translation(pair: tuple[str, str], step: int, entry: Entry | None = None) -> Example:
    source, target = pair[::step]
    return Example(source, (target,), entry)


def _translated_entries(task: Task, corpus: Corpus, split: str) -> Iterator[tuple[Entry, int]]:
    for entry in corpus.entries.get(split, ()):
        if entry.triples and (step := _direction(task, (entry.original_lang, entry.lang))):
            yield entry, step


def _sentence_pairs(task: Task, corpus: Corpus, split: str) -> list[Example]:
    entries = _translated_entries(task, corpus, split)
    return [_translation(pair, step, e) for e, step in entries for pair in e.sentence_pairs]


def _entity_pairs(task: Task, corpus: Corpus, split: str) -> list[Example]:
    entries = _translated_entries(task, corpus, split)
    pairs = dict.fromkeys(pair[::step] for entry, step in entries for pair in entry.entity_pairs)
    return [Example(plain_entity(source), (plain_entity(target),)) for source, target in pairs]


def _parallel_text(task: Task, corpus: Corpus, split: str) -> Sequence[Example]:
    fitting = [pair for pair in corpus.parallel if _direction(task, pair)]
    if len(fitting) > 1:
        raise InputError(f"the data has several languages for {task.name}; give it a source_lang")
    if not fitting:
        return []
    step = _direction(task, fitting[0])
    return _OnDemand(corpus.parallel[fitting[0]].get(split, ()), partial(_translation, step=step))


def _plain_text(task: Task, corpus: Corpus, split: str) -> Sequence[Example]:
    paragraphs = corpus.text.get(task.lang, {}).get(split, ())
    return _OnDemand(paragraphs, lambda paragraph: Example("", (paragraph,)))


def _texts(task: Task, corpus: Corpus, split: str) -> list[Example]:
    entries = (entry for entry in corpus.entries.get(split, ()) if entry.lang == task.lang)
    texts = dict.fromkeys(text for entry in entries for text in entry.texts)
    return [Example(text, (text,)) for text in texts]


def _graphs(task: Task, corpus: Corpus, split: str) -> list[Example]:
    """Each entry's triples; outside training, each path that training lacks."""
    graphs = dict.fromkeys(entry.triples for entry in _entries(corpus, split, task.lang))
    if split != "train":
        known = set(corpus.triples("train"))
        graphs = {(path,): None for graph in graphs for path in graph if path not in known}
    elif task.least_degree > 1:
        linked = _well_linked(Graph(corpus.triples(split)), task)
        graphs = {g: None for g in graphs if all({t.subject, t.object} <= linked for t in g)}
    return [Example(graph, (graph,)) for graph in graphs]


def _missing_nodes(task: Task, corpus: Corpus, split: str) -> list[Example]:
    """A query with some of its answers. Outside training whole paths, to be asked both ways."""
    if split != "train":
        return _graphs(task, corpus, split)
    graph = Graph(corpus.triples(split))
    linked = _well_linked(graph, task)
    examples = []
    for query, answers in graph.answers.items():
        wanted = [answer for answer in answers if answer in linked and query.node in linked]
        parts = -(-len(wanted) // _ANSWERS_AT_ONCE)
        for some in (wanted[part::parts] for part in range(parts)):
            informed = graph.with_neighbours(query, task.neighbours, hidden=some)
            examples.append(Example(informed, tuple(map(plain_entity, some))))
    return examples


def _well_linked(graph: Graph, task: Task) -> set[str]:
    """All the nodes, where no triple has two of enough edges."""
    linked = {node for node, links in graph.links.items() if len(links) >= task.least_degree}
    has_any = any(t.subject in linked and t.object in linked for t in graph.triples)
    return linked if has_any else set(graph.links)


class Builder(NamedTuple):
    """One way to draw examples from a corpus."""

    build: Callable[[Task, Corpus, str], Sequence[Example]]
    source: Literal["text", "triples"] = "text"  # what the model is given
    reads: Kind = "entries"
    unpaired: bool = False  # has a use for triples without a text, or for texts without triples


BUILDERS = {
    "triples-to-text": Builder(_triples_to_text, "triples"),
    "text-to-triples": Builder(_text_to_triples),
    "claims": Builder(_claims),
    "sentence-pairs": Builder(_sentence_pairs),
    "entity-pairs": Builder(_entity_pairs),
    "parallel-text": Builder(_parallel_text, reads="parallel"),
    "plain-text": Builder(_plain_text, reads="text"),
    "texts": Builder(_texts, unpaired=True),
    "graphs": Builder(_graphs, "triples", unpaired=True),
    "missing-nodes": Builder(_missing_nodes, "triples", unpaired=True),
}
