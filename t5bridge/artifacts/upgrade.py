"""Run folders of older formats, read as if they were of today's. No other module knows them.

Nothing is rewritten on disk, so a run may be read-only.
"""

from collections.abc import Callable
from typing import Any

FORMAT = 6

Defaults = dict[str, dict[str, Any]]

_BEFORE_FORMAT_3 = {"known_facts": False, "known_wording": False}
_BEFORE_FORMAT_6: Defaults = {"ranker": {"enabled": False}}
_BEFORE_FORMAT_5: Defaults = {
    **_BEFORE_FORMAT_6,
    "network": {"force_marks": False, "bert_embeddings": False},
}
_BEFORE_FORMAT_4: Defaults = {
    **_BEFORE_FORMAT_5,
    "dev": {"spacing": 1.0},
    "learning": {"denials": 0.0, "rehearsal": 0.0},
    "split_names": {
        "dev": ["dev", "val", "valid", "validation"],
        "test": ["test"],
        "joined": False,
        "siblings": False,
    },
}
# The settings that each older format lacks, or had other defaults for.
_FORMER_DEFAULTS: dict[int, Defaults] = {
    1: {
        **_BEFORE_FORMAT_4,
        "learning": {"share_sources": True, "renaming": 0.0, **_BEFORE_FORMAT_4["learning"]},
        "decoding": {"order": "given", **_BEFORE_FORMAT_3},
    },
    2: {"decoding": _BEFORE_FORMAT_3, **_BEFORE_FORMAT_4},
    3: _BEFORE_FORMAT_4,
    4: _BEFORE_FORMAT_5,
    5: _BEFORE_FORMAT_6,
}
_FIRST_FORMAT = {"places": 2, "phrases": 3}  # of the records that came later


def defaults_of(format_: int) -> Defaults:
    """What the command that started a run of this format meant by the settings it left unsaid."""
    return _FORMER_DEFAULTS.get(format_, {})


def upgrade_manifest(stored: dict[str, Any]) -> dict[str, Any]:
    settings = dict(stored["settings"])
    for section, values in defaults_of(stored["format"]).items():
        if section != "network" or settings.get(section):  # most runs have none
            settings[section] = values | settings.get(section, {})
    if stored["format"] < 4 and settings["decoding"].get("batch_size") == 32:
        # It was the default. Today's is faster, and a batch no longer changes any output.
        settings["decoding"] = {k: v for k, v in settings["decoding"].items() if k != "batch_size"}
    return stored | {"settings": settings}


def upgrade_record(format_: int, name: str, read: Callable[[], Any], empty: Any = None) -> Any:
    """What `read` gives, in today's shape; `empty` if the format has no such record."""
    if format_ < _FIRST_FORMAT.get(name, 1):
        return empty
    if name == "roles":
        return {relation: {"pairs": [], **own} for relation, own in read().items()}
    return read()
