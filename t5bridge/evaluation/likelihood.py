"""The loss on held-out text, for tasks that have no single right output."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from t5bridge.models.networks import load_network
from t5bridge.models.packing import Tokens, pack
from t5bridge.models.stepping import write_greedily
from t5bridge.models.vocabulary import load_tokenizer
from t5bridge.processes import map_shared
from t5bridge.registry.examples import Example
from t5bridge.registry.task import Task
from t5bridge.training.batches import tokenise
from t5bridge.training.objectives import OBJECTIVES, Means


def mean_loss(folder: Path, task: Task, examples: Sequence[Example], max_tokens: int) -> float:
    """In nats per target token, over the whole vocabulary. The noise is the same every time."""
    tokenizer, network = load_tokenizer(folder), load_network(folder)
    tokens = [tokenise(task, example, tokenizer) for example in examples]
    means = Means(tokenizer, max_tokens, np.random.default_rng(0), partial(write_greedily, network))
    lessons = OBJECTIVES[task.objective](task, tokens, means)

    @torch.inference_mode()
    def losses(share: Sequence[Tokens]) -> list[float]:
        return [network(pack([lesson], torch.device("cpu"))).sum().item() for lesson in share]

    return sum(map_shared(losses, lessons)) / sum(lesson.target_count for lesson in lessons)
