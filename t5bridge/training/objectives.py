"""How the examples drawn for a step become what the network is asked to write."""

from collections.abc import Callable
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from t5bridge.decoding.greedy import Decode
from t5bridge.models.packing import Tokens
from t5bridge.models.vocabulary.tokenizer import END_ID, SENTINELS
from t5bridge.tasks.task import Objective, Task
from t5bridge.triples.markup import MASK, ROLE_MARKS

_NOISE_DENSITY = 0.15
_MEAN_SPAN = 3
_MASKED_TOKENS = 0.1
_MASKED_PATHS = 0.5
_SPARE_TOKENS = 8  # that a first pass may write, beyond twice its input


class ObjectiveContext(NamedTuple):
    """What an objective may draw on."""

    tokenizer: Tokenizer
    max_tokens: int  # on a side
    random: np.random.Generator  # the step's
    decode: Decode  # with the weights as they are, and no gradients

    def ids(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False).ids


def supervised(task: Task, examples: list[Tokens], context: ObjectiveContext) -> list[Tokens]:
    return examples


def masked_tokens(task: Task, examples: list[Tokens], context: ObjectiveContext) -> list[Tokens]:
    """DualTKB's reconstruction of a sentence, of which each token may be masked."""
    start, (mask,) = len(context.ids(task.prefix)), context.ids(MASK)
    share = task.masking or _MASKED_TOKENS
    noised = []
    for source, targets in examples:
        masked = np.array(source)
        text = masked[start:-1]
        text[context.random.random(len(text)) < share] = mask
        noised.append(Tokens(masked.tolist(), targets))
    return noised


def masked_nodes(task: Task, examples: list[Tokens], context: ObjectiveContext) -> list[Tokens]:
    """DualTKB's reconstruction of paths, of which each may have its head or its tail masked."""
    marks, (mask,) = context.ids(" ".join(ROLE_MARKS)), context.ids(MASK)
    noised = []
    for source, targets in examples:
        cuts = [place for place, token in enumerate(source) if token in marks]
        masked = list(source)
        spans = list(pairwise([*cuts, len(source) - 1]))
        for head, tail in reversed(list(zip(spans[::3], spans[2::3], strict=True))):
            if context.random.random() < (task.masking or _MASKED_PATHS):
                mark, end = (head, tail)[context.random.integers(2)]
                masked[mark + 1 : end] = [mask]
        noised.append(Tokens(masked, targets))
    return noised


def back_translation(task: Task, examples: list[Tokens], context: ObjectiveContext) -> list[Tokens]:
    """The network turns each target into the other form, and learns to write it back from that."""
    there, back = context.ids(task.via), context.ids(task.prefix)
    targets = [target for example in examples for target in example.targets]
    room = context.max_tokens - len(back) - 1
    limits = [min(room, 2 * len(target) + _SPARE_TOKENS) for target in targets]
    outputs = context.decode([[*there, *target] for target in targets], limits)
    return [
        Tokens([*back, *(token for token in output if token > END_ID), END_ID], [target])
        for output, target in zip(outputs, targets, strict=True)
    ]


def span_corruption(task: Task, examples: list[Tokens], context: ObjectiveContext) -> list[Tokens]:
    """T5's objective. Texts are joined and cut into equal windows: none is lost or padded."""
    text = list(chain.from_iterable(target for example in examples for target in example.targets))
    sentinels = context.ids("".join(SENTINELS))
    widest = min(context.max_tokens, int(len(sentinels) * _MEAN_SPAN / _NOISE_DENSITY))
    windows = np.array_split(text, -(-len(text) // widest))
    return [_corrupt(window.tolist(), sentinels, context.random) for window in windows]


def _corrupt(window: list[int], sentinels: list[int], random: np.random.Generator) -> Tokens:
    hidden = max(1, round(len(window) * _NOISE_DENSITY))
    spans = max(1, round(hidden / _MEAN_SPAN))
    kept_lengths = _partition(len(window) - hidden, spans, random)
    source: list[int] = []
    target: list[int] = []
    start = 0
    for mark, kept, gone in zip(
        sentinels, kept_lengths, _partition(hidden, spans, random), strict=False
    ):
        source += [*window[start : start + kept], mark]
        target += [mark, *window[start + kept : start + kept + gone]]
        start += kept + gone
    return Tokens([*source, END_ID], [target if target[-1] == END_ID else [*target, END_ID]])


def _partition(total: int, parts: int, random: np.random.Generator) -> list[int]:
    cuts = sorted(random.permutation(max(0, total - 1))[: parts - 1] + 1)
    return [int(end - start) for start, end in pairwise([0, *cuts, total])]


OBJECTIVES: dict[Objective, Callable[[Task, list[Tokens], ObjectiveContext], list[Tokens]]] = {
    "supervised": supervised,
    "span-corruption": span_corruption,
    "masked-tokens": masked_tokens,
    "masked-nodes": masked_nodes,
    "back-translation": back_translation,
}
