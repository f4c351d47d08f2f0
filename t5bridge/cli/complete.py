"""`complete`."""

import gc
import json
from collections.abc import Iterator, Sequence
from os.path import isfile
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from t5bridge.cli.options import DecodingOverrides, Model, open_model
from t5bridge.cli.tables import format_table
from t5bridge.errors import InputError

if TYPE_CHECKING:
    from t5bridge.inference.completion import Answer, Completer
    from t5bridge.triples.query import Query


def complete(
    model: Model,
    query: Annotated[
        str,
        Argument(
            metavar="QUERY|FILE",
            help="'dog | CapableOf | ?' or '? | IsA | bird'; or a file with one on each line, "
            "or - for standard input.",
        ),
    ],
    top: Annotated[int, Option(help="How many answers to give.")] = 10,
    new: Annotated[bool, Option("--new", help="Leave out what the training graph has.")] = False,
    settings: DecodingOverrides = None,
    as_json: Annotated[
        bool, Option("--json", help="Print JSON with all the evidence; for a file, JSON Lines.")
    ] = False,
) -> None:
    """Rank the graph's nodes as the missing subject or object of a triple."""
    from t5bridge.inference.completion import completion_record

    is_file = "|" not in query or isfile(query)  # noqa: PTH113, as a long query is no valid path
    # The graph's index is a million objects that live until the command ends. The collector would
    # walk them again and again, and once more on the way out.
    gc.disable()
    try:
        completer = open_model(model, settings).completer
        queries = list(_read(completer, query)) if is_file else [completer.read(query)]
    finally:
        gc.freeze()
        gc.enable()
    for asked, answers in zip(queries, completer.answer(queries, top, new), strict=True):
        record = completion_record(asked, answers)
        if as_json and is_file:
            print(json.dumps(record, ensure_ascii=False))
        elif as_json:
            print(json.dumps(record["answers"], ensure_ascii=False, indent=2))
        else:
            print(f"{record['query']}\n{_table(answers)}\n" if is_file else _table(answers))


def _read(completer: "Completer", file: str) -> Iterator["Query"]:
    from t5bridge.corpora.formats.queries import read_queries

    for where, query in read_queries(file):
        try:
            yield completer.read(query)
        except InputError as error:
            raise InputError(f"{where}: {str(error).removeprefix('the query: ')}") from error


def _table(answers: Sequence["Answer"]) -> str:
    return format_table(
        [
            [node, 100 * probability, "%", "known" if known else next(iter(evidence), "")]
            for node, probability, known, evidence in answers
        ]
    )
