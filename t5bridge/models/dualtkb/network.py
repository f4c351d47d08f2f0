"""DualTKB's own networks: one encoder, a decoder for sentences and a decoder for paths.

The first token of a source is its task's prefix. It picks the decoder and starts it; the encoder
never sees it, so a sentence is encoded alike whatever is to be written.

The paper is silent on embeddings. Here one table serves all parts and the output layers, without
which a small budget does not even teach copying.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from t5bridge.config.settings import Network
from t5bridge.config.validation import Strict
from t5bridge.models.dualtkb import layers as parts
from t5bridge.models.dualtkb.writing import Encoded, Side, SideSteps, Targets, embed, partly_forced
from t5bridge.models.packing import Grid, PackedBatch
from t5bridge.models.t5.packed import Shortlist
from t5bridge.models.vocabulary.tokenizer import PAD_ID

_GROUP_TOKENS = 1024  # on a CPU; larger groups lose more to padding than they save in calls

_Rows = list[int] | slice
_Logits = Iterator[tuple[Tensor, Tensor]]  # places among the packed target tokens, and theirs


class DualConfig(Strict):
    """The `config.json` of a small network."""

    network: Network
    pieces: int
    path_prefixes: tuple[int, ...]  # any other prefix asks for a sentence
    anchors: tuple[int, ...] = ()  # as in `partly_forced`
    bert: dict[str, Any] = {}


class DualNetwork(nn.Module):
    """One encoder, with a decoder for sentences and one for paths."""

    def __init__(self, blueprint: DualConfig, dropout: float = 0.0) -> None:
        super().__init__()
        shape, pieces = blueprint.network, blueprint.pieces
        encoders: dict[str, Callable[[], nn.Module]] = {
            "gru-gru": lambda: parts.GruEncoder(shape.width, shape.layers),
            "bert-gru": lambda: parts.BertEncoder(blueprint.bert, shape.width, shape.freeze_bert),
            "trans-trans": lambda: parts.TransformerEncoder(shape.width, shape.layers, shape.heads),
        }
        self.blueprint = blueprint
        self.table = nn.Parameter(torch.randn(pieces, shape.width) * shape.width**-0.5)
        self.encoder = encoders[shape.kind]()
        self.dropout = nn.Dropout(dropout)
        self.sentences, self.paths = Side(shape, pieces), Side(shape, pieces)

    def forward(self, batch: PackedBatch, shortlist: Shortlist | None = None) -> Tensor:
        """The negative log-likelihood of each target token."""
        sources = _padded(batch.source.split(_owners(batch.by_source).bincount().tolist()))
        lengths = _owners(batch.by_target).bincount()
        starts = lengths.cumsum(0) - lengths
        targets = Targets(_owners(batch.targets_by_source)[starts], starts, lengths)
        wants_path = self._wants_path(sources)[targets.owners]
        shortlist = shortlist or Shortlist(
            torch.arange(len(self.table), device=starts.device), self.table.new_zeros(())
        )
        labels = torch.searchsorted(shortlist.ids, batch.target)

        losses, sides = self.table.new_zeros(len(labels)), {}
        for side, chosen in (self.sentences, ~wants_path), (self.paths, wants_path):
            if chosen.any():
                sides[side] = targets.at(chosen)
            else:  # every weight needs a gradient, for processes to exchange
                losses = losses + 0 * sum(weight.flatten()[0] for weight in side.parameters())
        write = self._at_once if self.blueprint.network.teacher_forcing == 1 else self._in_steps
        for places, logits in write(sources, labels, sides, shortlist):
            own = functional.cross_entropy(logits.float(), labels[places], reduction="none")
            losses = losses.index_put((places,), own)
        return losses

    def begin(self, sources: Sequence[list[int]], pieces: _Rows = slice(None)) -> SideSteps:
        tokens = _padded([torch.tensor(ids, device=self.table.device) for ids in sources])
        side = self.paths if self._wants_path(tokens)[0] else self.sentences
        source = self._encode(tokens, partial(embed, table=self.table))
        return SideSteps(side, source, self.table[pieces], side.bias[pieces])

    def as_saved(self, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        return dict(weights)

    def _in_steps(
        self, sources: Tensor, labels: Tensor, sides: Mapping[Side, Targets], shortlist: Shortlist
    ) -> _Logits:
        ids, log_weights = shortlist
        source, table = self._encode(sources, partial(embed, table=self.table)), self.table[ids]
        is_anchor = torch.isin(ids, ids.new_tensor(self.blueprint.anchors))
        forcing = self.blueprint.network.teacher_forcing
        for side, targets in sides.items():
            steps = SideSteps(side, source, table, side.bias[ids] + log_weights)
            yield from partly_forced(steps, targets, labels, forcing, is_anchor)

    def _at_once(
        self, sources: Tensor, labels: Tensor, sides: Mapping[Side, Targets], shortlist: Shortlist
    ) -> _Logits:
        """Under full teacher forcing, no step need wait for the output of the one before."""
        ids, log_weights = shortlist
        truth, widths = ids[labels], (sources != PAD_ID).sum(1)
        # Each look-up in the whole table would cost a gradient of its size.
        read = torch.cat([ids, sources.flatten(), ids.new_tensor([PAD_ID])]).unique()
        rows = functional.embedding(read, self.table)
        table = functional.embedding(torch.searchsorted(read, ids), rows)

        def look_up(tokens: Tensor) -> Tensor:
            return embed(torch.searchsorted(read, tokens.contiguous()), rows)

        def decode(side: Side, targets: Targets) -> tuple[Tensor, Tensor]:
            columns = torch.arange(int(targets.lengths.max()), device=ids.device)
            is_token = columns < targets.lengths[:, None]
            places = (targets.starts[:, None] + columns) * is_token
            tokens = sources[targets.owners, : int(widths[targets.owners].max())]
            # Only BERT and the output layer are large enough to gain from bf16.
            in_float32 = torch.autocast(ids.device.type, enabled=False)
            with nullcontext() if self.blueprint.bert else in_float32:
                openings, memory, padding = self._encode(tokens, look_up)
            with in_float32:
                inputs = torch.cat([openings[:, None], look_up(truth[places[:, :-1]])], 1)
                states = side.decoder.at_once(inputs, memory.float(), padding)
            return places[is_token], states[is_token]

        for side, targets in sides.items():
            groups = _alike_in_size(widths[targets.owners] + targets.lengths)
            places, states = zip(*(decode(side, targets.at(g)) for g in groups), strict=True)
            bias = side.bias[ids] + log_weights
            yield torch.cat(places), functional.linear(torch.cat(states), table, bias)

    def _wants_path(self, sources: Tensor) -> Tensor:
        return torch.isin(sources[:, 0], sources.new_tensor(self.blueprint.path_prefixes))

    def _encode(self, sources: Tensor, look_up: Callable[[Tensor], Tensor]) -> Encoded:
        tokens, padding = sources.clone(), sources == PAD_ID
        tokens[:, 0] = PAD_ID  # whose row in BERT is that of [CLS]
        inputs = tokens if self.blueprint.bert else look_up(tokens)
        return Encoded(look_up(sources[:, 0]), self.dropout(self.encoder(inputs, padding)), padding)


class Narrowed(NamedTuple):
    """A network that writes only `pieces`, numbered by their places. Scoring the whole vocabulary
    would take many times as long as all its layers."""

    network: DualNetwork
    pieces: list[int]  # ascending from the padding and the end, which thus keep their numbers

    def begin(self, sources: Sequence[list[int]]) -> SideSteps:
        return self.network.begin(sources, self.pieces)


def _padded(sequences: Sequence[Tensor]) -> Tensor:
    return pad_sequence(list(sequences), batch_first=True, padding_value=PAD_ID)


def _alike_in_size(sizes: Tensor) -> Iterator[Tensor]:
    """Groups of rows that need little padding. A GPU does better with a single one."""
    order = sizes.argsort(descending=True, stable=True)
    while len(order):
        count = len(order) if sizes.is_cuda else max(1, _GROUP_TOKENS // int(sizes[order[0]]))
        group, order = order[:count], order[count:]
        yield group


def _owners(grid: Grid) -> Tensor:
    """The sequence of each packed token."""
    return grid.owners.flatten()[grid.cells]
