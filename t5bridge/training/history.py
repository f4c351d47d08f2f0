"""A run's log: log.jsonl, and the same figures in accelerate's trackers."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from accelerate import Accelerator
from accelerate.tracking import filter_trackers

from t5bridge.errors import InputError
from t5bridge.files import atomic
from t5bridge.training.state import State


class History:
    def __init__(
        self, path: Path, accelerator: Accelerator, trackers: Sequence[str], resumed_at: int
    ) -> None:
        self._path, self._accelerator = path, accelerator
        accelerator.project_configuration.set_directories(str(path.parent))
        try:
            accelerator.log_with = filter_trackers(list(trackers), path.parent)
        except ValueError as error:
            raise InputError(f"hardware.trackers: {error}") from error
        if len(accelerator.log_with) < len(set(trackers)):
            raise InputError(f"hardware.trackers: install each of {', '.join(trackers)} with pip")
        accelerator.init_trackers(
            "tensorboard", init_kwargs={"tensorboard": {"purge_step": resumed_at + 1}}
        )
        if accelerator.is_main_process and path.exists():
            # Steps past the checkpoint are about to be taken again; a kill may have cut the last.
            lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
            kept = [x for x in lines if x.endswith("\n") and json.loads(x)["step"] <= resumed_at]
            with atomic(path) as draft:
                draft.write_text("".join(kept), encoding="utf-8")

    def record(self, state: State, **figures: Any) -> None:
        if self._accelerator.is_main_process:
            place = state.model_dump(include={"step", "examples", "tokens", "seconds"})
            with self._path.open("a", encoding="utf-8") as log:
                print(json.dumps(place | figures), file=log)
            self._accelerator.log(dict(_scalars(figures)), step=state.step)

    def close(self) -> None:
        for tracker in self._accelerator.trackers:
            tracker.finish()


def _scalars(figures: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in figures.items():
        if isinstance(value, Mapping):
            yield from _scalars(value, f"{prefix}{name}/")
        elif isinstance(value, float):
            yield prefix + name, value
