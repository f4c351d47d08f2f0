"""Greedy search with a network's live weights."""

from collections.abc import Callable, Sequence

import torch

from t5bridge.models.protocols import StepDecoder
from t5bridge.models.vocabulary.tokenizer import END_ID, PAD_ID

Decode = Callable[[Sequence[list[int]], Sequence[int]], list[list[int]]]  # sources, their limits


@torch.no_grad()
def greedy_search(
    network: StepDecoder, sources: Sequence[list[int]], limits: Sequence[int]
) -> list[list[int]]:
    """The likeliest token at each step, up to the end token or to each source's own limit.

    Training needs no probabilities, which cost a small network more than its own layers do.
    """
    outputs: list[list[int]] = [[] for _ in sources]
    if not sources:
        return outputs
    steps, live = network.begin(sources), list(range(len(sources)))
    parents, tokens = torch.tensor(live), torch.full((len(live),), PAD_ID)
    while live:
        tokens = steps.advance(parents, tokens).max(-1).indices.cpu()
        kept = []
        for row, (source, token) in enumerate(zip(live, tokens.tolist(), strict=True)):
            outputs[source].append(token)
            if token != END_ID and len(outputs[source]) < limits[source]:
                kept.append(row)
        parents, tokens, live = torch.tensor(kept), tokens[kept], [live[row] for row in kept]
    return outputs
