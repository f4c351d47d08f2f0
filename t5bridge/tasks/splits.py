"""Keeping dev entries out of training, and setting an unseen dev set aside."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from t5bridge.config.settings import UnseenDev
from t5bridge.config.validation import suggestion
from t5bridge.corpora.corpus import Corpus
from t5bridge.corpora.entry import Entry
from t5bridge.errors import InputError
from t5bridge.languages.language import ENGLISH
from t5bridge.tasks.examples import unpaired_tasks
from t5bridge.tasks.task import Task
from t5bridge.triples.linearisation import graph_key

logger = logging.getLogger(__name__)


def split_without_leaks(
    corpus: Corpus, tasks: Collection[Task], unseen: UnseenDev, has_documents: bool = False
) -> Corpus:
    """The corpus in the tasks' languages, with nothing in "train" that belongs to a dev set."""
    languages = {lang for task in tasks for lang in task.languages}
    # A graph without text is in no language, so it serves whichever task can use it.
    takers = tasks if has_documents else unpaired_tasks(tasks)
    neutral = next((task.lang for task in takers), ENGLISH)
    stated = {
        split: [entry if entry.lang else replace(entry, lang=neutral) for entry in found]
        for split, found in corpus.entries.items()
    }
    entries = {split: [e for e in found if e.lang in languages] for split, found in stated.items()}
    others = Counter(e.lang for e in stated.get("train", ()) if e.lang not in languages)
    for lang, count in others.items():
        logger.info("Left out %d training entries in %s, which no task is in.", count, lang)
    train, dev = entries.get("train", []), entries.get("dev", [])
    if unseen.relations or unseen.categories:
        train, entries["unseen-dev"] = _set_aside(train, dev, unseen)
    dev_graphs = {
        (entry.lang, graph_key(entry.triples))
        for entry in dev + entries.get("unseen-dev", [])
        if entry.triples or not entry.is_labelled  # texts that have no facts are not all one entry
    }
    entries["train"] = [e for e in train if (e.lang, graph_key(e.triples)) not in dev_graphs]
    if repeated := len(train) - len(entries["train"]):
        logger.info("Left out %d training entries whose triples are a dev entry's.", repeated)
    empty = sum(not (entry.texts and entry.is_labelled) for entry in entries["train"])
    if empty and not takers:
        logger.info("Left out %d training entries that have no text or no triples.", empty)
    return replace(corpus, entries=entries)


def _set_aside(
    train: list[Entry], dev: list[Entry], unseen: UnseenDev
) -> tuple[list[Entry], list[Entry]]:
    categories = sorted({entry.category for entry in train})
    for name in unseen.categories:
        if name not in categories:
            raise InputError(
                f"no training entry has category {name}; {suggestion(name, categories)}"
            )
    new_relations: dict[str, set[str]] = defaultdict(set)
    if unseen.relations:
        for entry in train:
            new_relations[entry.lang] |= _relations(entry)
        for entry in dev:
            new_relations[entry.lang] -= _relations(entry)

    kept: list[Entry] = []
    aside: list[Entry] = []
    for entry in train:
        is_new = (
            entry.category in unseen.categories or _relations(entry) & new_relations[entry.lang]
        )
        (aside if is_new else kept).append(entry)
    if not unseen.leaky:
        # The two corpora name some relations differently, so shared sentences count too.
        relations = set().union(*new_relations.values())
        sentences = {sentence for entry in aside for sentence in _sentences(entry)}
        kept = [
            entry
            for entry in kept
            if relations.isdisjoint(_relations(entry)) and sentences.isdisjoint(_sentences(entry))
        ]
    logger.info(
        "Set %d entries aside as unseen-dev%s; %d of %d training entries remain.",
        *(len(aside), " (leaky)" if unseen.leaky else "", len(kept), len(train)),
    )
    return kept, aside


def _relations(entry: Entry) -> set[str]:
    return {triple.predicate for triple in entry.triples}


def _sentences(entry: Entry) -> Iterable[str]:
    return (*entry.texts, *(original for original, _ in entry.sentence_pairs))
