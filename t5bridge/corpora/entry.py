"""A small graph with the texts that express it."""

from dataclasses import dataclass

from t5bridge.triples.triple import Triple


@dataclass(frozen=True, slots=True)
class Entry:
    triples: tuple[Triple, ...]
    texts: tuple[str, ...] = ()
    lang: str = "en"
    id: str = ""
    category: str = ""
    # WebNLG's Russian corpus is translated from English, and keeps the English beside it.
    sentence_pairs: tuple[tuple[str, str], ...] = ()  # (English, `lang`)
    entity_pairs: tuple[tuple[str, str], ...] = ()
