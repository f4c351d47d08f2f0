"""BERT, as a tokenizer, an encoder, and a judge of which names mean the same."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers

from t5bridge.errors import InputError
from t5bridge.models.t5.pretrained import loading

_BATCH_SIZE = 64


def load_bert(name: str) -> Any:
    return _load(transformers.BertModel, name, add_pooling_layer=False, dtype=torch.float32)


def load_bert_tokenizer(name: str) -> Any:
    return _load(transformers.BertTokenizer, name)


@torch.inference_mode()
def embed_names(names: Sequence[str], model: str) -> np.ndarray:
    """For each name, the mean of BERT's last states, scaled to length 1."""
    bert, tokenizer = load_bert(model), load_bert_tokenizer(model)
    limit = bert.config.max_position_embeddings
    lengths = tokenizer(list(names), return_length=True).length if names else []
    order = np.argsort(lengths, kind="stable")
    vectors = np.empty((len(names), bert.config.hidden_size), np.float32)
    for start in range(0, len(names), _BATCH_SIZE):
        rows = order[start : start + _BATCH_SIZE]
        batch = tokenizer([names[row] for row in rows], padding=True, return_tensors="pt")
        if batch.input_ids.shape[1] > limit:
            raise InputError(f"a name is longer than the {limit} tokens that {model} reads")
        states = bert(**batch).last_hidden_state * batch.attention_mask[..., None]
        vectors[rows] = torch.nn.functional.normalize(states.sum(1)).numpy()
    return vectors


def _load(kind: Any, name: str, **options: Any) -> Any:
    with loading(name) as found:
        if found == "bert":
            return kind.from_pretrained(name, **options)
    raise InputError(f"{name} is a {found} model, not a BERT")
