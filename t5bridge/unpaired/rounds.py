"""Back-translation in rounds: a large batch of checked pairs, training on them, and again."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.corpora.corpus import Corpus
from t5bridge.corpora.entry import Entry
from t5bridge.corpora.formats.jsonl import entry_from_record, read_records
from t5bridge.corpora.formats.writers import write_entries
from t5bridge.inference.bridge import Bridge
from t5bridge.system.distributed import on_main_process
from t5bridge.system.files import atomic, read_lines
from t5bridge.tasks.examples import count_targets, examples_of
from t5bridge.tasks.mixture import TrainingMixture, as_trained
from t5bridge.tasks.sampling import WeightedTask
from t5bridge.tasks.task import Job
from t5bridge.training.hardware import Machine
from t5bridge.unpaired.matching import FactFinder
from t5bridge.unpaired.material import HeldOut, Surveyed, both_directions
from t5bridge.unpaired.pairs import BackTranslator, Origin, by_patterns, matched

logger = logging.getLogger(__name__)

Item = TypeVar("Item")

_GIVEN = 1 / 3  # of a task's examples are given pairs, if there are enough; more if they abound
_ANSWERS = 4  # examples that a pair is, where each relation is asked for by itself
_REPEATS = 3  # of a pair in one round, at most, before its task gives up some of its share


class PairRounds:
    """Makes each round's pairs, and keeps them in the run, so that it resumes on the same."""

    def __init__(self, run: RunFolder, mixture: TrainingMixture, machine: Machine) -> None:
        self._run, self._mixture, self._machine = run, mixture, machine
        self._settings = run.manifest.settings
        unrehearsed = [part.task for part in mixture.weighted_tasks if part.task in mixture.tasks]
        self._tasks = generate, parse = both_directions(unrehearsed)
        self._lang = parse.lang
        self.length = min(
            self._settings.unpaired.round, sum(p.size for p in mixture.weighted_tasks)
        )
        self._own = [part for part in mixture.weighted_tasks if part.task in self._tasks]
        self._quotas = {part.task.job: math.ceil(part.share * self.length) for part in self._own}
        self._given: list[Entry] = []
        self._texts: list[str] = []
        self._graphs = []
        for entry in mixture.corpus.entries["train"]:
            if not entry.texts:
                self._graphs.append(entry.triples)
            elif isinstance(entry, Surveyed) or not entry.is_labelled:
                self._texts += entry.texts
            else:
                self._given += (replace(entry, texts=(text,)) for text in entry.texts)
        self._given_share = max(_GIVEN, len(self._given) / (len(self._given) + len(self._texts)))
        self._held = HeldOut(mixture.corpus, self._lang)
        self._facts = mixture.corpus.triples("train")
        self._finder = FactFinder(self._facts, self._lang)
        inherited = mixture.inheritance.tasks if mixture.inheritance else ()
        self._starts_able = generate in inherited and parse in inherited

    def tasks(self, number: int, model: Callable[[], Path]) -> list[WeightedTask]:
        file = self._run.rounds / f"{number + 1:03}.jsonl"
        if not on_main_process(file.exists):
            pairs = self._make(number, model)
            on_main_process(lambda: _write(pairs, file))
        made = [entry_from_record(*each) for each in read_records(read_lines(file), file)]
        own = [self._part(part, number, made) for part in self._own]
        # What one direction cannot fill goes to the other, and not to rehearsal.
        filled = sum(part.share for part in own) / sum(part.share for part in self._own)
        others = [part for part in self._mixture.weighted_tasks if part.task not in self._tasks]
        return [replace(part, share=part.share / filled) for part in own if part.share] + others

    def _part(self, part: WeightedTask, number: int, made: list[Entry]) -> WeightedTask:
        given = self._batch(self._given, number, self._given_count(part.task.job))
        examples = examples_of(part.task, Corpus(entries={"train": given + made}), "train")
        size = count_targets(examples)
        share = min(part.share, _REPEATS * size / self.length)
        own = WeightedTask(part.task, examples, size, share)
        return as_trained(own, self._settings, self._run.bundle.relation_positions)

    def _make(self, number: int, model: Callable[[], Path]) -> list[Entry]:
        wanted, (_, parse) = self._settings.unpaired, self._tasks
        room = {job: quota - self._given_count(job) for job, quota in self._quotas.items()}
        texts = self._batch(self._texts, number, room["generate"])
        pairs = list(matched(texts if wanted.matching else (), self._finder, parse))
        translator = None
        if wanted.back_translation and (number or self._starts_able):
            logger.info("Round %d: the model makes new pairs.", number + 1)
            translator = self._translator(model())
            pairs = translator.verified(pairs)
        # Matched texts teach parsing too, but some of their labels are wrong.
        count = max(room["parse"] - len(pairs), room["parse"] // 2)
        if parse.by_relation:
            count = math.ceil(count / _ANSWERS)
        graphs = self._batch(self._graphs, number, count)
        if translator:
            paired = {pair.texts[0] for pair in pairs if pair.teaches("parse")}
            pairs += translator.parsed(text for text in texts if text not in paired)
            pairs += translator.written(graphs)
        worded = {pair.triples for pair in pairs if pair.category == Origin.WRITTEN}
        pairs += by_patterns((graph for graph in graphs if graph not in worded), self._lang)
        pairs = [pair for pair in pairs if not self._held.has_graph(pair.triples)]
        _report(number, len(texts), len(graphs), pairs)
        return pairs

    def _translator(self, model: Path) -> BackTranslator:
        # Each pair is checked whole afterwards, so the search need not mend its outputs.
        decoding: dict[str, object] = {"faithful": False}
        if self._machine.can_decode_on_gpu:
            decoding["device"] = "cuda"
        bundle = replace(self._run.bundle, model=model)
        bridge = Bridge.open(bundle, decoding, threads=self._machine.threads, shared=True)
        return BackTranslator(bridge, self._lang, self._facts)

    def _given_count(self, job: Job) -> int:
        return min(len(self._given), math.ceil(self._given_share * self._quotas[job]))

    def _batch(self, items: Sequence[Item], number: int, count: int) -> list[Item]:
        """A round's own stretch of the items, which are shuffled once and taken in a ring."""
        order = np.random.default_rng(self._settings.seed).permutation(len(items))
        places = np.arange(min(count, len(items))) + number * count
        return [items[order[place % len(items)]] for place in places]


def _write(pairs: Sequence[Entry], file: Path) -> None:
    file.parent.mkdir(exist_ok=True)
    with atomic(file) as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        write_entries(pairs, stream, "jsonl")


def _report(number: int, texts: int, graphs: int, pairs: Sequence[Entry]) -> None:
    made = Counter(pair.category for pair in pairs)
    logger.info(
        "Round %d: of %d texts, %d match the graph and %d have a parse that passes the check. "
        "Of %d parts of the graph, %d have a text that passes, and %d get a fixed pattern.",
        *(number + 1, texts, made[Origin.MATCHED], made[Origin.PARSED]),
        *(graphs, made[Origin.WRITTEN], made[Origin.PATTERN]),
    )
