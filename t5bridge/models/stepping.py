"""Writing a token at a time with a network's live weights, whichever network it is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from t5bridge.models.vocabulary import END_ID, PAD_ID


class Steps(Protocol):
    """Rows of unfinished outputs. At first there is one for each source, and it ends in padding."""

    def advance(self, parents: Tensor, tokens: Tensor) -> Tensor:
        """Make the rows anew, each from a parent (ascending) and a token; give the next logits."""


class Writer(Protocol):
    def begin(self, sources: Sequence[list[int]]) -> Steps:
        """Encode sources that share their task."""


class Written(NamedTuple):
    tokens: list[int]  # with the end token, unless the limit came first
    log_probability: float


Write = Callable[[Sequence[list[int]], Sequence[int]], list[Written]]  # sources, and their limits


@torch.no_grad()
def write_greedily(
    writer: Writer, sources: Sequence[list[int]], limits: Sequence[int]
) -> list[Written]:
    """The likeliest token at each step, up to each source's own limit."""
    if not sources:
        return []
    steps = writer.begin(sources)
    outputs: list[list[int]] = [[] for _ in sources]
    scores = [0.0] * len(sources)
    live = parents = list(range(len(sources)))
    tokens = [PAD_ID] * len(sources)
    while live:
        logits = steps.advance(torch.tensor(parents), torch.tensor(tokens))
        gains, best = logits.float().log_softmax(-1).max(-1)
        for source, gain, token in zip(live, gains.tolist(), best.tolist(), strict=True):
            outputs[source].append(token)
            scores[source] += gain
        parents = [
            row
            for row, source in enumerate(live)
            if outputs[source][-1] != END_ID and len(outputs[source]) < limits[source]
        ]
        live = [live[row] for row in parents]
        tokens = [outputs[source][-1] for source in live]
    return list(map(Written, outputs, scores))
