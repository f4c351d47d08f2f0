"""Low-rank adapters (LoRA; Hu et al., 2021) on every linear layer of a T5's blocks."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel
from transformers.activations import NewGELUActivation

from t5bridge.models.t5.frozen_int8 import FrozenInt8


class LowRankLinear(nn.Module):
    """A frozen weight, plus `lora_B @ lora_A`. The optimiser and checkpoints see only those two."""

    weight: Tensor

    def __init__(self, weight: Tensor, rank: int, random: torch.Generator) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.register_buffer("weight", weight.detach(), persistent=False)
        self._int8: FrozenInt8 | None = None
        self.lora_A = nn.Parameter(torch.randn(rank, inputs, generator=random) * inputs**-0.5)
        self.lora_B = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:
        low = functional.linear(states, self.lora_A)
        if self._int8:
            frozen = self._int8(states.to(low.dtype))
        else:
            frozen = functional.linear(states, self.weight)
        return frozen.addmm_(low, self.lora_B.to(low.dtype).T)

    def lower(self, dtype: torch.dtype) -> None:
        """Hold the frozen weight as its products take it, and no longer in full."""
        if dtype == torch.int8:
            self._int8, self.weight = FrozenInt8(self.weight), torch.empty(0)
        else:
            self.weight = self.weight.to(dtype)


def add_adapters(model: PreTrainedModel, rank: int) -> None:
    """Freeze the model. Every process makes the same adapters."""
    model.requires_grad_(False)
    random = torch.Generator().manual_seed(0)
    for module in [*model.encoder.modules(), *model.decoder.modules()]:
        for name, child in list(module.named_children()):
            if isinstance(child, nn.Linear):
                setattr(module, name, LowRankLinear(child.weight, rank, random))
            elif isinstance(child, NewGELUActivation):  # the same function, in one pass
                setattr(module, name, nn.GELU(approximate="tanh"))


def lower_frozen_weights(network: nn.Module, dtype: torch.dtype) -> None:
    layers = [module for module in network.modules() if isinstance(module, LowRankLinear)]
    for layer in layers:
        layer.lower(dtype)
    if layers and dtype != torch.float32:
        # Any tensor that is still a view of the base's file keeps all of that in memory.
        for tensor in (*network.parameters(), *network.buffers()):
            tensor.data = tensor.data.clone()
