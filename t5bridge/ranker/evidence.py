"""What a reader can check of an answer: the triples and the sentence that speak for it."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from t5bridge.ranker.knowledge import Asked, Knowledge
from t5bridge.triples.triple import Triple

_EDGES = 5000  # of an answer, that are looked at
_ALIKE = 0.6  # the cosine of two names' vectors


class Evidence(NamedTuple):
    """Triples of the training graph, or a sentence of the training data."""

    kind: Literal["known", "sentence", "link", "path", "similar", "analogy"]
    triples: tuple[Triple, ...] = ()
    text: str = ""

    def record(self) -> dict[str, Any]:
        shown = {"text": self.text} if self.text else {"triples": list(map(list, self.triples))}
        return {"kind": self.kind, **shown}

    def __str__(self) -> str:
        return f"{self.kind}: {self.text or '; '.join(map(' | '.join, self.triples))}"


def evidence_for(knowledge: Knowledge, asked: Asked, node: int) -> Iterator[Evidence]:
    """The best of each kind that there is. Every node has an edge, so there is always some."""
    edges, nodes, answer = knowledge.edges, knowledge.nodes, np.array([node])
    about = nodes.sentences_of.row(node)
    if len(shared := np.intersect1d(about, asked.given.sentences.nodes)):
        yield Evidence("sentence", text=min((nodes.sentences[at] for at in shared), key=len))

    given = asked.given.itself.nodes
    own, direct = edges.leaving(answer, _EDGES)[1], asked.short_paths
    if len(found := np.flatnonzero(direct.ends == node)):
        best = found[direct.confidences[found].argmax()]
        yield Evidence("link", (edges.triple(direct.edges[best, 0]),))

    paths = asked.long_paths
    found = np.flatnonzero((paths.ends == node) & (paths.confidences > 0))
    middles = edges.targets[paths.edges[found, 0]]
    merits = paths.confidences[found] / edges.links.sizes[middles] ** 0.5
    merits *= (middles != node) & ~np.isin(middles, given)
    if merits.any():
        yield Evidence("path", tuple(map(edges.triple, paths.edges[found[merits.argmax()]])))

    likeness = nodes.vectors[direct.ends] @ nodes.vectors[node] * (direct.ends != node)
    if likeness.max(initial=0) > _ALIKE:
        yield Evidence("similar", (edges.triple(direct.edges[likeness.argmax(), 0]),))

    if len(own := own[~np.isin(edges.targets[own], given)]):
        others = edges.targets[own]
        merits = asked.name_likeness[others] + asked.tuned_likeness[others]
        merits += edges.roles[own] == asked.role ^ 1
        yield Evidence("analogy", (edges.triple(own[merits.argmax()]),))
