"""Vectors for a graph's names, and which names and sentences mention which nodes."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer

from t5bridge.config.settings import SPELLING
from t5bridge.models.bert import embed_names, load_bert_tokenizer
from t5bridge.ranker.nodes import Nodes
from t5bridge.ranker.sparse import unit
from t5bridge.ranker.wording import hash_of, key_of, mentions, words_of
from t5bridge.system.cache import cached
from t5bridge.triples.linearisation import plain_entity

logger = logging.getLogger(__name__)

_LETTERS = 200  # of a name, that are read
_SPELLING_WIDTH = 256
_LEXICON = 30_000  # words


def describe(names: Sequence[str], sentences: Sequence[str], encoder: str) -> Nodes:
    keys = list(map(key_of, names))
    hashes = np.array(list(map(hash_of, keys)), np.int64)
    containment = np.stack(mentions(names, hashes))
    in_sentences, mentioned = mentions(sentences, hashes)
    used, places = np.unique(in_sentences, return_inverse=True)
    counts = Counter(word for name in names for word in set(words_of(name)))
    lexicon = list(islice(counts if encoder == SPELLING else _words_known(encoder), _LEXICON))
    vectors = _vectors([plain_entity(name)[:_LETTERS] for name in names], encoder)
    centre = vectors.mean(0, np.float32)  # what all names share tells none apart
    # A word that many names have says little about a new one.
    rarity = np.array([1 / (1 + 100 * counts[word] / len(names)) for word in lexicon])
    return Nodes(
        names,
        unit(vectors - centre),
        hashes,
        np.array(list(map(len, keys)), np.int64),
        containment[:, containment[0] != containment[1]],
        [sentences[at] for at in used],
        np.stack([places, mentioned]),
        lexicon,
        (unit(_vectors(lexicon, encoder) - centre) * rarity[:, None]).astype(np.float16),
    )


def _words_known(encoder: str) -> list[str]:
    pieces = load_bert_tokenizer(encoder).get_vocab()
    return [piece for piece in sorted(pieces, key=pieces.get) if words_of(piece) == [piece]]


def _vectors(texts: Sequence[str], encoder: str) -> np.ndarray:
    """Those of a published encoder are made only once."""
    if not texts:
        return np.zeros((0, _SPELLING_WIDTH), np.float16)
    if encoder == SPELLING:
        counter = HashingVectorizer(
            analyzer="char_wb", ngram_range=(3, 4), n_features=_SPELLING_WIDTH, dtype=np.float32
        )
        return counter.transform(texts).toarray().astype(np.float16)

    def encoded() -> np.ndarray:
        logger.info("Reading %s names and words with %s.", f"{len(texts):,}", encoder)
        return embed_names(texts, encoder).astype(np.float16)

    if Path(encoder).exists():  # which may change under its name
        return encoded()
    digest = hashlib.sha256(json.dumps([encoder, texts]).encode()).hexdigest()[:20]
    folder = cached(f"names/{digest}", lambda draft: np.save(draft / "vectors.npy", encoded()))
    return np.load(folder / "vectors.npy")
