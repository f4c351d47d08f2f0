"""Filtered ranks, by any score and by the likeness of paths. Ties take their mean rank."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from t5bridge.metrics.subsequences import Endings, common_lengths
from t5bridge.triples.linearisation import plain_entity, plain_relation
from t5bridge.triples.query import Graph, Query
from t5bridge.triples.triple import Triple

HITS_AT = (1, 3, 10)

_Frame = tuple[str, str]  # what a path says before and after its missing node
_TOKEN = re.compile(r"\w+|\S")
_CHUNK = 256


class Rank(NamedTuple):
    """Where a true answer stands among the candidates."""

    place: float  # infinite for a miss
    is_tied: bool = False


class Case(NamedTuple):
    """A query without neighbours, and the answer that is looked for."""

    query: Query
    truth: str


def rank_among(score: float, rivals: np.ndarray) -> Rank:
    ties = int(np.count_nonzero(rivals == score))
    return Rank(1 + int(np.count_nonzero(rivals > score)) + ties / 2, ties > 0)


def rank_in_head(head: Mapping[str, float], truth: str, true: Collection[str], depth: int) -> Rank:
    """The truth's rank in the top of a ranking, other `true` answers aside; a miss past `depth`."""
    if truth not in head:
        return Rank(math.inf)
    rivals = [score for node, score in head.items() if node != truth and node not in true]
    rank = rank_among(head[truth], np.array(rivals))
    return rank if rank.place <= depth else Rank(math.inf)


def summarise(ranks: Sequence[Rank]) -> dict[str, Any]:
    """MRR, HITS and the share of ranks that were tied, as percentages."""
    return {
        "mrr": 100 * fmean(1 / rank.place for rank in ranks),
        "hits": {str(k): 100 * fmean(rank.place <= k for rank in ranks) for k in HITS_AT},
        "tied": 100 * fmean(rank.is_tied for rank in ranks),
    }


class FuzzyRanker:
    """DualTKB's generative ranks: `fuzz.ratio` of whole paths, over all nodes of a graph.

    A query's rivals are its path with each node that does not make a triple of the graph. An
    output of None is a malformed path, and ranks last.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        spelt = sorted(zip(map(node_words, graph.links), graph.links, strict=True), key=_length)
        self._places = {node: place for place, (_, node) in enumerate(spelt)}
        self._words = [words for words, _ in spelt]
        self._lengths = np.array(list(map(len, self._words)), float)
        self._tails, self._heads = Endings(self._words), Endings([w[::-1] for w in self._words])
        self._spelt_as = defaultdict(list)
        for place, words in enumerate(self._words):
            self._spelt_as[words].append(place)

    def rank_truths(self, cases: Sequence[Case], outputs: Sequence[Triple | None]) -> list[Rank]:
        """Each true path among its rivals, by likeness to the output."""
        return self._ranks(cases, outputs, [query.filled(truth) for query, truth in cases])

    def rank_outputs(self, cases: Sequence[Case], outputs: Sequence[Triple | None]) -> list[Rank]:
        """Each output among the rivals, by likeness to the true path."""
        return self._ranks(cases, [query.filled(truth) for query, truth in cases], outputs)

    def _ranks(
        self,
        cases: Sequence[Case],
        anchors: Sequence[Triple | None],
        contenders: Sequence[Triple | None],
    ) -> list[Rank]:
        ranks, pending = [], []
        for (query, truth), anchor, contender in zip(cases, anchors, contenders, strict=True):
            aside = [self._places[node] for node in {truth, *self._graph.answers_to(query)}]
            ranks.append(Rank(len(self._words) - len(aside) + 1))
            if anchor and contender:
                frame = _frame(query)
                pending.append((len(ranks) - 1, aside, frame, wording(anchor), wording(contender)))
        pending.sort(key=lambda item: _batch_key(item[3], item[2]))
        likenesses = self._likenesses([(frame, anchor) for _, _, frame, anchor, _ in pending])
        for (index, aside, frame, goal, ours), scores in zip(pending, likenesses, strict=True):
            score = LCSseq.similarity(goal, ours) / (len(goal) + len(ours))
            scores[[*aside, *self._spelt_as.get(_inside(ours, frame) or "", ())]] = -1
            ranks[index] = rank_among(score, scores)
        return ranks

    def _likenesses(self, anchors: Sequence[tuple[_Frame, str]]) -> Iterator[np.ndarray]:
        """For each anchor, `fuzz.ratio` / 200 with every node put into the frame.

        The ratio rests on the longest common subsequence, to which a shared beginning and end add
        just their length. So an anchor that fits its frame is compared node against node, and many
        of those go through the processor's vector registers at once. For any other, the node ends
        the path, if need be after both are reversed.
        """
        for start in range(0, len(anchors), _CHUNK):
            chunk = anchors[start : start + _CHUNK]
            nodes = list({node for frame, anchor in chunk if (node := _inside(anchor, frame))})
            rows = dict(zip(nodes, common_lengths(nodes, self._words), strict=True))
            garbled = [(frame, anchor) for frame, anchor in chunk if not _inside(anchor, frame)]
            tails = [(anchor, before) for (before, _), anchor in garbled if before]
            heads = [(anchor[::-1], after[::-1]) for (_, after), anchor in garbled if after]
            of_tails = iter(self._tails.common_lengths(tails))
            of_heads = iter(self._heads.common_lengths(heads))
            for (before, after), anchor in chunk:
                fixed = len(before) + len(after)
                if node := _inside(anchor, (before, after)):
                    common = rows[node] + fixed
                else:
                    common = next(of_tails if before else of_heads)
                yield common / (self._lengths + (fixed + len(anchor)))


def node_words(name: str) -> str:
    """In lower case and with spaces around punctuation, so that no tokenizer is favoured."""
    return " ".join(_TOKEN.findall(plain_entity(name).casefold()))


def wording(triple: Triple) -> str:
    subject, predicate, object_ = triple
    return " ".join(map(node_words, (subject, plain_relation(predicate), object_)))


def _frame(query: Query) -> _Frame:
    node, relation = node_words(query.node), node_words(plain_relation(query.predicate))
    return (f"{node} {relation} ", "") if query.wants_object else ("", f" {relation} {node}")


def _inside(path: str, frame: _Frame) -> str | None:
    before, after = frame
    fits = path.startswith(before) and path.endswith(after)
    return path[len(before) : len(path) - len(after)] if fits else None


def _length(spelt: tuple[str, str]) -> int:
    return len(spelt[0])


def _batch_key(anchor: str, frame: _Frame) -> tuple[str, bool, int]:
    """Anchors with one node come together, and garbled ones by their side and their length."""
    return _inside(anchor, frame) or "", bool(frame[0]), len(anchor)
