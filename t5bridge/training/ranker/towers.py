"""Tuning node vectors on a graph's edges: each edge is a query, among the nodes of its batch."""

import math

import numpy as np
import torch
from scipy.sparse import csr_array
from torch.nn import functional

from t5bridge.ranker.edges import Edges
from t5bridge.ranker.networks import BAG, Weights, context, node_vectors, query_vectors
from t5bridge.ranker.nodes import Nodes
from t5bridge.ranker.sparse import Rows
from t5bridge.training.ranker.descent import Tensors, descend, random_matrix

_WIDTH, _INNER = 128, 256
_LEAST_USES = 3  # as an end of an edge or a part of a name, for an embedding of its own
_BATCH = 16, 512  # triples
_RATE, _DECAY, _BOOSTS = 4e-3, 0.15, {"parts": 3.0, "roles": 3.0}
_NAME_DROPOUT, _PART_DROPOUT, _CONTEXT_DROPOUT = 0.15, 0.3, 0.15
_FILTERED = 500  # of a query's other answers, that do not count against it


def slots_for(edges: Edges, nodes: Nodes) -> np.ndarray:
    """Each node's row of the embeddings. Rare ones have row 0, which stays empty."""
    is_common = edges.links.sizes + nodes.wholes.sizes / 2 >= _LEAST_USES
    return np.cumsum(is_common) * is_common


def first_towers(names: int, slots: int, roles: int, chance: np.random.Generator) -> Weights:
    """`names` is the width of the names' vectors."""
    return {
        "node.in": random_matrix(chance, names, _INNER),
        "node.bias": np.zeros(_INNER, np.float32),
        "node.out": random_matrix(chance, _INNER, _WIDTH, 0.3),
        "node.skip": random_matrix(chance, names, _WIDTH),
        "parts": np.zeros((slots, _WIDTH), np.float32),
        "query.in": random_matrix(chance, _WIDTH, _INNER),
        "query.out": random_matrix(chance, _INNER, _WIDTH, 0.3),
        "context": random_matrix(chance, 2 * names, _WIDTH, 0.5),
        "context.in": random_matrix(chance, _WIDTH, _INNER, 0.5),
        "roles": np.zeros((roles, 2 * _INNER + _WIDTH), np.float32),
    }


class Tuner:
    """Trains the networks for nodes and queries on one graph."""

    def __init__(
        self, edges: Edges, nodes: Nodes, slots: np.ndarray, chance: np.random.Generator
    ) -> None:
        self._edges, self._slots, self._chance = edges, slots, chance
        self._names = nodes.vectors * np.float32(nodes.input_scale)
        count = len(edges.names)
        parts, shares = nodes.parts.padded(np.arange(count), BAG)
        self._bags = np.column_stack([slots, slots[parts] * (shares > 0)])
        _, self._queries = np.unique(edges.roles * count + edges.sources, return_inverse=True)
        self._answers = Rows(self._queries, edges.targets, edges.weights, self._queries.max() + 1)
        # A query's context: the names of all its node's neighbours, and of its known answers.
        self._contexts = [
            (rows, csr_array((edges.weights, (rows, edges.targets))) @ self._names, near.totals)
            for rows, near in ((edges.sources, edges.links), (self._queries, self._answers))
        ]

    def tune(self, weights: Weights, draws: np.ndarray, pace: float = 1) -> Weights:
        """`draws` says how often each triple is to be drawn."""
        size = int(np.clip(len(draws) // 32, *_BATCH))
        steps, odds = math.ceil(draws.sum() / size), draws / draws.sum()
        batches = iter(self._chance.choice(len(draws), (steps, size), p=odds))
        count = len(self._edges.names)
        expected = size * (np.bincount(self._edges.targets, np.tile(odds, 2), count) + 0.5 / count)
        # Common nodes are in more batches, which must not count against them.
        presence = np.log(-np.expm1(-expected), dtype=np.float32)
        return descend(
            weights,
            lambda tensors: self._loss(tensors, next(batches), presence),
            steps,
            _RATE * pace,
            _DECAY,
            _BOOSTS,
        )

    def towers(self, weights: Weights) -> Weights:
        """As `Knowledge` has them."""
        bags = sum(weights["parts"][column] for column in self._bags.T)
        return {**weights, "slots": self._slots, "tuned": node_vectors(weights, self._names, bags)}

    def _loss(self, weights: Tensors, triples: np.ndarray, presence: np.ndarray) -> torch.Tensor:
        edges, chance, tensor = self._edges, self._chance, torch.from_numpy
        asked = np.concatenate([triples, triples + len(edges.graph.triples)])
        strangers = chance.integers(len(edges.names), size=len(triples) // 2)
        nodes = np.union1d(edges.targets[asked], strangers)
        places = np.full(len(edges.names), -1)
        places[nodes] = np.arange(len(nodes))
        given, truths = places[edges.sources[asked]], places[edges.targets[asked]]

        bags = self._bags[nodes] * (chance.random((len(nodes), BAG + 1)) > _PART_DROPOUT)
        parts = functional.embedding(tensor(bags), weights["parts"], padding_idx=0).sum(1)
        names = self._names[nodes] / (1 - _NAME_DROPOUT)
        names *= chance.random(names.shape, np.float32) > _NAME_DROPOUT
        vectors = node_vectors(weights, tensor(names), parts)
        queries = query_vectors(
            weights,
            functional.embedding(tensor(given), vectors),
            functional.embedding(tensor(edges.roles[asked]), weights["roles"]),
            tensor(self._contexts_without(asked)),
        )

        offsets = np.tile(-presence[nodes], (len(asked), 1))
        owners, entries = self._answers.entries(self._queries[asked], _FILTERED)
        others = places[self._answers.columns[entries]]
        offsets[owners[others >= 0], others[others >= 0]] = -np.inf
        offsets[np.arange(len(asked)), given] = -np.inf
        offsets[np.arange(len(asked)), truths] = 0
        logits = torch.addmm(tensor(offsets), queries, vectors.T)
        return functional.cross_entropy(logits, tensor(truths))

    def _contexts_without(self, asked: np.ndarray) -> np.ndarray:
        """As if these edges were absent."""
        weights = self._edges.weights[asked, None]
        own = weights * self._names[self._edges.targets[asked]]
        contexts = [
            context(sums[rows[asked]] - own, totals[rows[asked], None] - weights)
            for rows, sums, totals in self._contexts
        ]
        return np.hstack(contexts) * (self._chance.random((len(asked), 1)) > _CONTEXT_DROPOUT)
