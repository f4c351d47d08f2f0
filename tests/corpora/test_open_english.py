from random import Random

import pytest

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.open_english.assembly import OpenData, assemble
from t5bridge.corpora.open_english.phrasebook import Phrasebook
from t5bridge.corpora.open_english.redocred import sentence_entries
from t5bridge.corpora.open_english.sentences import assembled_entries
from t5bridge.corpora.open_english.text2kgbench import completed_entries
from t5bridge.corpora.open_english.written import written_entries
from t5bridge.open_english import written_by_base
from t5bridge.triples.triple import Triple


def entry(text, *lines):
    return Entry(tuple(Triple(*line.split(" | ")) for line in lines), (text,))


@pytest.mark.parametrize(
    ("value", "text", "span"),
    [
        ("1961-07-04", "Vela was built on July 4th, 1961.", "July 4th, 1961"),
        ("1961-07", "Vela was built on 1 July 1961.", None),
        ("-18", "Vela is kept at -18.", "-18"),
        ("-18", "Vela is kept at 18.", None),
        ("18", "Vela is kept at -18.", None),
        ("185", "Vela is 185 metres long.", None),
        ("Oslo", "Vela is in Oslo, Norway.", None),
    ],
)
def test_a_written_text_is_kept_only_if_it_has_the_value_and_no_more(value, text, span):
    entries = list(written_entries([(Triple("Vela", "value", value),)], [["Vela.", text]]))
    assert [each.triples[0].object for each in entries] == ([value, span] if span else [])


def test_assembled_texts_have_their_names_and_some_deny_a_fact():
    book = Phrasebook(["Marlow", "Tessin", "Okafor", "Bruneck"], Random(0))
    entries = [each for each in assembled_entries(400, book) if "parse" in each.only_for]
    denials = [each for each in entries if not each.triples]

    assert all(name in e.texts[0] for e in entries for triple in e.triples for name in triple[::2])
    assert len(denials) > 20
    assert all(each.unstated for each in denials)


def test_a_row_is_completed_with_the_rest_of_its_list():
    text = "Drift stars Ann Lee, Bo Strand and Cy Moss, and was shot by Di Park in 2011."
    rows = [entry(text, "Drift | cast member | Bo Strand", "Drift | date | 01 January 2011")]
    (completed,) = completed_entries(rows, "movie")
    assert [each.object for each in completed.triples] == [
        "Ann Lee",
        "Bo Strand",
        "Cy Moss",
        "2011",
    ]
    assert not completed.teaches("parse")


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Ann Marie Lee (born 1950) works in Oslo.", "Ann Marie Lee"),
        ("Lee works in Oslo.", "Lee"),
        ("The film was shot by Bo Strand in Oslo.", "film"),
    ],
)
def test_a_subject_is_what_the_sentence_calls_it(text, subject):
    (completed,) = completed_entries([entry(text, "Ann Lee | place | Oslo")], "movie")
    assert completed.triples == (Triple(subject, "place", "Oslo"),)
    assert (Triple("Bo Strand", "place", "Oslo") in completed.unstated) == (subject == "film")


def document(name):
    def mention(words, sentence, start, kind):
        return {"name": words, "sent_id": sentence, "pos": [start, start + 1], "type": kind}

    return {
        "title": name,
        "sents": [[name, "sang", "."], ["She", "died", "in", "Rome", "."]],
        "vertexSet": [[mention(name, 0, 0, "PER")], [mention("Rome", 1, 3, "LOC")]],
        "labels": [{"h": 0, "t": 1, "r": "P20", "evidence": [1]}],
    }


def test_every_fourth_document_is_held_out():
    documents = list(map(document, ["Ada", "Bea", "Cia", "Dea", "Eva"]))
    entries = sentence_entries(documents, {"P20": "place of death"}, Random(0))
    assert [each.texts[0] for each in entries] == [
        f"{name} died in Rome." for name in ("Bea", "Cia", "Dea")
    ]


def test_no_test_sentence_is_in_the_corpus():
    kelm = entry("Marlow is a town in Peru.", "Marlow | country | Peru", "Marlow | kind | town")
    kept, test = (
        entry(f"{name} is by Ann.", f"{name} | author | Ann") for name in ("Dusk", "Dawn")
    )
    data = OpenData([], [kelm], {"book": [kept, test]}, frozenset(test.texts), [], {})

    splits = assemble(data, lambda graphs: [[]] * len(graphs))

    train, dev = ({each.texts[0] for each in splits[name]} for name in ("train", "dev"))
    assert kept.texts[0] in train | dev
    assert test.texts[0] not in train | dev
    assert train.isdisjoint(dev)


def test_an_untouched_base_writes_a_text_for_each_graph(tiny_bases):
    graphs = [(Triple("Oslo", "country", "Norway"),), (Triple("Łódź", "country", "Poland"),)]
    beams = written_by_base(graphs, str(tiny_bases["flan"]))
    assert [type(texts) for texts in beams] == [list, list]
