"""What is known of a graph's nodes apart from its edges: their names, and sentences about them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from t5bridge.ranker.sparse import Rows, Weighted, unit
from t5bridge.ranker.wording import Texts, key_of, mentions, words_of

_MOST = 2000  # names or sentences that are looked at for one node


class Profile(NamedTuple):
    """The given end of a query. It need not be a node of the graph."""

    itself: Weighted  # empty for a name that the graph lacks
    vector: np.ndarray
    words: int
    parts: Weighted  # the nodes that its name mentions: `pet` for `pet store`
    wholes: Weighted  # the nodes whose names mention it
    sentences: Weighted


@dataclass(frozen=True)
class Nodes:
    """Every array with a row for each node is in the order of `names`."""

    names: Sequence[str]
    vectors: np.ndarray  # of the names, at length 1
    hashes: np.ndarray  # of the names' keys
    words: np.ndarray  # in each key
    containment: np.ndarray  # two rows: a whole, and a part of it
    sentences: Sequence[str]
    mentions: np.ndarray  # two rows: a sentence, and a node in it
    lexicon: Sequence[str]  # the words that the encoder knows, which stand in for it
    word_vectors: np.ndarray

    def only(self, kept: np.ndarray) -> "Nodes":
        """As if the graph had never had any other nodes."""
        numbers = np.full(len(self.names), -1)
        numbers[kept] = np.arange(len(kept))
        pairs, (sentences, nodes) = numbers[self.containment], self.mentions
        return Nodes(
            [self.names[node] for node in kept],
            self.vectors[kept],
            self.hashes[kept],
            self.words[kept],
            pairs[:, (pairs >= 0).all(0)],
            self.sentences,
            np.stack([sentences, numbers[nodes]])[:, numbers[nodes] >= 0],
            self.lexicon,
            self.word_vectors,
        )

    def without_sentences(self, lost: Collection[int]) -> "Nodes":
        sentences = ["" if at in lost else text for at, text in enumerate(self.sentences)]
        kept = self.mentions[:, ~np.isin(self.mentions[0], list(lost))]
        return replace(self, sentences=sentences, mentions=kept)

    @property
    def input_scale(self) -> float:
        """Brings the numbers of a name's vector to a variance of 1."""
        return self.vectors.shape[1] ** 0.5

    def profile(self, node: int) -> Profile:
        itself = Weighted.evenly([node])
        matrices = self.parts, self.wholes, self.sentences_of
        near = (matrix.follow(itself, _MOST, damping=0) for matrix in matrices)
        return Profile(itself, self.vectors[node], self.words[node], *near)

    def profile_of_new(self, name: str) -> Profile:
        """Its vector is made from those of its words, and of the nodes that share them."""
        key = key_of(name)
        inner = mentions([name], self.hashes)[1]
        outer = np.array(self._names.mentioning(key)[:_MOST], np.int64)
        parts = Weighted(inner, _share(self.words[inner], len(key)))
        wholes = Weighted(outer, _share(len(key), self.words[outer]))
        known = [self._words[word] for word in words_of(name) if word in self._words]
        vector = unit(self.word_vectors[known].sum(0, np.float32))
        for nodes, weights in parts, wholes:
            vector += weights**2 @ self.vectors[nodes] / max(1, (weights**2).sum())
        sentences = Weighted.evenly(self._sentences.mentioning(key)[:_MOST])
        return Profile(Weighted.evenly([]), unit(vector), len(key), parts, wholes, sentences)

    @cached_property
    def parts(self) -> Rows:
        wholes, parts = self.containment
        return Rows(wholes, parts, self._shares, len(self.names))

    @cached_property
    def wholes(self) -> Rows:
        wholes, parts = self.containment
        return Rows(parts, wholes, self._shares, len(self.names))

    @cached_property
    def sentences_of(self) -> Rows:
        sentences, nodes = self.mentions
        return Rows(nodes, sentences, np.ones(len(nodes)), len(self.names))

    @cached_property
    def mentioned(self) -> Rows:
        sentences, nodes = self.mentions
        return Rows(sentences, nodes, np.ones(len(nodes)), len(self.sentences))

    @cached_property
    def _shares(self) -> np.ndarray:
        wholes, parts = self.containment
        return _share(self.words[parts], self.words[wholes])

    @cached_property
    def _words(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.lexicon)}

    @cached_property
    def _names(self) -> Texts:
        return Texts(self.names)

    @cached_property
    def _sentences(self) -> Texts:
        return Texts(self.sentences)


def _share(part: np.ndarray | int, whole: np.ndarray | int) -> np.ndarray:
    """How much of a name's words a part of it has."""
    return np.divide(part, whole, dtype=np.float32)
