"""Known names, found again when a model nearly spells them."""

import re
from collections.abc import Mapping
from functools import cached_property

from anyascii import anyascii
from rapidfuzz import fuzz, process

from t5bridge.inference.evidence import is_value, without_qualifier

_WORD = re.compile(r"\d+(?:\.\d+)*|[a-z+#]+")
_LEAST_LIKENESS = 90


class Lexicon:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` leads from each plain wording to what is returned for it."""
        self._names = names

    def find(self, name: str, misspelt: bool = True) -> str | None:
        """Case, accents, punctuation and a `(qualifier)` never matter; with `misspelt`, nor do
        a few letters of the longer words. Numbers and dates match only as they are."""
        if name in self._names or is_value(name):
            return self._names.get(name)
        words = _words(name)
        key = "".join(words)
        if key in self._by_key or not misspelt:
            return self._names[self._by_key[key]] if key in self._by_key else None
        close = process.extract(key, self._keys, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS)
        for known in (self._by_key[other] for other, _, _ in close):
            if _telling(_words(known)) == _telling(words):
                return self._names[known]
        return None

    @cached_property
    def _by_key(self) -> dict[str, str]:
        # Where names share a key, the shortest wins: it is the one without a qualifier.
        longest_first = sorted(self._names, key=len, reverse=True)
        return {key: name for name in longest_first if (key := "".join(_words(name)))}

    @cached_property
    def _keys(self) -> list[str]:
        return list(self._by_key)


def _words(name: str) -> list[str]:
    return _WORD.findall(anyascii(without_qualifier(name)).lower().removeprefix("the "))


def _telling(words: list[str]) -> list[str]:
    """Where one letter makes another name: Apollo 12, Henry VII, Serie C."""
    return [word for word in words if len(word) < 4 or word[0].isdigit()]
