import pytest
import torch

from t5bridge.models.precision import has_fast_int8
from t5bridge.models.t5.frozen_int8 import FrozenInt8


@pytest.mark.skipif(not has_fast_int8(), reason="needs an x86 processor")
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_every_row_and_its_gradient_are_near_the_exact_ones(dtype):
    torch.manual_seed(0)
    sizes = torch.tensor([[1e-6], [1], [1e4], [0]])  # T5's rows differ as much
    weight = torch.randn(48, 64)
    states = (torch.randn(4, 64) * sizes).to(dtype).requires_grad_()
    gradient = (torch.randn(4, 48) * sizes).to(dtype)

    products = FrozenInt8(weight)(states)
    products.backward(gradient)

    for found, exact in (
        (products, states.float() @ weight.T),
        (states.grad, gradient.float() @ weight),
    ):
        assert found.dtype == dtype
        assert ((found - exact).norm(dim=1) <= 0.03 * exact.norm(dim=1)).all()
