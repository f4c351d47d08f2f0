"""Sparse rows in plain numpy, as the slim install has no scipy."""

from typing import NamedTuple, Self

import numpy as np


class Weighted(NamedTuple):
    """Some nodes, each with a weight. A node may occur more than once."""

    nodes: np.ndarray
    weights: np.ndarray

    @classmethod
    def evenly(cls, nodes: np.ndarray | list[int]) -> Self:
        return cls(np.asarray(nodes, np.int64), np.ones(len(nodes), np.float32))

    def strongest(self, count: int) -> "Weighted":
        """Each node once, with the sum of its weights."""
        nodes, places = np.unique(self.nodes, return_inverse=True)
        weights = np.bincount(places, self.weights).astype(np.float32)
        kept = largest(weights, count)
        return Weighted(nodes[kept], weights[kept])


class Rows:
    """A weighted matrix, row by row. In a row the heaviest entries come first."""

    def __init__(self, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray, count: int):
        self.order = np.lexsort((-weights, rows))  # where each entry stood in the arguments
        self.columns = columns[self.order].astype(np.int64)
        self.weights = weights[self.order].astype(np.float32)
        self.sizes = np.bincount(rows, minlength=count)
        self.totals = np.bincount(rows, weights, count).astype(np.float32)
        self._starts = np.cumsum(self.sizes) - self.sizes

    def row(self, row: int) -> np.ndarray:
        """Its columns."""
        return self.columns[self._starts[row] :][: self.sizes[row]]

    def entries(self, rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """The first entries of some rows: the place of each one's row in `rows`, and its own."""
        return ranges(self._starts[rows], np.minimum(self.sizes[rows], most))

    def follow(self, start: Weighted, most: int = 300, damping: float = 0.5) -> Weighted:
        """One step on from some nodes. A step from a hub counts for less."""
        owners, places = self.entries(start.nodes, most)
        shares = start.weights / (self.totals[start.nodes] + 2) ** damping
        return Weighted(self.columns[places], self.weights[places] * shares[owners])

    def padded(self, rows: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
        """The columns and weights of some rows' first entries, filled up with weights of 0."""
        owners, places = self.entries(rows, width)
        seats = owners, places - self._starts[rows][owners]
        columns = np.zeros((len(rows), width), np.int64)
        weights = np.zeros((len(rows), width), np.float32)
        columns[seats], weights[seats] = self.columns[places], self.weights[places]
        return columns, weights


def ranges(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Many ranges in a row: for each number, which range it is of, and the number."""
    owners = np.repeat(np.arange(len(starts)), sizes)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(sizes) + sizes)[owners]


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the largest values, in no order."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
