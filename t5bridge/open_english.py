"""Making the ready-made model's corpus, some of whose texts the untouched base writes."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from t5bridge.artifacts.bundle import Memory, ModelBundle, SeenPieces
from t5bridge.config.decoding import Decoding
from t5bridge.config.settings import Learning, Vocabulary
from t5bridge.corpora.open_english.assembly import assemble
from t5bridge.corpora.open_english.sources import open_data
from t5bridge.corpora.open_english.store import store
from t5bridge.corpora.open_english.written import Graph
from t5bridge.decoding.engine import SearchRequest
from t5bridge.decoding.factory import open_engine
from t5bridge.models.saving import save_model
from t5bridge.models.t5.pretrained import fit_base
from t5bridge.tasks.registry import Registry
from t5bridge.triples.canonical_names import CanonicalNames
from t5bridge.triples.linearisation import linearise
from t5bridge.triples.markup import unescape

logger = logging.getLogger(__name__)

WRITER = "google/flan-t5-base"
_MARGIN = 4.0  # a text with every fact is often less likely than one that drops some


def make_open_english() -> None:
    store(lambda: assemble(open_data(), written_by_base))


def written_by_base(graphs: Sequence[Graph], base: str = WRITER) -> list[list[str]]:
    logger.info("%s writes texts for %d made-up graphs. This happens once.", base, len(graphs))
    task, decoding = Registry().tasks["describe"], Decoding(beams=5, margin=_MARGIN)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        save_model(*fit_base(base, Counter(), [], Vocabulary()), decoding, folder / "model")
        Memory(CanonicalNames.of([]), SeenPieces("", {}), {}).save(folder)
        bundle = ModelBundle(folder, folder / "model", (task,), decoding, Learning())
        requests = [SearchRequest(task, linearise(graph)) for graph in graphs]
        beams = open_engine(bundle, decoding).search(requests)
        return [[unescape(each.text) for each in beam if each.finished] for beam in beams]
