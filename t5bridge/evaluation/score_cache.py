"""Scores and outputs that a run keeps in its cache, so that a report need not decode again."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from t5bridge.artifacts.fingerprint import fingerprint
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.system.files import atomic
from t5bridge.triples.triple import Triple

logger = logging.getLogger(__name__)


class ScoredOutput(BaseModel):
    """One output, with what was asked and what was right."""

    id: str = ""
    question: str = ""  # a text or a query; empty where the triples were the question
    triples: tuple[Triple, ...] = ()
    references: tuple[str, ...] = ()
    output: str | tuple[Triple, ...]
    rank: float | None = None  # of a query's true node, if it was among the first


class Scored(NamedTuple):
    """A task's scores, and the outputs that they rest on."""

    figures: dict[str, Any]
    outputs: list[Any]  # as `evaluate --outputs` writes them
    answers: list[ScoredOutput]


class Result(BaseModel):
    """One task on one split."""

    task: str
    split: str
    data: list[str]  # empty for the run's own
    fingerprints: dict[str, str]  # of the data
    decoding: dict[str, Any]  # the settings that differ from the run's own
    offered: int  # entries that could be scored
    asked: int  # those of them that a limit left
    benchmark: str | None  # a key of `published.BENCHMARKS`
    scores: dict[str, Any]
    answers: list[ScoredOutput]


def _state_of(run: RunFolder) -> str:
    """Of its weights, and of its link ranker, which may be learned again without them."""
    weights, ranker = fingerprint(run.bundle), run.bundle.ranker
    if not ranker:
        return weights
    return hashlib.sha256(repr((weights, ranker.origin, ranker.blend)).encode()).hexdigest()[:20]


class ScoreCache:
    """The results of the weights that a run has at the moment when this is made."""

    def __init__(self, run: RunFolder) -> None:
        self._run, self._weights = run, _state_of(run)
        self._folder = run.cache / "scores" / self._weights

    def __iter__(self) -> Iterator[Result]:
        return (result for _, result in self._files())

    @property
    def is_current(self) -> bool:
        return _state_of(self._run) == self._weights

    def store(self, result: Result) -> None:
        """It replaces a smaller result, and those of other weights or of data that changed."""
        if not self.is_current:
            return
        exam = hashlib.sha256(repr((result.task, result.split, result.data)).encode()).hexdigest()
        decoding = hashlib.sha256(repr(result.decoding).encode()).hexdigest()
        target = self._folder / f"{exam[:16]}-{decoding[:8]}.json"
        try:
            for folder in set(self._folder.parent.glob("*")) - {self._folder}:
                shutil.rmtree(folder, ignore_errors=True)
            for file, earlier in self._files(exam[:16]):
                if earlier.fingerprints != result.fingerprints:
                    file.unlink(missing_ok=True)
                elif file == target and earlier.asked > result.asked:
                    return
            with atomic(target) as draft:
                draft.write_text(json.dumps(result.model_dump()), encoding="utf-8")
        except OSError as error:
            logger.debug("The scores of %s are not kept: %s", result.task, error)

    def _files(self, prefix: str = "[!.]") -> Iterator[tuple[Path, Result]]:
        for file in sorted(self._folder.glob(f"{prefix}*.json")):
            try:
                yield file, Result.model_validate(json.loads(file.read_bytes()))
            except (OSError, ValueError):
                logger.warning("%s cannot be read, and is ignored.", file)
