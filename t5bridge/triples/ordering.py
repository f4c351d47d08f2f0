"""Triples in the order in which a text states them."""

from collections.abc import Iterable

from rapidfuzz.fuzz import partial_ratio_alignment

from t5bridge.triples.linear import plain_entity
from t5bridge.triples.triple import Triple


def in_order_of(text: str, triples: Iterable[Triple]) -> tuple[Triple, ...]:
    """A triple is stated once both its names have come up. A parser can then read left to right."""
    lowered = text.lower()

    def first_mention(name: str) -> int:
        # Without a qualifier, which a text seldom repeats: `Aarhus` for `Aarhus,_Denmark`.
        words = plain_entity(name).lower().partition(" (")[0].partition(", ")[0]
        match = partial_ratio_alignment(words, lowered)
        return match.dest_start if match else 0

    def place(triple: Triple) -> list[int]:
        return sorted(map(first_mention, (triple.subject, triple.object)), reverse=True)

    return tuple(sorted(triples, key=place))
