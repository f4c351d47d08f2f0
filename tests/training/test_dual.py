import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import t5bridge
from t5bridge.config.recipes import resolve_settings
from t5bridge.corpora.sources.discovery import KNOWLEDGE_SAMPLE, SAMPLE
from t5bridge.errors import InputError
from t5bridge.inference.node_likelihood import NodeRanker
from t5bridge.models.vocabulary.tokenizer import load_tokenizer
from t5bridge.tasks.examples import Example, examples_of
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.tasks.registry import Registry
from t5bridge.training.batches import tokenise
from t5bridge.training.objectives import OBJECTIVES, ObjectiveContext
from t5bridge.triples.triple import Triple

DOG = (Triple("big dog", "CapableOf", "bark"),)
QUICK = {"tasks.text-path-text.burst": 4, "tasks.path-text-path.burst": 4}


@pytest.fixture(scope="module")
def run(tmp_path_factory, tiny_settings):
    out = tmp_path_factory.mktemp("dual") / "run"
    settings = tiny_settings | {"mixing.weights": {"text-path-text": 0.1, "path-text-path": 0.1}}
    t5bridge.finetune("dualtkb", examples=1900, settings=settings, out=out)
    return out


def training_mixture(mixture="dualtkb", **settings):
    return TrainingMixture.of(resolve_settings(None, {"mixture": mixture, **settings}))


def taught(mixture="dualtkb", **settings):
    return {part.task.name for part in training_mixture(mixture, **settings).weighted_tasks}


def lessons(run, name, side, count, write=None, **changes):
    task = Registry().tasks[name].model_copy(update=changes)
    tokenizer = load_tokenizer(run / "model")
    tokens = tokenise(task, Example(side, (side,)), tokenizer)
    context = ObjectiveContext(tokenizer, 512, np.random.default_rng(0), write)
    made = OBJECTIVES[task.objective](task, [tokens] * count, context)
    assert all(lesson.targets == tokens.targets for lesson in made)
    return [tokenizer.decode(lesson.source[:-1], skip_special_tokens=False) for lesson in made]


def test_a_tenth_of_a_sentences_tokens_are_masked(run):
    sources = lessons(run, "text-to-text", "a " * 20, 200)
    assert all(source.startswith("Generate in English:") for source in sources)
    assert " ".join(sources).count("<extra_id_0>") == pytest.approx(400, rel=0.15)


def test_half_of_the_paths_lose_a_whole_node(run):
    sources = [s.replace("<extra_id_0>", " ?") for s in lessons(run, "path-to-path", DOG, 1000)]
    form = "Extract triples: <S> {} <P> capable of <O> {}".format
    counts = [
        sources.count(form(*x)) for x in [("big dog", "bark"), ("?", "bark"), ("big dog", "?")]
    ]
    assert sum(counts) == 1000
    assert counts == pytest.approx([500, 250, 250], rel=0.15)


def test_a_task_may_set_how_much_is_masked(run):
    paths = lessons(run, "path-to-path", DOG, 50, masking=1)
    assert all(source.count("<extra_id_0>") == 1 for source in paths)
    texts = lessons(run, "text-to-text", "a " * 20, 100, masking=0.5)
    assert " ".join(texts).count("<extra_id_0>") == pytest.approx(1000, rel=0.1)


def test_paths_may_be_limited_to_well_linked_nodes(tmp_path):
    (tmp_path / "train.txt").write_text("a | r | b\nb | r | c\nc | r | a\nc | r | leaf\n")
    (tmp_path / "dev.txt").write_text("a | r | stranger\n")
    settings = {"data": str(tmp_path), "tasks.path-to-path.least_degree": 2}
    mixture = training_mixture("path-to-path", **settings)
    (part,) = mixture.weighted_tasks
    assert {example.source[0].object for example in part.examples} == {"a", "b", "c"}
    assert len(examples_of(part.task, mixture.corpus, "dev")) == 1


def test_back_translation_learns_from_the_networks_own_output(run):
    tokenizer = load_tokenizer(run / "model")

    def write(sources, limits):
        assert [tokenizer.decode(s) for s in sources] == ["Extract triples: a dog can bark"]
        return [tokenizer.encode("<S> dog").ids]

    assert lessons(run, "text-path-text", "a dog can bark", 1, write) == [
        "Generate in English: <S> dog"
    ]


@pytest.mark.parametrize(
    ("setting", "gone"),
    [
        ({"dual.rec": False}, {"text-to-text", "path-to-path", "complete-path"}),
        ({"dual.bt": False}, {"text-path-text", "path-text-path"}),
        ({"dual.sup": False}, {"path-to-text", "text-to-path"}),
        ({"dual.supervision": 0}, {"path-to-text", "text-to-path"}),
    ],
)
def test_each_loss_can_be_switched_off(setting, gone):
    assert taught() - taught(**setting) == gone
    assert {"path-to-text", "text-to-path"} <= {
        task.name for task in training_mixture(**setting).tasks
    }


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"dual": {"rec": False, "bt": False, "sup": False}}, "no task is left"),
        ({"dual.supervision": 1.5}, "dual.supervision"),
        ({"dev.task": "path-to-txt"}, "did you mean path-to-text"),
        ({"tasks.complete-path.neighbors": 1}, "did you mean neighbours"),
        ({"network.kind": "gru-gru", "base": "other"}, "takes no base"),
        ({"data": str(KNOWLEDGE_SAMPLE / "train.txt")}, "no training examples for text-to-text"),
    ],
)
def test_bad_settings_are_named(setting, cause):
    with pytest.raises(InputError, match=cause):
        training_mixture(**setting)


