"""Which pieces a step's softmax covers.

Leaving rare pieces out for good would never push them down, and they would surface when the model
decodes over its whole vocabulary. So each step takes a fresh sample of them, weighted to stand for
them all.
"""

import math
from collections.abc import Iterable
from itertools import chain

import numpy as np
import torch

from t5bridge.models.packing import Tokens
from t5bridge.models.t5.packed import Shortlist
from t5bridge.models.vocabulary.tokenizer import END_ID, PAD_ID


class SoftmaxSampler:
    """Chooses the pieces of each step's softmax."""

    def __init__(self, typical: Iterable[Tokens], vocabulary_size: int, pieces: int) -> None:
        """Of the `pieces` beyond a step's own, a third are sampled. The rest are the commonest."""
        self._sampled = math.ceil(pieces / 3)
        written = chain.from_iterable(target for tokens in typical for target in tokens.targets)
        counts = np.bincount(np.fromiter(written, np.int64), minlength=vocabulary_size)
        self._is_common = np.zeros(vocabulary_size, bool)
        self._is_common[np.argsort(-counts, kind="stable")[: pieces - self._sampled]] = True

    def likely(self, sources: Iterable[list[int]]) -> list[int]:
        """The commonest pieces and those of `sources`, in order."""
        own = np.fromiter(chain([PAD_ID, END_ID], *sources), np.int64)
        return np.union1d(np.flatnonzero(self._is_common), own).tolist()

    def sample(
        self, step: Iterable[Tokens], random: np.random.Generator, device: torch.device
    ) -> Shortlist:
        certain = self._is_common.copy()
        for source, targets in step:
            certain[list(chain(source, *targets))] = True  # source pieces are likely rivals
        rest = np.flatnonzero(~certain)
        sampled = random.choice(rest, min(len(rest), self._sampled), replace=False)
        ids = np.union1d(np.flatnonzero(certain), sampled)
        log_weights = np.where(certain[ids], 0, math.log(max(1, len(rest) / self._sampled)))
        return Shortlist(
            torch.tensor(ids, device=device),
            torch.tensor(log_weights, dtype=torch.float32, device=device),
        )
