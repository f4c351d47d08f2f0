import json
import signal

import pytest
import torch
from safetensors.torch import load_file

from t5bridge import InputError, Triple, distill, evaluate, finetune
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.config.recipes import resolve_settings
from t5bridge.corpora.graphs import read_entries
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.training.step import Learner
from t5bridge.unpaired.material import with_documents

MAKERS = ["Norvik", "Haldor", "Brenta"]
FACTS = [Triple(f"Pump {100 + n}", "maker", MAKERS[n % 3]) for n in range(24)]


@pytest.fixture
def files(tmp_path):
    """A third of the texts are about pumps that the graph lacks."""
    (tmp_path / "graph.txt").write_text("".join(" | ".join(fact) + "\n" for fact in FACTS))
    (tmp_path / "notes").mkdir()
    texts = (f"Pump {100 + n} was built by {MAKERS[n % 3]}." for n in range(36))
    (tmp_path / "notes/pumps.md").write_text("\n\n".join(texts))
    dev = {"triples": [FACTS[0]], "text": "Pump 100 was built by Norvik."}
    (tmp_path / "dev.jsonl").write_text(json.dumps(dev))
    return {
        "data": [tmp_path / "graph.txt", tmp_path / "dev.jsonl"],
        "documents": tmp_path / "notes",
    }


@pytest.fixture
def train(files, tmp_path, tiny_settings):
    def run(name, **options):
        settings = tiny_settings | {"unpaired.round": 60}
        finetune(**files | {"examples": 170, "settings": settings} | options, out=tmp_path / name)
        return tmp_path / name

    return run


def pairs_of(run):
    return [list(read_entries(file)) for file in sorted(RunFolder(run).rounds.iterdir())]


def test_a_run_without_pairs_learns_both_ways_and_resumes_to_the_same_weights(train, monkeypatch):
    whole = train("whole")
    rounds = pairs_of(whole)
    assert len(rounds) == 3
    assert {pair.category for pair in rounds[0]} == {"matched", "pattern"}
    found = {(*p.triples, *p.texts) for own in rounds for p in own if p.category == "matched"}
    assert found == {(fact, f"{fact.subject} was built by {fact.object}.") for fact in FACTS[1:]}
    assert [p for own in rounds for p in own if p.triples == (FACTS[0],)] == []  # it is dev's
    kept = RunFolder(whole).bundle.kept_entries.train
    assert {(*entry.triples, *entry.texts) for entry in kept} == found
    log = RunFolder(whole).read_log()
    assert {task for line in log for task in line.get("loss", ())} == {"generate-en", "parse-en"}
    assert evaluate(whole)["tasks"].keys() == {"generate-en", "parse-en"}

    learn, steps = Learner.learn, []
    in_second_round = next(line["step"] for line in log if line["examples"] > 80)

    def interrupted(*arguments):
        steps.append(None)
        if len(steps) == in_second_round:
            signal.raise_signal(signal.SIGINT)
        return learn(*arguments)

    monkeypatch.setattr(Learner, "learn", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train("broken")
    broken = train("broken")
    assert pairs_of(broken) == rounds
    weights = [load_file(run / "checkpoint.safetensors") for run in (whole, broken)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)


def test_changed_documents_are_another_run(train, files):
    run = train("run", examples=10)
    assert distill(run, run.with_name("student"), examples=10)["tasks"]
    (files["documents"] / "more.txt").write_text("Pump 7 is loud.")
    with pytest.raises(InputError, match="the data is different"):
        train("run", examples=20)


def test_a_base_that_knows_both_ways_translates_from_the_first_round(
    cli, files, tiny_run, tmp_path
):
    code, out, err = cli(
        *("finetune", "--base", tiny_run, "--data", files["data"][0]),
        *("--documents", files["documents"], "--examples=40", "--out", tmp_path / "run"),
    )
    assert code == 0, err
    assert "Round 1: the model makes new pairs" in err
    assert "generate-ru on the base's dev data" in out


def entries_of(files, **changes):
    given = {"data": list(map(str, files["data"])), "documents": str(files["documents"])}
    settings = resolve_settings("unpaired", given | changes)
    return TrainingMixture.of(settings, None, with_documents).corpus.entries["train"]


def test_documents_are_cut_into_sentences_that_name_their_subject(files, tmp_path):
    (tmp_path / "life.md").write_text("Ida Holm was born in Oslo.\nShe died\nin Bergen.\n")
    (tmp_path / "lines.txt").write_text(
        "Ida Holm paints. She sails.\n\nIda Holm paints. She sails."
    )
    documents = [str(tmp_path / name) for name in ("life.md", "lines.txt")]
    assert [text for entry in entries_of(files, documents=documents) for text in entry.texts] == [
        "Ida Holm was born in Oslo.",
        "Ida Holm died in Bergen.",
        "Ida Holm paints. She sails.",
    ]


def test_a_large_graph_is_cut_into_parts_and_no_fact_is_lost(files, tmp_path):
    facts = [Triple(f"Pump {n // 6}", f"field{n % 6}", f"v{n}") for n in range(60)]
    (tmp_path / "wide.txt").write_text("".join(" | ".join(fact) + "\n" for fact in facts))
    parts = [e.triples for e in entries_of(files, data=str(tmp_path / "wide.txt")) if not e.texts]
    assert sorted(fact for part in parts for fact in part) == sorted(facts)
    assert {1, 2, 3, 6} <= set(map(len, parts))


def test_a_dev_text_inside_a_document_is_kept_out(files, tmp_path):
    (tmp_path / "lines.txt").write_text("PUMP 100 was built by Norvik! It is loud.\nIt rained.\n")
    entries = entries_of(files, documents=str(tmp_path / "lines.txt"))
    assert [text for entry in entries for text in entry.texts] == ["It rained."]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"data": []}, "need a graph beside them"),
        ({"direction": "parse"}, "both directions in one language"),
        ({"mixture": "bilingual"}, "both directions in one language"),
    ],
)
def test_what_cannot_work_is_refused(files, changes, message):
    with pytest.raises(InputError, match=message):
        entries_of(files, **changes)
