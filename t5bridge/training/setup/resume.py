"""Starting a run folder, or checking that a command continues the one it finds."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from t5bridge.artifacts.locations import bundle_behind
from t5bridge.artifacts.manifest import Manifest, TaskShare
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.artifacts.upgrade import FORMAT
from t5bridge.config.settings import Budget, Settings
from t5bridge.errors import InputError
from t5bridge.system.distributed import on_main_process
from t5bridge.system.files import sweep_drafts
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.training.budget import Plan
from t5bridge.training.setup.bundle_writer import write_bundle
from t5bridge.training.setup.initial_model import write_initial_model
from t5bridge.training.setup.reuse import set_up_once

_LOCK = ".lock"


@contextmanager
def open_for_training(
    path: Path, settings: Settings, mixture: TrainingMixture
) -> Iterator[RunFolder]:
    """Yield the run, ready to train, and keep other training commands out of it meanwhile."""
    with ExitStack() as held:

        def prepare() -> None:
            run = RunFolder(path)
            _refuse_foreign_folder(run)
            path.mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(FileLock(path / _LOCK, timeout=0))
            except Timeout as error:
                raise InputError(f"another command is training {path}") from error
            _prepare(run, settings, mixture)

        on_main_process(prepare)
        yield RunFolder(path)


def _refuse_foreign_folder(run: RunFolder) -> None:
    if run.is_started:
        run.require_manifest()
    elif run.path.is_file() or any(
        not part.name.startswith((_LOCK, ".draft-")) for part in run.path.glob("*")
    ):
        raise InputError(f"{run.path} exists and is not a run folder; choose another --out")


def _prepare(run: RunFolder, settings: Settings, mixture: TrainingMixture) -> None:
    sweep_drafts(run.path)
    manifest = Manifest(
        format=run.manifest.format if run.is_started else FORMAT,
        sample=mixture.corpus.is_sample,
        settings=settings,
        tasks=tuple(mixture.tasks),
        mixture={
            part.task.name: TaskShare(size=part.size, share=part.share)
            for part in mixture.weighted_tasks
        },
        fingerprints=mixture.corpus.fingerprints,
    )
    if run.is_set_up:
        _resume(run, manifest, Plan.of(settings, mixture.weighted_tasks))
    else:
        run.save(manifest)
        shutil.rmtree(run.start, ignore_errors=True)
        set_up_once(run, manifest, partial(_set_up, run, settings, mixture))


def _set_up(run: RunFolder, settings: Settings, mixture: TrainingMixture) -> None:
    write_initial_model(run.start, settings, mixture)
    write_bundle(run, mixture, None if settings.scratch else bundle_behind(settings.base))


def _resume(run: RunFolder, manifest: Manifest, plan: Plan) -> None:
    earlier, settings = run.manifest.settings, manifest.settings
    if changes := settings.changes_from(earlier) or _other_change(run.manifest, manifest):
        raise InputError(
            f"{run.path} holds a run with other settings: {'; '.join(changes)}. "
            "Only the budget, the hardware and the ranker may change; for a new run, choose "
            "another --out"
        )
    _refuse_missing_parts(run)
    budget = earlier.budget if settings.budget == Budget() else settings.budget
    if budget != earlier.budget:
        _refuse_spent_budget(run, plan)
    # Where the weights came from stays on record.
    settings = settings.model_copy(update={"base": earlier.base, "budget": budget})
    run.save(manifest.model_copy(update={"settings": settings}))


def _other_change(earlier: Manifest, now: Manifest) -> list[str]:
    if earlier.fingerprints != now.fingerprints:
        return ["the data is different"]
    if earlier.tasks != now.tasks:
        return ["the tasks are defined differently"]
    if earlier.mixture != now.mixture:
        return ["the tasks are weighted differently"]
    return []


def _refuse_missing_parts(run: RunFolder) -> None:
    if not run.start.exists() or (run.progress and not run.checkpoint.exists()):
        raise InputError(
            f"{run.path} cannot be resumed without its start folder and its checkpoint; "
            f"train on from it with --base {run.path} and another --out"
        )


def _refuse_spent_budget(run: RunFolder, plan: Plan) -> None:
    if (progress := run.progress) and plan.spent(progress) > 1:
        raise InputError(f"{run.path} has already trained for more than {plan}")
