"""DualTKB's data: a graph and a text that came apart, as entries of one path and its sentences."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from t5bridge.corpora.corpus import Corpus
from t5bridge.corpora.entry import Entry
from t5bridge.corpora.formats.omcs import clean_sentences, sentence_key
from t5bridge.corpora.hold_out import choose_dev
from t5bridge.corpora.weak_supervision.tfidf import Matches, mention_any, similar
from t5bridge.triples.linearisation import plain
from t5bridge.triples.triple import Triple

log = logging.getLogger(__name__)

_SPLITS = ("test", "dev", "train")  # what two splits share belongs to the earlier


def pair_weakly(
    corpus: Corpus,
    lang: str,
    threshold: float = 0.6,
    mutual: bool = False,
    keep_profanity: bool = False,
) -> Corpus:
    """Pair the triples that have no text with the sentences of plain text.

    What finds no partner becomes an entry without texts, or without triples. Entries that came
    with their texts stay as they are.
    """
    given = {s: [e for e in corpus.entries.get(s, ()) if e.texts] for s in _SPLITS}
    paths = _loose_paths(corpus.entries, given)
    texts = corpus.text.get(lang, {})
    reserved = [text for split in ("test", "dev") for text in texts.get(split, ())]
    sentences = clean_sentences([*reserved, *texts.get("train", ())], lang, keep_profanity)
    triples, wordings = list(paths), [plain(triple) for triple in paths]
    held = np.array([split != "train" for split in paths.values()], bool)

    matches = similar(sentences, [" ".join(words) for words in wordings], threshold)
    unseen = [plain(t) for split in ("test", "dev") for e in given[split] for t in e.triples]
    unseen += [words for words, is_held in zip(wordings, held, strict=True) if is_held]
    barred = mention_any(sentences, [f"{words.subject} {words.object}" for words in unseen])
    barred[matches.sentences[held[matches.paths]]] = True
    if barred.any():
        log.info("Kept %s sentences out of training: they state dev or test triples.", barred.sum())
    reserved += [text for split in ("test", "dev") for e in given[split] for text in e.texts]
    if sentences:
        keys = set(map(sentence_key, reserved))
        barred |= np.array([sentence_key(sentence) in keys for sentence in sentences])

    partners = _partners(matches, held, barred, mutual)
    entries = {split: list(found) for split, found in given.items()}
    confidences = corpus.confidences("train")
    for number, triple in enumerate(triples):
        own = tuple(sentences[index] for index in partners.get(number, ()))
        entry = Entry((triple,), own, lang, confidence=confidences.get(triple, 1.0))
        entries[paths[triple]].append(entry)
    taken = {index for indices in partners.values() for index in indices}
    alone = [sentences[index] for index in np.flatnonzero(~barred) if index not in taken]
    entries["train"] += [Entry((), (sentence,), lang) for sentence in alone]
    _report(entries, len(alone))
    return replace(corpus, entries=corpus.entries | {s: e for s, e in entries.items() if e})


def limit_supervision(corpus: Corpus, ratio: float) -> Corpus:
    """Part all but `ratio` of the training pairs. A larger ratio keeps what a smaller one does."""
    train = []
    for entry in corpus.entries.get("train", ()):
        if entry.triples and entry.texts and _lot(entry.triples) >= ratio:
            train += [replace(entry, texts=()), replace(entry, triples=())]
        else:
            train.append(entry)
    return replace(corpus, entries=corpus.entries | {"train": train})


def _loose_paths(
    entries: Mapping[str, Sequence[Entry]], given: Mapping[str, Sequence[Entry]]
) -> dict[Triple, str]:
    """Each triple that has no text, once, with its split. Without dev data, some become that."""
    paths: dict[Triple, str] = {}
    known: set[Triple] = set()
    repeats = 0
    for split in _SPLITS:
        for triple in (t for e in entries.get(split, ()) if not e.texts for t in e.triples):
            if (words := plain(triple)) in known:
                repeats += 1
            else:
                known.add(words)
                paths[triple] = split
        known.update(plain(triple) for entry in given[split] for triple in entry.triples)
    if repeats:
        log.info("Left out %s paths that repeat another, or one of dev or test.", f"{repeats:,}")
    if not given["dev"] and "dev" not in paths.values():
        train = sorted((t for t, split in paths.items() if split == "train"), key=_lot)
        if held := choose_dev(train):
            paths |= dict.fromkeys(held, "dev")
            log.info("No dev set: held out %s of the training paths.", f"{len(held):,}")
    return paths


def _partners(
    matches: Matches, held: np.ndarray, barred: np.ndarray, mutual: bool
) -> dict[int, list[int]]:
    """The sentences of each path.

    In training, a path has its top match and the sentences whose top match it is; with `mutual`,
    only a sentence that is both. A dev or test path has the best of the sentences whose top match
    it is, so that none is judged twice.
    """
    tops = matches.best_of_each(matches.sentences)
    judged = tops.where(held[tops.paths])
    free = matches.where(~barred[matches.sentences])
    one_way, other_way = (_pairs(free.best_of_each(side)) for side in (free.paths, free.sentences))
    taught = one_way & other_way if mutual else one_way | other_way
    partners = defaultdict(list)
    for path, sentence in sorted(taught | _pairs(judged.best_of_each(judged.paths))):
        partners[path].append(sentence)
    return partners


def _pairs(matches: Matches) -> set[tuple[int, int]]:
    return set(zip(matches.paths.tolist(), matches.sentences.tolist(), strict=True))


def _lot(content: Collection[object]) -> float:
    """A number from 0 up to 1 that depends on the content alone."""
    digest = hashlib.sha256("\n".join(map(str, content)).encode()).digest()
    return int.from_bytes(digest[:6]) / 2**48


def _report(entries: Mapping[str, Sequence[Entry]], alone: int) -> None:
    for split in reversed(_SPLITS):
        if graphs := [entry for entry in entries[split] if entry.triples]:
            paired = [len(entry.texts) for entry in graphs if entry.texts]
            counts = (f"{count:,}" for count in (len(graphs), len(paired), sum(paired)))
            log.info("In %s: %s graphs or paths, %s of them in %s pairs.", split, *counts)
    if alone:
        log.info("In train: %s sentences without a path.", f"{alone:,}")
