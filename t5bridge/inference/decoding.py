"""How outputs are searched for. Dev checks, prediction and export all use a run's one set."""

from pydantic import PositiveInt

from t5bridge.schema import Strict


class Decoding(Strict):
    beams: PositiveInt = 4
    length_penalty: float = 1.0
    max_tokens: PositiveInt = 384
