"""Choosing on dev what the model's likelihood counts for beside the link ranker's."""

import logging
from typing import Any, cast

from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.corpora.corpus import Corpus
from t5bridge.evaluation.completion import conventional_ranks, summarise_sides
from t5bridge.inference.bridge import Bridge
from t5bridge.metrics.ranking import Case
from t5bridge.system.subsampling import subsample
from t5bridge.tasks.examples import examples_of
from t5bridge.triples.query import Graph, Query
from t5bridge.triples.triple import Triple

logger = logging.getLogger(__name__)

_WEIGHTS = [step / 20 for step in range(17)]


def choose_blend(run: RunFolder, corpus: Corpus, threads: int) -> dict[str, Any]:
    """The weight that makes dev's answers likeliest, or 0 without any. Returns dev's scores."""
    if not (files := run.bundle.ranker):
        return {}
    task, settings = run.bundle.task("complete"), run.manifest.settings
    examples = subsample(examples_of(task, corpus, "dev"), settings.dev.entries)
    paths = [path for example in examples for path in cast(tuple[Triple, ...], example.source)]
    cases = [Case(*asked) for path in paths for asked in Query.both_of(path)]
    completer = Bridge.open(run.bundle, {"ranker": True}, threads).completer
    opinions = completer.opinions(task, [query for query, _ in cases], settings.ranker.blend != 0)
    reread = [(o, truth) for o, (_, truth) in zip(opinions, cases, strict=True) if truth in o.model]
    weight = settings.ranker.blend
    if weight is None:
        weight = max(_WEIGHTS, key=lambda w: sum(own.blended(w)[truth] for own, truth in reread))
    files.write_blend(weight)
    logger.info("Link ranker: the model's likelihood counts for %.2f.", weight)
    if not cases:
        return {}
    whole = Graph(corpus.triples(*corpus.entries))
    return {
        name: summarise_sides(
            cases, conventional_ranks(cases, [each.blended(own) for each in opinions], whole)
        )
        for name, own in (("conventional", weight), ("conventional_ranker", 0))
    }
