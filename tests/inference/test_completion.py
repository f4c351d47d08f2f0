import json
import shutil
import subprocess
import sys

import pytest

import t5bridge
from t5bridge.corpora.sources.discovery import KNOWLEDGE_SAMPLE
from t5bridge.inference.completion import Opinions

QUERY = "dog | CapableOf | ?"


@pytest.fixture(scope="module")
def train(tiny_settings):
    def finetune(out, data=KNOWLEDGE_SAMPLE, **settings):
        own = tiny_settings | {"ranker.epochs": 2} | settings
        return t5bridge.finetune(config="completion", data=data, examples=40, settings=own, out=out)

    return finetune


@pytest.fixture(scope="module")
def run(train, tmp_path_factory):
    out = tmp_path_factory.mktemp("completion") / "run"
    train(out, **{"ranker.blend": 0.3})
    return out


def ranker_files(run):
    return {file.name: file.read_bytes() for file in (run / "ranker").iterdir()}


def test_every_answer_has_evidence_from_the_training_data(run):
    bridge = t5bridge.load(run)
    answers = bridge.complete(QUERY, 1000)
    assert answers[0].known and not answers[-1].known
    assert sum(answer.probability for answer in answers) == pytest.approx(1)
    assert all(answer.evidence for answer in answers if not answer.known)
    shown = {triple for answer in answers for each in answer.evidence for triple in each.triples}
    assert shown <= set(bridge.bundle.graph.triples)


@pytest.mark.parametrize("ranker", [True, False])
def test_a_node_is_not_its_own_answer(run, ranker):
    bridge = t5bridge.load(run, ranker=ranker)
    nodes = {answer.node for answer in bridge.complete("Dog | UsedFor | ?", 1000)}
    assert bridge.bundle.graph.links.keys() - nodes == {"dog"}


def test_the_model_reorders_only_what_it_read():
    opinions = Opinions({"a": -1.0, "b": -1.2, "c": -3.0}, {"b": -2.0, "a": -9.0})
    assert opinions.blended(0) == pytest.approx(opinions.ranker)
    assert list(opinions.blended(0.1)) == ["b", "a", "c"]
    assert opinions.blended(0.1)["c"] == -3


def test_nothing_is_learned_from_dev_or_test(train, tmp_path):
    held_out = {
        "one": "IsA\tlynx\tanimal\t1\nCapableOf\tdog\tpurr\t1\n",
        "other": "IsA\tdog\tgadget\t1\nFears\tcat\tdog\t1\nIsA\tzorb\tblip\t1\n",
    }
    for name, rows in held_out.items():
        (data := tmp_path / f"{name}-data").mkdir()
        shutil.copy(KNOWLEDGE_SAMPLE / "train.txt", data)
        (data / "dev.txt").write_text(rows)
        (data / "test.txt").write_text(rows.replace("IsA", "PartOf"))
        train(tmp_path / name, data, **{"ranker.blend": 0})
    assert ranker_files(tmp_path / "one") == ranker_files(tmp_path / "other")
    one, other = (t5bridge.load(tmp_path / name) for name in held_out)
    # `lynx` is a node of one run's dev and test, and the other has never met it.
    for query in "lynx | IsA | ?", "? | IsA | animal":
        assert one.complete(query, 1000) == other.complete(query, 1000)
    scores = t5bridge.evaluate(tmp_path / "other", split="test")["tasks"]["complete-path"]
    assert scores["conventional"]["tail_mrr"] == 0  # its answers have no training edge


def test_a_sentence_that_states_a_test_triple_is_no_evidence(run):
    sentences = t5bridge.load(run).bundle.ranker.texts.sentences
    rows = [line.split("\t") for line in (KNOWLEDGE_SAMPLE / "test.txt").read_text().splitlines()]
    pairs = [{*f"{head} {tail}".split()} for _, head, tail, label in rows if label == "1"]

    def stating(texts):
        return [t for t in texts if any(p <= {*t.lower().strip(".").split()} for p in pairs)]

    assert stating((KNOWLEDGE_SAMPLE / "sentences.txt").read_text().splitlines())
    assert sentences and not stating(sentences)


