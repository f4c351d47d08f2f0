"""Choosing the device and precision, and spreading a network over processes."""

import logging
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from accelerate import Accelerator, DistributedType, InitProcessGroupKwargs
from accelerate.state import AcceleratorState
from torch import nn
from torch.distributed.device_mesh import init_device_mesh

from t5bridge.config.settings import Hardware
from t5bridge.models.precision import has_fast_bf16, has_fast_int8
from t5bridge.models.t5.packed import Stack
from t5bridge.system.distributed import TIMEOUT, is_alone

logger = logging.getLogger(__name__)


class Machine:
    """The processes of one training command, through accelerate."""

    def __init__(self, hardware: Hardware) -> None:
        on_gpu = hardware.device == "auto" and torch.cuda.is_available()
        self.precision = _precision(hardware, on_gpu)
        self.frozen_dtype = torch.bfloat16 if self.precision == "bf16" else torch.float32
        if hardware.precision == "auto" and not on_gpu and has_fast_int8():
            self.frozen_dtype = torch.int8
        if is_alone():
            # accelerate keeps the first device it was given; a program may train more than once.
            AcceleratorState._reset_state(reset_partial_state=True)
        self.accelerator = Accelerator(
            cpu=not on_gpu,
            mixed_precision="no",  # `autocast` alone decides, whatever the launcher exports
            kwargs_handlers=[InitProcessGroupKwargs(timeout=TIMEOUT)],
        )
        if hardware.threads:
            torch.set_num_threads(hardware.threads)
        self.threads = torch.get_num_threads()
        self.device: torch.device = self.accelerator.device
        self.count: int = self.accelerator.num_processes
        self.index: int = self.accelerator.process_index
        asked_by_launcher = self.accelerator.distributed_type == DistributedType.FSDP
        self._sharded = self.count > 1 and (hardware.fsdp or asked_by_launcher)

    def __str__(self) -> str:
        on_gpu = self.device.type == "cuda"
        name = torch.cuda.get_device_name(self.device) if on_gpu else _processor()
        sharing = f", {self.count} processes ({'FSDP' if self._sharded else 'DDP'})"
        return (
            f"{name}, {self.precision}, {self.threads} thread(s){sharing if self.count > 1 else ''}"
        )

    @property
    def can_decode_on_gpu(self) -> bool:
        """A second copy of the model fits where its gradients were, unless it had to be sharded."""
        return self.device.type == "cuda" and not self._sharded

    def spread(self, network: nn.Module) -> nn.Module:
        """Replicate the network on each process or, with FSDP, shard its blocks among them."""
        if not self._sharded:
            return self.accelerator.prepare_model(network)
        from torch.distributed.fsdp import fully_shard

        # Not accelerate's FSDP plugin, which needs GPUs; this runs, and is tested, on CPUs too.
        mesh = init_device_mesh(self.device.type, (self.count,))
        # Only torch.compile reads this, and torch's caches would keep the group past its end.
        getattr(mesh, "_pg_registry", {}).clear()
        # A stack's first block stays with the root, since every block uses its position bias.
        stacks = (module for module in network.modules() if isinstance(module, Stack))
        for module in [*(block for stack in stacks for block in stack.block[1:]), network]:
            fully_shard(module, mesh=mesh)
        return network

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bf16")

    @contextmanager
    def accumulating(self, network: nn.Module, is_last: bool) -> Iterator[None]:
        """Exchange gradients only after a step's last pass."""
        if is_last or self._sharded:
            yield
        else:
            with self.accelerator.no_sync(network):
                yield

    def total(self, *values: float) -> list[float]:
        """Each value summed over all processes."""
        local = torch.tensor(values, dtype=torch.float64, device=self.device)
        return self.accelerator.reduce(local, "sum").tolist()


def _precision(hardware: Hardware, on_gpu: bool) -> str:
    """The setting, or else the launcher's. That is `no` by default, so only bf16 is a wish."""
    launched = os.environ.get("ACCELERATE_MIXED_PRECISION", "no").lower()
    if launched not in ("no", "bf16"):
        logger.warning("The launcher's precision %s is not used: T5 overflows in it.", launched)
    if hardware.precision != "auto":
        return hardware.precision
    return "bf16" if launched == "bf16" or has_fast_bf16(on_gpu) else "fp32"


def _processor() -> str:
    return torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
