"""A route for each job. The docstring of each goes into /docs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from t5bridge.errors import InputError
from t5bridge.inference.bridge import Bridge
from t5bridge.inference.parsing.schema import Schema
from t5bridge.inference.results import Result
from t5bridge.serving.bodies import (
    CheckBody,
    CompleteBody,
    ExactRoute,
    GenerateBody,
    ParseBody,
    TranslateBody,
    ontology_of,
)
from t5bridge.serving.refusals import Refusal, blaming
from t5bridge.tasks.task import Job

JOBS = ("generate", "parse", "check", "translate", "complete")

_PLAIN_PARSE = ("id", "text", "triples")


class Jobs:
    """A model's jobs, each of which answers with the records of its command."""

    def __init__(self, bridge: Bridge) -> None:
        self._bridge = bridge
        tasks = bridge.bundle.tasks
        self.model = bridge.bundle.path.resolve().name
        self.min_confidence = bridge.decoding.min_confidence
        offered = {job: [t.lang for t in tasks if job in (t.job, "check")] for job in JOBS}
        self.languages = {job: list(dict.fromkeys(own)) for job, own in offered.items() if own}

    def router(self) -> APIRouter:
        router = APIRouter(route_class=ExactRoute)
        for job in self.languages:
            router.post(f"/{job}", operation_id=job)(getattr(self, job))
        return router

    def generate(self, body: GenerateBody) -> JSONResponse:
        """Puts triples into words. A record has "triples", "text", "lang" and "templated", which
        lists the triples that a fixed pattern had to state."""
        self._check_language("generate", body.lang, "lang")
        with self._blaming("graphs"):
            texts = self._bridge.generations(body.graphs, body.lang, check=body.check)
            return JSONResponse(_records(texts, body.details))

    def parse(self, body: ParseBody) -> JSONResponse:
        """Finds the triples in texts. A record has "text" and "triples"."""
        self._check_language("parse", body.lang, "lang")
        ontology = ontology_of(body.ontology, body.lang)
        with blaming("relations"):
            schema = Schema.of(body.relations, body.entities, ontology, body.min_confidence)
        with self._blaming("texts"):
            records = _records(self._bridge.parses(body.texts, body.lang, schema), body.details)
        if not body.details:
            records = [{k: v for k, v in each.items() if k in _PLAIN_PARSE} for each in records]
        return JSONResponse(records)

    def check(self, body: CheckBody) -> JSONResponse:
        """Judges anyone's texts against their triples. A record has "support", from 0 to 1 for each
        triple, "score" for the text, and what is "missing" or "invented"."""
        for place, entry in enumerate(body.entries):
            if not entry.texts:
                raise Refusal(422, "is missing or empty", f"entries[{place}].text")
        entries = [replace(entry, lang=body.lang or entry.lang) for entry in body.entries]
        with self._blaming("entries"):
            return JSONResponse(_records(self._bridge.checks(entries), details=False))

    def translate(self, body: TranslateBody) -> JSONResponse:
        """Translates texts. A record has "text" and "translation"."""
        self._check_language("translate", body.to, "to")
        with self._blaming("texts"):
            translations = self._bridge.translations(body.texts, body.to)
            return JSONResponse(_records(translations, body.details))

    def complete(self, body: CompleteBody) -> JSONResponse:
        """Ranks the graph's nodes as the missing end of a triple. A record has "node",
        "probability", "evidence" and "known", which is true if the training graph has the
        triple."""
        with self._blaming("query"):
            answers = self._bridge.complete(body.query, body.top, new=body.new)
        return JSONResponse([answer.record() for answer in answers])

    def _check_language(self, job: Job, lang: str | None, field: str) -> None:
        if lang and lang not in self.languages[job]:
            known = ", ".join(self.languages[job])
            raise Refusal(422, f"the model can {job} only in {known}, not in {lang}", field)

    @contextmanager
    def _blaming(self, field: str) -> Iterator[None]:
        """Where the model lies, and how to train another, is not for a client."""
        with blaming(field):
            try:
                yield
            except InputError as error:
                cause = str(error).partition(". Train it with")[0]
                path = f"{self._bridge.bundle.path} was"
                raise InputError(cause.replace(path, "the model was")) from error


def _records(results: Iterable[Result], details: bool) -> list[dict[str, object]]:
    records = []
    for result in results:
        faults = {fault.name.lower(): count for fault, count in (+result.faults).items()}
        records.append(result.record() | ({"faults": faults} if details else {}))
    return records
