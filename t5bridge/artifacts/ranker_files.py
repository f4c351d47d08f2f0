"""The folder of a bundle's link ranker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from t5bridge.artifacts.records import Records
from t5bridge.errors import InputError

_ARRAYS = "arrays.safetensors"


class RankerTexts(NamedTuple):
    """What a ranker holds as text, beside the bundle's graph."""

    relations: Sequence[str]
    sentences: Sequence[str]  # of the training data, that mention a node
    lexicon: Sequence[str]  # the encoder's words


@dataclass(frozen=True)
class RankerFiles:
    """The folder exists only when the ranker is whole. Its blend is added after training."""

    folder: Path

    @classmethod
    def of(cls, bundle: Path) -> Self:
        return cls(bundle / "ranker")

    def arrays(self) -> dict[str, np.ndarray]:
        try:
            return load_file(self.folder / _ARRAYS)
        except (OSError, SafetensorError) as error:
            raise InputError(f"{self.folder / _ARRAYS} cannot be read: {error}") from error

    @cached_property
    def texts(self) -> RankerTexts:
        return RankerTexts(**self._records.read("texts"))

    @property
    def blend(self) -> float:
        """What the model's likelihood counts for beside the ranker's own."""
        return self._records.read("blend") if "blend" in self._records else 0.0

    @property
    def origin(self) -> Any:
        """What it was learned with, or None if there is no ranker."""
        return self._records.read("origin") if "origin" in self._records else None

    def write(self, arrays: Mapping[str, np.ndarray], texts: RankerTexts) -> None:
        self._records.write("texts", texts._asdict(), indent=None)
        save_file({k: np.ascontiguousarray(a) for k, a in arrays.items()}, self.folder / _ARRAYS)

    def write_blend(self, weight: float) -> None:
        self._records.write("blend", weight)

    def write_origin(self, origin: Any) -> None:
        self._records.write("origin", origin)

    @property
    def _records(self) -> Records:
        return Records(self.folder)
