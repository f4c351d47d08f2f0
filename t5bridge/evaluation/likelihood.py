"""The loss on held-out text, for tasks that have no single right output."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from t5bridge.models.base import load_model
from t5bridge.models.packed_t5 import PackedT5
from t5bridge.models.packing import Tokens, pack
from t5bridge.processes import map_shared
from t5bridge.registry.examples import Example
from t5bridge.registry.task import Task
from t5bridge.training.batches import tokenise
from t5bridge.training.objectives import OBJECTIVES


def mean_loss(folder: Path, task: Task, examples: Sequence[Example], max_tokens: int) -> float:
    """In nats per target token, over the whole vocabulary. The noise is the same every time."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    model = load_model(folder)
    network = PackedT5(model, torch.zeros(model.config.vocab_size, dtype=torch.bool))
    tokens = [tokenise(task, example, tokenizer) for example in examples]
    lessons = OBJECTIVES[task.objective](tokens, tokenizer, max_tokens, np.random.default_rng(0))

    @torch.inference_mode()
    def losses(share: Sequence[Tokens]) -> list[float]:
        return [network(pack([lesson], model.device)).sum().item() for lesson in share]

    return sum(map_shared(losses, lessons)) / sum(lesson.target_count for lesson in lessons)
