"""The folder that training writes and every other command reads."""

import json
import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from t5bridge.artifacts.bundle import ModelBundle, has_bundle
from t5bridge.artifacts.manifest import BestCheck, Manifest, Progress
from t5bridge.artifacts.records import Records
from t5bridge.artifacts.upgrade import FORMAT, Defaults, defaults_of, upgrade_manifest
from t5bridge.errors import InputError
from t5bridge.system.files import StrPath
from t5bridge.tasks.inheritance import Inheritance

logger = logging.getLogger(__name__)

_RECORDS = {Manifest: "run", Progress: "progress", BestCheck: "best", Inheritance: "inherited"}


@dataclass(frozen=True)
class RunFolder:
    """A model bundle, with the manifest, log and checkpoint of the training that makes it."""

    path: Path

    @classmethod
    def open(cls, path: StrPath) -> "RunFolder":
        """Open a run that has a model to use."""
        run = cls(Path(path))
        run.require_manifest()
        if not run.model.is_dir():
            raise InputError(f"{path} has no model yet; repeat its training command to finish it")
        return run

    @classmethod
    def behind(cls, base: str) -> "RunFolder | None":
        """The run that a base names, by its own folder or by its model's."""
        path = Path(base)
        run = cls(path.parent if path.name == "model" else path)
        return cls.open(run.path) if run.is_started else None

    @property
    def model(self) -> Path:
        """The best model so far. Only its weights file ever changes, and in one step."""
        return self.path / "model"

    @property
    def adapter(self) -> Path:
        """In a run with `learning.adapter_rank`, what sets `model` apart from `start`."""
        return self.path / "adapter"

    @property
    def start(self) -> Path:
        """The model before its first step, with the run's vocabulary. Only resuming needs it."""
        return self.path / "start"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    @property
    def rounds(self) -> Path:
        """In a run with documents, the pairs that were made for each round."""
        return self.path / "rounds"

    @property
    def log(self) -> Path:
        return self.path / "log.jsonl"

    @property
    def contamination(self) -> Path:
        """Hashes of the training data."""
        return self.path / "exposure.safetensors"

    @property
    def cache(self) -> Path:
        """What can be made again from the rest."""
        return self.path / "cache"

    @property
    def is_started(self) -> bool:
        return "run" in self._records

    @property
    def is_set_up(self) -> bool:
        """Whether all that is done before the first step has been done."""
        return self.is_started and (has_bundle(self.path) or self.model.exists())

    @cached_property
    def manifest(self) -> Manifest:
        if not self.is_started:
            raise InputError(f"{self.path} is not a run folder: it has no run.json")
        stored = self._records.read("run")
        if not isinstance(stored, dict) or "t5bridge" not in stored:
            raise InputError(f"{self.path} is not a run folder: its run.json is another tool's")
        if stored["format"] > FORMAT:
            raise InputError(f"{self.path} was written by a newer t5bridge; upgrade to open it")
        return Manifest.checked(upgrade_manifest(stored), self.path / "run.json")

    def require_manifest(self) -> None:
        """Refuse a folder that is no run, or one that this version cannot read."""
        _ = self.manifest

    @cached_property
    def bundle(self) -> ModelBundle:
        settings = self.manifest.settings
        return ModelBundle(
            self.path,
            self.model,
            self.manifest.tasks,
            settings.decoding,
            settings.learning,
            full_precision=settings.hardware.precision == "fp32",
            format=self.manifest.format,
        )

    @property
    def defaults(self) -> Defaults:
        """The defaults of the release that started this run, where they are not today's."""
        return defaults_of(self.manifest.format if self.is_started else FORMAT)

    @property
    def progress(self) -> Progress | None:
        """None before the first checkpoint."""
        return Progress(**self._records.read("progress")) if "progress" in self._records else None

    @property
    def best(self) -> BestCheck | None:
        """None before the first dev check."""
        return BestCheck(**self._records.read("best")) if "best" in self._records else None

    @property
    def inheritance(self) -> Inheritance | None:
        """A copy of what the run took from its base, which may since have gone."""
        return (
            Inheritance(**self._records.read("inherited")) if "inherited" in self._records else None
        )

    def save(self, record: Manifest | Progress | BestCheck | Inheritance) -> None:
        self._records.write(_RECORDS[type(record)], record.model_dump(mode="json"))

    def read_log(self) -> list[dict[str, Any]]:
        """A kill or a full disk may have cut the last line, and a power cut blanked some."""
        lines = self.log.read_bytes().splitlines() if self.log.exists() else []
        records = []
        for line in lines:
            with suppress(ValueError):
                records.append(json.loads(line.decode()))
        if broken := len(lines) - len(records):
            logger.warning("%s: left out %d lines that are not whole.", self.log, broken)
        return records

    @property
    def _records(self) -> Records:
        return Records(self.path)
