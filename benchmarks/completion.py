"""A run's conventional ranks as `evaluate` has them, less the model's own search, which is slow.

python benchmarks/completion.py RUN SPLIT FOLDER
"""

import gzip
import json
import sys
from math import inf
from pathlib import Path
from statistics import fmean

from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.evaluation.completion import commonest, conventional_ranks, summarise_sides
from t5bridge.evaluation.evaluate import Evaluator
from t5bridge.inference.bridge import Bridge
from t5bridge.metrics.ranking import Case
from t5bridge.triples.query import Graph, Query


def main(run: RunFolder, split: str, folder: Path) -> None:
    corpus, trained = Evaluator(run, split).corpus, run.bundle.graph
    cases = [Case(*asked) for path in corpus.triples(split) for asked in Query.both_of(path)]
    completer, task = Bridge.open(run.bundle).completer, run.bundle.task("complete")
    opinions = completer.opinions(task, [query for query, _ in cases], completer.blend > 0)
    rankings = {
        "conventional": [each.blended(completer.blend) for each in opinions],
        "conventional_ranker": [each.ranker for each in opinions],
        **commonest(cases, trained),
    }
    whole = Graph(corpus.triples(*corpus.entries))
    ranks = {name: conventional_ranks(cases, own, whole) for name, own in rankings.items()}
    scores = {name: summarise_sides(cases, own) for name, own in ranks.items()} | {
        "blend": completer.blend,
        "among_candidates": 100 * fmean(place < inf for place, _ in ranks["conventional"]),
        "with_a_training_edge": 100 * fmean(truth in trained.links for _, truth in cases),
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{split}.json").write_text(json.dumps(scores, indent=1) + "\n")
    with gzip.open(folder / f"{split}.jsonl.gz", "wt", encoding="utf-8") as stream:
        outputs = zip(cases, rankings["conventional"], ranks["conventional"], strict=True)
        for (query, _), ranking, (place, _) in outputs:
            first = query.filled(next(iter(ranking))) if ranking else None
            print(json.dumps({"path": first, "rank": place if place < inf else None}), file=stream)


if __name__ == "__main__":
    main(RunFolder.open(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
