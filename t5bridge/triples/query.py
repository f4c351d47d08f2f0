"""A path with a node missing, and what a graph knows that may help to find it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from t5bridge.triples.linearisation import entity_key, plain_entity, plain_relation
from t5bridge.triples.markup import MASK, OBJECT, PREDICATE, SUBJECT, escape
from t5bridge.triples.triple import Triple

_LONGEST_PART = 3  # words


@dataclass(frozen=True, slots=True)
class Query:
    """A triple whose subject or object is asked for."""

    node: str
    predicate: str
    wants_object: bool  # or else `node` is the object, and the subject is missing
    neighbours: tuple[str, ...] = ()

    @classmethod
    def both_of(cls, triple: Triple) -> tuple[tuple[Self, str], tuple[Self, str]]:
        """The two queries that a triple answers, each with its answer."""
        subject, predicate, object_ = triple
        return (cls(subject, predicate, True), object_), (cls(object_, predicate, False), subject)

    def filled(self, answer: str) -> Triple:
        subject, object_ = (self.node, answer) if self.wants_object else (answer, self.node)
        return Triple(subject, self.predicate, object_)

    def is_about(self, name: str) -> bool:
        """Whether that is its own node in any spelling, which is never a new answer."""
        return entity_key(name) == entity_key(self.node)

    def serialise(self) -> str:
        node, relation = escape(plain_entity(self.node)), escape(plain_relation(self.predicate))
        subject, object_ = (node, MASK) if self.wants_object else (MASK, node)
        context = (escape(plain_entity(name)) for name in self.neighbours)
        return " ".join([*context, SUBJECT, subject, PREDICATE, relation, OBJECT, object_])


class Graph:
    """Distinct triples, indexed by the queries that they answer."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self.triples = list(dict.fromkeys(triples))
        self.links: dict[str, list[str]] = defaultdict(list)  # a node's neighbours, edge by edge
        for subject, _, object_ in self.triples:
            self.links[subject].append(object_)
            self.links[object_].append(subject)
        self.links = dict(self.links)
        self._by_role: dict[tuple[str, bool], dict[str, list[str]]] = {}
        remembered = lru_cache(len(self.links))  # a query may name any node at all
        self._votes, self._mentions = remembered(self._count_votes), remembered(self._nodes_within)

    @cached_property
    def answers(self) -> dict[Query, list[str]]:
        """Of every query that has any. For a few queries, `answers_to` is quicker."""
        found: dict[Query, list[str]] = {}
        for triple in self.triples:
            for query, answer in Query.both_of(triple):
                found.setdefault(query, []).append(answer)
        return found

    def answers_to(self, query: Query) -> Sequence[str]:
        if (role := (query.predicate, query.wants_object)) not in self._by_role:
            found = defaultdict(list)
            for triple in self.triples:
                if triple.predicate == query.predicate:
                    node, _, answer = triple if query.wants_object else triple[::-1]
                    found[node].append(answer)
            self._by_role[role] = found
        return self._by_role[role].get(query.node, ())

    def with_neighbours(self, query: Query, most: int, hidden: Collection[str] = ()) -> Query:
        """Add the nodes that the given node's neighbours are, or name, most often.

        The query's known answers are left out. In training, `hidden` holds those that are to be
        written: their edges count as absent, as a test triple's is.
        """
        if not most:
            return query
        lost = Counter(node for answer in hidden for node in self._mentions(answer))
        known = {query.node, *self.answers_to(query)}.difference(hidden)
        votes: dict[str, int] = {}
        for node, count in self._votes(query.node):
            if node not in known and count > lost[node]:
                votes[node] = count - lost[node]
                if len(votes) == most + len(lost):
                    break
        best = sorted(votes, key=lambda node: self._precedence(node, votes[node]))[:most]
        return Query(query.node, query.predicate, query.wants_object, tuple(best))

    def _count_votes(self, node: str) -> list[tuple[str, int]]:
        votes = Counter(n for other in self.links.get(node, ()) for n in self._mentions(other))
        return sorted(votes.items(), key=lambda vote: self._precedence(*vote))

    def _precedence(self, node: str, votes: int) -> tuple[int, int, str]:
        return -votes, -len(self.links[node]), node

    def _nodes_within(self, name: str) -> list[str]:
        """`pet store` names `pet` and `store`, and counts twice for itself."""
        words = name.split()
        parts = {
            " ".join(words[start : start + size])
            for size in range(1, _LONGEST_PART + 1)
            for start in range(len(words))
        }
        return [name, name, *(part for part in parts - {name} if part in self.links)]
