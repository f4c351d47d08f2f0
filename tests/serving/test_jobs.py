import json
import logging
import re

import pytest

import t5bridge
from t5bridge.corpora.sources.discovery import KNOWLEDGE_SAMPLE
from t5bridge.serving import limits

OSLO = [["Oslo", "country", "Norway"]]
KRAKOW = "Kraków is in Poland and is twinned with Leipzig."
ONTOLOGY = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
<http://geo.example/country> a owl:ObjectProperty ."""


def warnings_of(response):
    return json.loads(response.headers.get("T5bridge-Warnings", "[]"))


@pytest.mark.parametrize(
    ("job", "field", "options", "flags"),
    [
        ("generate", "graphs", {}, ["--format=jsonl"]),
        ("generate", "graphs", {"check": True}, ["--format=jsonl", "--check"]),
        ("check", "entries", {}, ["--format=jsonl"]),
        ("parse", "texts", {}, []),
    ],
)
def test_the_records_are_the_command_lines(
    client, cli, tiny_run, tmp_path, job, field, options, flags
):
    lines = [
        json.dumps({"id": "a", "triples": [["Kraków", "country", "Poland"]], "text": "In Kraków."}),
        '{"triples": [["Oslo", "version", 1.10]], "text": "Oslo is in Norway."}',
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    out = cli(job, tiny_run, tmp_path / "in.jsonl", "--set=faithful=true", *flags).out
    body = json.dumps(options | {field: "HERE"}).replace('"HERE"', f"[{','.join(lines)}]")
    response = client.post(f"/{job}", data=body, headers={"Content-Type": "application/json"})
    assert response.json() == [json.loads(line) for line in out.splitlines()]
    assert len(response.json()) == 2


def test_translating(client, tiny_run):
    (record,) = client.ask("/translate", texts=[KRAKOW], to="Russian")
    assert record == {
        "text": KRAKOW,
        "translation": t5bridge.load(tiny_run).translate(KRAKOW, "ru"),
    }


def test_a_model_offers_only_its_own_jobs(client, serving, tiny_settings, tmp_path):
    assert list(client.get("/health").json()["jobs"]) == ["generate", "parse", "check", "translate"]
    refused = client.post("/complete", json={"query": "dog | CapableOf | ?"})
    assert refused.status_code == 404
    assert "not trained to complete" in refused.json()["detail"]
    t5bridge.finetune(
        "dualtkb", data=KNOWLEDGE_SAMPLE, examples=40, settings=tiny_settings, out=tmp_path
    )
    bridge = t5bridge.load(tmp_path)
    with serving(bridge) as other:
        answers = other.ask("/complete", query="dog | CapableOf | ?", top=3)
        assert answers == [each.record() for each in bridge.complete("dog | CapableOf | ?", 3)]
        assert other.post("/complete", json={"query": "dog"}).json()["field"] == "query"
        assert "/translate" not in other.get("/openapi.json").json()["paths"]


def test_each_record_and_request_has_its_own_diagnostics(client):
    graphs = [[["Zyx Qwv", "jolt", "Wvq-77"]], []]
    response = client.post("/generate", json={"graphs": graphs, "details": True})
    assert [each["faults"].get("templated") for each in response.json()] == [1, None]
    assert "fixed pattern" in warnings_of(response)[0]
    assert warnings_of(client.post("/generate", json={"graphs": [[]]})) == []


def test_parsing_within_an_ontology(client):
    (free,) = client.ask("/parse", texts=[KRAKOW], details=True)
    assert len(free["confidences"]) == len(free["spans"]) == len(free["triples"]) == 2
    (held,) = client.ask("/parse", texts=[KRAKOW], ontology=ONTOLOGY)
    assert held["triples"] == [["Kraków", "country", "Poland"]]
    turtle = client.post("/file", json={"graphs": [OSLO], "format": "ttl", "ontology": ONTOLOGY})
    assert ":Oslo <http://geo.example/country> :Norway" in turtle.text


@pytest.mark.parametrize(
    "body",
    [
        {"content": "Oslo | country | Norway"},
        {"content": "\ufeffSubject;Predicate;Object\r\nOslo;country;Norway\r\n"},
        {"content": "@prefix : <http://example.org/> .\n:Oslo :country :Norway ."},
        {"content": "name,country\nOslo,Norway", "subject_column": "name"},
        {"content": json.dumps({"triples": OSLO})},
    ],
)
def test_reading_a_files_content(client, body):
    assert client.ask("/triples", **body) == [{"triples": OSLO}]


@pytest.mark.parametrize(
    ("route", "body", "field", "cause"),
    [
        ("/generate", [OSLO], "body", "JSON object"),
        ("/generate", {"graph": [OSLO]}, "graphs", "graph: there is no such field"),
        ("/generate", {"graphs": "Oslo"}, "graphs", "list"),
        ("/generate", {"graphs": [OSLO, [["Oslo", "country"]]]}, "graphs[1]", "expected [subject"),
        ("/generate", {"graphs": [[["Oslo", "country", " "]]]}, "graphs[0]", "object is empty"),
        ("/generate", {"graphs": [[["\ud800", "b", "c"]]]}, "graphs[0]", "surrogate"),
        ("/generate", {"graphs": [None]}, "graphs[0]", "list"),
        ("/generate", {"graphs": [OSLO], "lang": "fr"}, "lang", "only in en, ru"),
        ("/generate", {"graphs": [{"triples": OSLO, "lang": "fr"}]}, "graphs", "the model was not"),
        ("/generate", {"graphs": [OSLO] * 1001}, "graphs", "at most 1000"),
        ("/generate", {"graphs": [OSLO * 5001]}, "graphs", "5,000 triples"),
        ("/parse", {"texts": ["a", 5]}, "texts[1]", "expected a string"),
        ("/parse", {"texts": ["a" * 200_001]}, "texts", "200,000 characters"),
        ("/parse", {"texts": ["a"], "min_confidence": 2}, "min_confidence", "less than"),
        ("/parse", {"texts": ["a"], "relations": [" "]}, "relations", "no names"),
        ("/parse", {"texts": ["a"], "relations": ["b"], "entities": [""]}, "entities", "no names"),
        ("/check", {"entries": [OSLO]}, "entries[0].text", "missing"),
        ("/translate", {"texts": ["a"], "to": "no such"}, "to", "language"),
        ("/triples", {"content": "a | b | c\nd | e"}, "content", "line 2"),
        ("/triples", {"content": "name,x,y,z,w\na,b,c,d,e"}, "content", "subject_column name"),
        ("/file", {"graphs": [OSLO], "format": "pdf"}, "format", "choose from"),
    ],
)
def test_bad_input_is_refused_in_the_name_of_its_field(client, tiny_run, route, body, field, cause):
    response = client.post(route, json=body)
    assert (response.status_code, response.json()["field"]) == (422, field), response.text
    assert response.json()["detail"].startswith(f"{field}: ")
    assert cause in response.json()["detail"]
    assert str(tiny_run) not in response.text


@pytest.mark.parametrize("data", [b"{", b'{"texts": ["\xff"]}', b"[" * 100_000])
def test_a_body_that_is_not_json(client, data):
    response = client.post("/parse", data=data, headers={"Content-Type": "application/json"})
    assert (response.status_code, response.json()["field"]) == (400, "body")


def test_a_path_in_a_request_is_never_read(client, tmp_path, monkeypatch):
    files = {"graph": "Secret | is | here", "relations": "secret", "ontology": ONTOLOGY}
    files |= {"content": ":ID,name\n1,Secret\n2,Secret too"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    for route, field, body in [
        ("/triples", "content", {"content": str(tmp_path / "graph")}),
        ("/generate", "graphs[0]", {"graphs": [str(tmp_path / "graph")]}),
        ("/parse", "relations", {"texts": ["a"], "relations": str(tmp_path / "relations")}),
        ("/parse", "ontology", {"texts": ["a"], "ontology": str(tmp_path / "ontology")}),
    ]:
        assert client.post(route, json=body).json()["field"] == field
    # On the command line, Neo4j's relationships take their names from the files beside them.
    links = client.ask("/triples", content=":START_ID,:TYPE,:END_ID\n1,knows,2")
    assert links == [{"triples": [["1", "knows", "2"]]}]


def test_texts_reach_no_log(serving, held, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("t5bridge"), "handlers", [caplog.handler])
    monkeypatch.setattr(logging.getLogger("t5bridge"), "propagate", False)
    with serving(held) as client:
        table = "subject,predicate,object,confidential\na,b,c,d"
        assert "confidential" in warnings_of(client.post("/triples", json={"content": table}))[0]
        monkeypatch.setattr(held.engine, "search", lambda asked: {}[asked[0].source])
        body = {"texts": ["confidential"]}
        assert client.post("/parse", json=body).status_code == 500
    assert "failed with KeyError" in caplog.text
    assert "confidential" not in caplog.text


def test_the_docs_examples_work_and_need_no_network(client):
    from lxml import html

    page = html.fromstring(client.get("/docs").text)
    examples = [re.search(r":\d+(/\w+) --json '(.*)'", pre.text) for pre in page.iter("pre")]
    assert len(examples) == 6
    for example in examples:
        assert client.post(example[1], json=json.loads(example[2])).status_code == 200
    for link in page.xpath("//@href | //@src"):
        assert client.get(f"/{link}").status_code == 200


def test_the_manual_states_the_limits(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/serving.md").read_text("utf-8")
    figures = [value for name, value in vars(limits).items() if name.startswith("MAX_")]
    assert [figure for figure in figures if f"| {figure:,} " not in manual] == []
