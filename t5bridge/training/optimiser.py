"""AdamW with a rate for each tensor. T5's tensors differ in size a thousandfold."""

from collections.abc import Mapping

import torch
from torch import nn

from t5bridge.settings import Learning


def peak_rates(network: nn.Module, learning: Learning) -> dict[str, float]:
    """Each tensor's rate, in proportion to its root mean square at the start of the run."""
    rates = {}
    for name, weight in network.named_parameters():
        # Rounded, since the sum's last digits depend on the number of threads.
        size = float(f"{weight.detach().square().mean().sqrt():.2e}")
        boost = learning.new_row_boost if name.endswith(".learned") else 1.0
        rates[name] = learning.rate * boost * max(size, 1e-3)
    return rates


def make_optimiser(network: nn.Module, rates: Mapping[str, float]) -> torch.optim.Optimizer:
    groups = [
        {"params": [network.get_parameter(name)], "name": name, "peak": rate}
        for name, rate in rates.items()
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.0, fused=True)


def schedule(step: int, spent: float, learning: Learning) -> float:
    """The share of the peak rate: up during the warm-up, and down to zero over the budget."""
    return min(1.0, (step + 1) / learning.warmup_steps) * (1.0 - spent)
