"""Starting a run folder, or checking that a command continues the one it finds."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from t5bridge import __version__
from t5bridge.errors import InputError
from t5bridge.inference.shortlist import record_pieces
from t5bridge.models.run_folder import FORMAT_VERSION, RunFolder
from t5bridge.processes import on_main_process
from t5bridge.registry.curriculum import Curriculum
from t5bridge.registry.dual import needs_pairing
from t5bridge.registry.exposure import Exposure
from t5bridge.settings import Settings
from t5bridge.training.start import write_start
from t5bridge.triples.names import NameBook

_LOCK = ".lock"


@contextmanager
def open_for_training(
    path: Path, settings: Settings, curriculum: Curriculum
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
            _prepare(run, settings, curriculum)

        on_main_process(prepare)
        yield RunFolder(path)


def _refuse_foreign_folder(run: RunFolder) -> None:
    if run.has("run") or not run.path.exists():
        return
    if run.path.is_file() or any(
        not p.name.startswith((_LOCK, ".draft-")) for p in run.path.iterdir()
    ):
        raise InputError(f"{run.path} exists and is not a run folder; choose another --out")


def _prepare(run: RunFolder, settings: Settings, curriculum: Curriculum) -> None:
    for draft in run.path.glob(".draft-*"):  # left by a command that was killed
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
    base = RunFolder(Path(settings.base))
    has_parent = base.has("run") and not settings.scratch
    manifest = {
        "format": FORMAT_VERSION,
        "t5bridge": __version__,
        "sample": curriculum.corpus.is_sample,
        "settings": settings.model_dump(mode="json"),
        "tasks": [task.model_dump(mode="json") for task in curriculum.tasks],
        "mixture": {
            p.task.name: {"size": p.size, "share": p.share} for p in curriculum.ingredients
        },
        "fingerprints": curriculum.corpus.fingerprints,
    }
    has_begun = run.start.exists() or run.model.exists()
    if has_begun:
        _refuse_changes(run, settings, manifest)
        if not (run.start.exists() and (run.checkpoint.exists() or not run.has("progress"))):
            raise InputError(
                f"{run.path} cannot be resumed without its start folder and its checkpoint; "
                f"train on from it with --base {run.path} and another --out"
            )
    run.write("run", manifest)
    if not has_begun:
        exposure = Exposure.load(base.exposure) if has_parent else Exposure({})
        for part in curriculum.ingredients:
            exposure.add(part.task, part.examples)
        exposure.save(run.exposure)
        triples = curriculum.corpus.triples("train")
        run.write("names", asdict(NameBook.of(triples)))
        if needs_pairing(curriculum.tasks):
            run.write("graph", triples)
        write_start(run.start, settings, curriculum)
    if not run.has("pieces"):
        record_pieces(run, curriculum.ingredients)


def _refuse_changes(run: RunFolder, settings: Settings, manifest: dict[str, Any]) -> None:
    changes = settings.changes_from(Settings.checked(run.manifest["settings"], run.path))
    if not changes and run.manifest["fingerprints"] != manifest["fingerprints"]:
        changes.append("the data is different")
    if not changes and [task.model_dump(mode="json") for task in run.tasks] != manifest["tasks"]:
        changes.append("the tasks are defined differently")
    if not changes and run.manifest["mixture"] != manifest["mixture"]:
        changes.append("the tasks are weighted differently")
    if changes:
        raise InputError(
            f"{run.path} holds a run with other settings: {'; '.join(changes)}. "
            "Only the budget and the hardware may change; for a new run, choose another --out"
        )
