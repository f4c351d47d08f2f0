"""Dual learning's part in a mixture: its data, and which of its losses are on."""

import logging
from collections.abc import Sequence

from t5bridge.config.settings import Dual, Settings
from t5bridge.corpora.corpus import Corpus
from t5bridge.corpora.sources.discovery import KNOWLEDGE_SAMPLE
from t5bridge.errors import InputError
from t5bridge.system.files import StrPath
from t5bridge.tasks.data import load_data
from t5bridge.tasks.examples import kinds_read, unpaired_tasks
from t5bridge.tasks.splits import split_without_leaks
from t5bridge.tasks.task import Task

logger = logging.getLogger(__name__)


def is_dual(tasks: Sequence[Task]) -> bool:
    """Whether plain text is to be paired with the graph."""
    return any(task.examples == "texts" for task in tasks)


def load_unpaired(
    tasks: Sequence[Task],
    settings: Settings,
    sources: Sequence[StrPath] = (),
    unlabelled: str = "train",
) -> Corpus:
    """Every split of `sources`, or of the run's data, since test triples bar training sentences."""
    from t5bridge.corpora.weak_supervision.pairing import limit_supervision, pair_weakly

    kinds = kinds_read(tasks)
    only_ranked = settings.ranker.enabled and all(task.job == "complete" for task in tasks)
    corpus = load_data(
        tasks,
        settings,
        sources or settings.data or ([KNOWLEDGE_SAMPLE] if is_dual(tasks) else []),
        kinds=kinds | {"entries", "text"} if is_dual(tasks) or only_ranked else kinds,
        unlabelled=unlabelled,
    )
    corpus = split_without_leaks(corpus, tasks, settings.unseen_dev)
    lang = unpaired_tasks(tasks)[0].lang
    dual = settings.dual
    corpus = pair_weakly(corpus, lang, dual.threshold, dual.mutual, dual.keep_profanity)
    return limit_supervision(corpus, dual.supervision)


def sort_by_loss(
    tasks: Sequence[Task], corpus: Corpus, dual: Dual
) -> tuple[list[Task], list[Task]]:
    """The tasks that the run will be able to do, and those of them that it is trained on.

    A task whose loss is off is still learned from the others with its prefix: back-translation
    alone teaches `generate` and `parse`.
    """
    train = corpus.entries.get("train", ())
    if is_dual(tasks) and all(len(entry.triples) <= 1 for entry in train):
        tasks = [task.model_copy(update={"single": True}) for task in tasks]
    has_pairs = any(entry.triples and entry.texts for entry in train)
    is_on = {None: True, "rec": dual.rec, "bt": dual.bt, "sup": dual.sup and has_pairs}
    if dual.sup and not has_pairs and any(task.loss == "sup" for task in tasks):
        logger.warning("No path is paired with a sentence, so training is unsupervised.")
    if not (taught := [task for task in tasks if is_on[task.loss]]):
        raise InputError("no task is left to train: turn dual.rec or dual.bt on, or give pairs")
    prefixes = {task.prefix for task in taught}
    return [task for task in tasks if task.prefix in prefixes], taught
