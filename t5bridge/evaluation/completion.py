"""How well a run completes held-out paths, with the head missing and with the tail missing."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from statistics import fmean
from typing import Any, cast

from t5bridge.corpora.corpus import Corpus
from t5bridge.errors import InputError
from t5bridge.evaluation.score_cache import Scored, ScoredOutput
from t5bridge.inference.bridge import Bridge
from t5bridge.inference.completion import Completer
from t5bridge.metrics.ranking import Case, FuzzyRanker, Rank, rank_in_head, summarise, wording
from t5bridge.ranker.link_ranker import CANDIDATES
from t5bridge.tasks.examples import Example
from t5bridge.tasks.task import Task
from t5bridge.triples.query import Graph, Query
from t5bridge.triples.triple import Triple

logger = logging.getLogger(__name__)

DEPTH = 10  # of the model's own ranking; an answer further down is a miss

_COMMON = 1000  # nodes that a floor ranks

Outputs = Sequence[Triple | None]  # None is a malformed path
Rankings = Sequence[Mapping[str, float]]  # for each case some nodes' scores, the best first


def score_completion(
    bridge: Bridge, task: Task, examples: Sequence[Example], corpus: Corpus
) -> Scored:
    """Filtered by the run's training graph and every split of `corpus`, whose nodes are ranked."""
    trained = bridge.bundle.graph
    whole = Graph([*trained.triples, *corpus.triples(*corpus.entries)])
    offered = [path for example in examples for path in cast(tuple[Triple, ...], example.source)]
    learned = set(trained.triples)
    if not (paths := [path for path in offered if path not in learned]):
        raise InputError(f"the run trained on every path that {task.name} would be scored on")
    if left_out := len(offered) - len(paths):
        logger.warning("The run trained on %d of the paths; they are not scored.", left_out)
    cases = [Case(*asked) for path in paths for asked in Query.both_of(path)]

    scores: dict[str, Any] = {}
    records: list[dict[str, Any]] = [{} for _ in cases]
    signature = "filtered|ties:mean-rank|generative:fuzz.ratio"
    if task.job == "complete":
        signature += f"|conventional:the-model's-exact-top-{DEPTH}"
        rankings = _rankings(bridge.completer, task, cases, trained, whole)
        if bridge.completer.ranker:
            signature += f",the-ranker's-top-{CANDIDATES}"
        signature += ",the-rest-are-misses"
        by_model = "conventional_model" if bridge.completer.ranker else "conventional"
        ranks = {
            name: conventional_ranks(cases, own, whole, DEPTH if name == by_model else CANDIDATES)
            for name, own in rankings.items()
        }
        scores = {name: summarise_sides(cases, own) for name, own in ranks.items()}
        records = [{"rank": place if place < inf else None} for place, _ in ranks["conventional"]]
        outputs = [
            _first_new(query, ranking, trained)
            for (query, _), ranking in zip(cases, rankings["conventional"], strict=True)
        ]
    else:
        outputs = bridge.completer.write_paths(task, [case.query for case in cases])
    scores |= generative_scores(cases, {"generative": outputs, **floors(cases, trained)}, whole)
    scores |= {
        "malformed": outputs.count(None),
        "queries": len(cases),
        "nodes": len(whole.links),
        "entries": len(paths),
        "signatures": {"queries": signature},
    }
    records = [{"path": path} | more for path, more in zip(outputs, records, strict=True)]
    answers = [
        ScoredOutput(
            question=str(query.filled("?")),
            triples=(query.filled(truth),),
            output=(record["path"],) if record["path"] else (),
            rank=record.get("rank"),
        )
        for (query, truth), record in zip(cases, records, strict=True)
    ]
    return Scored(scores, records, answers)


def generative_scores(
    cases: Sequence[Case], systems: Mapping[str, Outputs], whole: Graph
) -> dict[str, Any]:
    """For each system: the truth ranked by likeness to its output, and the other way round."""
    ranker, scores = FuzzyRanker(whole), {}
    for name, outputs in systems.items():
        exact = 100 * fmean(
            output is not None and wording(output) == wording(query.filled(truth))
            for (query, truth), output in zip(cases, outputs, strict=True)
        )
        for reading, rank in (("truth", ranker.rank_truths), ("output", ranker.rank_outputs)):
            scores[f"{name}_{reading}"] = summarise_sides(cases, rank(cases, outputs)) | {
                "exact": exact
            }
    return scores


def floors(cases: Sequence[Case], trained: Graph) -> dict[str, Outputs]:
    """Answers that need no model: the commonest node, and the commonest for the relation."""
    return {
        name: [query.filled(next(iter(own))) for (query, _), own in zip(cases, counts, strict=True)]
        for name, counts in commonest(cases, trained).items()
    }


def conventional_ranks(
    cases: Sequence[Case], rankings: Rankings, whole: Graph, depth: int = CANDIDATES
) -> list[Rank]:
    return [
        rank_in_head(ranking, truth, set(whole.answers_to(query)), depth)
        for (query, truth), ranking in zip(cases, rankings, strict=True)
    ]


def _rankings(
    completer: Completer, task: Task, cases: Sequence[Case], trained: Graph, whole: Graph
) -> dict[str, Rankings]:
    """First that of `complete`, then those of its parts, and the floors'."""
    queries = list(dict.fromkeys(case.query for case in cases))
    aside = [{*whole.answers_to(query), query.node} for query in queries]
    heads = completer.model_ranker(whole.links).rank(task, queries, DEPTH, aside)
    systems = {"conventional": list(map(_others, queries, heads))}
    if completer.ranker:
        opinions = completer.opinions(task, queries, completer.blend > 0)
        systems = {
            "conventional": [each.blended(completer.blend) for each in opinions],
            "conventional_ranker": [each.ranker for each in opinions],
            "conventional_model": systems["conventional"],
        }
    places = {query: place for place, query in enumerate(queries)}
    rankings: dict[str, Rankings] = {
        name: [own[places[query]] for query, _ in cases] for name, own in systems.items()
    }
    return rankings | {f"conventional_{k}": own for k, own in commonest(cases, trained).items()}


def _others(query: Query, ranking: Mapping[str, float]) -> dict[str, float]:
    return {node: score for node, score in ranking.items() if not query.is_about(node)}


def commonest(cases: Sequence[Case], trained: Graph) -> dict[str, Rankings]:
    """The nodes with the most edges: of any kind, and as answers for the query's relation."""
    counts: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for query, answers in trained.answers.items():
        counts[query.predicate, query.wants_object].update(answers)
    degrees = Counter({node: len(links) for node, links in trained.links.items()})
    constant = dict(degrees.most_common(_COMMON))
    usual = {role: dict(own.most_common(_COMMON)) for role, own in counts.items()}
    return {
        "constant": [constant] * len(cases),
        "commonest": [usual.get((q.predicate, q.wants_object), constant) for q, _ in cases],
    }


def _first_new(query: Query, ranking: Iterable[str], trained: Graph) -> Triple | None:
    known = set(trained.answers_to(query))
    return next((query.filled(node) for node in ranking if node not in known), None)


def summarise_sides(cases: Sequence[Case], ranks: Sequence[Rank]) -> dict[str, Any]:
    sides: dict[str, list[Rank]] = defaultdict(list)
    for (query, _), rank in zip(cases, ranks, strict=True):
        sides["tail_mrr" if query.wants_object else "head_mrr"].append(rank)
    return summarise(ranks) | {name: summarise(own)["mrr"] for name, own in sides.items()}
