"""The corpus in the user's cache."""

from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter

from t5bridge.corpora.entry import Entry
from t5bridge.errors import InputError
from t5bridge.system.cache import cache_folder, cached

OPEN_ENGLISH = "open-english"

_FOLDER = f"corpora/{OPEN_ENGLISH}-2"  # the number changes with the way in which it is made


def store(make: Callable[[], dict[str, list[Entry]]]) -> None:
    """`make` is called only if the cache lacks the corpus."""

    def fill(folder: Path) -> None:
        for split, entries in make().items():
            (folder / f"{split}.json").write_bytes(TypeAdapter(list[Entry]).dump_json(entries))

    cached(_FOLDER, fill)


def read_split(split: str) -> list[Entry]:
    file = cache_folder() / _FOLDER / f"{split}.json"
    if not file.is_file():
        raise InputError(f"{OPEN_ENGLISH} is not made yet; `finetune --config english` makes it")
    return TypeAdapter(list[Entry]).validate_json(file.read_bytes())
