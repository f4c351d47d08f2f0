"""Settings for the allocators that a training step goes through."""

import ctypes
import gc
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for them
_KEPT_BYTES = 2**31 - 1


@contextmanager
def collection_paused() -> Iterator[None]:
    """Reading a corpus and importing torch make millions of objects that all stay."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def tune_allocators() -> None:
    """A step frees what the next one needs, and memory that is handed back must be faulted in."""
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # torch reads it at its first tensor
    # oneDNN keeps a compiled kernel for each shape, and packed batches never repeat theirs.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")
    if platform.libc_ver()[0] == "glibc":
        for setting in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(setting, _KEPT_BYTES)


def release_freed_memory() -> None:
    """Before other work than a step, whose blocks would not fit the gaps that steps leave."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
