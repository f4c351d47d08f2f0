"""Training on examples that are made anew as the model improves."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from t5bridge.tasks.sampling import WeightedTask


class Rounds(Protocol):
    """Gives the loop its examples, a round at a time."""

    length: int  # in examples

    def tasks(self, number: int, model: Callable[[], Path]) -> Sequence[WeightedTask]:
        """The same whenever a run asks for that round, counted from 0. `model` writes the weights
        as they now are, and returns their folder. Every process must ask."""
