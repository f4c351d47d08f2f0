"""How often a path of one or two edges comes with a direct edge of some role."""

from typing import NamedTuple

import numpy as np

from t5bridge.ranker.edges import Edges
from t5bridge.ranker.sparse import Weighted

_FIRST_STEPS, SECOND_STEPS = 1000, 200  # that are taken from a node


class Paths(NamedTuple):
    """Ways from a node, each with the confidence that a query's edge runs beside it."""

    edges: np.ndarray  # a row for each path
    ends: np.ndarray
    confidences: np.ndarray


class Rules(NamedTuple):
    """Confidences, under sorted keys. No key means that the graph has no such case."""

    keys: np.ndarray
    confidences: np.ndarray

    def paths(self, edges: Edges, start: np.ndarray, role: int) -> tuple[Paths, Paths]:
        """Those of one edge and those of two. `start` holds one node, or none."""
        _, first = edges.leaving(start, _FIRST_STEPS)
        owners, second = edges.leaving(edges.targets[first], SECOND_STEPS)
        short, long = first[:, None], np.column_stack([first[owners], second])
        return self._judged(edges, short, role), self._judged(edges, long, role)

    def follow(self, edges: Edges, start: Weighted, role: int) -> Weighted:
        """One step on from some nodes, where an edge counts as far as it speaks for the role."""
        owners, taken = edges.leaving(start.nodes, SECOND_STEPS)
        _, ends, confidences = self._judged(edges, taken[:, None], role)
        return Weighted(ends, confidences * edges.weights[taken] * start.weights[owners])

    def _judged(self, edges: Edges, steps: np.ndarray, role: int) -> Paths:
        keys = rule_keys(edges.role_count, role, *edges.roles[steps].T)
        places = np.searchsorted(self.keys, keys)
        confidences = np.where(self.keys[places] == keys, self.confidences[places], 0)
        return Paths(steps, edges.targets[steps[:, -1]], confidences)


LAST_KEY = np.iinfo(np.int64).max  # ends the keys, so that a search never runs past them


def rule_keys(
    roles: int, head: np.ndarray | int, first: np.ndarray, second: np.ndarray | None = None
) -> np.ndarray:
    """One number for the roles of an edge and of a path beside it."""
    return (head * roles + first) * (roles + 1) + (roles if second is None else second)
