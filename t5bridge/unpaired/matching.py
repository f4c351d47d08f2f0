"""Distant supervision: the facts of a graph that a text states, told from the names that it has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from t5bridge.inference.faithfulness.statements import find_statement
from t5bridge.inference.mentions import MentionMatcher
from t5bridge.languages.language import Language
from t5bridge.triples.linearisation import plain
from t5bridge.triples.literals import parse_value
from t5bridge.triples.name_matching import core_of, synonyms, words_of
from t5bridge.triples.triple import Triple

_STEM = 4  # letters, which an ending leaves as they are
# What counts for a fact, where naming its subject first counts 1: its relation's words in the text,
# and each letter of its names. Each character between them counts against. Chosen on WebNLG's dev.
_CUES, _LETTER, _GAP = 2.0, 0.05, 0.01


class _Link(NamedTuple):
    """A fact whose two names are in a text."""

    merit: float
    triple: Triple
    ends: tuple[int, int]  # where the text first has each name, so that two spellings are one


class FactFinder:
    """Finds the facts whose names a text has, by an index of the graph's names."""

    def __init__(self, triples: Iterable[Triple], lang: str) -> None:
        self._language = Language.of(lang)
        self._slight = {*self._language.stop_words, *self._language.phrases("generic_words")}
        self._facts: dict[str, dict[str, list[Triple]]] = defaultdict(dict)
        for words, triple in {plain(each): each for each in triples}.items():
            self._facts[words.subject].setdefault(words.object, []).append(triple)
        names = dict.fromkeys(chain(self._facts, *self._facts.values()))
        wordings = [(name, keys) for name in names for keys in self._keys(name)]
        counts = Counter(key for _, keys in wordings for key in keys)
        self._names = defaultdict(list)  # by their rarest key
        for name, keys in wordings:
            self._names[min(keys, key=counts.__getitem__)].append((name, frozenset(keys)))

    def find(self, text: str) -> tuple[Triple, ...]:
        """The likeliest facts that join its names with no loop: of two ways to link the same
        names, a text seldom states both."""
        joined: dict[int, int] = {}

        def root(end: int) -> int:
            return root(joined[end]) if end in joined else end

        chosen = []
        for link in sorted(self._links(MentionMatcher(text, self._language.code)), reverse=True):
            one, other = map(root, link.ends)
            if one != other:
                joined[one] = other
                chosen.append(link.triple)
        return tuple(chosen)

    def _links(self, text: MentionMatcher) -> Iterator[_Link]:
        stems = {word.key[:_STEM] for word in text.words}
        keys = stems | {each.value.spelling for each in text.literals}
        likely = {name for key in keys for name, own in self._names.get(key, ()) if own <= keys}
        pairs = [
            (subject, object_)
            for subject in likely & self._facts.keys()
            for object_ in likely & self._facts[subject].keys()
            if text.share(subject) == text.share(object_) == 1
        ]
        names = set(chain(*pairs))
        firsts = {name: own[0].start for name in names if (own := text.own_mentions(name, names))}
        for subject, object_ in pairs:
            for triple in self._facts[subject][object_]:
                one, other, is_denied = find_statement(text, words := plain(triple), names)
                if not (one and other) or is_denied:
                    continue
                gap = max(other.start - one.end, one.start - other.end)
                if gap <= len(", ") and (subject in object_ or object_ in subject):
                    continue  # "Amarillo, Texas" is one name, and not a fact about Texas
                ends = firsts[subject], firsts[object_]
                cues = self._stems(words.predicate)
                merit = (
                    _CUES * fmean(cue in stems for cue in cues or [""])
                    + (ends[0] < ends[1])
                    + _LETTER * len(subject + object_)
                    - _GAP * gap
                )
                yield _Link(merit, triple, ends)

    def _keys(self, name: str) -> Iterator[list[str]]:
        """For each wording of a name, what a text must have in order to mention it."""
        if (value := parse_value(name)) and value.kind != "code":
            yield [value.spelling]
            return
        wordings = (core := core_of(name), *synonyms(core, self._language))
        yield from filter(None, map(self._stems, wordings))

    def _stems(self, words: str) -> list[str]:
        keys = [word.key for word in words_of(words)]
        return [key[:_STEM] for key in [key for key in keys if key not in self._slight] or keys]
