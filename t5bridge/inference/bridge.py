"""A trained run, ready to answer."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar, Unpack, overload

from t5bridge.artifacts.bundle import ModelBundle
from t5bridge.artifacts.locations import open_bundle
from t5bridge.config.decoding import Decoding
from t5bridge.corpora.documents import Document
from t5bridge.corpora.entry import Entry
from t5bridge.decoding.engine import Engine, SearchRequest
from t5bridge.decoding.factory import open_engine
from t5bridge.errors import InputError
from t5bridge.inference.faithfulness.checker import Checker
from t5bridge.inference.generation.generator import Generator
from t5bridge.inference.generation.writer import Writer
from t5bridge.inference.inputs import GraphInput, as_documents, as_entries, is_one_graph
from t5bridge.inference.parsing.parser import Parser
from t5bridge.inference.parsing.schema import ANY_SCHEMA, Schema, SchemaOptions
from t5bridge.inference.postprocessing import Postprocessor
from t5bridge.inference.results import (
    Check,
    CheckedText,
    Faults,
    Generation,
    Parse,
    Record,
    Result,
    Translation,
    log_faults,
    total,
)
from t5bridge.inference.routing import generation_task, language_of_text, parsing_task
from t5bridge.inference.translation import Translator
from t5bridge.system.files import StrPath
from t5bridge.tasks.task import Task
from t5bridge.triples.markup import escape, unescape
from t5bridge.triples.triple import Triple

if TYPE_CHECKING:
    from t5bridge.inference.completion import Answer, Completer

Item = TypeVar("Item", Entry, Document)
Route = TypeVar("Route", Task, str)
Answered = TypeVar("Answered", bound=Result)

_WINDOW = 4096  # inputs that are read, sorted by length and answered together


class Job(Protocol):
    """What evaluation asks of a generator, a parser and a translator alike."""

    def answer(self, task: Task, sources: Sequence[Any], /) -> Sequence[Result]: ...

    def as_scored(self, result: Any, /) -> Any:
        """A result as it is scored and exported."""


class Bridge:
    """A loaded model. Each job takes one input or many.

    `generations`, `parses`, `translations` and `checks` stream typed results, each with its own
    count of faults. The `_records` methods stream the same as plain dictionaries.
    """

    def __init__(self, bundle: ModelBundle, decoding: Decoding, engine: Engine) -> None:
        self.bundle, self.decoding, self.engine = bundle, decoding, engine

    @classmethod
    def open(
        cls,
        bundle: ModelBundle,
        decoding: Mapping[str, Any] | None = None,
        threads: int = 0,
        shared: bool = False,
    ) -> Self:
        """`decoding` overrides some of the model's settings. The rest is for `open_engine`."""
        chosen = {**bundle.decoding.model_dump(), **(decoding or {})}
        checked = Decoding.checked(chosen, "decoding settings")
        return cls(bundle, checked, open_engine(bundle, checked, threads, shared))

    @overload
    def generate(self, graphs: GraphInput, lang: str | None = None) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def generate(self, graphs: Iterable[GraphInput], lang: str | None = None) -> list[str]: ...
    def generate(self, graphs: Any, lang: str | None = None) -> str | list[str]:
        """The text of a graph, or of each of many. Blank lines part a large graph's paragraphs."""
        one = is_one_graph(graphs)
        records = self.generate_records([graphs] if one else graphs, lang)
        texts = [record["text"] for record in records]
        return texts[0] if one else texts

    @overload
    def parse(  # type: ignore[overload-overlap]
        self, texts: str, lang: str | None = None, **options: Unpack[SchemaOptions]
    ) -> list[Triple]: ...
    @overload
    def parse(
        self, texts: Iterable[str], lang: str | None = None, **options: Unpack[SchemaOptions]
    ) -> list[list[Triple]]: ...
    def parse(self, texts: Any, lang: str | None = None, **options: Any) -> list[Any]:
        """The triples of a text of any length, or of each of many."""
        graphs = [record["triples"] for record in self.parse_records(texts, lang, **options)]
        return graphs[0] if isinstance(texts, str) else graphs

    @overload
    def translate(self, texts: str, to: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, texts: Iterable[str], to: str) -> list[str]: ...
    def translate(self, texts: Any, to: str) -> str | list[str]:
        lines = [record["translation"] for record in self.translate_records(texts, to)]
        return lines[0] if isinstance(texts, str) else lines

    def complete(self, query: str, top: int = 10, *, new: bool = False) -> list["Answer"]:
        """Ranked answers to `dog | CapableOf | ?`; with `new`, only those that training lacks."""
        (answers,) = self.completer.answer([self.completer.read(query)], top, new)
        return answers

    def check(self, graph: GraphInput, text: str, lang: str | None = None) -> Check:
        """What a text from any writer leaves out of `graph`, and what it adds."""
        (entry,) = as_entries([graph], lang)
        lang = lang or language_of_text(self.bundle, text)
        return self.checker.check(lang, [(entry.triples, text)])[0]

    def generate_records(
        self, graphs: Iterable[GraphInput], lang: str | None = None, *, check: bool = False
    ) -> Iterator[Record]:
        """Each graph's "triples", "text" and "lang", its "id" if it has one, its "parts" if it
        was split, and with `check` the fields of a `Check`."""
        return map(Generation.record, self.generations(graphs, lang, check=check))

    def parse_records(
        self,
        texts: Iterable[str | Document],
        lang: str | None = None,
        **options: Unpack[SchemaOptions],
    ) -> Iterator[Record]:
        """Each text's "text" and "triples", its "id" if it has one, and for each triple its
        "confidences", the "spans" of its subject and object, and that of its "sentences"."""
        return map(Parse.record, self.parses(texts, lang, Schema.of(**options)))

    def translate_records(self, texts: Iterable[str], to: str) -> Iterator[Record]:
        """Each "text" with its "translation"."""
        return map(Translation.record, self.translations(texts, to))

    def complete_records(
        self, queries: Iterable[str | Sequence[str]], top: int = 10, *, new: bool = False
    ) -> Iterator[Record]:
        """Each "query" with its "answers". That is quicker than one query at a time."""
        from t5bridge.inference.completion import completion_record

        asked = list(map(self.completer.read, [queries] if isinstance(queries, str) else queries))
        return map(completion_record, asked, self.completer.answer(asked, top, new))

    def check_records(
        self, entries: Iterable[GraphInput], lang: str | None = None
    ) -> Iterator[Record]:
        """For each text of each entry: "triples", "text", "score" and the fields of a `Check`."""
        return map(CheckedText.record, self.checks(entries, lang))

    def generations(
        self, graphs: Iterable[GraphInput], lang: str | None = None, *, check: bool = False
    ) -> Iterator[Generation]:
        named = self.bundle.task("generate", lang)
        return _stream(
            as_entries(graphs, lang),
            lambda entry: named if lang else generation_task(self.bundle, entry),
            lambda task, entries: self.generator.answer(task, [e.triples for e in entries], check),
        )

    def parses(
        self, texts: Iterable[str | Document], lang: str | None = None, schema: Schema = ANY_SCHEMA
    ) -> Iterator[Parse]:
        named = self.bundle.task("parse", lang)
        return _stream(
            as_documents(texts),
            lambda document: named if lang else parsing_task(self.bundle, document.text),
            lambda task, documents: self.parser.answer(task, [d.text for d in documents], schema),
        )

    def translations(self, texts: Iterable[str | Document], to: str) -> Iterator[Translation]:
        chosen = self.bundle.task("translate", to)
        return _stream(
            as_documents(texts),
            lambda _: chosen,
            lambda task, documents: self._translator.answer(task, [d.text for d in documents]),
        )

    def checks(
        self, entries: Iterable[GraphInput], lang: str | None = None
    ) -> Iterator[CheckedText]:
        return _stream(
            _one_text_each(as_entries(entries, lang)),
            lambda entry: entry.lang or language_of_text(self.bundle, entry.texts[0]),
            lambda own, entries: self.checker.answer(
                own, [(e.triples, e.texts[0]) for e in entries]
            ),
        )

    def answer(self, task: Task, sources: Sequence[Any]) -> list[Any]:
        """One output for each source, as it is scored and exported."""
        return self.answer_with_results(task, sources)[0]

    def answer_with_results(
        self, task: Task, sources: Sequence[Any]
    ) -> tuple[list[Any], Sequence[Any]]:
        """As `answer`, and the results that the outputs were made from."""
        jobs: dict[str, Callable[[], Job]] = {
            "generate": lambda: self.generator,
            "parse": lambda: self.parser,
            "translate": lambda: self._translator,
        }
        job = jobs[task.job]()
        results = job.answer(task, sources)
        log_faults(total(result.faults for result in results))
        return list(map(job.as_scored, results)), results

    def reconstruct(self, task: Task, texts: Sequence[str]) -> list[str]:
        """Texts as the model rewrites them: directly (DualTKB's AA), or through a path (ABA)."""
        texts = list(map(escape, texts))
        for each in (task.first_pass, task) if task.via else (task,):
            found = self.engine.search([SearchRequest(each, text) for text in texts])
            texts = [candidates[0].text for candidates in found]
        return list(map(unescape, texts))

    @cached_property
    def _postprocessor(self) -> Postprocessor:
        return Postprocessor(self.bundle, self.engine)

    @cached_property
    def generator(self) -> Generator:
        writer = Writer(self.bundle, self.decoding, self._postprocessor, self.checker)
        return Generator(self.decoding, writer, self.checker)

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.bundle, self.decoding, self._postprocessor)

    @cached_property
    def _translator(self) -> Translator:
        return Translator(self._postprocessor)

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.bundle, self._postprocessor)

    @cached_property
    def completer(self) -> "Completer":
        from t5bridge.inference.completion import Completer

        return Completer(self.bundle, self.decoding, self.engine)


