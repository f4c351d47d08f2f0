"""WebNLG's XML files, with or without references."""

import re
from collections.abc import Iterator

from lxml import etree

from t5bridge.corpora.entry import Entry
from t5bridge.errors import InputError
from t5bridge.files import StrPath, open_bytes
from t5bridge.languages import language_by_alphabet
from t5bridge.triples.triple import Triple

_SPACED_BAR = re.compile(r"\s+\|\s+")


def read_webnlg(path: StrPath, lang: str | None = None) -> Iterator[Entry]:
    """Yield every entry in file order, those without texts too.

    An entry keeps its texts in `lang`. By default that is the language they are in, or, where
    translations stand beside English originals, the language of the translations.
    """
    found = False
    with open_bytes(path) as stream:
        try:
            for _, element in etree.iterparse(
                stream, tag="entry", resolve_entities="internal", no_network=True
            ):
                found = True
                yield _entry(element, lang, path)
                element.clear()
        except etree.XMLSyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: not valid XML: {error.msg}") from error
    if not found:
        raise InputError(f"{path}: no <entry> elements, so not a WebNLG file")


def _entry(element: etree._Element, lang: str | None, path: StrPath) -> Entry:
    triples = tuple(_triple(node, path) for node in element.iter("mtriple"))
    if not triples:
        raise InputError(f"{path}, line {element.sourceline}: the entry has no <mtriple>")
    texts = _texts_by_language(element)
    lang = lang or next((code for code in texts if code != "en"), "en")
    own = texts.get(lang, [])
    originals = dict(texts.get("en", [])) if lang != "en" else {}
    links = (_triple(node, path) for node in element.iter("dbpedialink"))
    return Entry(
        triples=triples,
        texts=tuple(text for _, text in own),
        lang=lang,
        id=element.get("eid", ""),
        category=element.get("category", ""),
        sentence_pairs=tuple((originals[lid], text) for lid, text in own if lid in originals),
        entity_pairs=tuple(
            (link.subject, link.object) for link in links if link.predicate == "sameAs"
        ),
    )


def _texts_by_language(element: etree._Element) -> dict[str, list[tuple[str, str]]]:
    """Each language's texts, with the ids that tie a translation to its original."""
    texts: dict[str, list[tuple[str, str]]] = {}
    for lex in element.iter("lex"):
        if text := _content(lex):
            lang = lex.get("lang", "").strip().lower() or language_by_alphabet([text]) or "en"
            known = texts.setdefault(lang, [])
            known.append((lex.get("lid") or str(len(known)), text))
    return texts


def _triple(node: etree._Element, path: StrPath) -> Triple:
    text = _content(node)
    fields = _SPACED_BAR.split(text)
    if len(fields) != 3:
        fields = [field.strip() for field in text.split("|")]
    if len(fields) != 3 or not all(fields):
        raise InputError(
            f"{path}, line {node.sourceline}: expected 'subject | predicate | object', not {text!r}"
        )
    return Triple(*fields)


def _content(node: etree._Element) -> str:
    return "".join(node.itertext()).strip()
