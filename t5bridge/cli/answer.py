"""`generate`, `parse`, `translate` and `export`: a run's answers to a file."""

import logging
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from t5bridge.cli.options import Run
from t5bridge.errors import InputError

if TYPE_CHECKING:
    from t5bridge.inference.bridge import Bridge, Record

logger = logging.getLogger(__name__)

File = Annotated[str, Argument(metavar="FILE", help="The input, or - for standard input.")]
InputFormat = Annotated[str | None, Option(help="Where the suffix and content do not tell it.")]
DecodingOverrides = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A decoding setting, such as beams=1."),
]


def generate(
    run: Run,
    file: File,
    lang: Annotated[str | None, Option(help="By default, each entry's own or the run's.")] = None,
    format: Annotated[
        str, Option(metavar="text|jsonl", help="JSON Lines ties each text to its triples.")
    ] = "text",
    check: Annotated[
        bool, Option("--check", help="Report what each text leaves out or makes up.")
    ] = False,
    subject: Annotated[list[str] | None, Option(help="Only this subject. Repeat for more.")] = None,
    predicate: Annotated[
        list[str] | None, Option(help="Only this predicate. Repeat for more.")
    ] = None,
    input_format: InputFormat = None,
    settings: DecodingOverrides = None,
) -> None:
    """Put triples into words: a line for each entry, or paragraphs for one large graph."""
    from t5bridge.corpora.formats import format_named
    from t5bridge.corpora.graph_writers import write_graphs
    from t5bridge.corpora.graphs import read_entries
    from t5bridge.inference.routing import generation_task

    format = format_named(format, ("text", "jsonl"))
    bridge = _open(run, settings)
    if not lang and (usual := generation_task(bridge.run, "en").lang) != "en":
        lang = usual  # so that RDF takes its labels in that language
    entries = read_entries(
        file, lang, format=input_format, subjects=subject or (), predicates=predicate or ()
    )
    records = bridge.generate_records(entries, lang, check=check)
    if check:
        records = _reporting_faults(records)
    if format == "jsonl":
        write_graphs(records, sys.stdout)
        return
    first = list(islice(records, 2))
    for record in chain(first, records):
        print(record["text"] if len(first) == 1 else record["text"].replace("\n\n", " "))


def parse(
    run: Run,
    file: Annotated[
        str, Argument(metavar="FILE", help="A text on each line, a folder of documents, or -.")
    ],
    format: Annotated[str, Option(metavar="jsonl|tsv|ntriples|turtle|xml")] = "jsonl",
    lang: Annotated[str | None, Option(help="By default, each text's alphabet tells.")] = None,
    relations: Annotated[
        Path | None, Option(metavar="FILE", help="Only these relations, one on each line.")
    ] = None,
    entities: Annotated[
        Path | None, Option(metavar="FILE", help="Only these entities, besides numbers and dates.")
    ] = None,
    min_confidence: Annotated[float, Option(help="Leave out triples below this, from 0 to 1.")] = 0,
    details: Annotated[
        bool, Option("--details", help="Add confidences and spans to JSON Lines.")
    ] = False,
    merge: Annotated[bool, Option("--merge", help="One graph for all the texts.")] = False,
    graph: Annotated[
        Path | None, Option(metavar="FILE", help="An RDF graph whose IRIs the names take.")
    ] = None,
    base_iri: Annotated[str, Option(help="Where new names go in RDF.")] = "http://example.org/",
    input_format: InputFormat = None,
    settings: DecodingOverrides = None,
) -> None:
    """Find the triples in texts: by default a line of JSON for each text."""
    from t5bridge.corpora.documents import read_documents
    from t5bridge.corpora.formats import format_named
    from t5bridge.corpora.graph_writers import OUTPUT_FORMATS, write_graphs

    format = format_named(format, (*OUTPUT_FORMATS, "xml"))
    if graph and format not in ("ntriples", "turtle"):
        raise InputError(f"the IRIs of {graph} need --format ntriples or turtle")
    if details and (merge or format != "jsonl"):
        raise InputError("--details needs a line of JSON for each text: no --merge, no --format")
    found = _open(run, settings).parse_records(
        read_documents(file, lang, format=input_format),
        lang,
        relations=relations,
        entities=entities,
        min_confidence=min_confidence,
    )
    hidden = () if details else ("confidences", "spans")
    records: Iterable[Record] = (
        {k: v for k, v in each.items() if k not in hidden} for each in found
    )
    if merge:
        records = [{"triples": list(dict.fromkeys(t for each in records for t in each["triples"]))}]
    else:
        records = _started(iter(records))
    if format == "xml":
        from t5bridge.evaluation.submissions import write_triple_xml

        write_triple_xml(sys.stdout, (record["triples"] for record in records))
    else:
        write_graphs(records, sys.stdout, format, graph=graph, base_iri=base_iri, lang=lang or "en")


def translate(
    run: Run,
    file: File,
    to: Annotated[str, Option(metavar="en|ru")],
    settings: DecodingOverrides = None,
) -> None:
    """Translate a file line by line."""
    from t5bridge.files import read_lines

    for record in _open(run, settings).translate_records(read_lines(file), to):
        print(record["translation"])


def export(
    run: Run,
    file: File,
    task: Annotated[str, Option(metavar="rdf2text|text2rdf")],
    lang: Annotated[str, Option(metavar="en|ru")],
    out: Annotated[Path, Option(metavar="PATH")],
    settings: DecodingOverrides = None,
) -> None:
    """Write a submission to the WebNLG challenge from its test file."""
    from t5bridge.evaluation.export import export

    export(run, file, task=task, lang=lang, out=out, decoding=decoding_overrides(settings))


def decoding_overrides(assignments: list[str] | None) -> dict[str, Any]:
    if not assignments:
        return {}
    from t5bridge.settings import parse_overrides

    given = parse_overrides(assignments)
    return {key.removeprefix("decoding."): value for key, value in given.items()}


def _started(records: Iterator["Record"]) -> Iterator["Record"]:
    """Takes the first record at once, so that a refusal comes before any header is printed."""
    return chain(list(islice(records, 1)), records)


def _reporting_faults(records: Iterable["Record"]) -> Iterator["Record"]:
    number = faulty = 0
    for number, record in enumerate(records, 1):
        faulty += bool(record["missing"] or record["invented"])
        for kind in ("missing", "invented", "unconfirmed"):
            for item in record[kind]:
                logger.info("entry %s: %s: %s", record.get("id", number), kind, item)
        yield record
    logger.info("%d of %d texts leave a triple out or make something up.", faulty, number)


def _open(run: Path, settings: list[str] | None) -> "Bridge":
    from t5bridge import load

    return load(run, **decoding_overrides(settings))
