"""A tokenizer that spells the training text well and any other text without loss."""

import io
import json
import random
import unicodedata
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from string import punctuation

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from t5bridge.system.files import open_bytes
from t5bridge.triples.markup import ROLE_MARKS, SENTINEL, sentinel

Pieces = dict[str, float]  # in id order, each with its log-probability

WORD_START = "\u2581"
PAD, END, UNKNOWN = CONTROLS = ("<pad>", "</s>", "<unk>")
PAD_ID, END_ID, UNKNOWN_ID = range(3)
MARKS = tuple(WORD_START + mark for mark in ROLE_MARKS)
BYTES = tuple(f"<0x{byte:02X}>" for byte in range(256))
SENTINELS = tuple(sentinel(number) for number in range(100))

_ALWAYS = (*CONTROLS, WORD_START, *SENTINELS, *MARKS, *BYTES)
# European names need these, and a model copies one piece more readily than two bytes.
_LATIN_CHARACTERS = [chr(code) for code in (*range(0x21, 0x7F), *range(0xC0, 0x180))]
_ENOUGH_REPEATS = 1000
_COMMON_USES = 50
_ORDINARY_USE = 10  # what a use in a lower-case word counts for, as that is seldom a name
_HARMLESS_LENGTH = 3
_RARE = -20.0
_POOR_PIECES_PER_LETTER = 0.75


def build_tokenizer(pieces: Pieces) -> Tokenizer:
    """T5's tokenizer, but with bytes in place of <unk>, and no normalising of ² or № away."""
    tokenizer = Tokenizer(
        models.Unigram(list(pieces.items()), unk_id=CONTROLS.index(UNKNOWN), byte_fallback=True)
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"$A {END}", pair=f"$A {END} $B {END}", special_tokens=[(END, END_ID)]
    )
    tokenizer.decoder = decoders.Sequence(
        [
            decoders.Replace(WORD_START, " "),
            decoders.ByteFallback(),
            decoders.Fuse(),
            decoders.Strip(" ", left=1),
        ]
    )
    tokenizer.add_special_tokens([*CONTROLS, *SENTINELS])
    return tokenizer


def load_tokenizer(folder: Path) -> Tokenizer:
    with open_bytes(folder / "tokenizer.json") as stream:
        return Tokenizer.from_buffer(stream.read().removeprefix(BOM_UTF8))


def pieces_of(tokenizer: Tokenizer) -> Pieces:
    vocabulary = json.loads(tokenizer.to_str())["model"]["vocab"]
    # mT5 spells its sentinels as words, T5 as special tokens.
    return {
        piece.removeprefix(WORD_START) if SENTINEL.search(piece) else piece: score
        for piece, score in vocabulary
    }


def trim(pieces: Pieces, words: Counter[str], limit: int) -> Pieces:
    """Keep what `words` use, then the likeliest other pieces made of their characters."""
    if len(pieces) <= limit:
        return pieces
    tokenizer = build_tokenizer(_completed(pieces, words))
    kept = {*_ALWAYS, *tokenizer.encode(list(words), is_pretokenized=True).tokens} & pieces.keys()
    characters = {WORD_START, *"".join(words), *_LATIN_CHARACTERS[:94]}
    spare = [piece for piece in pieces if piece not in kept and characters.issuperset(piece)]
    spare.sort(key=lambda piece: (len(piece) > 1, -pieces[piece]))
    kept.update(spare[: max(0, limit - len(kept))])
    return {piece: score for piece, score in pieces.items() if piece in kept}


def pieces_for_new_alphabets(pieces: Pieces, words: Counter[str], count: int) -> Pieces:
    """Pieces for each alphabet in `words` that `pieces` spell letter by letter, or worse."""
    tokenizer = build_tokenizer(_completed(pieces, []))
    letters: Counter[str | None] = Counter()
    spent: Counter[str | None] = Counter()
    foreign = {word: times for word, times in words.items() if foreign_alphabet(word)}
    encodings = tokenizer.encode_batch_fast(list(foreign), add_special_tokens=False)
    for (word, times), encoding in zip(foreign.items(), encodings, strict=True):
        letters[foreign_alphabet(word)] += times * len(word)
        spent[foreign_alphabet(word)] += times * len(encoding)
    poor = {name for name in letters if spent[name] > _POOR_PIECES_PER_LETTER * letters[name]}
    if not poor:
        return {}
    learned = _learn(
        {w: times for w, times in foreign.items() if foreign_alphabet(w) in poor}, count
    )
    return {piece: score for piece, score in learned.items() if foreign_alphabet(piece) in poor}


def grow(pieces: Pieces, new: Pieces, words: Counter[str]) -> Pieces:
    """Add `new`, the marks, and every character of `words`. Old pieces keep their ids."""
    return _completed(pieces | new, words)


def fresh_pieces(words: Counter[str], count: int) -> Pieces:
    return _completed(dict.fromkeys(CONTROLS, 0.0) | _learn(words, count), words)


def foreign_alphabet(text: str) -> str | None:
    """The first alphabet other than Latin in `text`, such as CYRILLIC."""
    return None if text.isascii() else next(filter(None, map(_foreign_alphabet, text)), None)


@cache
def _foreign_alphabet(character: str) -> str | None:
    name = unicodedata.name(character, "").partition(" ")[0]
    is_letter = unicodedata.category(character) in ("Ll", "Lu", "Lo")
    return name if is_letter and character > "\u036f" and name != "LATIN" else None


def _completed(pieces: Pieces, words: Iterable[str]) -> Pieces:
    needed = dict.fromkeys([*_ALWAYS, *_LATIN_CHARACTERS, *sorted(set("".join(words)))], _RARE)
    needed |= dict.fromkeys(MARKS, 0.0)
    return pieces | {piece: score for piece, score in needed.items() if piece not in pieces}


def _learn(words: Mapping[str, int], count: int) -> Pieces:
    import sentencepiece  # a slim install has none

    # sentencepiece merges equal sentences, so one word a sentence would lose the frequencies.
    text = [word for word, times in words.items() for _ in range(min(times, _ENOUGH_REPEATS))]
    random.Random(0).shuffle(text)
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(" ".join(text[start : start + 20]) for start in range(0, len(text), 20)),
        model_writer=model,
        vocab_size=count + len(set("".join(words))),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        num_threads=1,  # so that the same text always gives the same pieces
        minloglevel=2,
    )
    learned = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    pieces = {
        learned.id_to_piece(index): learned.get_score(index)
        for index in range(len(learned))
        if not learned.is_control(index) and not learned.is_unknown(index)
    }
    telling = _telling_pieces(pieces, words, learned.encode(list(words), out_type=str))
    return {piece: score for piece, score in pieces.items() if piece not in telling}


def _telling_pieces(
    pieces: Pieces, words: Mapping[str, int], spellings: Iterable[list[str]]
) -> set[str]:
    """Pieces that would give away a rare name or number to whoever has the tokenizer."""
    uses: Counter[str] = Counter()
    for (word, times), spelling in zip(words.items(), spellings, strict=True):
        is_ordinary = word.islower() and word.strip(punctuation).isalpha()
        uses.update(dict.fromkeys(spelling, times * (_ORDINARY_USE if is_ordinary else 1)))
    whole = {WORD_START + word.strip(punctuation) for word in words if not word.islower()}
    return {
        piece
        for piece in pieces
        if uses[piece] < _COMMON_USES
        and len(piece.lstrip(WORD_START)) > (1 if piece in whole else _HARMLESS_LENGTH)
    }
