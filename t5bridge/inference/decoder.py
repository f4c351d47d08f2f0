"""The engine for T5 and mT5: beam search in CTranslate2."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from t5bridge.errors import InputError
from t5bridge.files import read_lines
from t5bridge.inference.conversion import converted
from t5bridge.inference.decoding import Decoding
from t5bridge.inference.engine import Candidate
from t5bridge.models.run_folder import RunFolder
from t5bridge.processes import is_main_process
from t5bridge.progress import progress_bar
from t5bridge.registry.task import Task

_END, _PAD = "</s>", "<pad>"
# Only sources in one band of lengths share a batch, and with it a length limit. So an output's
# limit depends on its own source alone.
_BAND = 16


class Decoder:
    def __init__(self, run: RunFolder, model: Path, decoding: Decoding, threads: int = 0) -> None:
        self._run, self._model, self._decoding = run, model, decoding
        self._threads = threads or _usable_cores()
        self._longest = run.manifest["settings"]["learning"]["max_tokens"]
        self._tokenizer: Any = Tokenizer.from_str("".join(read_lines(model / "tokenizer.json")))
        self._shortlisted = run.read("pieces")["targets"] if run.has("pieces") else {}

    def fits(self, task: Task, source: str) -> bool:
        prompt = task.prompt(source)
        size = len(prompt.encode())  # a piece holds a byte at least, and rarely very many
        if size + 2 <= self._longest or size > 64 * self._longest:
            return size < self._longest
        return len(self._tokenizer.encode(prompt)) <= self._longest

    def search(self, task: Task, sources: Sequence[str]) -> list[list[Candidate]]:
        prompts = self._pieces([task.prompt(source) for source in sources])
        found: list[list[Candidate]] = [[] for _ in prompts]
        with progress_bar(is_main_process() and len(prompts) > 1) as bar:
            progress = bar.add_task(task.name, total=sum(map(len, prompts)))
            for index, future in self._futures(task, prompts):
                result = future.result()
                found[index] = list(map(self._candidate, result.hypotheses, result.scores))
                bar.advance(progress, len(prompts[index]))
        return found

    def _futures(self, task: Task, prompts: list[list[str]]) -> Iterator[tuple[int, Any]]:
        """Keeps each thread one batch ahead, and no more: Ctrl-C waits for what is queued."""
        order = sorted(range(len(prompts)), key=lambda index: len(prompts[index]))
        queued: deque[Iterator[tuple[int, Any]]] = deque()
        for band, members in groupby(order, lambda index: -(-len(prompts[index]) // _BAND)):
            while indices := list(islice(members, self._decoding.batch_size)):
                futures = self._submit(task, [prompts[index] for index in indices], band * _BAND)
                queued.append(zip(indices, futures, strict=True))
                if len(queued) > self._threads:
                    yield from queued.popleft()
        yield from chain(*queued)

    def _submit(self, task: Task, prompts: list[list[str]], length: int) -> list[Any]:
        decoding = self._decoding
        return self._translator.translate_batch(
            prompts,
            asynchronous=True,
            beam_size=decoding.beams,
            num_hypotheses=decoding.beams,
            length_penalty=decoding.length_penalty,
            max_input_length=0,  # or else it cuts long inputs without a word
            max_decoding_length=min(decoding.max_tokens, _BAND + int(decoding.max_ratio * length)),
            use_vmap=self._uses_shortlist(task),
            disable_unk=True,
            return_scores=True,
            return_end_token=True,
        )

    def _uses_shortlist(self, task: Task) -> bool:
        wanted, available = self._decoding.shortlist, task.name in self._shortlisted
        if wanted and not available:
            raise InputError(f"{self._run.path} has no shortlist for {task.name}")
        return available and wanted is not False

    def _pieces(self, texts: list[str]) -> list[list[str]]:
        piece = self._tokenizer.id_to_token
        return [list(map(piece, found.ids)) for found in self._tokenizer.encode_batch_fast(texts)]

    def _candidate(self, pieces: list[str], score: float) -> Candidate:
        ids = [self._tokenizer.token_to_id(piece) for piece in pieces if piece not in (_END, _PAD)]
        return Candidate(
            self._tokenizer.decode(ids, skip_special_tokens=False),
            score * len(pieces) ** self._decoding.length_penalty,
            finished=pieces[-1] == _END,
            tokens=len(pieces),
        )

    @cached_property
    def _translator(self) -> Any:
        import ctranslate2

        if _has_avx512():  # CTranslate2 stops at AVX2 unless it is told
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
        on_gpu = self._decoding.device == "cuda"
        if on_gpu and not ctranslate2.get_cuda_device_count():
            raise InputError("device=cuda, but CTranslate2 finds no GPU")
        with converted(self._run, self._model, self._decoding.precision) as folder:
            return ctranslate2.Translator(
                str(folder),
                self._decoding.device,
                device_index=int(os.environ.get("LOCAL_RANK", 0)) if on_gpu else 0,
                compute_type=self._decoding.precision,
                # A batch for each thread: quicker than sharing one, and the same at any count.
                inter_threads=1 if on_gpu else self._threads,
                intra_threads=1,
            )


def _has_avx512() -> bool:
    described = Path("/proc/cpuinfo")
    flags = described.read_text().split() if described.is_file() else []
    return {"avx512f", "avx512cd", "avx512vl", "avx512dq", "avx512bw"} <= set(flags)


def _usable_cores() -> int:
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdigit() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
