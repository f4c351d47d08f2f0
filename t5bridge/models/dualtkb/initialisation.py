"""A small network before its first step, with BERT's tokenizer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers import AddedToken, Tokenizer, decoders, models, processors
from torch import Tensor
from torch.nn import functional

from t5bridge.artifacts.bundle import WEIGHTS
from t5bridge.config.settings import Network
from t5bridge.errors import InputError
from t5bridge.models.bert import load_bert, load_bert_tokenizer
from t5bridge.models.dualtkb.layers import BertEncoder, TransformerDecoder
from t5bridge.models.dualtkb.network import DualConfig, DualNetwork
from t5bridge.models.saving import save_tensors
from t5bridge.models.vocabulary.tokenizer import END, END_ID, PAD
from t5bridge.system.files import atomic
from t5bridge.tasks.task import Task
from t5bridge.triples.markup import MASK, ROLE_MARKS


def write_dual_network(folder: Path, shape: Network, tasks: Sequence[Task], seed: int) -> None:
    sides = _sides(tasks)
    theirs = load_bert_tokenizer(shape.bert)
    # Each of our marks, with the piece of BERT's that it stands for.
    marks = {PAD: theirs.cls_token, END: theirs.sep_token, MASK: theirs.mask_token}
    marks |= dict.fromkeys(ROLE_MARKS, theirs.sep_token) | dict.fromkeys(sides, theirs.cls_token)
    rows = dict(sorted(theirs.get_vocab().items(), key=lambda pair: pair[1]))
    rows = {mark: rows[piece] for mark, piece in marks.items()} | rows
    tokenizer = _tokenizer(theirs, list(rows), list(marks))

    is_encoder = shape.kind == "bert-gru"
    bert = _bert(shape, list(rows.values())) if is_encoder or shape.bert_embeddings else None
    blueprint = DualConfig(
        network=shape,
        pieces=len(rows),
        path_prefixes=tuple(list(marks).index(p) for p, is_path in sides.items() if is_path),
        anchors=tuple(map(list(marks).index, (END, *ROLE_MARKS))) if shape.force_marks else (),
        bert=bert.config.to_diff_dict() if bert and is_encoder else {},
    )
    torch.manual_seed(seed)
    network = DualNetwork(blueprint)
    if isinstance(network.encoder, BertEncoder) and bert:
        network.encoder.pretrained = bert
    if bert and shape.bert_embeddings:
        _adopt_embeddings(network, bert.get_input_embeddings().weight, len(marks))
    for module in network.modules():
        if isinstance(module, TransformerDecoder):
            module.begin_as_copier()
    with atomic(folder) as draft:
        save_tensors(dict(network.named_parameters()), draft / WEIGHTS)
        tokenizer.save(str(draft / "tokenizer.json"))
        (draft / "config.json").write_text(blueprint.model_dump_json(indent=1), encoding="utf-8")


def _bert(shape: Network, rows: list[int]) -> Any:
    """With as many layers as are used, and its embeddings in the order of our pieces."""
    bert = load_bert(shape.bert)
    config, table = bert.config, bert.get_input_embeddings().weight
    if (depth := shape.bert_layers or config.num_hidden_layers) > config.num_hidden_layers:
        raise InputError(f"network.bert_layers: {shape.bert} has only {config.num_hidden_layers}")
    bert.encoder.layer, table.data = bert.encoder.layer[:depth], table.data[rows]
    config.num_hidden_layers, config.vocab_size = depth, len(rows)
    if shape.freeze_bert:
        config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.0
    return bert


@torch.no_grad()
def _adopt_embeddings(network: DualNetwork, theirs: Tensor, marks: int) -> None:
    """Each piece starts as the principal components of BERT's embedding of it.

    The marks keep their random rows, since BERT has one piece for several of them.
    """
    centred = functional.normalize(theirs[marks:] - theirs[marks:].mean(0))
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, : network.table.shape[1]]
    network.table[marks:, : axes.shape[1]] = centred @ axes
    network.table[marks:] = functional.normalize(network.table[marks:])
    if isinstance(network.encoder, BertEncoder):  # so that a piece's state resembles its row
        network.encoder.narrow.weight[: axes.shape[1]] = axes.T


def _sides(tasks: Sequence[Task]) -> dict[str, bool]:
    """Whether each prefix asks for the decoder of paths."""
    sides: dict[str, bool] = {}
    for task in (*tasks, *(task.first_pass for task in tasks if task.via)):
        is_path = task.job in ("parse", "complete")
        if not task.prefix or sides.setdefault(task.prefix, is_path) != is_path:
            raise InputError(
                f"{task.name} cannot train a network with two decoders: it needs a prefix that "
                "says whether a text or a path is to be written"
            )
    return sides


def _tokenizer(theirs: Any, pieces: list[str], marks: list[str]) -> Tokenizer:
    ids = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token=theirs.unk_token))
    tokenizer.normalizer = theirs.backend_tokenizer.normalizer
    tokenizer.pre_tokenizer = theirs.backend_tokenizer.pre_tokenizer
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"$A {END}", special_tokens=[(END, END_ID)]
    )
    tokenizer.decoder = decoders.WordPiece()
    tokenizer.add_special_tokens([AddedToken(mark, normalized=False) for mark in marks])
    return tokenizer
