"""A run's own outputs as the targets of its student."""

import hashlib
import json
import logging
from dataclasses import replace
from pathlib import Path

from t5bridge.artifacts.fingerprint import fingerprint
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.inference.bridge import Bridge
from t5bridge.system.cache import cached
from t5bridge.system.subsampling import subsample
from t5bridge.tasks.examples import Example, Side
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.tasks.task import Task
from t5bridge.triples.triple import Triple

logger = logging.getLogger(__name__)


def with_teacher_targets(teacher: str, mixture: TrainingMixture, sources: int) -> TrainingMixture:
    """The same tasks, on at most `sources` inputs each, with the teacher's answers as targets."""
    bridge = Bridge.open(RunFolder.open(teacher).bundle, {"faithful": False})
    weighted_tasks = []
    for part in mixture.weighted_tasks:
        asked = subsample([example for example in part.examples if example.source], sources)
        answers = _answers(bridge, part.task, [example.source for example in asked])
        examples = [
            Example(source, (answer,), entry)
            for (source, _, entry), answer in zip(asked, answers, strict=True)
        ]
        weighted_tasks.append(replace(part, examples=examples, size=len(examples)))
    return replace(mixture, weighted_tasks=weighted_tasks)


def _answers(teacher: Bridge, task: Task, sources: list[Side]) -> list[Side]:
    """Kept in the user's cache, so that a resumed run or a second student need not wait."""

    def fill(folder: Path) -> None:
        logger.info("The teacher answers %d inputs of %s.", len(sources), task.name)
        (folder / "answers.json").write_text(json.dumps(teacher.answer(task, sources)))

    asked = [fingerprint(teacher.bundle), repr(teacher.decoding), repr(task), sources]
    folder = cached(f"answers-{hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:20]}", fill)
    return [
        answer if isinstance(answer, str) else tuple(map(Triple._make, answer))
        for answer in json.loads((folder / "answers.json").read_text())
    ]
