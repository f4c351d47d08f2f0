"""Putting the corpus together from its sources."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.open_english.kelm import kelm_entries
from t5bridge.corpora.open_english.phrasebook import Phrasebook
from t5bridge.corpora.open_english.redocred import Document, sentence_entries
from t5bridge.corpora.open_english.sentences import assembled_entries
from t5bridge.corpora.open_english.text2kgbench import completed_entries
from t5bridge.corpora.open_english.written import (
    Writer,
    graphs_to_write,
    in_words_of,
    written_entries,
)
from t5bridge.languages.denial import small_talk
from t5bridge.languages.language import ENGLISH

_WRITTEN_GRAPHS = 2400
_ASSEMBLED_TEXTS = 4500
_FACTLESS_TEXTS = 120
_LONGEST_TEXT = 400  # characters
_GENERATED_EVERY = 5
_DEV_EVERY = 50
_REPEATS = 2  # of real sentences under a schema, which are few; each time with other questions
# Text in other alphabets would add pieces to the tokenizer. Ã, Â and Å begin garbled letters.
_CLEAN = re.compile(r"(?:(?![ÃÂÅâ])[ -~°µ£À-ſ–−€’])*")


@dataclass(frozen=True)
class OpenData:
    """The open corpora, as the entries and triples that the rest is made from."""

    rel2text: Sequence[Entry]
    kelm: Sequence[Entry]
    text2kgbench: Mapping[str, Sequence[Entry]]  # training rows, by ontology
    test_sentences: frozenset[str]  # of Text2KGBench
    redocred: Sequence[Document]
    property_labels: Mapping[str, str]


def assemble(data: OpenData, write: Writer) -> dict[str, list[Entry]]:
    """The splits "train" and "dev". `write` is the untouched base."""
    kelm = list(kelm_entries(data.kelm))
    real = [entry.triples for entry in kelm if entry.teaches("relations")]
    subjects = (word for graph in real for word in graph[0].subject.split())
    words = sorted({word for word in subjects if re.fullmatch("[A-Z][a-z]{4,9}", word)})
    book = Phrasebook(words, Random(0))
    graphs = graphs_to_write(_WRITTEN_GRAPHS, book, real)
    entries = [
        *kelm,
        *written_entries(graphs, write(graphs)),
        *assembled_entries(_ASSEMBLED_TEXTS, book),
        *_factless(book),
        *_rel2text(data.rel2text),
        *sentence_entries(data.redocred, data.property_labels, book.random),
    ]
    for ontology, rows in data.text2kgbench.items():
        entries += list(completed_entries(rows, ontology)) * _REPEATS

    splits: dict[str, list[Entry]] = {"train": [], "dev": []}
    numbers: dict[str, int] = {}
    for entry in entries:
        (text,) = entry.texts
        names = "".join(name for triple in (*entry.triples, *entry.unstated) for name in triple)
        is_fit = len(text) <= _LONGEST_TEXT and _CLEAN.fullmatch(text + names)
        if is_fit and text not in data.test_sentences:
            is_dev = numbers.setdefault(text, len(numbers)) % _DEV_EVERY == 0
            splits["dev" if is_dev else "train"].append(replace(entry, lang=ENGLISH))
    return splits


def _factless(book: Phrasebook) -> Iterable[Entry]:
    for text in dict.fromkeys(small_talk(book.random) for _ in range(_FACTLESS_TEXTS)):
        yield Entry((), (text,), category="assembled", only_for=("parse", "relations"))


def _rel2text(entries: Iterable[Entry]) -> Iterable[Entry]:
    """Where people reworded a name, the pair still teaches what counts as stating it."""
    for number, entry in enumerate(entries):
        entry = Entry(entry.triples, entry.texts[:1], category="rel2text")
        if triple := in_words_of(entry.texts[0], entry.triples[0]):
            # Too many single triples would wear down the base's skill with several.
            uses = ("parse", "relations", "verify") if number % _GENERATED_EVERY else ()
            yield replace(entry, triples=(triple,), only_for=uses)
        else:
            yield replace(entry, only_for=("verify",))
