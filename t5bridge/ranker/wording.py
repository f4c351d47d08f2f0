"""Which nodes a name or a sentence mentions, whatever its case, articles and endings."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import chain
from typing import Literal

import numpy as np

from t5bridge.ranker.sparse import ranges
from t5bridge.triples.linearisation import entity_key

Key = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
_ARTICLES = ("a", "an", "the")
_LONGEST_MENTION = 6  # words
_SIDES: tuple[Literal["left", "right"], ...] = "left", "right"


def words_of(text: str) -> list[str]:
    return _WORD.findall(entity_key(text))


def key_of(text: str) -> Key:
    return tuple(_stem(word) for word in words_of(text) if word not in _ARTICLES)


class Texts:
    """Names or sentences, to be searched for one phrase."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    def mentioning(self, phrase: Key) -> list[int]:
        if not phrase:
            return []
        rarest = max(phrase, key=len)
        likely = (at for at, text in enumerate(self._folded) if rarest in text)
        return [at for at in likely if phrase in _phrases(key_of(self._texts[at]))]

    @cached_property
    def _folded(self) -> list[str]:
        return [text.casefold() for text in self._texts]


def hash_of(key: Key) -> int:
    return int.from_bytes(blake2b(" ".join(key).encode(), digest_size=8).digest(), signed=True)


def mentions(texts: Iterable[str], hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a text's number and that of a name in it. The names come as `hash_of` their keys."""
    phrases = [sorted(map(hash_of, _phrases(key_of(text)))) for text in texts]
    wanted, order = np.fromiter(chain(*phrases), np.int64), np.argsort(hashes, kind="stable")
    first, last = (hashes.searchsorted(wanted, side, order) for side in _SIDES)
    owners, places = ranges(first, last - first)
    return np.repeat(np.arange(len(phrases)), list(map(len, phrases)))[owners], order[places]


def _phrases(key: Key) -> set[Key]:
    return {
        key[start:end]
        for start in range(len(key))
        for end in range(start + 1, min(start + _LONGEST_MENTION, len(key)) + 1)
    }


@lru_cache(2**16)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)
