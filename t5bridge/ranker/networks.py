"""The ranker's three small networks. The same lines run on numpy's arrays and on torch's."""

from collections.abc import Mapping
from typing import Any

Array = Any
Weights = Mapping[str, Array]

BAG = 5  # parts of a name that add an embedding of their own to its node's


def node_vectors(weights: Weights, names: Array, bags: Array) -> Array:
    """Tuned vectors, from those of the names and the sums of their parts' embeddings."""
    hidden = (names @ weights["node.in"] + weights["node.bias"]).clip(min=0)
    vectors = bags + names @ weights["node.skip"] + hidden @ weights["node.out"]
    return vectors * ((vectors * vectors).sum(-1)[..., None] + 1e-6) ** -0.5


def query_vectors(weights: Weights, nodes: Array, roles: Array, contexts: Array = None) -> Array:
    """Their products with tuned vectors are logits. `roles` are rows of the weights' "roles"."""
    width, inner = weights["query.in"].shape
    gain, bias, keep = roles[..., :inner], roles[..., inner:-width], roles[..., -width:]
    nodes = nodes * width**0.5
    hidden, skip = nodes @ weights["query.in"], nodes * (keep + 0.3)
    if contexts is not None:
        contexts = contexts @ weights["context"]
        hidden, skip = hidden + contexts @ weights["context.in"], skip + 0.3 * contexts
    return (hidden * (1 + gain) + bias).clip(min=0) @ weights["query.out"] + skip


def context(total: Array, weight: Array) -> Array:
    """Nearly the mean of some neighbours' vectors, but shorter where they are few."""
    return total / (weight + 3) ** 0.85


def link_scores(weights: Weights, features: Array, roles: Array) -> Array:
    """A logit for each candidate, from standardised features whose first is the rough score."""
    inner = len(weights["hidden"])
    hidden = (features @ weights["in"] * (1 + roles[..., :inner]) + roles[..., inner:]).clip(min=0)
    hidden = (hidden @ weights["hidden"] + weights["bias"]).clip(min=0)
    return (hidden @ weights["out"])[..., 0] + features[..., 0]
