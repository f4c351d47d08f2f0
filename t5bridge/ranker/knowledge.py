"""All that a ranker knows of one graph, and what it gathers from that for a query."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from t5bridge.ranker.edges import Edges
from t5bridge.ranker.networks import BAG, Weights, context, node_vectors, query_vectors
from t5bridge.ranker.nodes import Nodes, Profile
from t5bridge.ranker.rules import Paths, Rules
from t5bridge.ranker.sparse import Weighted
from t5bridge.triples.query import Query

_NEIGHBOURS = 10_000
_CELLS = 2**23  # of a batch's likenesses to all nodes


class Asked(NamedTuple):
    """A query, and how every node of the graph stands to it."""

    query: Query
    role: int
    given: Profile
    tuned: np.ndarray  # the given end's vector
    links: Weighted  # its neighbours
    known: Weighted  # those that answer the query
    short_paths: Paths
    long_paths: Paths
    name_likeness: np.ndarray
    tuned_likeness: np.ndarray
    log_probabilities: np.ndarray  # as answers, by the tuned vectors


@dataclass(frozen=True)
class Knowledge:
    """It has no node without an edge, so nothing marks a node as one of dev or test."""

    edges: Edges
    nodes: Nodes
    rules: Rules
    towers: Weights  # of the networks for nodes and queries, and what they made: "tuned"

    def ask(self, queries: Sequence[Query]) -> Iterator[Asked]:
        """Each distinct query whose relation the graph has. Those of one role come together."""
        relations = set(self.edges.relations)
        queries = [query for query in dict.fromkeys(queries) if query.predicate in relations]
        queries.sort(key=self.edges.role_of)
        size = max(1, _CELLS // len(self.edges.names))
        for start in range(0, len(queries), size):
            yield from self._ask(queries[start : start + size])

    def namesakes(self, asked: Asked) -> list[int]:
        """The given node in any spelling, which is never an answer."""
        alike = np.concatenate([asked.given.itself.nodes, asked.given.parts.nodes])
        return [node for node in alike.tolist() if asked.query.is_about(self.edges.names[node])]

    def _ask(self, queries: Sequence[Query]) -> Iterator[Asked]:
        edges, vectors, tuned = self.edges, self.nodes.vectors, self.towers["tuned"]
        roles = list(map(edges.role_of, queries))
        profiles = [self._profile(query.node) for query in queries]
        own = np.stack(list(map(self._tuned, profiles)))
        neighbours = [
            [m.follow(given.itself, _NEIGHBOURS, 0) for m in (edges.links, edges.answers(role))]
            for given, role in zip(profiles, roles, strict=True)
        ]
        contexts = self.nodes.input_scale * np.stack(
            [
                np.concatenate([context(w @ vectors[nodes], w.sum()) for nodes, w in both])
                for both in neighbours
            ]
        )
        logits = query_vectors(self.towers, own, self.towers["roles"][roles], contexts) @ tuned.T
        logits -= logits.max(1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(1, keepdims=True))
        by_name, by_edges = np.stack([p.vector for p in profiles]) @ vectors.T, own @ tuned.T
        for at, (query, role, given) in enumerate(zip(queries, roles, profiles, strict=True)):
            links, known = neighbours[at]
            short, long = self.rules.paths(edges, given.itself.nodes, role)
            likenesses = by_name[at], by_edges[at], logits[at]
            yield Asked(query, role, given, own[at], links, known, short, long, *likenesses)

    def _profile(self, name: str) -> Profile:
        node = self.edges.numbers.get(name)
        return self.nodes.profile_of_new(name) if node is None else self.nodes.profile(node)

    def _tuned(self, given: Profile) -> np.ndarray:
        if len(given.itself.nodes):
            return self.towers["tuned"][given.itself.nodes[0]]
        slots = self.towers["slots"][given.parts.strongest(BAG).nodes]
        bag = self.towers["parts"][slots].sum(0)
        return node_vectors(self.towers, self.nodes.input_scale * given.vector, bag)
