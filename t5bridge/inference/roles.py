"""Which side of each relation a name stood on in training: the cure for swapped triples."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from t5bridge.inference.evidence import ISO_DATE, is_value
from t5bridge.triples.linear import plain
from t5bridge.triples.triple import Triple


def roles_of(triples: Iterable[Triple]) -> dict[str, dict[str, list[str]]]:
    """The plain subjects and objects of each plain relation."""
    subjects, objects = defaultdict(set), defaultdict(set)
    for subject, relation, object_ in map(plain, set(triples)):
        subjects[relation].add(subject)
        objects[relation].add(object_)
    return {
        relation: {"subjects": sorted(subjects[relation]), "objects": sorted(objects[relation])}
        for relation in sorted(subjects)
    }


class Roles:
    def __init__(self, roles: Mapping[str, Mapping[str, list[str]]]) -> None:
        self._subjects, self._objects = (
            {(relation, name) for relation, sides in roles.items() for name in sides[side]}
            for side in ("subjects", "objects")
        )

    def oriented(self, triple: Triple) -> Triple:
        """Turned round if training speaks only for the other way, or a date is its subject."""
        subject, relation, object_ = triple
        if (relation, subject) in self._subjects or (relation, object_) in self._objects:
            return triple
        is_swapped = (
            (relation, subject) in self._objects
            or (relation, object_) in self._subjects
            or (ISO_DATE.fullmatch(subject) and not is_value(object_))
        )
        return Triple(object_, relation, subject) if is_swapped else triple
