"""Names with rare letters, which a model copies badly: simplified going in, mended coming out."""

import re
from collections.abc import Collection

from anyascii import anyascii
from rapidfuzz import fuzz

from t5bridge.models.vocabulary import foreign_alphabet

# Letters with their combining marks. Digits and punctuation stay as they are.
_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e])+")
_LEAST_LIKENESS = 75


class Spelling:
    """One source as the model reads it, and the way back to its own letters."""

    def __init__(self, source: str, familiar: Collection[str]) -> None:
        """`familiar` holds the characters of the training data."""
        self._words = set() if source.isascii() else set(_WORD.findall(source))
        self._stand_ins: dict[str, str] = {}
        rare = sorted(word for word in self._words if not word.isascii())
        for word in rare:
            if any(not letter.isascii() and letter not in familiar for letter in word):
                self._stand_ins[word] = self._stand_in(word)
        # Other words in a foreign alphabet are there to be translated.
        self._names = {word: anyascii(word) for word in rare if not foreign_alphabet(word)}
        self._names |= self._stand_ins
        self.simplified = _WORD.sub(lambda word: self._stand_ins.get(word[0], word[0]), source)

    def restore(self, output: str) -> str:
        return _WORD.sub(lambda word: self._original(word[0]), output) if self._names else output

    def _stand_in(self, word: str) -> str:
        """The word in ASCII letters, and unlike every other word of the source."""
        letters = "".join(filter(str.isalpha, anyascii(word))) or "X"
        if foreign_alphabet(word) and not word.islower():
            letters = letters.capitalize()
        while letters in self._words or letters in self._stand_ins.values():
            letters += "a"
        return letters

    def _original(self, word: str) -> str:
        if word in self._words:
            return word
        letters = anyascii(word)
        # Łódź as Лодзь is a translation, but 東京 by way of its stand-in would be noise.
        names = filter(foreign_alphabet, self._names) if foreign_alphabet(word) else self._names
        likeness, name = max(
            ((_likeness(letters, self._names[name]), name) for name in names), default=(0, word)
        )
        return name if likeness >= _LEAST_LIKENESS else word


def _likeness(word: str, name: str) -> float:
    if word == name:
        return 100
    # Short words resemble each other by chance, and "Icelandic" is no misspelt "Iceland".
    if len(name) < 4 or word[:1].isupper() != name[:1].isupper() or word.startswith(name):
        return 0
    return fuzz.ratio(word, name)
