"""DualTKB's own networks: one encoder, a decoder for sentences and a decoder for paths.

The first token of a source is its task's prefix. It picks the decoder and starts it; the encoder
never sees it, so a sentence is encoded alike whatever is to be written.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from t5bridge.models import small_parts as parts
from t5bridge.models.packed_t5 import Shortlist
from t5bridge.models.packing import Grid, PackedBatch
from t5bridge.models.vocabulary import PAD_ID
from t5bridge.schema import Strict
from t5bridge.settings import Network


class Blueprint(Strict):
    """The `config.json` of a small network."""

    network: Network
    pieces: int
    path_prefixes: tuple[int, ...]  # any other prefix asks for a sentence
    bert: dict[str, Any] = {}


class _Side(nn.Module):
    """A decoder with its own embeddings and output layer."""

    def __init__(self, shape: Network, pieces: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(pieces, shape.width)
        self.decoder = (
            parts.TransformerDecoder(shape.width, shape.layers, shape.heads)
            if shape.kind == "trans-trans"
            else parts.GruDecoder(shape.width, shape.layers)
        )
        self.head = nn.Linear(shape.width, pieces)


class _Steps:
    """As `stepping.Steps`. With a shortlist, tokens and logits are numbered within it."""

    def __init__(
        self, side: _Side, past: parts.Past, prefixes: Tensor, shortlist: Shortlist | None = None
    ) -> None:
        self._decoder, self._past = side.decoder, past
        self._opening: Tensor | None = side.embedding(prefixes)
        tables: list[Tensor] = [side.embedding.weight, side.head.weight, side.head.bias]
        if shortlist:
            tables = [table[shortlist.ids] for table in tables]
            tables[2] = tables[2] + shortlist.log_weights
        self._embedding, *self._head = tables

    def advance(self, parents: Tensor, tokens: Tensor) -> Tensor:
        parents = parents.to(self._embedding.device)
        if self._opening is None:
            inputs = functional.embedding(tokens.to(parents.device), self._embedding)
        else:
            inputs, self._opening = self._opening[parents], None
        past = [tensor.index_select(0, parents) for tensor in self._past]
        states, self._past = self._decoder(inputs, past)
        return functional.linear(states, *self._head)


class SmallNetwork(nn.Module):
    def __init__(self, blueprint: Blueprint, dropout: float = 0.0) -> None:
        super().__init__()
        shape, pieces = blueprint.network, blueprint.pieces
        encoders: dict[str, Callable[[], nn.Module]] = {
            "gru-gru": lambda: parts.GruEncoder(pieces, shape.width, shape.layers),
            "bert-gru": lambda: parts.BertEncoder(blueprint.bert, shape.width),
            "trans-trans": lambda: parts.TransformerEncoder(
                pieces, shape.width, shape.layers, shape.heads
            ),
        }
        self.blueprint = blueprint
        self.encoder = encoders[shape.kind]()
        self.dropout = nn.Dropout(dropout)
        self.sentences, self.paths = _Side(shape, pieces), _Side(shape, pieces)

    def forward(self, batch: PackedBatch, shortlist: Shortlist | None = None) -> Tensor:
        """The negative log-likelihood of each target token, under partial teacher forcing."""
        sources = batch.source.split(_owners(batch.by_source).bincount().tolist())
        prefixes, memory, padding = self._encode(sources)
        lengths = _owners(batch.by_target).bincount()
        starts = lengths.cumsum(0) - lengths
        owners = _owners(batch.targets_by_source)[starts]
        labels = torch.searchsorted(shortlist.ids, batch.target) if shortlist else batch.target
        wants_path = torch.isin(prefixes, prefixes.new_tensor(self.blueprint.path_prefixes))

        losses = torch.zeros(len(labels), device=labels.device)
        for side, chosen in (
            (self.sentences, ~wants_path[owners]),
            (self.paths, wants_path[owners]),
        ):
            if not chosen.any():  # every weight needs a gradient, for processes to exchange
                losses = losses + 0 * sum(weight.flatten()[0] for weight in side.parameters())
                continue
            steps = _Steps(side, side.decoder.start(memory, padding), prefixes, shortlist)
            parents, places, left = owners[chosen], starts[chosen], lengths[chosen]
            tokens = torch.zeros_like(parents)
            while len(parents):
                logits, truth = steps.advance(parents, tokens).float(), labels[places]
                step = functional.cross_entropy(logits, truth, reduction="none")
                losses = losses.index_put((places,), step)
                forced = torch.rand_like(step) < self.blueprint.network.teacher_forcing
                parents = (left > 1).nonzero().flatten()
                tokens = truth.where(forced, logits.argmax(-1))[parents]
                places, left = places[parents] + 1, left[parents] - 1
        return losses

    def begin(self, sources: Sequence[list[int]]) -> _Steps:
        device = self.paths.head.weight.device
        prefixes, memory, padding = self._encode([torch.tensor(s, device=device) for s in sources])
        side = self.paths if sources[0][0] in self.blueprint.path_prefixes else self.sentences
        return _Steps(side, side.decoder.start(memory, padding), prefixes)

    def as_saved(self, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return dict(weights)

    def _encode(self, sources: Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        tokens = pad_sequence(list(sources), batch_first=True, padding_value=PAD_ID)
        prefixes, padding = tokens[:, 0].clone(), tokens == PAD_ID
        tokens[:, 0] = PAD_ID  # whose row in BERT is that of [CLS]
        return prefixes, self.dropout(self.encoder(tokens, padding)), padding


def _owners(grid: Grid) -> Tensor:
    """The sequence of each packed token."""
    return grid.owners.flatten()[grid.cells]
