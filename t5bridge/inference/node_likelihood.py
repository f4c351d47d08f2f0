"""How likely a model is to write a node as a query's answer."""

from collections.abc import Collection, Sequence
from functools import cached_property

from tokenizers import Tokenizer

from t5bridge.artifacts.bundle import ModelBundle
from t5bridge.corpora.formats.fields import excerpt
from t5bridge.decoding.constraints import OneOf
from t5bridge.decoding.engine import Candidate, Engine, SearchRequest
from t5bridge.errors import InputError
from t5bridge.models.vocabulary.tokenizer import load_tokenizer
from t5bridge.tasks.task import Task
from t5bridge.triples.linearisation import plain_entity
from t5bridge.triples.markup import escape
from t5bridge.triples.query import Query

_FIRST_WIDTH = 32


class _Choice:
    """Some nodes, as a constraint on the search."""

    def __init__(self, tokenizer: Tokenizer, nodes: Sequence[str]) -> None:
        self.nodes = nodes
        self.constraint = OneOf(tokenizer, [escape(plain_entity(node)) for node in nodes])

    def scores(self, candidates: Sequence[Candidate]) -> dict[str, float]:
        return {
            self.nodes[place]: candidate.log_probability
            for candidate in candidates
            for place in self.constraint.places(candidate.pieces)
        }


class NodeRanker:
    """Ranks some nodes by their log-probabilities, the best first."""

    def __init__(self, bundle: ModelBundle, engine: Engine, nodes: Collection[str]) -> None:
        self._bundle, self._engine, self._nodes = bundle, engine, nodes

    def rank(
        self, task: Task, queries: Sequence[Query], top: int, aside: Sequence[Collection[str]]
    ) -> list[dict[str, float]]:
        """The exact head of each query's ranking of all the nodes.

        It reaches far enough to hold `top` nodes beside those that are `aside` for the query.
        """
        requests = [self._request(task, query, self._all) for query in queries]
        rankings: list[dict[str, float]] = [{} for _ in queries]
        open_, width = list(range(len(queries))), max(_FIRST_WIDTH, 2 * top)
        while open_:
            width = min(width, len(self._nodes))
            found = self._engine.search([requests[at]._replace(beams=width) for at in open_])
            for at, candidates in zip(open_, found, strict=True):
                rankings[at] = self._all.scores(candidates)
            if width == len(self._nodes):
                break
            open_ = [at for at in open_ if len(rankings[at].keys() - aside[at]) < top]
            width *= 3
        return rankings

    def score(
        self, task: Task, offers: Sequence[tuple[Query, Sequence[str]]]
    ) -> list[dict[str, float]]:
        """For each query, the ranking of the few nodes that come with it."""
        choices = [_Choice(self._tokenizer, nodes) for _, nodes in offers]
        requests = [self._request(task, q, c) for (q, _), c in zip(offers, choices, strict=True)]
        return list(map(_Choice.scores, choices, self._engine.search(requests)))

    def _request(self, task: Task, query: Query, choice: _Choice) -> SearchRequest:
        source = self._bundle.graph.with_neighbours(query, task.neighbours).serialise()
        request = SearchRequest(
            task, source, beams=len(choice.nodes), constraint=choice.constraint, exact=True
        )
        if not self._engine.fits(request):
            raise InputError(f"this query is too long for the model: {excerpt(query.node)}")
        return request

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(self._bundle.model)

    @cached_property
    def _all(self) -> _Choice:
        return _Choice(self._tokenizer, list(self._nodes))
