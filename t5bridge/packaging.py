"""`pack`: a run's model, with all that it needs to answer and no more."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from t5bridge.adaptation import kept_entries
from t5bridge.artifacts.bundle import WEIGHTS, ModelBundle, holds_adapter, memory_of
from t5bridge.artifacts.locations import bundle_behind
from t5bridge.artifacts.packed import RECORD, PackManifest, open_packed
from t5bridge.artifacts.ranker_files import RankerFiles
from t5bridge.artifacts.records import Records
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.errors import InputError
from t5bridge.models.adapters import Adapter
from t5bridge.models.hub_base import HubBase
from t5bridge.models.weights import AdaptedWeights, open_weights
from t5bridge.reporting.model_card import holdings, model_card
from t5bridge.system.files import StrPath, atomic
from t5bridge.tasks.inheritance import KeptEntries

logger = logging.getLogger(__name__)

_PLAIN_FILES = ("generation_config.json", "tokenizer.json", "tokenizer_config.json")


def pack(run: StrPath, out: StrPath, *, names: bool = True, examples: bool = False) -> Path:
    """Write a folder that `load` opens anywhere, with a model card.

    Without `names` it holds no name, fact or phrase of the training data. With `examples` it holds
    a sample of the entries, which lets others adapt it without its forgetting.
    """
    source, target = RunFolder.open(run), Path(out)
    bundle = source.bundle
    if target.is_file() or any(target.glob("*")):
        raise InputError(f"{target} exists and is not empty; choose another --out")
    if not names and examples:
        raise InputError("examples hold names; leave out one of the two options")
    if not names and any(task.job == "complete" for task in bundle.tasks):
        raise InputError(f"{run} completes its training graph, so it cannot go without its names")
    with atomic(target) as draft:
        draft.mkdir()
        _copy_model(source, draft)
        memory_of(bundle, names, kept_entries(bundle) if examples else KeptEntries()).save(draft)
        if bundle.ranker:
            shutil.copytree(bundle.ranker.folder, RankerFiles.of(draft).folder)
        leanings = {} if names else {"known_facts": False, "known_wording": False}
        manifest = PackManifest(
            tasks=bundle.tasks,
            decoding=bundle.decoding.model_copy(update={"device": "cpu", **leanings}),
            learning=bundle.learning,
            full_precision=bundle.full_precision,
        )
        Records(draft).write(RECORD, manifest.model_dump(mode="json"))
        packed = replace(open_packed(draft), format=bundle.format)
        (draft / "README.md").write_text(model_card(target.name, source, packed), encoding="utf-8")
        for line in holdings(packed):
            logger.info(line)
    return target


def _copy_model(run: RunFolder, folder: Path) -> None:
    for name in _PLAIN_FILES:
        if (run.model / name).is_file():
            shutil.copyfile(run.model / name, folder / name)
    config = {key: value for key, value in run.bundle.config.items() if key != "_name_or_path"}
    if found := _adapter_over_published_base(run):
        adapter, base = found
        adapter.save(folder, base.name, base.revision, np.float16)
        config["adapted_from"] = base._asdict()
    else:
        shutil.copyfile(run.model / WEIGHTS, folder / WEIGHTS)
    Records(folder).write("config", config)


def _adapter_over_published_base(run: RunFolder) -> tuple[Adapter, HubBase] | None:
    """A few megabytes in place of the whole model, where that is the same model."""
    if not run.adapter.is_dir():
        return None
    adapter, name = Adapter.load(run.adapter), run.manifest.settings.base
    parent: ModelBundle | None = bundle_behind(name)
    if parent and holds_adapter(parent.model):
        adapter = adapter.after(Adapter.load(parent.model))
        base: HubBase | None = HubBase(**parent.config["adapted_from"])
    else:
        base = None if parent else HubBase.in_cache(name)
    if not base:
        return None
    # A trimmed vocabulary, or a newer version of the base, would make it another.
    merged = AdaptedWeights(base.weights(), adapter, run.bundle.config["vocab_size"])
    same = all(
        key in merged and np.allclose(merged[key], weight, rtol=1e-4, atol=1e-4)
        for key, weight in open_weights(run.model).items()
    )
    return (adapter, base) if same else None
