"""Triples from texts of any length: mended, chosen among candidates, and held to a schema."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from t5bridge.corpora.documents import Piece
from t5bridge.inference.engine import Candidate
from t5bridge.inference.evidence import Evidence, Span
from t5bridge.inference.grounding import Grounder
from t5bridge.inference.lexicon import Lexicon
from t5bridge.inference.restrictions import Restrictions
from t5bridge.inference.searching import Fault, Searcher
from t5bridge.models.run_folder import RunFolder
from t5bridge.registry.task import Task
from t5bridge.triples.linear import delinearise
from t5bridge.triples.names import NameBook
from t5bridge.triples.roles import Roles
from t5bridge.triples.triple import Triple

_NO_LIMITS = Restrictions()


class Finding(NamedTuple):
    triple: Triple
    confidence: float  # from 0 to 1
    spans: tuple[Span | None, Span | None]  # of the subject and of the object in the text


@dataclass
class _Reading:
    """What one candidate says."""

    candidate: Candidate
    triples: dict[Triple, Triple] = field(default_factory=dict)  # canonical: plain
    faults: Counter[Fault] = field(default_factory=Counter)
    written: int = 0


class Parser:
    def __init__(self, run: RunFolder, searcher: Searcher, known_facts: bool) -> None:
        self._known_facts = known_facts
        self._searcher, self._names = searcher, NameBook(**run.read("names"))
        self._roles = Roles(run.read("roles"))
        self._relations = Lexicon({name: name for name in self._names.relations})
        self._entities = Lexicon({name: name for name in self._names.entities})
        self._grounder = Grounder(self._roles, self._names.entities)

    def parse(
        self, task: Task, texts: Sequence[str], limits: Restrictions = _NO_LIMITS
    ) -> list[list[Finding]]:
        """Each text's triples, each of them once."""
        return [
            _merged([each for piece in pieces for each in self._findings(*piece, limits)])
            for pieces in self._searcher.search_texts(task, texts)
        ]

    def _findings(
        self, piece: Piece, candidates: list[Candidate], limits: Restrictions
    ) -> list[Finding]:
        text = Evidence(piece.text)
        readings = [self._read(candidate, text, limits) for candidate in candidates]
        best = max(readings, key=lambda reading: self._merit(reading, text))
        self._searcher.faults += best.faults
        findings = [
            Finding(
                triple,
                _confidence(triple, best, readings),
                (text.span(plain.subject, piece.start), text.span(plain.object, piece.start)),
            )
            for triple, plain in best.triples.items()
        ]
        sure = [finding for finding in findings if finding.confidence >= limits.min_confidence]
        self._searcher.faults[Fault.UNSURE] += len(findings) - len(sure)
        return sure

    def _read(self, candidate: Candidate, text: Evidence, limits: Restrictions) -> _Reading:
        written, malformed = delinearise(candidate.text)
        if not candidate.finished and written:
            written, malformed = written[:-1], malformed + 1  # its object may be half a name
        reading = _Reading(candidate, written=len(written) + malformed)
        reading.faults[Fault.MALFORMED] = malformed
        objects = {triple.object for triple in written}
        names = objects | {triple.subject for triple in written}
        for triple in dict.fromkeys(written):
            plain, faults = self._mended(triple, text, objects, names, limits)
            if self._is_circular(plain, text):
                reading.faults[Fault.CIRCULAR] += 1
            elif held := limits.hold(plain, self._names.restore(plain), text.text):
                reading.triples.setdefault(held, plain)
                reading.faults.update(faults)
            else:
                reading.faults[Fault.OUTSIDE_SCHEMA] += 1
        return reading

    def _mended(
        self,
        triple: Triple,
        text: Evidence,
        objects: set[str],
        names: set[str],
        limits: Restrictions,
    ) -> tuple[Triple, list[Fault]]:
        subject, relation, object_ = triple
        # A user's own list of names replaces the training data's.
        if not limits.relations:
            relation = self._relations.find(relation) or relation
        if not limits.entities:
            subject = self._entities.find(subject, text.text) or subject
            object_ = self._entities.find(object_, text.text) or object_
        faults = [Fault.RESPELT] * ((subject, relation, object_) != triple)
        if self._roles.is_swapped(Triple(subject, relation, object_)):
            subject, object_ = object_, subject
            faults.append(Fault.SWAPPED)
        if (date := text.intended_date(object_, objects)) != object_:
            object_ = date
            faults.append(Fault.DATE)
        mended = grounded = Triple(subject, relation, object_)
        if self._known_facts and not limits.entities:
            grounded = self._grounder.ground(mended, text, names)
        return grounded, faults + [Fault.MADE_UP] * (grounded != mended)

    def _is_circular(self, triple: Triple, text: Evidence) -> bool:
        """A name on both sides mostly stands where the model failed to copy another."""
        subject, relation, object_ = triple
        return subject == object_ and not (
            relation in self._roles.reflexive or text.names_twice(subject)
        )

    def _merit(self, reading: _Reading, text: Evidence) -> tuple[bool, float]:
        """Likely, with known facts, few triples lost, and few of the text's names unexplained."""
        lost = reading.written - len(reading.triples)
        said = reading.triples.values()
        unexplained = len(text.unexplained_words(said, text.shares_alphabet(said)))
        known = sum(map(self._roles.is_fact, said)) if self._known_facts else 0
        # At a typical length, a unit of likelihood weighs about as much as each of these.
        return bool(said), reading.candidate.likelihood + known - lost - unexplained


def _confidence(triple: Triple, best: _Reading, readings: list[_Reading]) -> float:
    """The share of the candidates' probability that has the triple, times the square root of the
    chosen candidate's probability for each of its triples."""
    top = max(reading.candidate.log_probability for reading in readings)
    weights = [math.exp(reading.candidate.log_probability - top) for reading in readings]
    votes = sum(w for w, each in zip(weights, readings, strict=True) if triple in each.triples)
    return votes / sum(weights) * math.exp(best.candidate.log_probability / best.written / 2)


def _merged(findings: list[Finding]) -> list[Finding]:
    """Each triple where it first stands, with its most confident finding."""
    surest: dict[Triple, Finding] = {}
    for finding in findings:
        if finding.confidence >= surest.get(finding.triple, finding).confidence:
            surest[finding.triple] = finding
    return list(surest.values())