def test_webnlg_and_a_users_own_graph_and_text_take_the_same_tasks(tmp_path):
    assert taught(data=str(SAMPLE / "en")) == taught()
    assert not any(task.single for task in training_mixture(data=str(SAMPLE / "en")).tasks)
    towns = ["Aberdeen", "Bordeaux", "Coimbra", "Dortmund", "Eindhoven", "Florence"]
    (tmp_path / "graph.txt").write_text("".join(f"{t} | twinnedWith | Zagreb\n" for t in towns))
    (tmp_path / "notes.txt").write_text(
        "".join(f"{t} is twinned with Zagreb. Go!\n" for t in towns)
    )
    assert taught(data=str(tmp_path)) == taught()


def test_completion_joins_another_mixture(tiny_settings, tmp_path):
    settings = tiny_settings | {"add_tasks": "complete-path"}
    scores = t5bridge.finetune("monolingual", examples=30, settings=settings, out=tmp_path)
    assert list(scores["tasks"]) == ["generate-en"]
    assert len(t5bridge.load(tmp_path).complete("? | country | Norway", 3)) == 3


def test_the_run_learns_every_task(run):
    records = map(json.loads, (run / "log.jsonl").read_text().splitlines())
    steps = [record["loss"] for record in records if "loss" in record]
    for name in taught():
        losses = [step[name] for step in steps if name in step]
        assert losses[-1] < 0.75 * losses[0]


def test_generate_parse_and_complete(run, cli, tmp_path):
    bridge = t5bridge.load(run)
    answers = bridge.complete("Dog | capable of | ?", 500)
    assert sorted(answers, key=lambda answer: -answer.probability) == answers
    assert sum(answer.probability for answer in answers) < 1.0001
    assert "bark" in {answer.node for answer in answers if answer.known}
    new = json.loads(cli("complete", run, "dog | CapableOf | ?", "--new", "--top=3", "--json").out)
    assert [each["node"] for each in new] == [a.node for a in answers if not a.known][:3]

    (tmp_path / "graph.txt").write_text("dog | CapableOf | bark\n")
    assert cli("generate", run, tmp_path / "graph.txt").out.strip()
    (tmp_path / "text.txt").write_text("A dog can bark\nA cat can purr\nA dog can bark\n")
    apart = [json.loads(line) for line in cli("parse", run, tmp_path / "text.txt").out.splitlines()]
    merged = json.loads(cli("parse", run, tmp_path / "text.txt", "--merge").out)
    distinct = {tuple(triple) for record in apart for triple in record["triples"]}
    assert sorted(map(tuple, merged["triples"])) == sorted(distinct)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("dog | CapableOf | bark", "put ? for either"),
        ("? | CapableOf | ?", "put ? for either"),
        ("dog | ?", "expected 'subject | predicate | object'"),
        ("dog | CapableOff | ?", "did you mean CapableOf"),
        ("dog " * 600 + "| IsA | ?", "too long"),
    ],
    ids=range(5),
)
def test_a_bad_query_exits_2(run, cli, query, cause):
    code, _, err = cli("complete", run, query)
    assert code == 2
    assert cause in err


def test_a_run_without_completion_says_how_to_get_it(tiny_run, cli):
    code, _, err = cli("complete", tiny_run, "Oslo | country | ?")
    assert code == 2
    assert "add_tasks=complete-path" in err


def test_every_figure_is_reported(run, tiny_bert, tmp_path):
    scores = t5bridge.evaluate(run, split="test", metrics=[f"ged={tiny_bert}"], outputs=tmp_path)
    tasks = scores["tasks"]
    kept = map(json.loads, (tmp_path / "complete-path.jsonl").read_text().splitlines())
    mrr = 100 * sum(1 / each["rank"] for each in kept if each["rank"]) / 20
    assert tasks["complete-path"]["conventional"]["mrr"] == pytest.approx(mrr)
    assert set(tasks) == taught() - {"path-text-path"}
    for name in "path-to-text", "text-to-text", "text-path-text":
        assert {"bleu2", "bleu3", "rouge_l"} <= tasks[name].keys()
        assert tasks[name]["entries"] == tasks["text-to-path"]["entries"]
    assert tasks["text-to-path"]["signatures"]["ged"].startswith("exact")
    assert tasks["complete-path"]["queries"] == tasks["path-to-path"]["queries"] == 20
    assert tasks["complete-path"]["commonest_truth"] == tasks["path-to-path"]["commonest_truth"]


