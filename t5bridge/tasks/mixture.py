"""What a run's settings say it is taught."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from t5bridge.config.settings import Mixing, Settings
from t5bridge.config.validation import suggestion
from t5bridge.corpora.corpus import Corpus
from t5bridge.errors import InputError
from t5bridge.system.subsampling import subsample
from t5bridge.tasks.data import load_data
from t5bridge.tasks.dual import is_dual, load_unpaired, sort_by_loss
from t5bridge.tasks.examples import (
    examples_of,
    examples_with_halves,
    kinds_read,
    one_target_each,
    ordered_references,
    unpaired_tasks,
)
from t5bridge.tasks.inheritance import INHERITED, Inheritance
from t5bridge.tasks.registry import Mixture, Registry
from t5bridge.tasks.rehearsal import with_rehearsal
from t5bridge.tasks.sampling import WeightedTask, mix
from t5bridge.tasks.splits import split_without_leaks
from t5bridge.tasks.task import Task
from t5bridge.triples.content_planning import ContentPlanner, learn_relation_positions

logger = logging.getLogger(__name__)

_SURVEYED = 5000  # entries of each task, for the order of their texts
_REAL_CORPORA = {"entries": "webnlg", "parallel": "wmt-news", "text": "wikipedia"}


@dataclass(frozen=True)
class TrainingMixture:
    """A run's tasks, each with its examples and its share."""

    corpus: Corpus
    weighted_tasks: list[WeightedTask]
    tasks: list[Task]  # that the run can do: the weighted ones, and any that those teach in passing
    judges: tuple[str, ...]  # as in `Mixture`
    relation_positions: dict[str, float]  # for `ContentPlanner`
    inheritance: Inheritance | None = None

    @classmethod
    def of(
        cls,
        settings: Settings,
        inheritance: Inheritance | None = None,
        with_documents: Callable[[Corpus, Sequence[Task], Settings], Corpus] | None = None,
    ) -> "TrainingMixture":
        """`with_documents` adds the run's documents to its corpus."""
        registry = Registry(settings.task_files)
        if settings.mixture == INHERITED:
            _define_inherited(registry, inheritance, settings.base)
        mixture = registry.mixture(settings.mixture, settings.lang)
        tasks = registry.select(mixture, settings.direction)
        if inheritance:
            tasks = list(map(inheritance.known_as, tasks))
        tasks = registry.adjust(tasks, settings.add_tasks, settings.tasks)
        mixing = _mixing(mixture, tasks, settings)
        corpus = _training_data(tasks, settings)
        build = examples_of
        if with_documents:
            corpus, build = with_documents(corpus, tasks, settings), examples_with_halves
        tasks, taught = sort_by_loss(tasks, corpus, settings.dual)
        if settings.mixture == INHERITED:  # the new data need not suit all of the base's tasks
            taught = [task for task in taught if build(task, corpus, "train")] or taught
        weighted_tasks = mix(taught, corpus, mixing, build)
        empty = set(taught) - {part.task for part in weighted_tasks}
        tasks = [task for task in tasks if task not in empty]
        if inheritance:
            share = settings.learning.rehearsal
            weighted_tasks = with_rehearsal(inheritance, weighted_tasks, corpus, share)
            names = {task.name for task in tasks}
            tasks += [task for task in inheritance.tasks if task.name not in names]
        relation_positions = _relation_positions(weighted_tasks)
        return cls(
            corpus,
            [as_trained(part, settings, relation_positions) for part in weighted_tasks],
            tasks,
            _judges(mixture, tasks, settings.dev.task),
            relation_positions,
            inheritance,
        )


def as_trained(
    part: WeightedTask, settings: Settings, relation_positions: dict[str, float]
) -> WeightedTask:
    """With its examples in the form that the run's steps take."""
    if settings.decoding.order == "planned":
        part = _planned(part, ContentPlanner(relation_positions))
    # A student gets one answer for each source, however many references that has.
    if settings.learning.share_sources or settings.student:
        return part
    return replace(part, examples=one_target_each(part.examples))


def _define_inherited(registry: Registry, inheritance: Inheritance | None, base: str) -> None:
    if not inheritance:
        raise InputError(
            f"choose a mixture with --mixture, as {base} is no t5bridge model that generates or "
            "parses; `t5bridge tasks` lists them"
        )
    tasks = {task.name: task for task in inheritance.tasks}
    registry.tasks |= tasks
    registry.mixtures[INHERITED] = Mixture(name=INHERITED, tasks=tuple(tasks), temperature=2)


def _training_data(tasks: Sequence[Task], settings: Settings) -> Corpus:
    kinds = sorted(kinds_read(tasks))
    if unpaired_tasks(tasks):
        corpus = load_unpaired(tasks, settings)
    else:
        corpus = load_data(tasks, settings, settings.data, splits=("train", "dev"), kinds=kinds)
        corpus = split_without_leaks(corpus, tasks, settings.unseen_dev, bool(settings.documents))
    if corpus.is_sample:
        real = ["conceptnet", "omcs"] if is_dual(tasks) else [_REAL_CORPORA[k] for k in kinds]
        logger.warning(
            "This is the small bundled sample, good only for trying things out. "
            "For the real corpus, repeat the command with %s.",
            " ".join(f"--data {name}" for name in real),
        )
    return corpus


def _writes_text(part: WeightedTask) -> bool:
    return part.task.examples == "triples-to-text"


def _relation_positions(weighted_tasks: Sequence[WeightedTask]) -> dict[str, float]:
    examples = (
        x for p in filter(_writes_text, weighted_tasks) for x in subsample(p.examples, _SURVEYED)
    )
    entries = (x.entry for x in examples if x.entry and len(x.entry.triples) > 1)
    return learn_relation_positions(
        triples for entry in entries for _, triples in ordered_references(entry)
    )


def _planned(part: WeightedTask, planner: ContentPlanner) -> WeightedTask:
    if not _writes_text(part):
        return part
    examples = [x._replace(source=planner.plan(x.entry.triples)) for x in part.examples if x.entry]
    return replace(part, examples=examples)


def _mixing(mixture: Mixture, tasks: Sequence[Task], settings: Settings) -> Mixing:
    names = [task.name for task in tasks]
    for name in settings.mixing.weights:
        if name not in names:
            raise InputError(f"a weight is given for {name}; {suggestion(name, names)}")
    mixing = mixture.model_dump(include=set(Mixing.model_fields))
    mixing["weights"] |= settings.mixing.weights
    return Mixing(**mixing | settings.mixing.model_dump(exclude={"weights"}, exclude_none=True))


def _judges(mixture: Mixture, tasks: Sequence[Task], chosen: str | None) -> tuple[str, ...]:
    scored = [task.name for task in tasks if task.metrics]
    if chosen and chosen not in scored:
        raise InputError(f"dev.task: no scored task is {chosen}; {suggestion(chosen, scored)}")
    return (chosen,) if chosen else mixture.judges
