"""Everything that a command's `--data` sources hold."""

import hashlib
import json
import logging
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import get_args

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.formats.layout import Columns, Layout
from t5bridge.corpora.formats.parallel import LanguagePair, Pair
from t5bridge.corpora.hold_out import hold_out
from t5bridge.corpora.naming import SPLITS, SplitWords
from t5bridge.corpora.sources.discovery import SAMPLE, PartFinder, is_bundled
from t5bridge.corpora.sources.parts import Kind, SourcePart, expected_languages
from t5bridge.errors import InputError
from t5bridge.languages.language import ENGLISH, checked_code
from t5bridge.system.files import StrPath
from t5bridge.system.limits import WIKIPEDIA_ARTICLES
from t5bridge.triples.triple import Triple

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    """Each mapping has only the splits and languages that hold something."""

    entries: dict[str, list[Entry]] = field(default_factory=dict)
    files: dict[str, list[Path]] = field(default_factory=dict)  # that each split's entries are from
    parallel: dict[LanguagePair, dict[str, Sequence[Pair]]] = field(default_factory=dict)
    text: dict[str, dict[str, Sequence[str]]] = field(default_factory=dict)  # by language and split
    # Keyed as in `entries/train`, `parallel/dev` and `text/en/train`.
    fingerprints: dict[str, str] = field(default_factory=dict)
    is_sample: bool = False

    @property
    def languages(self) -> set[str]:
        """Those that it has any text in."""
        entries = [entry for found in self.entries.values() for entry in found]
        originals = {e.original_lang for e in entries if e.sentence_pairs or e.entity_pairs}
        return {*(e.lang for e in entries), *originals, *self.text, *chain(*self.parallel)}

    def triples(self, *splits: str) -> list[Triple]:
        """Each triple of those splits' entries, once."""
        entries = (entry for split in splits for entry in self.entries.get(split, ()))
        return list(dict.fromkeys(triple for entry in entries for triple in entry.triples))

    def confidences(self, split: str) -> dict[Triple, float]:
        """The split's triples as `triples` gives them, each with its highest confidence."""
        found: dict[Triple, float] = {}
        for entry in self.entries.get(split, ()):
            for triple in entry.triples:
                found[triple] = max(entry.confidence, found.get(triple, 0))
        return found


def load_corpus(
    sources: Sequence[StrPath] = (),
    *,
    splits: Collection[str] = SPLITS,
    kinds: Collection[Kind] = get_args(Kind),
    unlabelled: str = "train",
    articles: int = WIKIPEDIA_ARTICLES,
    languages: Iterable[str] = (),
    split_words: SplitWords | None = None,
    columns: Columns = "",
    subject_column: str = "",
) -> Corpus:
    """Read files, folders, named corpora and `hf:NAME` data sets; with none, the bundled sample.

    Only `splits` and `kinds` are returned, and they hold what a full load would give them.
    A source states its split as in `dev:notes.jsonl`; else its names give it, by `split_words`,
    and if they give none it is `unlabelled`. `articles` bounds each language of `wikipedia`.
    `languages` are those of a run: texts that state no language are taken to be in one of them.
    `columns` and `subject_column` are as in `read_entries`, for the files that have such columns.
    """
    for split in *splits, unlabelled:
        if split not in SPLITS:
            raise InputError(f"unknown split {split!r}; choose from {', '.join(SPLITS)}")
    languages = tuple(dict.fromkeys(map(checked_code, languages)))
    names = [os.fspath(each) for each in sources or [SAMPLE]]
    words, layout = split_words or SplitWords(), Layout.of(columns, subject_column, is_strict=False)
    parts = PartFinder(names, unlabelled, articles, languages, words, layout).find()
    corpus = Corpus(is_sample=all(map(is_bundled, parts)))
    parts = [part for part in parts if part.kind in kinds]
    _add_entries(corpus, [part for part in parts if part.kind == "entries"], splits)
    for own in sorted({part.languages for part in parts if part.kind != "entries"}):
        alike = [part for part in parts if part.kind != "entries" and part.languages == own]
        name = f"{'Sentence pairs' if own[1:] else 'Paragraphs'} in {' and '.join(own)}"
        if languages and not _is_of_use(own, languages):
            log.info("%s: left out, as no task is in them", name)
        else:
            _add_rows(corpus, alike, splits, name)
    return corpus


def _is_of_use(own: Sequence[str], languages: Sequence[str]) -> bool:
    is_expected = set(own) <= set(expected_languages(languages))
    return is_expected and (len(own) == 1 or not set(own).isdisjoint(languages))


def _add_entries(corpus: Corpus, parts: Sequence[SourcePart], splits: Collection[str]) -> None:
    def read(split: str) -> list[Entry]:
        return [entry for part in parts if part.split == split for entry in part.read()]

    found = {}
    if "train" in splits or "dev" in splits:
        found["dev"] = read("dev")
        have_dev = {entry.lang for entry in found["dev"] if entry.texts}
        if any(part.split == "train" and have_dev.isdisjoint(part.languages) for part in parts):
            found["train"], held = hold_out(read("train"), have_dev)
            found["dev"] += held
    for split in filter(splits.__contains__, SPLITS):
        if entries := found[split] if split in found else read(split):
            corpus.entries[split] = entries
            corpus.files[split] = [f for part in parts if part.split == split for f in part.files]
            corpus.fingerprints[f"entries/{split}"] = _fingerprint(entries)
    if sizes := [f"{len(entries):,} in {split}" for split, entries in corpus.entries.items()]:
        log.info("Entries: %s", ", ".join(sizes))


def _fingerprint(entries: Iterable[Entry]) -> str:
    digest = hashlib.sha256()
    for entry in entries:
        lang = entry.lang or ENGLISH
        content = entry.triples, entry.texts, lang, entry.sentence_pairs, entry.entity_pairs
        digest.update(json.dumps(content).encode())
    return digest.hexdigest()


def _add_rows(
    corpus: Corpus, parts: Sequence[SourcePart], splits: Collection[str], name: str
) -> None:
    """Put the text of one language, or of one pair, in the text store."""
    offered = {part.split for part in parts}
    if not any(split in offered or (split == "dev" and "train" in offered) for split in splits):
        return
    from t5bridge.corpora.sources.text_store import store

    lang, *other = parts[0].languages
    for split, rows in store(parts, name).items():
        if split in splits:
            if other:
                corpus.parallel.setdefault((lang, other[0]), {})[split] = rows
            else:
                corpus.text.setdefault(lang, {})[split] = rows
            key = f"parallel/{split}" if other else f"text/{lang}/{split}"
            corpus.fingerprints[key] = corpus.fingerprints.get(key, "") + rows.fingerprint
