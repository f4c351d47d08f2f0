"""What the training of the ranker's networks has in common."""

from collections.abc import Callable, Mapping

import numpy as np
import torch

Tensors = dict[str, torch.Tensor]

_WARMUP = 0.05  # of the steps


def random_matrix(
    chance: np.random.Generator, rows: int, columns: int, gain: float = 1
) -> np.ndarray:
    return chance.normal(0, gain / rows**0.5, (rows, columns)).astype(np.float32)


def descend(
    weights: Mapping[str, np.ndarray],
    loss: Callable[[Tensors], torch.Tensor],
    steps: int,
    rate: float,
    decay: float,
    boosts: Mapping[str, float],
) -> dict[str, np.ndarray]:
    """New weights, by AdamW with a rate that falls to zero. Some have it times their boost."""
    tensors = {name: torch.tensor(array, requires_grad=True) for name, array in weights.items()}
    groups = [{"params": [t], "lr": rate * boosts.get(name, 1)} for name, t in tensors.items()]
    optimiser = torch.optim.AdamW(groups, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARMUP * steps), 1 - step / steps)
    )
    for _ in range(steps):
        optimiser.zero_grad()
        loss(tensors).backward()
        optimiser.step()
        schedule.step()
    return {name: tensor.detach().numpy() for name, tensor in tensors.items()}
