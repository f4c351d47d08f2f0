"""Text2KGBench's training rows. Each has one triple, so a sentence's labels are completed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.open_english.kelm import year_or_date
from t5bridge.corpora.open_english.written import find, in_words_of
from t5bridge.triples.triple import Triple

_WORD = r"[A-Z][\w.'-]*\w"
_NAME = rf"{_WORD}(?:(?: (?:[A-Z]\.|de|van|von))* [A-Z][\w'-]+)*"
_FULL_NAME = rf"(?={_WORD} ){_NAME}"
# `Atlanta, Georgia and Tokyo` has two members, so single words count only beside their like.
_LIST = re.compile(
    rf"{_FULL_NAME}(?:, {_FULL_NAME})*,? and {_NAME}|{_FULL_NAME}(?:, {_FULL_NAME}){{2,}}"
    rf"|(?<=[a-z] ){_WORD}(?:, {_WORD})*,? and {_WORD}(?! [A-Z])"
)
_DESCRIPTION = re.compile(
    r"\b[Tt]h(?:e|is) (?:[a-z]+ )?(film|movie|cartoon|journal|book|novel|magazine|manga|poem|game"
    r"|party|asteroid|mission|spacecraft|team|club|season|festival|missile|rifle)\b(?! of| [A-Z\"])"
)
_CUE = 0.25  # a word hints at a relation that this share of its sentences have
_LEAST_SENTENCES = 2


def completed_entries(rows: Iterable[Entry], ontology: str) -> Iterator[Entry]:
    """One ontology's sentences, each with all its rows and all the names in their lists.

    A relation counts as unstated only if no word of the sentence hints at it.
    """
    labelled: dict[str, list[Triple]] = defaultdict(list)
    for row in rows:
        labelled[row.texts[0]] += (Triple(s, p.strip(), year_or_date(o)) for s, p, o in row.triples)
    relations = sorted({triple.predicate for triples in labelled.values() for triple in triples})
    cues = _cues(labelled)
    for text, triples in labelled.items():
        called = (triple._replace(subject=_as_called(triple.subject, text)) for triple in triples)
        found = filter(None, (in_words_of(text, triple) for triple in called if triple.subject))
        stated = {each: None for triple in found for each in _with_its_list(triple, text)}
        if stated:
            hinted = {triple.predicate for triple in triples}
            hinted.update(*(cues[word] for word in _words(text)))
            first = next(iter(stated))
            absent = [first._replace(predicate=each) for each in relations if each not in hinted]
            yield Entry(
                tuple(sorted(stated, key=lambda triple: text.find(triple.object))),
                (text,),
                category=ontology,
                unstated=(*_misplaced(first, stated, text), *absent),
                only_for=("relations", "verify"),
            )


def _as_called(name: str, text: str) -> str:
    """What the text calls a subject: its name, with middle names or without a first, or `film`."""
    if find(name, text):
        return name
    words = re.findall(r"[^\W_]+", name)
    if found := re.search(r"\b" + r"\W{1,3}".join(words) + r"\b", text):
        return found[0]
    if len(words) in (2, 3) and name.istitle():
        middle = r"(?: (?:\"?[A-Z][\w.-]*\"?|de|van|von))*"
        if found := re.match(rf"{words[0]}{middle} {words[-1]}\b|{words[-1]}(?= [a-z])", text):
            return found[0]
    described = _DESCRIPTION.search(text)
    return described[1] if described and not re.search(r"\b(?:is|was) an? ", text) else ""


def _misplaced(triple: Triple, stated: Iterable[Triple], text: str) -> list[Triple]:
    """The triple, said of another name in the text: a parser's guess at an unnamed subject."""
    objects = " ".join(each.object for each in stated)
    names = (name for name in re.findall(rf"(?<=[a-z,] ){_FULL_NAME}", text) if name not in objects)
    return [triple._replace(subject=name) for name in names if triple.subject.islower()][:1]


def _with_its_list(triple: Triple, text: str) -> list[Triple]:
    for names in _LIST.findall(text):
        members = re.split(r",? and |, ", names)
        if triple.object in members and triple.subject not in members:
            return [triple._replace(object=member) for member in members]
    return [triple]


def _cues(labelled: dict[str, list[Triple]]) -> dict[str, set[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    sentences: Counter[str] = Counter()
    for text, triples in labelled.items():
        sentences.update(_words(text))
        for word in _words(text):
            counts[word].update({triple.predicate for triple in triples})
    return {
        word: {
            relation
            for relation, count in by_relation.items()
            if count >= max(_CUE * sentences[word], _LEAST_SENTENCES)
            and sentences[word] < len(labelled) / 2
        }
        for word, by_relation in counts.items()
    }


def _words(text: str) -> set[str]:
    """All years are one word."""
    return {word[:6] for word in re.findall(r"\w{4,}", re.sub(r"\d", "0", text.lower()))}
