"""`finetune` and `pretrain`: from a few arguments to a trained run."""

import logging
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TypedDict, Unpack

from t5bridge.adaptation import before_and_after, inheritance_for
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.config.recipes import resolve_settings, with_defaults
from t5bridge.config.settings import Direction, Settings
from t5bridge.corpora.open_english.store import OPEN_ENGLISH
from t5bridge.errors import InputError
from t5bridge.system.files import StrPath, path_list
from t5bridge.tasks.inheritance import INHERITED
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.training.allocators import collection_paused, tune_allocators

logger = logging.getLogger(__name__)


class Options(TypedDict, total=False):
    """What both commands take. None stands for the recipe's value, or else the default."""

    data: StrPath | Sequence[StrPath] | None
    base: StrPath | None
    out: StrPath | None
    config: StrPath | None
    settings: Mapping[str, Any] | None  # dotted keys, as for --set
    examples: int | None
    epochs: float | None
    minutes: float | None
    seed: int | None


def finetune(
    mixture: str | None = None,
    *,
    direction: Direction | None = None,
    lang: str | None = None,
    documents: StrPath | Sequence[StrPath] | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Train on a mixture, or resume. Returns the folder, under "run", and its best dev scores."""
    chosen: dict[str, Any] = {"mixture": mixture, "direction": direction, "lang": lang}
    if documents:
        chosen["documents"] = path_list(documents)
        options["config"] = options.get("config") or "unpaired"
    return train(settings_from(chosen, options), options.get("out"))


def pretrain(
    *, wmt: bool = False, wiki: bool = False, lang: str | None = None, **options: Unpack[Options]
) -> dict[str, Any]:
    """Continue a model on translation, span corruption or both. Otherwise as `finetune`."""
    mixture = "+".join(name for name, wanted in (("wmt", wmt), ("wiki", wiki)) if wanted)
    if not mixture and not options.get("config"):
        raise InputError("choose --wmt, --wiki or both")
    return train(
        settings_from({"mixture": mixture or None, "lang": lang}, options), options.get("out")
    )


def settings_from(chosen: Mapping[str, Any], options: Options) -> Settings:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected argument {', '.join(sorted(unknown))}")
    base = options.get("base")
    if isinstance(base, Path) and base.exists():  # so that it is never `english`
        base = Path(base).resolve()
    flags = {
        **chosen,
        "data": path_list(options.get("data")) or None,
        "base": str(base) if base else None,
        "seed": options.get("seed"),
        **{f"budget.{unit}": options.get(unit) for unit in ("examples", "epochs", "minutes")},
    }
    given = {key: value for key, value in flags.items() if value is not None}
    fallback = {"mixture": INHERITED} if base and not options.get("config") else {}
    return resolve_settings(options.get("config"), fallback, options.get("settings") or {}, given)


def train(settings: Settings, out: StrPath | None = None) -> dict[str, Any]:
    with collection_paused():
        settings, mixture = _taught(settings, Path(out) if out else None)
        tune_allocators()
        # Imported after the data is read, so that a mistake in it does not wait for torch.
        from t5bridge.evaluation.blending import choose_blend
        from t5bridge.evaluation.calibration import calibrate
        from t5bridge.evaluation.dev_check import DevCheck
        from t5bridge.evaluation.evaluate import summary
        from t5bridge.system.distributed import on_main_process
        from t5bridge.teacher import with_teacher_targets
        from t5bridge.training.hardware import Machine
        from t5bridge.training.loop import Trainer
        from t5bridge.training.setup.ranker_writer import write_ranker
        from t5bridge.training.setup.resume import open_for_training
        from t5bridge.unpaired.rounds import PairRounds

    if settings.student:
        mixture = with_teacher_targets(settings.base, mixture, settings.student.sources)
    machine = Machine(settings.hardware)
    path = Path(out) if out else on_main_process(lambda: _new_folder(settings.mixture))
    with open_for_training(path, settings, mixture) as run:
        logger.info("Run folder: %s", path)
        on_main_process(lambda: write_ranker(run, mixture.corpus))
        validator = DevCheck(run, mixture, settings.dev.entries, machine)
        has_rounds = settings.documents and not settings.student
        rounds = PairRounds(run, mixture, machine) if has_rounds else None
        parts = mixture.weighted_tasks
        Trainer(run, run.manifest.settings, parts, machine, validator, rounds).train()
        on_main_process(lambda: calibrate(run, mixture.corpus, machine.threads))
        ranked = on_main_process(lambda: choose_blend(run, mixture.corpus, machine.threads))
    scores = run.best.scores if run.best else {}
    if ranked and (own := scores.get(name := run.bundle.task("complete").name)):
        scores[name] = own | ranked | {"conventional_model": own["conventional"]}
    result = {"run": str(path), **summary(run, "dev", scores)}
    if not settings.student and (rows := before_and_after(run, mixture, machine.threads)):
        result["adaptation"] = rows
    return result


def _taught(settings: Settings, out: Path | None) -> tuple[Settings, TrainingMixture]:
    """The settings with the defaults of a resumed run and of a base, and their mixture."""
    if out:
        settings = with_defaults(settings, RunFolder(out).defaults)
    if OPEN_ENGLISH in settings.data:
        tune_allocators()  # before torch is imported
        from t5bridge.open_english import make_open_english

        make_open_english()
    if inheritance := inheritance_for(settings, out):
        settings = with_defaults(settings, inheritance.defaults)
    if settings.documents:
        from t5bridge.unpaired.material import with_documents

        return settings, TrainingMixture.of(settings, inheritance, with_documents)
    return settings, TrainingMixture.of(settings, inheritance)


def _new_folder(mixture: str) -> Path:
    """It is made at once, so that a command started in the same second takes the next name."""
    stem = re.sub(r"\W+", "-", mixture) + f"-{datetime.now():%Y%m%d-%H%M%S}"
    folder, number = Path("runs", stem), 1
    folder.parent.mkdir(exist_ok=True)
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            number += 1
            folder = folder.with_name(f"{stem}-{number}")
        else:
            return folder
