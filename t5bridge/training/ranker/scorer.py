"""Learning what each kind of evidence is worth, from queries whose answers were hidden."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from t5bridge.ranker.features import Surveyor
from t5bridge.ranker.knowledge import Knowledge
from t5bridge.ranker.link_ranker import CANDIDATES
from t5bridge.ranker.networks import Weights, link_scores
from t5bridge.training.ranker.descent import Tensors, descend, random_matrix
from t5bridge.triples.query import Query

_CLOSE, _FAR = 64, 32  # wrong candidates of a lesson: the likeliest, and a sample of the rest
_INNER = 64
_BATCH, _EPOCHS = 32, 4
_RATE, _DECAY = 6e-3, 1.0


class Lesson(NamedTuple):
    """A hidden answer, and after it some wrong candidates."""

    role: int
    features: np.ndarray
    offsets: np.ndarray  # the log of how many candidates each row stands for


def lessons_from(
    knowledge: Knowledge, hidden: Mapping[Query, Sequence[str]], chance: np.random.Generator
) -> Iterator[Lesson]:
    """One for each hidden answer that is among its query's candidates."""
    surveyor, numbers = Surveyor(knowledge), knowledge.edges.numbers
    for asked in knowledge.ask(list(hidden)):
        survey = surveyor.survey(asked)
        candidates = survey.candidates(CANDIDATES)
        is_true = np.isin(candidates, [numbers.get(node, -1) for node in hidden[asked.query]])
        if not (found := is_true.sum()):
            continue
        close, rest = np.split(candidates[~is_true], [_CLOSE])
        far = chance.permutation(rest)[:_FAR]
        rows = surveyor.features(survey, np.concatenate([candidates[is_true], close, far]))
        rivals = np.zeros((_CLOSE + _FAR, rows.shape[1]), np.float16)
        rivals[: len(rows) - found] = rows[found:]
        offsets = np.full(1 + _CLOSE + _FAR, -np.inf, np.float32)
        offsets[: 1 + len(close)] = 0
        offsets[1 + _CLOSE :][: len(far)] = math.log(max(1, len(rest) / _FAR))
        for row in rows[:found]:
            yield Lesson(asked.role, np.vstack([row, rivals], dtype=np.float16), offsets)


def learn_scorer(lessons: Sequence[Lesson], roles: int, chance: np.random.Generator) -> Weights:
    every = max(1, len(lessons) // 1000)
    sample = np.vstack([f[np.isfinite(o)] for _, f, o in lessons[::every]], dtype=np.float32)
    mean, spread = sample.mean(0), sample.std(0) + 0.05
    steps = math.ceil(_EPOCHS * len(lessons) / _BATCH)
    order = np.concatenate([chance.permutation(len(lessons)) for _ in range(_EPOCHS)])
    batches = iter(np.array_split(order, steps))

    def loss(weights: Tensors) -> torch.Tensor:
        batch = zip(*(lessons[at] for at in next(batches)), strict=True)
        role, features, offsets = (torch.from_numpy(np.stack(each)) for each in batch)
        features = (features.float() - torch.from_numpy(mean)) / torch.from_numpy(spread)
        own = weights["roles"][role, None] + weights["all roles"]
        logits = link_scores(weights, features, own) + offsets
        return functional.cross_entropy(logits, torch.zeros_like(role))

    first = {
        "in": random_matrix(chance, len(mean), _INNER),
        "roles": np.zeros((roles, 2 * _INNER), np.float32),
        "all roles": np.zeros(2 * _INNER, np.float32),
        "hidden": random_matrix(chance, _INNER, _INNER),
        "bias": np.zeros(_INNER, np.float32),
        "out": random_matrix(chance, _INNER, 1, 0.1),
    }
    weights = descend(first, loss, steps, _RATE, _DECAY, {})
    weights["roles"] += weights.pop("all roles")
    return weights | {"mean": mean, "spread": spread}