def test_ranking_is_filtered_by_dev_and_never_by_false_rows(run, tmp_path, monkeypatch):
    (tmp_path / "dev.txt").write_text("IsA\tlynx\tmammal\t1\n")
    (tmp_path / "test.txt").write_text("IsA\tlynx\tanimal\t1\nIsA\tlynx\tspoon\t0\n")

    def tail_mrr(*order):
        head = {node: -place for place, node in enumerate(order)}
        monkeypatch.setattr(
            NodeRanker, "rank", lambda _, task, queries, *rest: [head] * len(queries)
        )
        scores = t5bridge.evaluate(run, tmp_path, "test", tasks=["complete-path"])["tasks"]
        assert scores["complete-path"]["queries"] == 2
        return scores["complete-path"]["conventional_model"]["tail_mrr"]

    assert tail_mrr("mammal", "animal") == 100
    assert tail_mrr("spoon", "mammal", "animal") == 50


def small_network(bert):
    settings = QUICK | {"data": [], "network.bert": str(bert), "network.width": 12}
    return settings | {"learning.batch_tokens": 200, "dev.entries": 2, "decoding.max_tokens": 12}


def assert_same_checkpoints(*runs):
    one, other = (load_file(run / "checkpoint.safetensors") for run in runs)
    torch.testing.assert_close(one, other, rtol=0, atol=0)


@pytest.mark.parametrize("kind", ["gru-gru", "bert-gru", "trans-trans"])
def test_the_papers_networks_train_resume_exactly_and_answer(kind, tiny_bert, tmp_path):
    settings = small_network(tiny_bert)
    for name, steps in ("whole", 3), ("resumed", 2), ("resumed", 3):
        own = settings | {"budget.steps": steps}
        t5bridge.finetune(config=f"dualtkb-{kind}", settings=own, out=tmp_path / name)
    assert_same_checkpoints(tmp_path / "whole", tmp_path / "resumed")
    bridge = t5bridge.load(tmp_path / "whole")
    assert len(bridge.complete("? | IsA | bird", 4)) == 4
    scores = t5bridge.evaluate(tmp_path / "whole", metrics=["ged=none"], limit=2)
    assert len(scores["tasks"]) == 6


@pytest.mark.parametrize("kind", ["gru-gru", "bert-gru", "trans-trans"])
def test_the_quick_recipes_resume_exactly(kind, tiny_bert, tmp_path):
    settings = small_network(tiny_bert) | {"tasks.path-to-path.least_degree": 1}
    settings |= {
        "network.bert_layers": 1,
        "hardware.precision": "bf16",
        "learning.schedule": "noam",
    }
    for name, steps in ("whole", 3), ("resumed", 2), ("resumed", 3):
        own = settings | {"budget.steps": steps}
        t5bridge.finetune(config=f"dualtkb-{kind}-quick", settings=own, out=tmp_path / name)
    assert_same_checkpoints(tmp_path / "whole", tmp_path / "resumed")


def test_a_network_of_format_4_resumes_as_it_began(tiny_bert, tmp_path):
    former = {"force_marks": False, "bert_embeddings": False}

    def train(name, steps, **network):
        own = small_network(tiny_bert) | {"budget.steps": steps}
        own |= {f"network.{key}": value for key, value in network.items()}
        t5bridge.finetune(config="dualtkb-gru-gru", settings=own, out=tmp_path / name)

    train("new", 3, **former)
    train("old", 1, **former)
    manifest, blueprint = (tmp_path / "old" / name for name in ("run.json", "start/config.json"))
    stored = json.loads(manifest.read_text())
    network = {k: v for k, v in stored["settings"]["network"].items() if k not in former}
    stored["settings"]["network"] = network
    manifest.write_text(json.dumps(stored | {"format": 4}))
    shape = {k: v for k, v in json.loads(blueprint.read_text()).items() if k != "anchors"}
    blueprint.write_text(json.dumps(shape | {"network": network}))

    train("old", 2)
    train("old", 3)
    assert_same_checkpoints(tmp_path / "old", tmp_path / "new")
    with pytest.raises(InputError, match="force_marks was False"):
        train("old", 4, force_marks=True)


@pytest.mark.parametrize("kind", ["t5-fsdp", "gru-ddp"])
def test_two_processes_back_translate_as_one_does(kind, tiny_settings, tiny_bert, tmp_path):
    gru = {"kind": "gru-gru", "bert": str(tiny_bert), "width": 12, "teacher_forcing": 1}
    own = {"hardware.fsdp": True} if kind == "t5-fsdp" else {"scratch": None, "network": gru}
    settings = tiny_settings | QUICK | own | {"learning.batch_tokens": 40, "budget.steps": 12}
    t5bridge.finetune("dualtkb", settings=settings, out=tmp_path / "one")
    launcher = "-m torch.distributed.run --standalone --local-addr=127.0.0.1 --nproc-per-node=2"
    flags = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    command = ["-m", "t5bridge", "finetune", "--mixture=dualtkb", "--out", tmp_path / "two", *flags]
    done = subprocess.run([sys.executable, *launcher.split(), *command], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    one, two = (load_file(tmp_path / name / "model/model.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(one, two, rtol=0, atol=2e-3)
