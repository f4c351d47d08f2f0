"""Prompts in, outputs out, through CTranslate2."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from t5bridge.files import atomic
from t5bridge.inference.decoding import Decoding


class Decoder:
    def __init__(self, model: Path, cache: Path, decoding: Decoding, threads: int = 0) -> None:
        with (model / "model.safetensors").open("rb") as weights:
            converted = cache / f"ctranslate2-{hashlib.file_digest(weights, 'sha1').hexdigest()}"
        if not converted.is_dir():
            with atomic(converted) as draft:
                ctranslate2.converters.TransformersConverter(str(model)).convert(str(draft))
        self._translator = ctranslate2.Translator(
            str(converted), compute_type="int8", intra_threads=threads
        )
        self._tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
        self._decoding = decoding

    def decode(self, prompts: Sequence[str]) -> list[str]:
        results = self._translator.translate_batch(
            [encoding.tokens for encoding in self._tokenizer.encode_batch(list(prompts))],
            max_batch_size=32,
            beam_size=self._decoding.beams,
            length_penalty=self._decoding.length_penalty,
            max_decoding_length=min(160, self._decoding.max_tokens),
            max_input_length=0,
        )
        to_id = self._tokenizer.token_to_id
        return [self._tokenizer.decode(list(map(to_id, r.hypotheses[0]))) for r in results]
