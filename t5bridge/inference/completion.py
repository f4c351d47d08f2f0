"""The nodes that a run finds likeliest to complete a path."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from t5bridge.artifacts.bundle import ModelBundle
from t5bridge.config.decoding import Decoding
from t5bridge.config.validation import suggestion
from t5bridge.corpora.formats.fields import excerpt, triple_from_line, triple_from_names
from t5bridge.decoding.engine import Engine, SearchRequest
from t5bridge.errors import InputError
from t5bridge.inference.node_likelihood import NodeRanker
from t5bridge.ranker.evidence import Evidence
from t5bridge.ranker.link_ranker import CANDIDATES, LinkRanker
from t5bridge.tasks.task import Task
from t5bridge.triples.linearisation import delinearise, entity_key, relation_key
from t5bridge.triples.query import Graph, Query
from t5bridge.triples.triple import Triple

MOST_ANSWERS = 1000

_REREAD = 16  # of the ranker's best answers, that the model gives its likelihood to
_WINDOW = 256  # queries that are answered together

Scores = dict[str, float]  # log-probabilities by node, the best first


class Answer(NamedTuple):
    """A node that may complete a query."""

    node: str
    probability: float
    known: bool  # the training graph has this triple
    evidence: tuple[Evidence, ...] = ()

    def record(self) -> dict[str, Any]:
        return self._asdict() | {"evidence": [each.record() for each in self.evidence]}


class Opinions(NamedTuple):
    """The link ranker's new answers to a query, and the model's view of the best of them."""

    ranker: Scores
    model: Scores

    def blended(self, weight: float) -> Scores:
        """Those best ones share their probability anew, with `weight` on the model's view."""
        if not self.model:
            return self.ranker
        own = np.array([self.ranker[node] for node in self.model])
        mixed = (1 - weight) * own + weight * np.array(list(self.model.values()))
        mixed += np.logaddexp.reduce(own) - np.logaddexp.reduce(mixed)
        scores = self.ranker | dict(zip(self.model, mixed.tolist(), strict=True))
        return dict(sorted(scores.items(), key=lambda item: -item[1]))


