"""A small graph with the texts that express it."""

from dataclasses import dataclass, field

from t5bridge.languages.language import ENGLISH
from t5bridge.triples.triple import Triple


@dataclass(frozen=True, slots=True)
class Entry:
    """Triples, with any number of texts in one language that each state them all."""

    triples: tuple[Triple, ...]
    texts: tuple[str, ...] = ()
    lang: str = ""  # empty if its source states none
    id: str = ""
    category: str = ""
    # A translated corpus keeps the originals beside it. Each pair is (`original_lang`, `lang`).
    sentence_pairs: tuple[tuple[str, str], ...] = ()
    entity_pairs: tuple[tuple[str, str], ...] = ()
    original_lang: str = ENGLISH
    unstated: tuple[Triple, ...] = ()  # near misses: triples that the texts do not state
    # Labels may be partial, or a text badly written. Any of generate, parse, relations, verify.
    only_for: tuple[str, ...] = ()
    confidence: float = field(default=1.0, compare=False)  # of its triples, on any positive scale

    @property
    def is_labelled(self) -> bool:
        """An entry without triples is only known to have no facts if it says more of itself."""
        return bool(self.triples or self.unstated or self.only_for)

    def teaches(self, use: str) -> bool:
        return not self.only_for or use in self.only_for
