"""A decoder of a small network, writing a token at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from t5bridge.config.settings import Network
from t5bridge.models.dualtkb.layers import GruDecoder, TransformerDecoder


class Encoded(NamedTuple):
    """Sources as a decoder reads them."""

    openings: Tensor  # the prefixes' embeddings
    memory: Tensor
    padding: Tensor


class Targets(NamedTuple):
    """Some of a batch's targets."""

    owners: Tensor  # the source of each
    starts: Tensor  # among the packed tokens
    lengths: Tensor

    def at(self, rows: Tensor) -> "Targets":
        return Targets(*(column[rows] for column in self))


class Side(nn.Module):
    """A decoder, with its own liking for each piece."""

    def __init__(self, shape: Network, pieces: int) -> None:
        super().__init__()
        self.decoder = (
            TransformerDecoder(shape.width, shape.layers, shape.heads)
            if shape.kind == "trans-trans"
            else GruDecoder(shape.width, shape.layers)
        )
        self.bias = nn.Parameter(torch.zeros(pieces))


class SideSteps:
    """As `protocols.Steps`. Tokens and logits are numbered by the rows of `table`."""

    def __init__(self, side: Side, source: Encoded, table: Tensor, bias: Tensor) -> None:
        self._decoder, self._past = side.decoder, side.decoder.start(source.memory, source.padding)
        self._opening: Tensor | None = source.openings
        self._table, self._bias = table, bias

    def advance(self, parents: Tensor, tokens: Tensor) -> Tensor:
        parents = parents.to(self._table.device)
        if self._opening is None:
            inputs = embed(tokens.to(parents.device), self._table)
        else:
            inputs, self._opening = self._opening[parents], None
        past = [tensor.index_select(0, parents) for tensor in self._past]
        states, self._past = self._decoder(inputs, past)
        return functional.linear(states, self._table, self._bias)


def partly_forced(
    steps: SideSteps, targets: Targets, labels: Tensor, forcing: float, is_anchor: Tensor
) -> Iterator[tuple[Tensor, Tensor]]:
    """Each step's places among the packed tokens, and its logits.

    The decoder is fed its own token unless the truth is forced, but is judged by the truth at the
    same place. If its own node is shorter or longer than the true one, every later mark is out of
    step, and it learns to write marks twice or not at all. So the truth is also forced wherever it
    or the decoder's token is an anchor.
    """
    parents, places, left = targets
    tokens = torch.zeros_like(parents)
    while len(parents):
        logits = steps.advance(parents, tokens).float()
        yield places, logits
        truth, own = labels[places], logits.argmax(-1)
        forced = torch.rand(len(own), device=own.device) < forcing
        parents = (left > 1).nonzero().flatten()
        tokens = truth.where(forced | is_anchor[truth] | is_anchor[own], own)[parents]
        places, left = places[parents] + 1, left[parents] - 1


def embed(tokens: Tensor, table: Tensor) -> Tensor:
    return functional.embedding(tokens, table) * table.shape[1] ** 0.5
