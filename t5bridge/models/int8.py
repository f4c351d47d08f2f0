"""Weights as 8-bit integers."""

import numpy as np

TINY = np.float32(1e-20)


def quantise(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Signed bytes and a unit for each row, whose products are exact on every processor.

    Without VNNI, x86 adds each two neighbouring products in 16 bits, and saturates. So the unit
    keeps the sum of two neighbours within 128, which even inputs of 255 cannot overflow.
    """
    pairs = weights[:, :-1:2] + weights[:, 1::2]
    peaks = np.maximum(np.abs(weights).max(1), np.abs(pairs).max(1, initial=0))
    units = np.maximum(peaks / 127, TINY)
    return np.rint(weights / units[:, None]).astype(np.int8), units
