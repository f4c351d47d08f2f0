"""A query's candidates, and the evidence for each as numbers.

Most of the evidence is a walk from the query that meets a step back from the candidate. For
`kettle | UsedFor | ?` a walk may lead to what similar things are used for, and a step from
`boil water` to its part `water`.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from t5bridge.ranker.knowledge import Asked, Knowledge
from t5bridge.ranker.networks import query_vectors
from t5bridge.ranker.sparse import Rows, Weighted, largest

_ALIKE = 40  # nodes that stand in for the given one
_ROUGH = {  # what a walk counts for in choosing the candidates
    "links": 2,
    "parts": 3,
    "wholes": 1,
    "links of links": 1,
    "answers of askers by name": 1.5,
    "links of nodes alike by name": 1,
    "parts of links": 1.5,
    "parts of askers' answers": 1,
    "wholes of links": 1.5,
    "in a sentence": 4,
    "short rules": 2,
    "long rules": 1,
}
_SOFTLY_MET = {"known": 64, "links": 64, "answers of askers by name": 32}
_SOFTLY_MET |= {"links of nodes alike by name": 32, "links of paraphrases": 32}
_SOFTLY_MET |= {"answers of paraphrases": 16}
_WALKS = 40  # columns of the table


class Survey(NamedTuple):
    """Where a query's walks lead, and a rough score for every node. Some score `-inf`."""

    asked: Asked
    walks: dict[str, Weighted]
    rough: np.ndarray

    def candidates(self, count: int) -> np.ndarray:
        """The best nodes by their rough score, the best first."""
        nodes = np.sort(largest(self.rough, count))
        nodes = nodes[np.isfinite(self.rough[nodes])]
        return nodes[np.argsort(-self.rough[nodes], kind="stable")]


