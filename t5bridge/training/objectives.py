"""How the examples drawn for a step become what the network is asked to write."""

from collections.abc import Callable
from itertools import chain, pairwise

import numpy as np
from tokenizers import Tokenizer

from t5bridge.models.packing import Tokens
from t5bridge.models.vocabulary import END_ID, SENTINELS

# The examples of one task, the tokenizer, the most tokens on a side, and the step's randomness.
Objective = Callable[[list[Tokens], Tokenizer, int, np.random.Generator], list[Tokens]]

_NOISE_DENSITY = 0.15
_MEAN_SPAN = 3


def supervised(
    examples: list[Tokens], tokenizer: Tokenizer, max_tokens: int, random: np.random.Generator
) -> list[Tokens]:
    return examples


def span_corruption(
    examples: list[Tokens], tokenizer: Tokenizer, max_tokens: int, random: np.random.Generator
) -> list[Tokens]:
    """T5's objective. Texts are joined and cut into equal windows: none is lost or padded."""
    text = list(chain.from_iterable(target for example in examples for target in example.targets))
    sentinels = tokenizer.encode("".join(SENTINELS), add_special_tokens=False).ids
    widest = min(max_tokens, int(len(sentinels) * _MEAN_SPAN / _NOISE_DENSITY))
    windows = np.array_split(text, -(-len(text) // widest))
    return [_corrupt(window.tolist(), sentinels, random) for window in windows]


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


OBJECTIVES: dict[str, Objective] = {"supervised": supervised, "span-corruption": span_corruption}
