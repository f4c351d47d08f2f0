"""Where a text states a triple, and whether it denies it there or only holds it possible."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from t5bridge.inference.mentions import Mention, MentionMatcher
from t5bridge.languages.language import Language
from t5bridge.triples.triple import Triple

_QUESTION = re.compile(r"[^.!?\"“«]*\?(?![\"”»])")  # the rest of one, unless it is a quoted title
_ITEM = r"[^\s,;.]+(?:\s[^\s,;.]+){0,2}"  # of a list
_LONGEST_CLAUSE = 1000  # in characters


class Statement(NamedTuple):
    """The mentions of a triple's two names that belong together."""

    subject: Mention | None
    object: Mention | None
    is_denied: bool = False

    @property
    def share(self) -> float:
        """Of the name that the text has less of."""
        return min(mention.share if mention else 0 for mention in (self.subject, self.object))


def find_statement(text: MentionMatcher, triple: Triple, names: Collection[str]) -> Statement:
    """The nearest two mentions, in one sentence if any are. `names` are all that the text is
    about, in plain spelling like the triple."""
    subjects, objects = (text.own_mentions(name, names) for name in triple[::2])
    if not (subjects and objects):
        return Statement(next(iter(subjects), None), next(iter(objects), None))

    def remoteness(statement: tuple[Mention, Mention, bool]) -> tuple[bool, int, bool, int]:
        first, last = sorted(statement[:2], key=lambda mention: mention.start)
        apart = len(text.sentence_bounds(first, last))
        return first == last, apart, statement[2], last.start - first.end

    pairs = ((s, o, _is_denied(text, triple, s, o)) for s, o in _neighbours(subjects, objects))
    return Statement(*min(pairs, key=remoteness))


def is_denial(words: str, language: Language) -> bool:
    """Whether they have a `not`, a `may` or the like."""
    return bool(_patterns(language)[0].search(words))


def _neighbours(
    subjects: Sequence[Mention], objects: Sequence[Mention]
) -> Iterator[tuple[Mention, Mention]]:
    """Each subject with the objects next to it, as a long document has too many pairs."""
    for subject in subjects:
        at = bisect_left(objects, subject.start, key=lambda mention: mention.start)
        yield from ((subject, each) for each in objects[max(0, at - 2) : at + 3])


def _is_denied(text: MentionMatcher, triple: Triple, subject: Mention, object_: Mention) -> bool:
    """A clause's `not` or `may` reaches to its end, so it stands before the later of two names.

    One that the triple has itself, as `not allowed in` does, denies nothing. A question states
    nothing either.
    """
    first, last = sorted((subject, object_), key=lambda mention: mention.start)
    if _QUESTION.match(text.text, last.end):
        return True
    cues, breaks = _patterns(text.language)
    start = max(text.sentence_bounds(last, last)[0], last.start - _LONGEST_CLAUSE)
    if not cues.search(text.text, start, last.start) or cues.search(triple.predicate):
        return False
    ends = (each.end() for each in breaks.finditer(text.text, start, last.end + _LONGEST_CLAUSE))
    start = max((end for end in ends if end <= last.start), default=start)
    return any(
        not first.start <= cue.start() < first.end
        for cue in cues.finditer(text.text, start, last.start)
    )


@cache
def _patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    def any_of(key: str) -> str:
        return "|".join(phrase.replace("'", "['’]") for phrase in language.phrases(key)) or "(?!)"

    # In lower case alone, but for those listed otherwise: May is a month, and Never a title.
    cues = rf"(?!(?:{any_of('no_denials')})\b)(?:{any_of('denials')})\b"
    # A comma in a date, or in a list of alternatives, ends no clause.
    comma = rf",\s(?!\d|(?:{_ITEM},\s)*(?:{_ITEM}\s)?(?:{any_of('alternatives')})\b)"
    breaks = rf";|{comma}|\b(?:{any_of('clause_openers')})\b"
    return re.compile(rf"(?:\b|(?=n['’]t)){cues}"), re.compile(breaks)
