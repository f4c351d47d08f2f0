"""The dev check that picks a run's best model."""

import logging
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from t5bridge.evaluation.evaluate import score_task
from t5bridge.inference.bridge import Bridge
from t5bridge.models.run_folder import RunFolder
from t5bridge.registry.curriculum import Curriculum
from t5bridge.registry.examples import Example, examples_of, spread
from t5bridge.registry.exposure import Exposure
from t5bridge.registry.task import Task
from t5bridge.training.best_model import Verdict

logger = logging.getLogger(__name__)


class DevCheck:
    """Scores the run's main tasks on some dev entries, exactly as `evaluate` would."""

    def __init__(self, run: RunFolder, curriculum: Curriculum, entries: int, threads: int) -> None:
        self._run, self._corpus, self._threads = run, curriculum.corpus, threads
        self._exams: dict[Task, list[Example]] = {}
        judges = [[task for task in run.tasks if task.name == name] for name in curriculum.judges]
        for tasks in (*judges, _main(run.tasks)):
            self._exams = self._exams or {
                task: examples
                for task in tasks
                if (examples := spread(examples_of(task, self._corpus, "dev"), entries))
            }
        exposure = Exposure.load(run.exposure)
        self._seen = {task: exposure.seen_elsewhere(task, x) for task, x in self._exams.items()}
        if not self._exams:
            logger.warning("There is no dev data, so the run keeps its latest model.")

    def __call__(self, model: Path) -> Verdict:
        bridge = Bridge(self._run, model, threads=self._threads)
        scores, merits = {}, []
        for task, examples in self._exams.items():
            figures = score_task(bridge, task, examples, self._corpus)
            figures["seen_elsewhere"] = self._seen[task]
            figures.pop("breakdowns", None)
            scores[task.name] = figures
            merits.append(_merit(task.metrics[0], figures))
        return Verdict(fmean(merits) if merits else None, scores)


def _main(tasks: Sequence[Task]) -> list[Task]:
    """Translation is a side task beside graphs, and denoising is one beside translation."""
    judged = [task for task in tasks if task.metrics]
    for jobs in (("generate", "parse"), ("translate",)):
        if main := [task for task in judged if task.job in jobs]:
            return main
    return judged


def _merit(metric: str, figures: dict[str, Any]) -> float:
    figure = figures[metric]
    if isinstance(figure, dict):
        figure = figure["mrr" if "mrr" in figure else "f1"]
    return -figure if metric in ("loss", "ter", "ged") else figure