class Surveyor:
    """For one thread, as it has a table to work in."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._edges, self._nodes = knowledge, knowledge.edges, knowledge.nodes
        self._table = np.zeros((len(self._edges.names), _WALKS), np.float32)
        self._popularity = 0.3 * np.log1p(self._edges.links.totals)

    def survey(self, asked: Asked) -> Survey:
        """The query's known answers are no candidates, and nor is its own node."""
        walks = self._walks(asked)
        rough = asked.log_probabilities + 3 * asked.name_likeness + self._popularity
        totals = self._table[:, 0]
        for name, weight in _ROUGH.items():
            nodes, weights = walks[name]
            np.add.at(totals, nodes, weights)
            rough[nodes] += weight * np.log1p(totals[nodes])
            totals[nodes] = 0
        rough[asked.known.nodes] = rough[self._knowledge.namesakes(asked)] = -np.inf
        return Survey(asked, walks, rough)

    def features(self, survey: Survey, candidates: np.ndarray) -> np.ndarray:
        """A row for each candidate, which does not depend on the others."""
        asked, nodes, links = survey.asked, self._nodes, self._edges.links
        answers, askers = self._edges.answers(asked.role), self._edges.answers(asked.role ^ 1)
        steps = {nodes.parts: 6, nodes.wholes: 16, links: 32, askers: 32}
        towers, given = self._knowledge.towers, asked.given
        reverse = query_vectors(
            towers, towers["tuned"][candidates], towers["roles"][asked.role ^ 1]
        )
        likenesses = asked.name_likeness, asked.tuned_likeness, asked.log_probabilities
        counts = [links.totals, askers.totals, answers.totals, nodes.words]
        counts += [each.sizes for each in (*steps, nodes.sentences_of)]
        sizes = [len(each.nodes) for each in (asked.links, asked.known, given.wholes)]
        sizes += [len(survey.walks["askers"].nodes), len(given.sentences.nodes), given.words]
        return np.column_stack(
            [
                survey.rough[candidates],
                survey.rough.max() - survey.rough[candidates],
                reverse @ asked.tuned,
                *(each[candidates] for each in likenesses),
                *(np.log1p(each[candidates]) for each in counts),
                np.tile(np.log1p(sizes), (len(candidates), 1)),
                np.log1p(20 * self._meetings(survey, candidates, steps)),
                *(x for step in steps for x in _likeness_of_step(asked, candidates, step)),
                *self._soft_meetings(survey, candidates),
            ]
        ).astype(np.float32)

    def _walks(self, asked: Asked) -> dict[str, Weighted]:
        given, nodes, links = asked.given, self._nodes, self._edges.links
        answers, askers = self._edges.answers(asked.role), self._edges.answers(asked.role ^ 1)
        near, known = asked.links.strongest(200), asked.known.strongest(100)
        wholes, answered = given.wholes.strongest(100), np.flatnonzero(answers.sizes)
        likenesses = asked.name_likeness, asked.tuned_likeness
        by_name, by_edges = (_alike(asked, each) for each in likenesses)
        borrowed = [answers.follow(_alike(asked, each, answered)) for each in likenesses]
        further, short, long = links.follow(near), asked.short_paths, asked.long_paths
        hubs = links.sizes[self._edges.targets[long.edges[:, 0]]]
        strengths = self._edges.weights[long.edges].prod(1) / np.sqrt(hubs, dtype=np.float32)
        together = nodes.mentioned.follow(given.sentences)
        paraphrases = Weighted(by_name.nodes, by_name.weights**3).strongest(12)
        ruled = partial(self._knowledge.rules.follow, self._edges, role=asked.role)
        return {
            "itself": given.itself,
            "links": asked.links,
            "known": asked.known,
            "askers": askers.follow(given.itself, 2000, damping=0),
            "parts": given.parts,
            "wholes": given.wholes,
            "alike by name": by_name,
            "links of links": further,
            "links of known": links.follow(known),
            "links of parts": links.follow(given.parts),
            "links of wholes": links.follow(wholes),
            "links of nodes alike by name": links.follow(by_name),
            "links of nodes alike by edges": links.follow(by_edges),
            "links of paraphrases": links.follow(paraphrases, damping=0),
            "answers of paraphrases": answers.follow(paraphrases, damping=0),
            "answers of links": answers.follow(near),
            "answers of links of links": answers.follow(further.strongest(100)),
            "answers of parts": answers.follow(given.parts),
            "answers of wholes": answers.follow(wholes),
            "answers of askers by name": borrowed[0],
            "answers of askers by edges": borrowed[1],
            "answers of peers": answers.follow(askers.follow(known, damping=1).strongest(100)),
            "askers of links": askers.follow(near),
            "askers of nodes alike": askers.follow(by_name),
            "parts of links": nodes.parts.follow(near),
            "parts of known": nodes.parts.follow(known),
            "parts of askers' answers": nodes.parts.follow(borrowed[0].strongest(100)),
            "wholes of links": nodes.wholes.follow(near.strongest(30), 50),
            "in a sentence": together,
            "short rules": Weighted(short.ends, 10 * short.confidences),
            "strong short rules": ruled(given.itself),
            "short rules of nodes alike": ruled(by_name),
            "short rules of parts": ruled(given.parts),
            "short rules of wholes": ruled(wholes),
            "long rules": Weighted(long.ends, 10 * long.confidences),
            "sure long rules": Weighted(long.ends, 100 * long.confidences**2),
            "strong long rules": Weighted(long.ends, 10 * long.confidences * strengths),
        }

    def _meetings(
        self, survey: Survey, candidates: np.ndarray, steps: dict[Rows, int]
    ) -> np.ndarray:
        """The weight with which each walk reaches a candidate, and each step back from it."""
        table, walks = self._table, survey.walks.values()
        for column, (nodes, weights) in enumerate(walks):
            np.add.at(table[:, column], nodes, weights)
        met = [table[candidates, : len(walks)]]
        for step, width in steps.items():
            nodes, weights = step.padded(candidates, width)
            weights /= np.sqrt(weights.sum(1, keepdims=True) + 1e-3)
            reached = table.take(nodes, 0)
            reached[..., len(walks)] = np.exp(survey.asked.log_probabilities[nodes]) * 3
            met.append((weights[:, None] @ reached)[:, 0, : len(walks) + 1])
        for column, (nodes, _) in enumerate(walks):
            table[nodes, column] = 0
        return np.hstack(met)

    def _soft_meetings(self, survey: Survey, candidates: np.ndarray) -> Iterator[np.ndarray]:
        """How much a candidate is like the other nodes that some walks reach."""
        reached = [survey.walks[name].strongest(most) for name, most in _SOFTLY_MET.items()]
        for vectors in self._nodes.vectors, self._knowledge.towers["tuned"]:
            own = vectors[candidates]
            for nodes, weights in reached:
                likeness = own @ vectors[nodes].T * (candidates[:, None] != nodes)
                yield likeness.max(1, initial=0)
                yield likeness @ weights / (weights.sum() + 0.1)
                yield np.log1p((sharp := _sharpened(likeness)) @ weights)
                yield np.log1p(5 * (sharp * sharp * sharp) @ weights)


def _alike(asked: Asked, likeness: np.ndarray, among: np.ndarray | None = None) -> Weighted:
    nodes = largest(likeness, _ALIKE) if among is None else among[largest(likeness[among], _ALIKE)]
    nodes = nodes[(nodes[:, None] != asked.given.itself.nodes).all(1)]
    return Weighted(nodes, _sharpened(likeness[nodes]))


def _likeness_of_step(asked: Asked, candidates: np.ndarray, step: Rows) -> Iterator[np.ndarray]:
    """How much the nodes one step from a candidate are like the given node."""
    owners, places = step.entries(candidates, 300)
    count, sizes = len(candidates), np.bincount(owners, minlength=len(candidates))
    for likeness in asked.name_likeness, asked.tuned_likeness:
        values, best = likeness[step.columns[places]], np.zeros(count, np.float32)
        np.maximum.at(best, owners, values)
        yield best
        yield np.bincount(owners, values, count) / (sizes + 1)
        yield np.log1p(np.bincount(owners, _sharpened(values) * step.weights[places], count))


def _sharpened(likeness: np.ndarray) -> np.ndarray:
    return np.square(np.square(np.maximum(likeness, 0)))
