"""Lengths of longest common subsequences, between a few texts and very many words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

_BITS = 64
_BLOCK = 2**17  # bytes of state, so that it stays in the processor's cache


def common_lengths(few: Sequence[str], many: Sequence[str]) -> np.ndarray:
    return process.cdist(few, many, scorer=LCSseq.similarity, dtype=np.int32)


class Endings:
    """Words that each end a beginning. It is quickest if they are sorted by their length.

    Hyyrö's bit-parallel algorithm reads the beginning once, and goes on from that state with every
    word. A text is a lane of an array, so one operation serves many texts and words.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words

    def common_lengths(self, pairs: Sequence[tuple[str, str]]) -> list[np.ndarray]:
        """For each text and beginning: the text's length in common with each whole."""
        found: dict[tuple[str, str], np.ndarray] = {}
        for bits, alike in groupby(sorted(set(pairs), key=_lane_bits), _lane_bits):
            own = list(alike)
            rows = self._one_by_one(own) if bits > _BITS else self._in_lanes(own, bits)
            found.update(zip(own, rows, strict=True))
        return [found[pair] for pair in pairs]

    def _one_by_one(self, pairs: Sequence[tuple[str, str]]) -> list[np.ndarray]:
        return [
            common_lengths([text], [beginning + word for word in self._words])[0]
            for text, beginning in pairs
        ]

    def _in_lanes(self, pairs: Sequence[tuple[str, str]], bits: int) -> list[np.ndarray]:
        alphabet, groups = self._spelt
        matches = np.zeros((len(alphabet), len(pairs)), f"uint{bits}")
        first = np.empty(len(pairs), matches.dtype)
        for lane, (text, beginning) in enumerate(pairs):
            places = _places(text)
            for letter in places.keys() & alphabet.keys():
                matches[alphabet[letter], lane] = places[letter]
            state = 2**bits - 1
            for letter in beginning:
                matched = state & places.get(letter, 0)
                state = ((state + matched) | (state ^ matched)) % 2**bits
            first[lane] = state
        size = max(1, _BLOCK // first.nbytes)
        blocks = (group[at : at + size] for group in groups for at in range(0, len(group), size))
        unmatched = [np.bitwise_count(_read(first, matches, block)).T for block in blocks]
        return list(bits - np.ascontiguousarray(np.hstack(unmatched)))

    @cached_property
    def _spelt(self) -> tuple[dict[str, int], list[np.ndarray]]:
        """The words' alphabet, and for each run of equally long words their letters' numbers."""
        letters, numbers = np.unique(
            np.frombuffer("".join(self._words).encode("utf-32-le", "surrogatepass"), np.uint32),
            return_inverse=True,
        )

        def groups() -> Iterator[np.ndarray]:
            start = 0
            for length, alike in groupby(self._words, len):
                count = len(list(alike))
                yield numbers[start : start + count * length].reshape(count, length)
                start += count * length

        return {chr(letter): at for at, letter in enumerate(letters.tolist())}, list(groups())


def _lane_bits(pair: tuple[str, str]) -> int:
    return max(16, 2 ** (len(pair[0]) - 1).bit_length())


def _places(text: str) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, letter in enumerate(text):
        places[letter] = places.get(letter, 0) | 1 << place
    return places


def _read(first: np.ndarray, matches: np.ndarray, words: np.ndarray) -> np.ndarray:
    """The state of each lane after each word. A bit is 0 for each letter in common."""
    state = np.tile(first, (len(words), 1))
    matched, unmatched = np.empty_like(state), np.empty_like(state)
    for letters in words.T:
        matches.take(letters, 0, matched, "clip")
        matched &= state
        np.bitwise_xor(state, matched, unmatched)
        state += matched
        state |= unmatched
    return state
