"""A mixture's examples as one endless stream whose order depends on the seed alone."""

import logging
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from t5bridge.config.settings import Mixing
from t5bridge.corpora.corpus import Corpus
from t5bridge.errors import InputError
from t5bridge.tasks.examples import Example, count_targets, examples_of
from t5bridge.tasks.task import Task

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class WeightedTask:
    """A task with its training examples and its share of the mixture."""

    task: Task
    examples: Sequence[Example]
    size: int
    share: float


@dataclass
class Cursor:
    """How far the stream has come in one task."""

    sources: int = 0
    targets: int = 0


def mix(
    tasks: Sequence[Task],
    corpus: Corpus,
    mixing: Mixing,
    build: Callable[[Task, Corpus, str], Sequence[Example]] = examples_of,
) -> list[WeightedTask]:
    found = [(task, build(task, corpus, "train")) for task in tasks]
    for task, examples in found:
        is_needed = task.metrics or not any(others for _, others in found)
        if not examples and (is_needed or not set(task.languages) <= corpus.languages):
            raise InputError(
                f"the data has no training examples for {task.name} ({task.examples}, "
                f"{' to '.join(task.languages)}){_what_it_has(corpus)}; add such data with --data, "
                "or choose another mixture (`t5bridge tasks` lists them)"
            )
        if not examples:
            logger.warning("The data has no examples for the side task %s.", task.name)
    sized = [(task, examples, count_targets(examples)) for task, examples in found if examples]
    power = 1 / (mixing.temperature or 1)
    weights = [
        mixing.weights.get(task.name, min(size, mixing.cap or size) ** power)
        for task, _, size in sized
    ]
    return [
        WeightedTask(task, examples, size, weight / sum(weights))
        for (task, examples, size), weight in zip(sized, weights, strict=True)
    ]


def _what_it_has(corpus: Corpus) -> str:
    pairs = ", ".join(map("-".join, corpus.parallel))
    return f", but only pairs in {pairs}" if pairs else ""


class Sampler:
    """Takes from whichever task is furthest behind its share; each task is reshuffled per pass.

    `cursors` is the whole state, so a stream that is given them goes on where another stopped.
    """

    def __init__(
        self, weighted_tasks: Sequence[WeightedTask], seed: int, cursors: dict[str, Cursor]
    ) -> None:
        self._weighted_tasks, self._seed, self._cursors = weighted_tasks, seed, cursors
        self._orders: dict[str, tuple[int, np.ndarray]] = {}
        for weighted in weighted_tasks:
            cursors.setdefault(weighted.task.name, Cursor())

    def draw(self) -> tuple[Task, Example]:
        weighted = min(self._weighted_tasks, key=self._lead)
        cursor = self._cursors[weighted.task.name]
        epoch, position = divmod(cursor.sources, len(weighted.examples))
        example = weighted.examples[int(self._order(weighted, epoch)[position])]
        cursor.sources += 1
        cursor.targets += len(example.targets)
        return weighted.task, example

    def _lead(self, weighted: WeightedTask) -> float:
        drawn, burst = self._cursors[weighted.task.name].targets, weighted.task.burst
        return (drawn - drawn % burst + 0.5) / weighted.share

    def _order(self, weighted: WeightedTask, epoch: int) -> np.ndarray:
        name = weighted.task.name
        if name not in self._orders or self._orders[name][0] != epoch:
            random = np.random.default_rng([self._seed, zlib.crc32(name.encode()), epoch])
            self._orders[name] = epoch, random.permutation(len(weighted.examples))
        return self._orders[name][1]
