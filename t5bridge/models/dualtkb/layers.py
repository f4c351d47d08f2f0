"""The encoders and decoders of DualTKB's own networks. All but BERT read embeddings."""

from typing import Any

import torch
from torch import Tensor, nn

from t5bridge.models.t5.frozen_int8 import FrozenInt8

# Everything that a decoder knows, a row for each output: the source's states, their padding, and
# then its own past.
Past = list[Tensor]

_COPIED = 0.7  # of a source's state, by each layer of a new Transformer decoder


class GruEncoder(nn.Module):
    """The encoder of GRU-GRU."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.gru = nn.GRU(width, width, layers, batch_first=True)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        return states + self.gru(states)[0]  # padding comes last, so it changes nothing


class BertEncoder(nn.Module):
    """The pretrained encoder of BERT-GRU."""

    def __init__(self, config: dict[str, Any], width: int, is_frozen: bool) -> None:
        from transformers import BertConfig, BertModel

        super().__init__()
        self.pretrained = BertModel(BertConfig(**config), add_pooling_layer=False)
        self.pretrained.requires_grad_(not is_frozen)
        self.narrow = nn.Linear(self.pretrained.config.hidden_size, width)

    def forward(self, tokens: Tensor, padding: Tensor) -> Tensor:
        return self.narrow(self.pretrained(tokens, attention_mask=~padding).last_hidden_state)


class TransformerEncoder(nn.Module):
    """The encoder of Trans-Trans."""

    def __init__(self, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, heads, 4 * width, 0, batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        states = states + _positions(states.shape[1], states)
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=padding)
        return self.norm(states)


class GruDecoder(nn.Module):
    """A GRU with dot-product attention over the source."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.cells = nn.ModuleList(nn.GRUCell(width, width) for _ in range(layers))
        self.query = nn.Linear(width, width, bias=False)
        self.blend = nn.Linear(2 * width, width)

    def start(self, memory: Tensor, padding: Tensor) -> Past:
        last = memory[torch.arange(len(memory)), (~padding).sum(1) - 1].tanh()
        return [memory, padding, *(last for _ in self.cells)]

    def forward(self, state: Tensor, past: Past) -> tuple[Tensor, Past]:
        memory, padding, *hidden = past
        for depth, cell in enumerate(self.cells):
            state = hidden[depth] = cell(state, hidden[depth])
        scores = (memory * self.query(state)[:, None]).sum(-1) * state.shape[-1] ** -0.5
        context = (scores.masked_fill(padding, -torch.inf).softmax(-1)[..., None] * memory).sum(1)
        return self._output(state, context), [memory, padding, *hidden]

    def at_once(self, states: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        """Every step of `forward`, where the inputs are known beforehand."""
        first = self.start(memory, padding)[-1].expand(len(self.cells), -1, -1).contiguous()
        weights = tuple(self.cells.parameters())
        states, _ = torch.gru(
            states, first, weights, True, len(self.cells), 0.0, self.training, False, True
        )
        scores = self.query(states) @ memory.mT * states.shape[-1] ** -0.5
        context = scores.masked_fill(padding[:, None], -torch.inf).softmax(-1) @ memory
        return self._output(states, context)

    def _output(self, states: Tensor, context: Tensor) -> Tensor:
        return context + self.blend(torch.cat([states, context], -1))


class TransformerDecoder(nn.Module):
    """A decoder of Trans-Trans."""

    def __init__(self, width: int, layers: int, heads: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.TransformerDecoderLayer(
                width, heads, 4 * width, 0, batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)

    @torch.no_grad()
    def begin_as_copier(self) -> None:
        """Pass on unchanged what is attended to in the source, so only where to look is unknown."""
        layer: Any
        for layer in self.layers:
            attention = layer.multihead_attn
            nn.init.eye_(attention.in_proj_weight.chunk(3)[-1])
            nn.init.eye_(attention.out_proj.weight).mul_(_COPIED)

    def start(self, memory: Tensor, padding: Tensor) -> Past:
        return [memory, padding, *(memory[:, :0] for _ in self.layers)]

    def forward(self, state: Tensor, past: Past) -> tuple[Tensor, Past]:
        memory, padding, *seen = past
        state = (state + _positions(seen[0].shape[1] + 1, state)[-1])[:, None]
        layer: Any
        for depth, layer in enumerate(self.layers):
            newest = layer.norm1(state)
            own = seen[depth] = torch.cat([seen[depth], newest], 1)
            state = state + layer.self_attn(newest, own, own)[0]
            state = state + layer.multihead_attn(layer.norm2(state), memory, memory, padding)[0]
            state = state + layer.linear2(layer.linear1(layer.norm3(state)).relu())
        return self.norm(state[:, 0]), [memory, padding, *seen]

    def at_once(self, states: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        """Every step of `forward`, where the inputs are known beforehand."""
        count = states.shape[1]
        states = states + _positions(count, states)
        later = states.new_ones(count, count, dtype=torch.bool).triu(1)
        for layer in self.layers:
            states = layer(
                states, memory, later, memory_key_padding_mask=padding, tgt_is_causal=True
            )
        return self.norm(states)


class _Int8Linear(nn.Module):
    """A frozen layer, whose weight is kept only to be saved."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias, self._product = layer.weight, layer.bias, FrozenInt8(layer.weight)

    def forward(self, states: Tensor) -> Tensor:
        return self._product(states.flatten(0, 1)).add_(self.bias).unflatten(0, states.shape[:2])


def lower_frozen_bert(network: nn.Module, dtype: torch.dtype) -> None:
    """Hold its linear layers as their products take them."""
    for encoder in (part for part in network.children() if isinstance(part, BertEncoder)):
        for name, layer in list(encoder.named_modules()):
            if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
                lowered = _Int8Linear(layer) if dtype == torch.int8 else layer.to(dtype)
                encoder.set_submodule(name, lowered)


def _positions(count: int, like: Tensor) -> Tensor:
    width = like.shape[-1]
    angles = torch.arange(count)[:, None] * 10_000 ** (-torch.arange(0, width, 2) / width)
    return torch.cat([angles.sin(), angles.cos()], -1)[:, :width].to(like)
