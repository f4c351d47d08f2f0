"""The network in a model folder, ready to learn or to write."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

from t5bridge.models.base import load_model
from t5bridge.models.packed_t5 import PackedT5
from t5bridge.models.run_folder import WEIGHTS
from t5bridge.models.small import Blueprint, SmallNetwork
from t5bridge.models.vocabulary import foreign_alphabet, load_tokenizer, pieces_of
from t5bridge.settings import Learning

AnyNetwork = PackedT5 | SmallNetwork


def load_network(
    folder: Path, learning: Learning | None = None, recompute: bool = False
) -> AnyNetwork:
    """Without `learning`, the network is only to be asked."""
    config = json.loads((folder / "config.json").read_bytes())
    dropout = learning.dropout if learning else 0.0
    if "network" in config:
        small = SmallNetwork(Blueprint.checked(config, folder), dropout)
        small.load_state_dict(load_file(folder / WEIGHTS))
        return small.train(learning is not None)
    model = load_model(folder)
    learns: Sequence[bool] = [False] * model.config.vocab_size
    if learning:
        frozen = model.config.pretrained_rows if learning.freeze_old_rows else 0
        pieces = enumerate(pieces_of(load_tokenizer(folder)))
        # An English base has a few Cyrillic pieces, which it knows no better than the new ones.
        learns = [index >= frozen or bool(foreign_alphabet(piece)) for index, piece in pieces]
    return PackedT5(model, torch.tensor(learns), dropout, recompute)
