"""Training on from a t5bridge model: what the new run inherits, and what it gained and lost."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from t5bridge.artifacts.bundle import ModelBundle
from t5bridge.artifacts.locations import bundle_behind, open_bundle
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.config.settings import READY_MADE, Settings
from t5bridge.corpora.corpus import Corpus
from t5bridge.corpora.entry import Entry
from t5bridge.errors import InputError
from t5bridge.system.subsampling import subsample
from t5bridge.tasks.data import load_data
from t5bridge.tasks.examples import Example, examples_of, unpaired_tasks
from t5bridge.tasks.inheritance import INHERITED, Inheritance, KeptEntries
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.tasks.registry import Registry
from t5bridge.tasks.rehearsal import corpus_of, sample_of
from t5bridge.tasks.splits import split_without_leaks
from t5bridge.tasks.task import Task

logger = logging.getLogger(__name__)

_GENTLE_RATE = 1e-3  # for all weights; at the usual rate, rehearsal alone costs several BLEU
_UNFAMILIAR = 300  # graphs
_COMPARED = 100  # dev examples of each task, at most


def inheritance_for(settings: Settings, out: Path | None) -> Inheritance | None:
    """None unless the base generates or parses: one that is only pretrained is raw material."""
    if out and (run := RunFolder(out)).is_set_up:
        return run.inheritance
    rehearses = settings.learning.rehearsal and not settings.student
    if settings.scratch or settings.network or not (rehearses or settings.mixture == INHERITED):
        return None
    base = bundle_behind(settings.base)
    if not base or unpaired_tasks(base.tasks) or not _main_tasks(base) or _is_unpaired(settings):
        return None
    defaults: dict[str, Any] = {"decoding": base.decoding.model_dump(exclude={"device"})}
    if base.learning.adapter_rank:
        defaults["learning"] = base.learning.model_dump(exclude={"rehearsal", "warmup_steps"})
    else:
        defaults["learning"] = {"rate": _GENTLE_RATE}
    if settings.mixture == INHERITED:
        defaults["direction"] = "both"
    entries = kept_entries(base) if rehearses else KeptEntries()
    if rehearses and not entries.train:
        logger.warning(
            "%s holds none of its training examples, so it may forget what it knew. Add some of "
            "its data with a second --data.",
            settings.base,
        )
    trains_all = entries.train and not base.learning.adapter_rank
    unfamiliar = _unfamiliar_entries(base, len(entries.train)) if trains_all else []
    return Inheritance(tasks=base.tasks, defaults=defaults, entries=entries, unfamiliar=unfamiliar)


def _unfamiliar_entries(base: ModelBundle, most: int) -> list[Entry]:
    """If only the new data had relations that are new to the base, it would learn to word every
    new relation in their style."""
    from t5bridge.inference.bridge import Bridge

    made_up = (entry.triples for entry in open_bundle(READY_MADE).kept_entries.train)
    graphs = subsample(list(dict.fromkeys(filter(None, made_up))), min(most, _UNFAMILIAR))
    generator, entries = Bridge.open(base, {"faithful": False}).generator, []
    for task in (task for task in _main_tasks(base) if task.job == "generate"):
        logger.info("The base words some made-up graphs for %s, to rehearse them.", task.name)
        fitting = [graph for graph in graphs if generator.writer.fits(task, list(graph))]
        texts = map(generator.as_scored, generator.answer(task, fitting))
        entries += [
            Entry(graph, (text,), task.lang, only_for=("generate",))
            for graph, text in zip(fitting, texts, strict=True)
            if text
        ]
    return entries


def _is_unpaired(settings: Settings) -> bool:
    if settings.mixture == INHERITED:
        return False
    registry = Registry(settings.task_files)
    mixture = registry.mixture(settings.mixture, settings.lang)
    return bool(unpaired_tasks(registry.select(mixture, settings.direction)))


def kept_entries(bundle: ModelBundle) -> KeptEntries:
    """A run of an older format kept none, but says where its data was."""
    run = RunFolder(bundle.path)
    if bundle.kept_entries.train or not run.is_started:
        return bundle.kept_entries
    settings = run.manifest.settings
    try:
        corpus = load_data(
            bundle.tasks, settings, settings.data, splits=("train", "dev"), kinds=["entries"]
        )
    except InputError as error:
        logger.warning("The data of %s is gone (%s).", run.path, error)
        return KeptEntries()
    return sample_of(split_without_leaks(corpus, bundle.tasks, settings.unseen_dev))


def before_and_after(
    run: RunFolder, mixture: TrainingMixture, threads: int
) -> list[dict[str, Any]]:
    """Each main task's score with the base and with the run, on the new dev data and the base's."""
    from t5bridge.evaluation.task_scoring import score_task
    from t5bridge.inference.bridge import Bridge
    from t5bridge.metrics.segment_stats import main_figure

    settings = run.manifest.settings
    if not (mixture.inheritance and (base := bundle_behind(settings.base))):
        return []
    corpora = {"new": mixture.corpus, "base": corpus_of(mixture.inheritance.entries)}
    asked = list(_questions(base, corpora, min(settings.dev.entries, _COMPARED)))
    rows: list[dict[str, Any]] = [
        {"data": data, "task": task.name, "metric": task.main_metric, "entries": len(examples)}
        for data, task, examples in asked
    ]
    logger.info("Scoring the base and the new model.")
    for column, bundle in (("before", base), ("after", run.bundle)):
        bridge = Bridge.open(bundle, threads=threads, shared=True)
        for row, (data, task, examples) in zip(rows, asked, strict=True):
            figures = score_task(bridge, task, examples, corpora[data]).figures
            row[column] = main_figure(figures[task.main_metric])
    return rows


def _questions(
    base: ModelBundle, corpora: dict[str, Corpus], most: int
) -> Iterator[tuple[str, Task, Sequence[Example]]]:
    for data, corpus in corpora.items():
        for task in _main_tasks(base):
            if examples := subsample(examples_of(task, corpus, "dev"), most):
                yield data, task, examples


def _main_tasks(bundle: ModelBundle) -> list[Task]:
    return [task for task in bundle.tasks if task.job in ("generate", "parse") and task.metrics]
