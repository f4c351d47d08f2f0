"""A learned ranker: its answers, and its files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from t5bridge.artifacts.ranker_files import RankerFiles, RankerTexts
from t5bridge.errors import InputError
from t5bridge.ranker.edges import Edges
from t5bridge.ranker.evidence import Evidence, evidence_for
from t5bridge.ranker.features import Surveyor
from t5bridge.ranker.knowledge import Knowledge
from t5bridge.ranker.networks import Weights, link_scores
from t5bridge.ranker.nodes import Nodes
from t5bridge.ranker.rules import Rules
from t5bridge.triples.query import Graph, Query

CANDIDATES = 512

_OF_NODES = ("vectors", "hashes", "words", "containment", "mentions", "word_vectors")
_HALVED = ("nodes.vectors", "towers.tuned", "towers.parts")  # stored in 16 bits


class Ranking(NamedTuple):
    """A query's answers, the best first."""

    query: Query
    known: list[str]  # that the graph has, by their confidence
    scores: dict[str, float]  # the log-probabilities of the others


@dataclass(frozen=True)
class LinkRanker:
    """Scores a graph's nodes as the answers that a query still lacks."""

    knowledge: Knowledge
    scorer: Weights

    def rank(self, queries: Sequence[Query], count: int = CANDIDATES) -> Iterator[Ranking]:
        """Of each distinct query whose relation the graph has, in no order."""
        edges, scorer, surveyor = self.knowledge.edges, self.scorer, Surveyor(self.knowledge)
        for asked in self.knowledge.ask(queries):
            survey = surveyor.survey(asked)
            nodes = survey.candidates(count)
            features = (surveyor.features(survey, nodes) - scorer["mean"]) / scorer["spread"]
            scores = link_scores(scorer, features, scorer["roles"][asked.role]).astype(float)
            scores -= np.logaddexp.reduce(scores)
            order = np.argsort(-scores, kind="stable")
            known, new = (
                [edges.names[n] for n in own] for own in (asked.known.nodes, nodes[order])
            )
            yield Ranking(asked.query, known, dict(zip(new, scores[order].tolist(), strict=True)))

    def evidence(
        self, answers: Mapping[Query, Iterable[str]]
    ) -> dict[tuple[Query, str], tuple[Evidence, ...]]:
        """What speaks for some new answers of each query."""
        knowledge, numbers = self.knowledge, self.knowledge.edges.numbers
        return {
            (asked.query, node): tuple(evidence_for(knowledge, asked, numbers[node]))
            for asked in knowledge.ask(list(answers))
            for node in answers[asked.query]
        }

    def save(self, folder: Path) -> None:
        knowledge, nodes = self.knowledge, self.knowledge.nodes
        groups = {
            "edges": {"confidences": knowledge.edges.confidences},
            "nodes": {name: getattr(nodes, name) for name in _OF_NODES},
            "rules": knowledge.rules._asdict(),
            "towers": knowledge.towers,
            "scorer": self.scorer,
        }
        arrays = {
            f"{group}.{k}": array for group, own in groups.items() for k, array in own.items()
        }
        arrays |= {name: arrays[name].astype(np.float16) for name in _HALVED}
        texts = RankerTexts(knowledge.edges.relations, nodes.sentences, nodes.lexicon)
        RankerFiles(folder).write(arrays, texts)

    @classmethod
    def load(cls, files: RankerFiles, graph: Graph) -> Self:
        arrays, texts = files.arrays(), files.texts
        arrays |= {name: arrays[name].astype(np.float32) for name in _HALVED}

        def group(name: str) -> dict[str, np.ndarray]:
            return {k.partition(".")[2]: a for k, a in arrays.items() if k.startswith(f"{name}.")}

        sizes = len(arrays["edges.confidences"]), len(arrays["nodes.vectors"])
        if sizes != (len(graph.triples), len(graph.links)):
            raise InputError(f"{files.folder} was made for another graph than the one beside it")
        edges = Edges(graph, arrays["edges.confidences"], list(texts.relations))
        nodes = Nodes(
            edges.names, sentences=texts.sentences, lexicon=texts.lexicon, **group("nodes")
        )
        knowledge = Knowledge(edges, nodes, Rules(**group("rules")), group("towers"))
        return cls(knowledge, group("scorer"))
