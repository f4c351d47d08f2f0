"""Finding a graph's names and values in a text, however the text words them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from t5bridge.inference.results import Span
from t5bridge.languages.detection import guess_language
from t5bridge.languages.language import ENGLISH, Language
from t5bridge.languages.scripts import script_of
from t5bridge.languages.sentences import split_sentences
from t5bridge.triples.literals import (
    Stated,
    Value,
    find_literals,
    is_address,
    is_identifier,
    parse_value,
    rates_differ,
)
from t5bridge.triples.name_matching import (
    Word,
    is_inflection,
    is_misspelling,
    synonyms,
    without_qualifier,
    words_of,
)
from t5bridge.triples.triple import Triple

_PARTS = re.compile(", | in (?:the )?")
_BEFORE_NAME, _AFTER_NAME = re.compile(r"(?<![\w.@])"), re.compile(r"(?![\w/@+#]|\.\w)")
# A hyphen continues a code too: `X7` is not in `X7-4B`.
_BEFORE_CODE = re.compile(rf"{_BEFORE_NAME.pattern}(?<!\w-)")
_AFTER_CODE = re.compile(rf"{_AFTER_NAME.pattern}(?!-\w)")
_PHONE_NUMBER = re.compile(r"(?:[ ()+-]*\d){7,}")
_WITHIN_NAME = re.compile(r"[ .'’-]?| (?:(?:of|the|de) )+")


class Mention(NamedTuple):
    """A stretch of text that has a name, or a part of it."""

    share: float  # of the name that is there; 1 for the whole
    start: int
    end: int


class MentionMatcher:
    """One text, searched for plain names."""

    def __init__(self, text: str, lang: str | None = None, respells: bool = False) -> None:
        """With `respells`, the text may have its own language's word for any name."""
        self._respells = respells
        self.text, self.words = text, words_of(text)
        self.language = Language.of(lang or guess_language([text]) or ENGLISH)
        self._found: dict[str, list[Mention]] = {}

    @cached_property
    def literals(self) -> list[Stated]:
        return find_literals(self.text, self.language)

    def sentence_bounds(self, first: Mention, last: Mention) -> list[int]:
        """Where each sentence from the one mention to the other starts, and where the last ends."""
        bounds = self._sentence_bounds
        return bounds[bisect_right(bounds, first.start) - 1 : bisect_left(bounds, last.end) + 1]

    @cached_property
    def _sentence_bounds(self) -> list[int]:
        later = split_sentences(self.text, self.language.code)[1:]
        return [0, *(sentence.start for sentence in later), len(self.text)]

    def mentions(self, name: str) -> list[Mention]:
        """Those that have most of the name, from left to right."""
        if name not in self._found:
            found = sorted(set(self._search(name)), key=lambda each: (each.start, -each.end))
            most = max((each.share for each in found), default=0)
            best: list[Mention] = []
            for mention in found:
                if mention.share == most and not (best and mention.start < best[-1].end):
                    best.append(mention)
            self._found[name] = best
        return self._found[name]

    def share(self, name: str) -> float:
        mentions = self.mentions(name)
        return mentions[0].share if mentions else 0

    def span(self, name: str, offset: int) -> Span | None:
        """Where half of a name or more stands, in a document in which the text is at `offset`."""
        share, start, end = next(iter(self.mentions(name)), (0, 0, 0))
        return (offset + start, offset + end) if share >= 0.5 else None

    def own_mentions(self, name: str, others: Iterable[str]) -> list[Mention]:
        """Without those inside a longer name: `Paris Holm` does not mention Paris, though
        `Paris, Texas` mentions Texas."""
        longer = [
            each for other in others if (head := _head(other)) for each in self.mentions(head)
        ]
        return [
            own
            for own in self.mentions(name)
            if not any(
                other.share == 1
                and other.start <= own.start <= own.end <= other.end
                and other.end - other.start > own.end - own.start
                for other in longer
            )
        ]

    def names_twice(self, name: str) -> bool:
        return self.share(name) == 1 and len(self.mentions(name)) > 1

    def can_spell(self, name: str) -> bool:
        """Whether the name would stand in this text as it is."""
        if parse_value(name) or is_address(name):
            return True
        fits = self.language.script in (None, "Latn") or self.language.uses(script_of([name]))
        return fits and not self._respells

    def shares_alphabet(self, triples: Iterable[Triple]) -> bool:
        return self.language.uses(script_of(name for triple in triples for name in triple[::2]))

    def unexplained_words(self, triples: Collection[Triple], names: bool) -> list[Word]:
        """The numbers, and with `names` the capitalised words, that no plain triple explains."""
        fields = {field for triple in triples for field in triple}
        # A value's loose digits explain nothing: 18 is not -18.
        loose = (f for f in fields if not (value := parse_value(f)) or value.kind == "code")
        keys = {word.key for field in loose for word in words_of(field)}
        keys |= {_initials(field, self.language) for field in fields}
        suspects = [
            word
            for word in self._names_and_numbers
            if (names or word.key[0].isdigit())
            and word.key not in keys
            and not any(
                is_inflection(word.key, key, self.language)
                for key in keys
                if key[:2] == word.key[:2]
            )
        ]
        mentions = [each for field in fields if suspects for each in self.mentions(field)]
        return [w for w in suspects if not any(m.start <= w.start < m.end for m in mentions)]

    def unexplained(self, triples: Collection[Triple], names: bool) -> list[str]:
        """The same, with neighbours joined into phrases."""
        spans: list[Span] = []
        for _, start, end in self.unexplained_words(triples, names):
            joins = spans and _WITHIN_NAME.fullmatch(self.text, spans[-1][1], start)
            spans.append((spans.pop()[0] if joins else start, end))
        return list(dict.fromkeys(self.text[start:end] for start, end in spans))

    def _search(self, name: str) -> Iterator[Mention]:
        if (value := parse_value(name)) and not (value.kind == "code" and ", " in name):
            yield from self._value(value, name)
            return
        is_code = is_identifier(name)
        before, after = (_BEFORE_CODE, _AFTER_CODE) if is_code else (_BEFORE_NAME, _AFTER_NAME)
        for found in self._occurrences(name):
            if before.match(self.text, found.start) and after.match(self.text, found.end):
                yield found
        if is_code:
            return
        if len(parts := _PARTS.split(without_qualifier(name))) > 1 and all(parts):
            # A text may say `Abilene` here and `Texas` there, and a list in any order.
            rest = sum(map(self.share, parts[1:])) / len(parts[1:])
            for share, start, end in self.mentions(parts[0]):
                yield Mention(share * (1 + rest) / 2, start, end)
            yield from (each._replace(share=0.25) for part in parts for each in self.mentions(part))
        else:
            for wording in (parts[0], *synonyms(parts[0], self.language)):
                yield from self._words(wording)

    def _occurrences(self, name: str) -> Iterator[Mention]:
        """Without a pattern for each name, which takes longer to compile than all the rest."""
        start = -1
        while name and (start := self.text.find(name, start + 1)) >= 0:
            yield Mention(1, start, start + len(name))

    def _matches(self, pattern: str) -> Iterator[Mention]:
        return (Mention(1, *found.span()) for found in re.finditer(pattern, self.text))

    def _value(self, value: Value, name: str) -> Iterator[Mention]:
        if value.kind == "code":
            if _PHONE_NUMBER.fullmatch(name):  # the one code that people group as they like
                digits = r"\W{0,3}".join(value.spelling)
            else:
                digits = r"\W{1,3}".join(re.findall(r"\d+", name))
            yield from self._matches(rf"(?<!\d){digits}(?!\d)")
            yield from self._occurrences(name)
            return
        for (kind, spelling, unit), start, end, digits_end in self.literals:
            if spelling != value.spelling or (kind == "date") != (value.kind == "date"):
                continue
            if not value.unit:
                yield Mention(1, start, end if spelling.startswith("-") else digits_end)
            elif unit == value.unit and not rates_differ(name, self.text, end, self.language):
                yield Mention(1, start, end)
            elif not unit:
                yield Mention(1 if self._has_unit(value.unit) else 0.5, start, end)
        if value.kind == "number" and (words := self.language.numerals.get(value.spelling)):
            yield from self._matches(rf"(?i)\b(?:{'|'.join(words)})\b")

    def _has_unit(self, unit: str) -> bool:
        """One that no table has. In another language than the graph's, any word may be it."""
        words = words_of(unit)
        return self.language.code != ENGLISH or any(self.share(word.key) for word in words[-1:])

    def _words(self, name: str) -> Iterator[Mention]:
        slight = _slight_words(self.language, with_generic=True)
        needed = [word for word in words_of(name) if word.key not in slight] or words_of(name)
        wanted = [word.key for word in needed]
        transliterated = not self.language.uses(script_of([name]))
        hits = []
        is_acronym = name.isupper() and len(name) <= 3  # US is not us
        openings = {key[:2] for key in wanted}  # which no inflection changes
        for place, word in enumerate(self.words):
            if not (transliterated or word.key[:2] in openings):
                continue
            if is_acronym and self.text[word.start].islower():
                continue
            if matched := {
                at
                for at, key in enumerate(wanted)
                if is_inflection(key, word.key, self.language)
                or (transliterated and is_misspelling(key, word.key))
            }:
                hits.append((place, matched))
        weights = [len(key) * (1 if name[start].islower() else 2) for key, start, _ in needed]
        spare = (len(wanted) - 1) // 2 + transliterated  # other words that may stand within it
        for first, (start, _) in enumerate(hits):
            seen: set[int] = set()
            for count, (end, matched) in enumerate(hits[first : first + len(wanted) + spare], 1):
                if sum(w.key not in slight for w in self.words[start : end + 1]) > count + spare:
                    break
                if fresh := matched - seen:
                    exact = {at for at in fresh if wanted[at] == self.words[end].key}
                    seen |= exact or fresh
                    share = sum(weights[at] for at in seen) / sum(weights)
                    yield Mention(share, self.words[start].start, self.words[end].end)
        initials, joined = (
            _initials(name, self.language),
            "".join(word.key for word in words_of(name)),
        )
        for key, start, end in (word for word in self.words if word.key in (initials, joined)):
            abbreviates = len(initials) > 1 and key == initials and self.text[start:end].isupper()
            if abbreviates or (key == joined and len(wanted) > 1):
                yield Mention(1, start, end)

    @cached_property
    def _names_and_numbers(self) -> list[Word]:
        """A capital that opens a sentence shows a name only if another follows it."""
        capital = [
            self.text[start].isupper()
            and key[1:]
            and self.text[start:end].casefold() not in self.language.stop_words
            and not self.language.capitalises_nouns
            for key, start, end in self.words
        ]
        found, previous = [], 0
        for word, is_name, leads in zip(self.words, capital, [*capital[1:], False], strict=False):
            before, previous = self.text[previous : word.start], word.start
            opens = before.rstrip(" \n\"'«“")[-1:] in ".!?"
            is_number = word.key[0].isdigit() and not before.endswith(("m", "м"))  # km2
            if is_number or (is_name and (not opens or (leads and len(word.key) > 3))):
                found.append(word)
        return found


@lru_cache(2**10)
def _head(name: str) -> str:
    """What may hold another name within it: `Paris` of `Paris, Texas`, and nothing of a value."""
    return "" if parse_value(name) else _PARTS.split(name)[0]


@lru_cache(2**10)
def _initials(name: str, language: Language) -> str:
    return "".join(w.key[0] for w in words_of(name) if w.key not in _slight_words(language))


@cache
def _slight_words(language: Language, with_generic: bool = False) -> frozenset[str]:
    """Words that a name may gain or lose. Those of one letter stay: Serie A is not Serie B."""
    stop_words = language.stop_words | Language.of(ENGLISH).stop_words
    generic = language.phrases("generic_words") if with_generic else ()
    return frozenset({"s", "de", *generic, *(word for word in stop_words if len(word) > 1)})