def test_evaluate_sets_the_systems_side_by_side(run):
    scores, alone = (
        t5bridge.evaluate(run, decoding={"ranker": ranker})["tasks"]["complete-path"]
        for ranker in (True, False)
    )
    systems = {name.removeprefix("conventional") for name in scores if "conventional" in name}
    assert systems == {"", "_ranker", "_model", "_commonest", "_constant"}
    assert scores["conventional_model"] == alone["conventional"]
    assert "conventional_ranker" not in alone


@pytest.mark.parametrize(
    "content",
    [
        f"{QUERY}\n\n? | IsA | bird",
        '\ufeffSubject,Predicate,Object\r\ndog,CapableOf,?\r\n,,\r\n?,IsA,"bird"\r\n',
        "# pets\nDog\tcapable of\t?\n?;IsA;bird\n",
    ],
    ids=["bars", "spreadsheet", "mixed"],
)
def test_a_file_of_queries_is_answered_as_each_alone(run, cli, tmp_path, content):
    (file := tmp_path / "queries.txt").write_bytes(content.encode())
    records = list(map(json.loads, cli("complete", run, file, "--json", "--new").out.splitlines()))
    assert [record["query"] for record in records] == [QUERY, "? | IsA | bird"]
    for record in records:
        alone = json.loads(cli("complete", run, record["query"], "--json", "--new").out)
        assert [a["node"] for a in record["answers"]] == [a["node"] for a in alone]
    assert cli("complete", run, file).out.startswith(f"{QUERY}\nbark")


@pytest.mark.parametrize("line", ["dog | Fears | ?", "dog", "dog,IsA,pet"])
def test_a_bad_line_is_named_before_anything_is_answered(run, cli, tmp_path, line):
    (file := tmp_path / "queries.txt").write_text(f"{QUERY}\n\n{line}\n")
    code, out, err = cli("complete", run, file)
    assert (code, out) == (2, "")
    assert "queries.txt, line 3: " in err


def test_a_packed_model_answers_alike_without_the_training_libraries(run, tmp_path):
    packed = t5bridge.pack(run, tmp_path / "packed")
    assert "sentences, as evidence" in (packed / "README.md").read_text()
    program = (
        f"import json, sys, t5bridge; bridge = t5bridge.load({str(packed)!r}); "
        f"print(json.dumps(next(bridge.complete_records([{QUERY!r}])))); "
        "assert not {'torch', 'scipy', 'sklearn'} & sys.modules.keys()"
    )
    record = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert [a["node"] for a in record["answers"]] == [
        answer.node for answer in t5bridge.load(run).complete(QUERY)
    ]


def test_a_run_of_format_5_resumes_without_a_ranker_until_it_asks(train, tmp_path):
    data, run = KNOWLEDGE_SAMPLE / "train.txt", tmp_path / "run"
    train(run, data, **{"ranker.enabled": False})
    stored = json.loads((run / "run.json").read_text())
    del stored["settings"]["ranker"], stored["settings"]["decoding"]["ranker"]
    (run / "run.json").write_text(json.dumps(stored | {"format": 5}))
    before = t5bridge.load(run).complete(QUERY)
    train(run, data)
    assert t5bridge.load(run).complete(QUERY) == before

    scores = train(run, data, **{"ranker.enabled": True})["tasks"]["complete-path"]
    assert {"conventional_ranker", "conventional_model"} <= scores.keys()
    learned = ranker_files(run)
    train(run, data, **{"ranker.enabled": True, "ranker.epochs": 1})
    assert ranker_files(run) != learned
    assert t5bridge.load(run, ranker=False).complete(QUERY) == before
