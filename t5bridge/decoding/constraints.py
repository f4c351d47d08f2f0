"""What an output may continue with. A constraint is an automaton over tokens."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from math import inf
from typing import Any, Protocol

import numpy as np
from tokenizers import Tokenizer

from t5bridge.models.vocabulary.tokenizer import END_ID, PAD_ID, UNKNOWN_ID

NO_TOKENS = np.empty(0, np.int64)


class State:
    """The tokens that may come next. This one takes any, until the end token."""

    allowed: np.ndarray = NO_TOKENS  # scored even where the model would not propose them
    detour: float = 0  # what any other token costs, in log-probability; at `inf` there is none
    banned: Collection[int] = ()  # never on a detour
    longest: int | None = None  # tokens from here on, if the state itself limits them

    def after(self, token: int) -> "State | None":
        """None once the output is whole."""
        return None if token == END_ID else self


class Constraint(Protocol):
    """A rule for a request's output."""

    def first_state(self, tokenizer: Tokenizer, source: str) -> State: ...


class _Text(State):
    banned = frozenset({PAD_ID, UNKNOWN_ID})


class _TextOpening(State):
    banned = _Text.banned | {END_ID}

    def after(self, token: int) -> State:
        return _Text()


ANY_TEXT = _TextOpening()


class Trie(State):
    """Only the given token sequences. A node is sorted into branches when it is first reached."""

    detour = inf

    def __init__(self, sequences: Iterable[Sequence[int]], depth: int = 0) -> None:
        self._sequences, self._depth = list(sequences), depth

    @cached_property
    def branches(self) -> dict[int, "Trie"]:
        groups, depth = defaultdict(list), self._depth
        for sequence in self._sequences:
            if len(sequence) > depth:
                groups[sequence[depth]].append(sequence)
        return {token: Trie(group, depth + 1) for token, group in groups.items()}

    @cached_property
    def allowed(self) -> np.ndarray:  # type: ignore[override]
        return np.fromiter(self.branches, np.int64)

    @cached_property
    def longest(self) -> int:  # type: ignore[override]
        return max(map(len, self._sequences)) - self._depth

    @cached_property
    def is_whole(self) -> bool:
        """Whether a sequence ends here."""
        return self._depth in map(len, self._sequences)

    def after(self, token: int) -> "Trie | None":
        branch = self.branches[token]
        return branch if branch.branches else None


class OneOf:
    """A constraint to whole outputs from a list, such as the nodes of a graph."""

    def __init__(self, tokenizer: Tokenizer, texts: Sequence[str]) -> None:
        self._tokenizer = tokenizer
        self._places: dict[tuple[Any, ...], list[int]] = defaultdict(list)
        for place, encoding in enumerate(tokenizer.encode_batch_fast(texts)):
            self._places[tuple(encoding.ids)].append(place)
        self._trie = Trie(self._places)

    def first_state(self, tokenizer: Tokenizer, source: str) -> State:
        return self._trie

    def places(self, pieces: Iterable[str]) -> list[int]:
        """Where the list has the texts that these pieces spell."""
        return self._places[tuple(map(self._tokenizer.token_to_id, pieces))]


def spell(tokenizer: Tokenizer, text: str) -> list[int]:
    """The tokens of a text, with no end token."""
    return tokenizer.encode(text, add_special_tokens=False).ids
