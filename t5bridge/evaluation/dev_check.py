"""The dev check that picks a run's best model."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from statistics import fmean

from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.evaluation.task_scoring import score_task
from t5bridge.inference.bridge import Bridge
from t5bridge.metrics.catalogue import METRICS
from t5bridge.metrics.segment_stats import main_figure
from t5bridge.models.vocabulary.tokenizer import load_tokenizer
from t5bridge.system.subsampling import subsample
from t5bridge.tasks.contamination import ContaminationIndex
from t5bridge.tasks.examples import Example, examples_of
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.tasks.task import Task
from t5bridge.training.batches import tokenise
from t5bridge.training.best_model import Validation
from t5bridge.training.hardware import Machine

logger = logging.getLogger(__name__)


class DevCheck:
    """Scores the run's main tasks on some dev entries, exactly as `evaluate` would."""

    def __init__(
        self, run: RunFolder, mixture: TrainingMixture, entries: int, machine: Machine
    ) -> None:
        self._run, self._corpus, self._threads = run, mixture.corpus, machine.threads
        self._decoding: dict[str, object] = {"faithful": False, "ranker": False}
        if machine.can_decode_on_gpu:
            self._decoding["device"] = "cuda"
        self._evaluation_sets: dict[Task, list[Example]] = {}
        contamination = ContaminationIndex.load(run.contamination)
        judges = [
            [task for task in run.bundle.tasks if task.name == name] for name in mixture.judges
        ]
        for tasks in (*judges, _main(run.bundle.tasks)):
            self._evaluation_sets = self._evaluation_sets or {
                task: examples
                for task in tasks
                if (examples := self._evaluation_set(task, entries, contamination))
            }
        self._seen = {
            task: contamination.seen_elsewhere(task, x) for task, x in self._evaluation_sets.items()
        }
        if not self._evaluation_sets:
            logger.warning("There is no dev data, so the run keeps its latest model.")

    def __call__(self, model: Path) -> Validation:
        bridge = Bridge.open(
            replace(self._run.bundle, model=model),
            self._decoding,
            threads=self._threads,
            shared=True,
        )
        scores, merits = {}, []
        for task, examples in self._evaluation_sets.items():
            figures = score_task(bridge, task, examples, self._corpus).figures
            figures["seen_elsewhere"] = self._seen[task]
            figures.pop("breakdowns", None)
            scores[task.name] = figures
            merits.append(METRICS[task.main_metric].merit(main_figure(figures[task.main_metric])))
        return Validation(fmean(merits) if merits else None, scores)

    def _evaluation_set(
        self, task: Task, entries: int, contamination: ContaminationIndex
    ) -> list[Example]:
        examples = subsample(examples_of(task, self._corpus, "dev"), entries)
        new = list(compress(examples, ~contamination.trained_on(task, examples)))
        fitting = new
        if task.objective == "supervised":
            tokenizer = load_tokenizer(self._run.start)
            limit = self._run.bundle.max_tokens
            fitting = [each for each in new if len(tokenise(task, each, tokenizer).source) <= limit]
        for count, cause in (
            (len(examples) - len(new), "that the base run trained on"),
            (len(new) - len(fitting), "longer than learning.max_tokens"),
        ):
            if count:
                logger.warning("%s: dev checks leave out %d entries %s.", task.name, count, cause)
        return fitting


def _main(tasks: Sequence[Task]) -> list[Task]:
    """Translation is a side task beside graphs, and denoising is one beside translation."""
    judged = [task for task in tasks if task.metrics]
    for jobs in (("generate", "parse"), ("translate",)):
        if main := [task for task in judged if task.job in jobs]:
            return main
    return judged
