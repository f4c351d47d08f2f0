"""The pieces that a task's outputs are chosen from, so that decoding skips most of the softmax."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain

from tokenizers import Tokenizer

from t5bridge.inference.roles import roles_of
from t5bridge.models.run_folder import RunFolder
from t5bridge.models.vocabulary import MARKS, WORD_START
from t5bridge.registry.examples import Side, spell, spread
from t5bridge.registry.sampling import Ingredient
from t5bridge.triples.markup import sentinel

_SURVEYED = 50_000  # examples of each task
_COMMON = 1500  # of the vocabulary's first pieces, which are its most frequent
_STEM = 5


def record_pieces(run: RunFolder, ingredients: Sequence[Ingredient]) -> None:
    """Keep in a new run what inference uses of the data: its characters, pieces and roles."""
    tokenizer = Tokenizer.from_file(str(run.start / "tokenizer.json"))
    pieces = cache(lambda word: tokenizer.encode(word, add_special_tokens=False).tokens)
    characters: set[str] = set()
    targets = {}
    for part in ingredients:
        written: set[str] = set()
        for source, sides, _ in spread(part.examples, _SURVEYED):
            read, words = _words([source]), _words(sides)
            characters.update(*read, *words)
            # A translation needs words that neither training nor its source has shown.
            if part.task.job in ("generate", "parse"):
                written.update({*chain(*map(pieces, words - read))} - {*chain(*map(pieces, read))})
        if written:
            targets[part.task.name] = " ".join(sorted({*written, *MARKS}))
    parsed = (part for part in ingredients if part.task.job == "parse")
    entries = (each.entry for part in parsed for each in spread(part.examples, _SURVEYED))
    run.write("roles", roles_of(triple for entry in entries if entry for triple in entry.triples))
    run.write("pieces", {"characters": "".join(sorted(characters)), "targets": targets})


def vocabulary_map(tokenizer: Tokenizer, targets: Mapping[str, str]) -> str:
    """CTranslate2's `vmap.txt`: after a tab, the pieces that a run of source pieces allows.

    `targets` has the pieces that training wrote after each prefix. A source piece allows itself,
    so that any name can be copied, and the other forms of its word.
    """
    ids = tokenizer.get_vocab()
    pieces = sorted(ids, key=ids.__getitem__)
    allowed = {piece: set(forms) for piece, forms in _forms(pieces)}
    # A model that still writes sentinels is undertrained, and that must show.
    allowed[""] = {sentinel(0), *pieces[:_COMMON]}
    for prefix, used in targets.items():
        key = " ".join(tokenizer.encode(prefix, add_special_tokens=False).tokens)
        allowed.setdefault(key, set()).update(used.split())
    return "".join(f"{key}\t{' '.join(sorted(group))}\n" for key, group in allowed.items())


def _words(sides: Iterable[Side]) -> set[str]:
    return {word for side in sides for word in spell(side).split()}


def _forms(pieces: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each piece with those that start like it, case and a leading space aside."""
    families = defaultdict(list)
    for piece in pieces:
        families[piece.lstrip(WORD_START).lower()[:_STEM] if piece[0] != "<" else piece].append(
            piece
        )
    return ((piece, family) for family in families.values() for piece in family)
