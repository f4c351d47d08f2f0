"""A large corpus's starting model and bundle, kept in the user's cache for the next run on it."""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from t5bridge.artifacts.bundle import LAST_RECORD
from t5bridge.artifacts.manifest import Manifest
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.models.hub_base import cached_weights
from t5bridge.system.cache import cache_folder, cached
from t5bridge.system.files import atomic

_FOLDER = "setups"
_WORTHWHILE = 10_000  # examples
_KEPT = 3
_UNRELATED = {"budget", "hardware", "dev", "seed", "ranker", "data"}  # data has its fingerprints


def set_up_once(run: RunFolder, manifest: Manifest, set_up: Callable[[], None]) -> None:
    """`set_up` writes into `run`, unless an earlier run's files can be copied there."""
    if (name := _name(manifest)) and (earlier := cache_folder() / name).is_dir():
        with suppress(OSError):  # another command may be clearing it out
            _copy(earlier, run.path)
            return
        shutil.rmtree(run.start, ignore_errors=True)
    set_up()
    if name := _name(manifest):  # asked again, as the base may only now have been downloaded
        with suppress(OSError):  # a full or read-only cache must not stop the run
            kept = cached(name, lambda folder: _copy(run.path, folder)).parent
            folders = sorted(
                filter(Path.is_dir, kept.glob("[!.]*")), key=lambda f: f.stat().st_mtime
            )
            for folder in folders[:-_KEPT]:
                shutil.rmtree(folder)


def _name(manifest: Manifest) -> str | None:
    """Only a published base is known not to change under its name and revision."""
    settings = manifest.settings
    is_large = sum(part.size for part in manifest.mixture.values()) >= _WORTHWHILE
    if not is_large or settings.scratch or settings.network:
        return None
    if not (weights := cached_weights(settings.base)):
        return None
    inputs = manifest.model_dump_json(exclude={"settings": _UNRELATED}) + weights.parent.name
    return f"{_FOLDER}/{hashlib.sha256(inputs.encode()).hexdigest()[:20]}"


def _copy(source: Path, target: Path) -> None:
    """The file that marks a bundle as whole comes last."""
    ignored = shutil.ignore_patterns("run.json", ".*", LAST_RECORD)
    shutil.copytree(source, target, ignore=ignored, dirs_exist_ok=True)
    with atomic(target / LAST_RECORD) as draft:
        shutil.copyfile(source / LAST_RECORD, draft)
