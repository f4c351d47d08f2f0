"""A graph as arrays. Each triple is two edges, one from each of its nodes."""

from functools import cached_property, lru_cache

import numpy as np

from t5bridge.ranker.sparse import Rows
from t5bridge.triples.query import Graph, Query
from t5bridge.triples.triple import Triple

_REMEMBERED_ROLES = 80


class Edges:
    """An edge's role is its relation and its direction: `role ^ 1` leads back."""

    def __init__(self, graph: Graph, confidences: np.ndarray, relations: list[str]) -> None:
        self.graph, self.confidences, self.relations = graph, confidences, relations
        self.names = list(graph.links)
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self._roles = {name: 2 * number for number, name in enumerate(relations)}
        subjects = np.array([self.numbers[triple.subject] for triple in graph.triples], np.int64)
        objects = np.array([self.numbers[triple.object] for triple in graph.triples], np.int64)
        roles = np.array([self._roles[triple.predicate] for triple in graph.triples], np.int64)
        self.sources = np.concatenate([subjects, objects])
        self.targets = np.concatenate([objects, subjects])
        self.roles = np.concatenate([roles, roles + 1])
        self.weights = np.tile(confidences, 2)
        self.answers = lru_cache(_REMEMBERED_ROLES)(self._answers)

    @property
    def role_count(self) -> int:
        return 2 * len(self.relations)

    def role_of(self, query: Query) -> int:
        return self._roles[query.predicate] + (not query.wants_object)

    def triple(self, edge: int) -> Triple:
        return self.graph.triples[edge % len(self.graph.triples)]

    @cached_property
    def links(self) -> Rows:
        """Every node's neighbours, edge by edge. Its `order` gives the edges' numbers."""
        return Rows(self.sources, self.targets, self.weights, len(self.names))

    def leaving(self, nodes: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """The most confident edges of some nodes, each after the place of its node."""
        owners, places = self.links.entries(nodes, most)
        return owners, self.links.order[places]

    def _answers(self, role: int) -> Rows:
        """Every node's neighbours in one role."""
        own = self.roles == role
        return Rows(self.sources[own], self.targets[own], self.weights[own], len(self.names))
