"""A run's link ranker. It needs no model, so it is learned before the first step."""

import logging
import shutil

from t5bridge.artifacts.ranker_files import RankerFiles
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.config.settings import MINILM, SPELLING
from t5bridge.corpora.corpus import Corpus
from t5bridge.system.files import atomic

logger = logging.getLogger(__name__)


def write_ranker(run: RunFolder, corpus: Corpus) -> None:
    """Unless the run wants none, or has one that was learned with these settings."""
    settings, tasks = run.manifest.settings, run.manifest.tasks
    languages = {task.lang for task in tasks if task.job == "complete"}
    encoder = settings.ranker.encoder or (
        SPELLING if settings.scratch or settings.network else MINILM
    )
    wanted = settings.ranker.model_copy(update={"encoder": encoder})
    origin, files = wanted.model_dump(exclude={"enabled", "blend"}), RankerFiles.of(run.path)
    if not (languages and wanted.enabled) or files.origin == origin:
        return
    from t5bridge.training.ranker.learning import learn_ranker

    entries = (entry for entry in corpus.entries.get("train", ()) if entry.lang in languages)
    sentences = list(dict.fromkeys(text for entry in entries for text in entry.texts))
    if not (ranker := learn_ranker(corpus.confidences("train"), sentences, wanted, settings.seed)):
        logger.warning("The graph is too small for a link ranker, so the model answers alone.")
        return
    with atomic(files.folder) as draft:
        draft.mkdir()
        ranker.save(draft)
        RankerFiles(draft).write_origin(origin)
        if files.folder.exists():  # moved beside the draft first, so that it is whole or gone
            shutil.move(files.folder, draft.with_name("replaced"))
