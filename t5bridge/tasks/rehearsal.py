"""Rehearsal: some of a base's own examples among the new ones, so that it forgets nothing."""

from collections.abc import Sequence
from dataclasses import replace

from t5bridge.corpora.corpus import Corpus
from t5bridge.corpora.entry import Entry
from t5bridge.system.subsampling import subsample
from t5bridge.tasks.examples import Example, count_targets, examples_of
from t5bridge.tasks.inheritance import Inheritance, KeptEntries
from t5bridge.tasks.sampling import WeightedTask
from t5bridge.tasks.task import Task
from t5bridge.triples.linearisation import graph_key

_KEPT = {"train": 3000, "dev": 300}


def sample_of(*corpora: Corpus) -> KeptEntries:
    """Each corpus has the same room."""
    train, dev = (
        [e for each in corpora for e in subsample(_pairs(each, split), most // len(corpora))]
        for split, most in _KEPT.items()
    )
    return KeptEntries(train=train, dev=dev)


def _pairs(corpus: Corpus, split: str) -> list[Entry]:
    """A lone graph or text gives nothing to rehearse."""
    return [entry for entry in corpus.entries.get(split, ()) if entry.texts and entry.is_labelled]


def corpus_of(kept: KeptEntries) -> Corpus:
    return Corpus(entries={"train": kept.train, "dev": kept.dev})


def with_rehearsal(
    inheritance: Inheritance, parts: Sequence[WeightedTask], corpus: Corpus, most: float
) -> list[WeightedTask]:
    """`parts`, and the base's tasks on its kept entries, which take at most the share `most`.

    The new data has the last word on its own graphs, and its dev entries stay unseen.
    """
    new = {graph_key(e.triples) for entries in corpus.entries.values() for e in entries}
    kept = [e for e in inheritance.entries.train if not (e.triples and graph_key(e.triples) in new)]
    found = {task: x for task in inheritance.tasks if (x := _rehearsed(task, kept, inheritance))}
    sizes = {task: count_targets(examples) for task, examples in found.items()}
    own, rehearsed = sum(part.size for part in parts), sum(sizes.values())
    share = min(most, rehearsed / (own + rehearsed))
    # By the root of its size, so that a small task is remembered too.
    weights = {task: size**0.5 for task, size in sizes.items()}
    shares = {task: share * weight / sum(weights.values()) for task, weight in weights.items()}
    return [replace(part, share=part.share * (1 - share)) for part in parts] + [
        WeightedTask(
            task.model_copy(update={"name": f"{task.name} (rehearsed)"}),
            examples,
            # An epoch is one pass over the new data, with the rehearsal that goes with it.
            size=max(1, round(own * shares[task] / (1 - share))),
            share=shares[task],
        )
        for task, examples in found.items()
    ]


def _rehearsed(task: Task, kept: list[Entry], inheritance: Inheritance) -> Sequence[Example]:
    """Half of them are unfamiliar, where the task has such entries."""
    own, unfamiliar = (
        examples_of(task, Corpus(entries={"train": entries}), "train")
        for entries in (kept, inheritance.unfamiliar)
    )
    if not unfamiliar:
        return own
    return [*own, *list(unfamiliar) * max(1, count_targets(own) // len(unfamiliar))]
