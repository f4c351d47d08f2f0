"""Products with a frozen weight in 8-bit integers, which an x86 processor takes twice as fast.

The gradient goes back through such a product too, as in SwitchBack (Wortsman et al., 2023).
"""

from typing import Any

import torch
from torch import Tensor

from t5bridge.models.int8 import TINY, quantise

_ZERO = 128  # oneDNN is fast for unsigned inputs alone


class _Matrix:
    """`states @ weight.T`, with a unit for each row of either."""

    def __init__(self, weight: Tensor) -> None:
        integers, self._units = map(torch.from_numpy, quantise(weight.contiguous().numpy()))
        self._packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)

    def times(self, states: Tensor) -> Tensor:
        # Not 127, as bf16 may round a quotient up.
        units = states.abs().amax(1, keepdim=True).div_(126).clamp_(float(TINY))
        integers = (states / units).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(_ZERO)
        products = torch.ops.onednn.qlinear_pointwise(
            *(integers, 1.0, _ZERO, self._packed, self._units, self._zeros),
            *(None, 1.0, 0, states.dtype, "none", [], ""),  # no bias, rescaling or activation
        )
        return products.mul_(units)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, forth: _Matrix, back: _Matrix) -> Tensor:
        context.back = back
        return forth.times(states)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.back.times(gradient), None, None


class FrozenInt8:
    """A linear layer without a bias, for rows of states on a CPU."""

    def __init__(self, weight: Tensor) -> None:
        self._forth, self._back = _Matrix(weight), _Matrix(weight.T)

    def __call__(self, states: Tensor) -> Tensor:
        return _Product.apply(states, self._forth, self._back)
