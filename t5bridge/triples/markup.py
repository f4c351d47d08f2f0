"""The marks that structure what a model reads and writes; users' text never poses as one."""

import re

SUBJECT, PREDICATE, OBJECT = ROLE_MARKS = ("<S>", "<P>", "<O>")
MASK = "<extra_id_0>"  # a hidden word or node; T5 knows it as its first sentinel
SENTINEL = re.compile(r"<extra_id_\d+>")

# Tokenizers write a space as this character, so a literal one needs another spelling.
_SPACE_SIGN, _SPELT_SPACE_SIGN = "\u2581", "<_>"
_RESERVED = r"(?=\\*(?:[SPO_]|/s|pad|unk|extra_id_\d+|0x[0-9A-F]{2})>)"
_OPENING = re.compile("<" + _RESERVED)
_ESCAPED_OPENING = re.compile(r"<\\" + _RESERVED)


def sentinel(number: int) -> str:
    """T5's stand-in for a hidden span."""
    return f"<extra_id_{number}>"


def escape(text: str) -> str:
    """Put text on one line, with a backslash inside anything that looks like a mark."""
    return _OPENING.sub(r"<\\", " ".join(text.split())).replace(_SPACE_SIGN, _SPELT_SPACE_SIGN)


def unescape(text: str) -> str:
    return _ESCAPED_OPENING.sub("<", text.replace(_SPELT_SPACE_SIGN, _SPACE_SIGN))
