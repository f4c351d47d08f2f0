"""One statement of a graph."""

from typing import NamedTuple


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str

    def __str__(self) -> str:
        return " | ".join(self)