def _one_text_each(entries: Iterable[Entry]) -> Iterator[Entry]:
    for number, entry in enumerate(entries, 1):
        if not entry.texts:
            raise InputError(f"entry {entry.id or number} has no text to check")
        yield from (replace(entry, texts=(text,)) for text in entry.texts)


def _stream(
    items: Iterator[Item],
    route: Callable[[Item], Route],
    work: Callable[[Route, list[Item]], list[Answered]],
) -> Iterator[Answered]:
    """Results in the order of `items`, of which only a window is held at a time."""
    faults = Faults()
    while window := list(islice(items, _WINDOW)):
        tasks = list(map(route, window))
        shares = defaultdict(list)
        for task, item in zip(tasks, window, strict=True):
            shares[task].append(item)
        results = {task: iter(work(task, share)) for task, share in shares.items()}
        for task, item in zip(tasks, window, strict=True):
            result = next(results[task])
            result.id = item.id
            faults += result.faults
            yield result
    log_faults(faults)


def load(run: StrPath, *, threads: int = 0, **decoding: Any) -> Bridge:
    """Open `english`, a run, or a packed model (a folder or `hf:NAME`).

    Further keywords, such as `beams=1`, override its decoding settings.
    """
    return Bridge.open(open_bundle(run), threads=threads, decoding=decoding)
