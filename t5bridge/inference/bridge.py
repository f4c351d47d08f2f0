"""A trained run, ready to answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, cast

from t5bridge.corpora.documents import Document
from t5bridge.corpora.entry import Entry
from t5bridge.files import StrPath
from t5bridge.inference.decoder import Decoder
from t5bridge.inference.decoding import Decoding
from t5bridge.inference.engine import Engine
from t5bridge.inference.parsing import parse_texts
from t5bridge.inference.routing import generation_task, parsing_task
from t5bridge.inference.searching import Searcher
from t5bridge.inference.writing import join_parts, translate_texts, write_parts
from t5bridge.models.run_folder import RunFolder
from t5bridge.registry.examples import Side
from t5bridge.registry.task import Task
from t5bridge.triples.names import NameBook

Item = TypeVar("Item")
Result = TypeVar("Result")
Record = dict[str, Any]

_WINDOW = 4096  # inputs that are read, sorted by length and answered together


class Bridge:
    def __init__(
        self,
        run: RunFolder,
        model: Path | None = None,
        threads: int = 0,
        decoding: Mapping[str, Any] | None = None,
    ) -> None:
        """`decoding` overrides some of the run's decoding settings."""
        self.run, self.model, self._threads = run, model or run.model, threads
        chosen = {**run.manifest["settings"]["decoding"], **(decoding or {})}
        self.decoding = Decoding.checked(chosen, "decoding settings")

    @cached_property
    def engine(self) -> Engine:
        return Decoder(self.run, self.model, self.decoding, self._threads)

    def answer(self, task: Task, sources: Sequence[Side]) -> list[Side]:
        """One output for each source, as the task's references have them."""
        outputs: Sequence[Side]
        if task.job == "generate":
            texts = self._write(task, [Entry(cast(Any, triples)) for triples in sources])
            outputs = [record["text"].replace("\n\n", " ") for record in texts]
        elif task.job == "parse":
            outputs = [
                tuple(found)
                for found in parse_texts(self._searcher, task, cast(Any, sources), self._names)
            ]
        else:
            outputs = translate_texts(self._searcher, task, cast(Any, sources))
        self._searcher.report()
        return list(outputs)

    def generate_records(
        self, entries: Iterable[Entry], lang: str | None = None
    ) -> Iterator[Record]:
        named = self.run.task("generate", lang)
        return self._stream(
            entries,
            lambda entry: named if lang else generation_task(self.run, entry.lang),
            self._write,
        )

    def parse_records(
        self, documents: Iterable[Document], lang: str | None = None
    ) -> Iterator[Record]:
        named = self.run.task("parse", lang)

        def work(task: Task, documents: list[Document]) -> list[Record]:
            graphs = parse_texts(
                self._searcher, task, [each.text for each in documents], self._names
            )
            return [
                {**({"id": id_} if id_ else {}), "text": text, "triples": triples}
                for (text, id_), triples in zip(documents, graphs, strict=True)
            ]

        return self._stream(
            documents, lambda each: named if lang else parsing_task(self.run, each.text), work
        )

    def translations(self, texts: Iterable[str], to: str) -> Iterator[str]:
        task = self.run.task("translate", to)
        return self._stream(
            texts, lambda _: task, lambda task, texts: translate_texts(self._searcher, task, texts)
        )

    def _write(self, task: Task, entries: list[Entry]) -> list[Record]:
        graphs = [entry.triples for entry in entries]
        written = write_parts(self._searcher, task, graphs, self.decoding.group_size)
        return [
            {
                **({"id": entry.id} if entry.id else {}),
                "triples": entry.triples,
                "text": join_parts(parts),
                "lang": task.lang,
            }
            for entry, parts in zip(entries, written, strict=True)
        ]

    def _stream(
        self,
        items: Iterable[Item],
        route: Callable[[Item], Task],
        work: Callable[[Task, list[Item]], list[Result]],
    ) -> Iterator[Result]:
        """Results in the order of `items`, of which only a window is held at a time."""
        remaining = iter(items)
        while window := list(islice(remaining, _WINDOW)):
            tasks = list(map(route, window))
            shares = defaultdict(list)
            for task, item in zip(tasks, window, strict=True):
                shares[task].append(item)
            results = {task: iter(work(task, share)) for task, share in shares.items()}
            yield from (next(results[task]) for task in tasks)
        self._searcher.report()

    @cached_property
    def _searcher(self) -> Searcher:
        familiar = set(self.run.read("pieces")["characters"]) if self.run.has("pieces") else None
        return Searcher(self.engine, familiar)

    @cached_property
    def _names(self) -> NameBook:
        return NameBook(**self.run.read("names"))


def load(run: StrPath, *, threads: int = 0, **decoding: Any) -> Bridge:
    """Open a run. Further keywords, such as `beams=1`, override its decoding settings."""
    return Bridge(RunFolder.open(run), threads=threads, decoding=decoding)
