"""A link ranker from a graph and its sentences. It is given nothing of dev or test.

Some of the graph's own triples stand in for the missing ones. They are hidden a fold at a time,
from the node vectors too, and the scorer learns to find them again.
"""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from t5bridge.config.settings import Ranker
from t5bridge.ranker.edges import Edges
from t5bridge.ranker.knowledge import Knowledge
from t5bridge.ranker.link_ranker import LinkRanker
from t5bridge.ranker.networks import Weights
from t5bridge.ranker.nodes import Nodes
from t5bridge.training.ranker.names import describe
from t5bridge.training.ranker.rules import learn_rules
from t5bridge.training.ranker.scorer import Lesson, learn_scorer, lessons_from
from t5bridge.training.ranker.towers import Tuner, first_towers, slots_for
from t5bridge.triples.query import Graph
from t5bridge.triples.triple import Triple

logger = logging.getLogger(__name__)

_FOLDS = 4
_USUAL_WEIGHT = 2  # of an edge, whatever the scale of the confidences
_CATCHING_UP = 0.25  # the share of their draws that stand-ins get once they are no longer hidden


def learn_ranker(
    confidences: Mapping[Triple, float], sentences: Sequence[str], settings: Ranker, seed: int
) -> LinkRanker | None:
    """None if the graph is so small that no hidden triple could be found again."""
    if len(confidences) < 2 * _FOLDS:
        return None
    school = _School(confidences, sentences, settings, np.random.default_rng(seed))
    lessons = [lesson for fold in range(_FOLDS) for lesson in school.lessons(fold)]
    if not lessons:
        return None
    scorer = learn_scorer(lessons, school.whole.role_count, school.chance)
    return LinkRanker(school.knowledge(hidden=np.empty(0, np.int64)), scorer)


class _School:
    """The graph with some of its stand-ins hidden. Triples go by their numbers in the whole."""

    def __init__(
        self,
        confidences: Mapping[Triple, float],
        sentences: Sequence[str],
        settings: Ranker,
        chance: np.random.Generator,
    ) -> None:
        self.chance = chance
        weights = np.array(list(confidences.values()), np.float32)
        weights = _USUAL_WEIGHT * (weights / np.median(weights)).clip(0.1, 5)
        relations = list(dict.fromkeys(triple.predicate for triple in confidences))
        self.whole = Edges(Graph(confidences), weights, relations)
        assert settings.encoder
        self._nodes = describe(self.whole.names, sentences, settings.encoder)
        by_confidence = np.lexsort((chance.random(len(weights)), -weights))
        self._stand_ins = by_confidence[: min(settings.stand_ins, len(weights) // 2)]
        draws = weights.astype(float) ** 2
        self._draws = settings.epochs * draws / draws.mean()

        logger.info("Link ranker: tuning the vectors of %s nodes.", f"{len(self.whole.names):,}")
        shown, edges, kept = self._without(self._stand_ins)
        nodes = self._nodes.only(kept)
        self._slots = np.zeros(len(self.whole.names), np.int64)
        self._slots[kept] = slots_for(edges, nodes)
        shape = nodes.vectors.shape[1], self._slots.max() + 1, edges.role_count
        tuner = Tuner(edges, nodes, self._slots[kept], chance)
        self._base: Weights = tuner.tune(first_towers(*shape, chance), self._draws[shown])

    def lessons(self, fold: int) -> list[Lesson]:
        hidden = self._stand_ins[fold::_FOLDS]
        logger.info("Link ranker: finding hidden triples, part %d of %d.", fold + 1, _FOLDS)
        answers = Graph(map(self.whole.triple, hidden)).answers
        return list(lessons_from(self.knowledge(hidden), answers, self.chance))

    def knowledge(self, hidden: np.ndarray) -> Knowledge:
        shown, edges, kept = self._without(hidden)
        # Not every missing fact is written down somewhere.
        nodes = self._unmentioned(hidden[::2]).only(kept)
        is_new = np.isin(shown, self._stand_ins)
        draws = _CATCHING_UP * self._draws[shown]
        # As many of the others, so that they are not forgotten.
        draws[~is_new] *= draws[is_new].sum() / draws[~is_new].sum()
        tuner = Tuner(edges, nodes, self._slots[kept], self.chance)
        towers = tuner.towers(tuner.tune(self._base, draws, pace=0.4))
        return Knowledge(edges, nodes, learn_rules(edges, self.chance), towers)

    def _without(self, hidden: np.ndarray) -> tuple[np.ndarray, Edges, np.ndarray]:
        """The other triples, their graph, and the nodes that it still has."""
        whole = self.whole
        shown = np.delete(np.arange(len(whole.confidences)), hidden)
        graph = Graph(whole.graph.triples[at] for at in shown.tolist())
        edges = Edges(graph, whole.confidences[shown], whole.relations)
        return shown, edges, np.array([whole.numbers[name] for name in edges.names])

    def _unmentioned(self, triples: np.ndarray) -> Nodes:
        """Without the sentences that mention both nodes of one of these."""
        ends = zip(self.whole.sources[triples], self.whole.targets[triples], strict=True)
        about = self._nodes.sentences_of.row
        shared = (np.intersect1d(about(one), about(other)).tolist() for one, other in ends)
        return self._nodes.without_sentences({at for some in shared for at in some})
