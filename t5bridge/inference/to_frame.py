"""Results as a pandas DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from t5bridge.corpora.entry import Entry
from t5bridge.triples.triple import Triple

if TYPE_CHECKING:
    from pandas import DataFrame

# A record's lists that have an item for each triple, and the column for such an item.
_PER_TRIPLE = {
    "confidences": "confidence",
    "spans": "spans",
    "sentences": "sentence",
    "support": "support",
}


def to_frame(results: Iterable[Any]) -> "DataFrame":
    """What any method of a `Bridge` returns, or `read_entries`, as a table. It needs pandas.

    Parses and entries give a row for each triple, whose index is the place of its text among
    the inputs. Queries give one for each answer. Anything else gives a row for each result.
    """
    from pandas import DataFrame

    items = [results] if isinstance(results, str) else list(results)
    if items and isinstance(items[0], Triple):
        items = [items]
    placed = [(place, row) for place, item in enumerate(items) for row in _rows(item)]
    if not placed:
        return DataFrame(columns=Triple._fields)
    return DataFrame([row for _, row in placed], index=[place for place, _ in placed])


def _rows(item: Any) -> Iterator[Mapping[str, Any]]:
    if hasattr(item, "record"):
        item = item.record()
    if isinstance(item, Entry):
        yield from (({"id": item.id} if item.id else {}) | t._asdict() for t in item.triples)
    elif isinstance(item, list):
        yield from (Triple(*triple)._asdict() for triple in item)
    elif isinstance(item, Mapping) and "confidences" in item:
        shared = {key: item[key] for key in item if key not in ("triples", *_PER_TRIPLE)}
        for at, triple in enumerate(item["triples"]):
            own = {column: item[key][at] for key, column in _PER_TRIPLE.items() if key in item}
            yield shared | Triple(*triple)._asdict() | own
    elif isinstance(item, Mapping) and "answers" in item:
        yield from ({"query": item["query"]} | answer for answer in item["answers"])
    elif isinstance(item, str):
        yield {"text": item}
    else:
        yield item if isinstance(item, Mapping) else item._asdict()
