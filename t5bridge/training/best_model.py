"""Dev checks, and keeping the weights that did best in them."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from t5bridge.artifacts.bundle import WEIGHTS, model_config
from t5bridge.artifacts.manifest import BestCheck
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.models.adapters import Adapter
from t5bridge.models.saving import save_tensors
from t5bridge.models.weights import AdaptedWeights
from t5bridge.system.distributed import on_main_process
from t5bridge.system.files import atomic, move
from t5bridge.training.state import State

_WINNER = ".winner"


class Validation(NamedTuple):
    """The outcome of a dev check."""

    merit: float | None  # as in `BestCheck`
    scores: dict[str, Any]  # by task


Validator = Callable[[Path], Validation]


def keep_if_best(
    run: RunFolder, learned: Mapping[str, Tensor] | Adapter, state: State, validator: Validator
) -> Validation:
    """Judge the weights as users will load them, and make them the run's model if they win."""
    candidate = run.cache / "candidate"

    def write_candidate() -> None:
        _install_winner(run)  # that of a command that was killed
        write_model(run, learned, candidate)

    def settle() -> None:
        best = kept.merit if (kept := run.best) and run.model.is_dir() else None
        if best is None or (validation.merit is not None and validation.merit >= best):
            with atomic(run.path / _WINNER) as draft:
                winner = RunFolder(draft)
                winner.save(
                    BestCheck(step=state.step, examples=state.examples, **validation._asdict())
                )
                move(candidate, winner.model)
                if isinstance(learned, Adapter):
                    learned.save(winner.adapter, str(run.start.resolve()))
            _install_winner(run)
        shutil.rmtree(candidate, ignore_errors=True)

    on_main_process(write_candidate)
    validation = validator(candidate)
    on_main_process(settle)
    return validation


def write_model(run: RunFolder, learned: Mapping[str, Tensor] | Adapter, folder: Path) -> None:
    """As users would load it."""
    shutil.rmtree(folder, ignore_errors=True)
    with atomic(folder) as draft:
        shutil.copytree(run.start, draft, ignore=shutil.ignore_patterns(WEIGHTS))
        save_tensors(_whole_model(run, learned), draft / WEIGHTS)


def _whole_model(run: RunFolder, learned: Mapping[str, Tensor] | Adapter) -> Mapping[str, Tensor]:
    if not isinstance(learned, Adapter):
        return learned
    merged = AdaptedWeights(run.start / WEIGHTS, learned, model_config(run.start)["vocab_size"])
    return {name: torch.from_numpy(weight) for name, weight in merged.items()}


def _install_winner(run: RunFolder) -> None:
    """Weights and their scores are two files. They wait in one folder, so that whichever a kill
    leaves behind can follow the other."""
    winner = RunFolder(run.path / _WINNER)
    if (winner.model / WEIGHTS).exists():
        if run.model.is_dir():
            move(winner.model / WEIGHTS, run.model / WEIGHTS)
        else:
            move(winner.model, run.model)
    for file in [*winner.adapter.glob("*"), *winner.path.glob("*.json")]:
        target = run.path / file.relative_to(winner.path)
        target.parent.mkdir(exist_ok=True)
        move(file, target)
    shutil.rmtree(winner.path, ignore_errors=True)