class Completer:
    """Answers queries with the nodes of a run's training graph."""

    def __init__(self, bundle: ModelBundle, decoding: Decoding, engine: Engine) -> None:
        self._bundle, self._engine = bundle, engine
        self._files = bundle.ranker if decoding.ranker else None

    def read(self, query: str | Sequence[str]) -> Query:
        """`dog | CapableOf | ?`, `? | IsA | bird` or the three parts, in the graph's spelling."""
        self._bundle.task("complete")
        if isinstance(query, str):
            subject, relation, object_ = triple_from_line(query, "the query")
        elif len(query) == len(Triple._fields):
            subject, relation, object_ = triple_from_names(query, "the query")
        else:
            raise InputError(f"a query has three parts, not {len(query)}")
        if (subject == "?") == (object_ == "?") or relation == "?":
            raise InputError("put ? for either the subject or the object: 'dog | CapableOf | ?'")
        if relation_key(relation) not in self._relations:
            hint = suggestion(relation, self._relations.values())
            raise InputError(f"the run's graph has no relation {excerpt(relation)}; {hint}")
        node = subject if object_ == "?" else object_
        if node not in self._graph.links:
            node = self._nodes.get(entity_key(node), node)
        return Query(node, self._relations[relation_key(relation)], object_ == "?")

    def answer(self, queries: Sequence[Query], top: int, new: bool) -> Iterator[list[Answer]]:
        """With `new`, known answers are left out."""
        task = self._bundle.task("complete")
        if not 1 <= top <= MOST_ANSWERS:
            raise InputError(f"ask for 1 to {MOST_ANSWERS:,} answers, not {top}")
        work = self._by_ranker if self.ranker else self._by_model
        for start in range(0, len(queries), _WINDOW):
            yield from work(task, queries[start : start + _WINDOW], top, new)

    def opinions(self, task: Task, queries: Sequence[Query], with_model: bool) -> list[Opinions]:
        """Of a run that has a ranker. A relation that its graph lacks has no answers."""
        assert self.ranker
        rankings = {each.query: each.scores for each in self.ranker.rank(queries)}
        return self._reread(task, queries, rankings, with_model)

    def model_ranker(self, nodes: Collection[str]) -> NodeRanker:
        return NodeRanker(self._bundle, self._engine, nodes)

    def write_paths(self, task: Task, queries: Sequence[Query]) -> list[Triple | None]:
        """Each query's whole path as the model writes it freely; None if that is malformed."""
        outputs = []
        for best, *_ in self._engine.search([SearchRequest(task, q.serialise()) for q in queries]):
            paths, malformed = delinearise(best.text)
            is_whole = len(paths) == 1 and best.finished and not malformed
            outputs.append(paths[0] if is_whole else None)
        return outputs

    @cached_property
    def ranker(self) -> LinkRanker | None:
        return LinkRanker.load(self._files, self._graph) if self._files else None

    @cached_property
    def blend(self) -> float:
        """What the model's likelihood counts for beside the ranker's."""
        return self._files.blend if self._files else 1

    def _by_ranker(
        self, task: Task, queries: Sequence[Query], top: int, new: bool
    ) -> Iterator[list[Answer]]:
        """Each known answer is as probable as all the new ones together."""
        assert self.ranker
        rankings = {each.query: each for each in self.ranker.rank(queries, max(top, CANDIDATES))}
        scores = {query: ranking.scores for query, ranking in rankings.items()}
        opinions = self._reread(task, queries, scores, self.blend > 0)
        knowns = {query: [] if new else ranking.known for query, ranking in rankings.items()}
        shown = {
            query: dict(islice(own.blended(self.blend).items(), max(0, top - len(knowns[query]))))
            for query, own in zip(queries, opinions, strict=True)
        }
        evidence = self.ranker.evidence({query: own for query, own in shown.items() if own})
        for query in queries:
            share = 1 / (len(knowns[query]) + 1)
            yield [
                *(Answer(node, share, True, _stated(query, node)) for node in knowns[query][:top]),
                *(
                    Answer(node, share * math.exp(score), False, evidence[query, node])
                    for node, score in shown[query].items()
                ),
            ]

    def _by_model(
        self, task: Task, queries: Sequence[Query], top: int, new: bool
    ) -> Iterator[list[Answer]]:
        knowns = [set(self._graph.answers_to(query)) for query in queries]
        asides = [{*(k if new else ()), q.node} for q, k in zip(queries, knowns, strict=True)]
        rankings = self._model.rank(task, queries, top + 1, asides)
        for query, known, aside, ranking in zip(queries, knowns, asides, rankings, strict=True):
            answers = (
                Answer(node, math.exp(score), node in known, _stated(query, node) * (node in known))
                for node, score in ranking.items()
                if node not in aside and not query.is_about(node)
            )
            yield list(islice(answers, top))

    def _reread(
        self, task: Task, queries: Sequence[Query], rankings: Mapping[Query, Scores], wanted: bool
    ) -> list[Opinions]:
        best = {q: list(islice(own, _REREAD)) for q, own in rankings.items() if own and wanted}
        views = dict(zip(best, self._model.score(task, list(best.items())), strict=True))
        return [Opinions(rankings.get(query, {}), views.get(query, {})) for query in queries]

    @property
    def _graph(self) -> Graph:
        return self._bundle.graph

    @cached_property
    def _model(self) -> NodeRanker:
        return self.model_ranker(self._graph.links)

    @cached_property
    def _relations(self) -> dict[str, str]:
        predicates = dict.fromkeys(triple.predicate for triple in self._graph.triples)
        return {relation_key(name): name for name in predicates}

    @cached_property
    def _nodes(self) -> dict[str, str]:
        return {entity_key(node): node for node in self._graph.links}


def completion_record(query: Query, answers: Sequence[Answer]) -> dict[str, Any]:
    return {"query": str(query.filled("?")), "answers": [each.record() for each in answers]}


def _stated(query: Query, node: str) -> tuple[Evidence]:
    return (Evidence("known", (query.filled(node),)),)
