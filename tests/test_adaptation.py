import json
import shutil

import pytest

from t5bridge import load
from t5bridge.adaptation import inheritance_for
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.config.recipes import resolve_settings
from t5bridge.tasks.mixture import TrainingMixture
from t5bridge.train import finetune

QUICK = {"dev.entries": 3, "hardware.precision": "fp32", "hardware.threads": 1}


@pytest.fixture
def pairs(tmp_path):
    rows = (
        {
            "triples": [[f"Pump {n}", "feeds", f"Tank {n}"]],
            "text": f"Pump {n} runs. It fills Tank {n}.",
        }
        for n in range(30)
    )
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "pairs.jsonl"


def test_a_run_keeps_and_rehearses_what_its_base_knew(cli, tiny_run, pairs, tmp_path):
    flags = [f"--set={key}={value}" for key, value in QUICK.items()]
    outcome = cli(
        *("finetune", "--base", tiny_run, "--data", pairs, "--examples", 100, *flags),
        *("--out", tmp_path / "run"),
    )
    base, run = RunFolder(tiny_run), RunFolder(tmp_path / "run")
    shares = {name: part.share for name, part in run.manifest.mixture.items()}

    assert set(run.bundle.tasks) == set(base.bundle.tasks)
    assert shares["generate-en"] + shares["parse-en"] == pytest.approx(0.5)
    assert run.bundle.conventions.several_sentences > base.bundle.conventions.several_sentences
    assert shares["generate-ru (rehearsed)"] > 0
    assert {*base.bundle.names.entities, "Pump 29"} <= run.bundle.names.entities.keys()
    new_facts = set(run.bundle.facts.triples()) ^ set(base.bundle.facts.triples())
    assert {triple.predicate for triple in new_facts} == {"feeds"}
    assert "generate-en on your dev data (2 examples): bleu" in outcome.out
    assert "parse-ru on the base's dev data" in outcome.out
    assert "generate-en" in cli("evaluate", run.path).out


def test_half_of_rehearsed_generation_is_of_graphs_new_to_both(tiny_run, pairs):
    given = {"mixture": "monolingual", "base": str(tiny_run), "data": [str(pairs)]}
    settings = resolve_settings(None, given)
    inheritance = inheritance_for(settings, None)
    mixture = TrainingMixture.of(settings, inheritance)
    (part,) = (p for p in mixture.weighted_tasks if p.task.name == "generate-en (rehearsed)")
    own = {entry.triples for entry in inheritance.entries.train}
    unfamiliar = [each for each in part.examples if each.entry.triples not in own]

    assert 0.3 < len(unfamiliar) / len(part.examples) < 0.7
    graph, text = unfamiliar[0].entry.triples, unfamiliar[0].targets[0]
    assert load(tiny_run, faithful=False).generate([graph], "en") == [text]


def test_it_resumes_when_its_base_is_gone(run_copy, pairs, tmp_path):
    options = {"base": run_copy, "data": pairs, "settings": QUICK, "out": tmp_path / "run"}
    finetune("monolingual", examples=20, **options)
    shutil.rmtree(run_copy)
    finetune("monolingual", examples=40, **options)
    assert RunFolder(tmp_path / "run").progress.examples == 40


def test_without_rehearsal_only_the_new_tasks_and_names_remain(tiny_run, pairs, tmp_path):
    settings = QUICK | {"learning.rehearsal": 0}
    finetune(
        "monolingual",
        base=tiny_run,
        data=pairs,
        examples=20,
        settings=settings,
        out=tmp_path / "run",
    )
    run = RunFolder(tmp_path / "run")
    assert list(run.manifest.mixture) == ["generate-en"]
    assert all(name.startswith(("Pump", "Tank")) for name in run.bundle.names.entities)


def test_dual_learning_takes_only_a_bases_weights(tiny_run):
    for mixture, inherits in (("dualtkb", False), ("monolingual", True)):
        settings = resolve_settings(None, {"mixture": mixture, "base": str(tiny_run)})
        assert bool(inheritance_for(settings, None)) == inherits


def test_a_base_without_tasks_needs_a_mixture(cli, tiny_bases, pairs):
    outcome = cli("finetune", "--base", tiny_bases["t5"], "--data", pairs)
    assert outcome.code == 2
    assert "choose a mixture" in outcome.err
