"""Counting how often a path comes with a direct edge."""

import numpy as np

from t5bridge.ranker.edges import Edges
from t5bridge.ranker.rules import LAST_KEY, SECOND_STEPS, Rules, rule_keys
from t5bridge.ranker.sparse import ranges

_FIRST_STEPS = 50_000  # that are sampled for paths of two edges
_DOUBT = 5  # paths without an edge beside them, that every rule starts with


def learn_rules(edges: Edges, chance: np.random.Generator) -> Rules:
    every = np.arange(len(edges.roles))
    first = np.sort(chance.permutation(every)[:_FIRST_STEPS])
    first = first[np.argsort(edges.sources[first], kind="stable")]  # for a quicker search
    owners, second = edges.leaving(edges.targets[first], SECOND_STEPS)
    long = np.column_stack([first[owners], second])
    counted = [_counted(edges, every[:, None]), _counted(edges, long)]
    keys, confidences = map(np.concatenate, zip(*counted, strict=True))
    order = np.argsort(keys)
    return Rules(
        np.append(keys[order], LAST_KEY), np.append(confidences[order], 0).astype(np.float32)
    )


def _counted(edges: Edges, paths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rules that these paths support, with their confidences."""
    paths = paths[edges.sources[paths[:, 0]] != edges.targets[paths[:, -1]]]
    nodes, roles = len(edges.names), edges.role_count
    pairs = edges.sources * nodes + edges.targets
    order = np.argsort(pairs)
    pairs, wanted = pairs[order], edges.sources[paths[:, 0]] * nodes + edges.targets[paths[:, -1]]
    starts = pairs.searchsorted(wanted)
    owners, places = ranges(starts, pairs.searchsorted(wanted, "right") - starts)
    is_other = (paths[owners] != order[places, None]).all(1)
    owners, heads = owners[is_other], edges.roles[order[places[is_other]]]

    bodies, totals = np.unique(rule_keys(roles, 0, *edges.roles[paths].T), return_counts=True)
    supported = rule_keys(roles, heads, *edges.roles[paths[owners]].T)
    keys, hits = np.unique(supported, return_counts=True)
    return keys, hits / (totals[bodies.searchsorted(keys % (roles * (roles + 1)))] + _DOUBT)
