"""Entries as mappings: lines of JSON, rows of a Hub data set, arguments in Python."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.fields import (
    excerpt,
    language_code,
    language_of,
    triple_from_line,
    triple_from_names,
)
from t5bridge.errors import InputError
from t5bridge.files import StrPath
from t5bridge.triples.triple import Triple

# Numbers stay as typed: 1.10 is not 1.1.
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def read_records(lines: Iterable[str], path: StrPath) -> Iterator[tuple[Any, str]]:
    """Yield the value on each line that is not blank, and where it stands."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            record = _JSON.decode(line)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{where}: not JSON ({error.msg}, column {error.colno}); "
                "JSON Lines has one whole object on each line"
            ) from error
        except RecursionError as error:
            raise InputError(f"{where}: the JSON is nested too deeply") from error
        yield record, where


def entry_from_record(mapping: Mapping[str, Any], where: str, lang: str | None = None) -> Entry:
    """Check `{"triples": [[s, p, o], ...], "text": ..., "lang": ...}`; errors start with `where`.

    With `lang`, the entry keeps only its texts in that language.
    """
    record = record_with(mapping, "triples", where)
    if not isinstance(record["triples"], list | tuple):
        raise InputError(f'{where}: "triples" must be a list, not {excerpt(record["triples"])}')
    stated = record_field(record, "lang", where)
    texts = [text.strip() for text in record_texts(record, where) if text.strip()]
    languages = [language_of(text, stated) for text in texts]
    if not lang and len(set(languages)) > 1:
        raise InputError(
            f'{where}: the texts look like both English and Russian; state "lang", '
            "or give each language a record of its own"
        )
    lang = lang or next(iter(languages), language_code(stated) or "en")
    return Entry(
        triples=tuple(_triple(value, where) for value in record["triples"]),
        texts=tuple(text for text, own in zip(texts, languages, strict=True) if own == lang),
        lang=lang,
        id=record_field(record, "id", where),
        category=record_field(record, "category", where),
    )


def record_with(mapping: object, key: str, where: str) -> dict[str, Any]:
    """A mapping that must have `key`, with its keys in lower case."""
    if not isinstance(mapping, Mapping):
        raise InputError(f'{where}: expected an object with "{key}", not {excerpt(mapping)}')
    record = {str(name).strip().lower(): value for name, value in mapping.items()}
    if key not in record:
        raise InputError(f'{where}: no "{key}" among the keys {excerpt(list(mapping))}')
    return record


def record_field(record: Mapping[str, Any], key: str, where: str) -> str:
    value = record.get(key)
    return "" if value is None else _string(value, key, where)


def record_texts(record: Mapping[str, Any], where: str) -> list[str]:
    value = record.get("text")
    texts = value if isinstance(value, list | tuple) else [value]
    return [_string(text, "text", where) for text in texts if text is not None]


def _triple(value: object, where: str) -> Triple:
    if isinstance(value, str):
        return triple_from_line(_string(value, "triple", where), where)
    if isinstance(value, Mapping):
        value = [record_with(value, role, where)[role] for role in Triple._fields]
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise InputError(f"{where}: expected [subject, predicate, object], not {excerpt(value)}")
    names = [_string(name, role, where) for role, name in zip(Triple._fields, value, strict=True)]
    return triple_from_names(names, where)


def _string(value: object, role: str, where: str) -> str:
    if isinstance(value, int | float):
        return json.dumps(value)
    if not isinstance(value, str):
        raise InputError(f"{where}: the {role} must be a string, not {excerpt(value)}")
    if _HALF_CHARACTER.search(value):
        raise InputError(f"{where}: the {role} holds half of a surrogate pair: {excerpt(value)}")
    return value
