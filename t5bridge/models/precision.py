"""Which precisions pay on this machine."""

import torch


def has_fast_bf16(on_gpu: bool) -> bool:
    """Emulated bf16 is slower than fp32. fp16 is never an option: T5 overflows in it."""
    if on_gpu:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


def has_fast_int8() -> bool:
    """On a CPU. oneDNN has fast kernels for x86, from AVX2 on."""
    return torch.backends.mkldnn.is_available() and bool(torch.cpu.get_capabilities().get("avx2"))
