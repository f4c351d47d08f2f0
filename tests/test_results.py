import gzip
import json
import runpy
import sys
from pathlib import Path

import pytest

RESULTS = Path(__file__).parent.parent / "results"


@pytest.mark.parametrize(
    "output",
    [
        "english-5000/rdf2text-en.txt.gz",
        "bilingual-epoch/rdf2text-ru.txt.gz",
        "english-parsing-6000/text2rdf-en.xml.gz",
    ],
)
def test_the_stored_outputs_give_the_published_figures(cli, webnlg, output):
    name = output.partition(".")[0]
    lang, is_text = name[-2:], "rdf2text" in name
    kind = "rdf-to-text-generation" if is_text else "semantic-parsing"
    references = webnlg / lang / "test" / f"{kind}-test-data-with-refs-{lang}.xml"
    command = ["text", "--lang", lang] if is_text else ["triples"]
    scores = json.loads(
        cli("score", *command, RESULTS / output, "--refs", references, "--json").out
    )
    stored = json.loads((RESULTS / f"{name}.json").read_text())
    for metric in ("bleu", "chrf", "ter") if is_text else ("strict", "exact"):
        assert scores[metric] == pytest.approx(stored[metric])
    headline = scores["bleu"] if is_text else scores["strict"]["f1"]
    assert f"| {headline:.2f} |" in (RESULTS / "README.md").read_text(encoding="utf-8")


def test_the_submissions_give_the_table(shared, webnlg):
    script = runpy.run_path(str(RESULTS.parent / "scripts/results_table.py"))
    assert len(script["names"]()) == 4
    for name in script["names"]():
        scores = script["score"](name, webnlg, bt5=shared / "scoring/submissions")
        stored = script["stored"](name)
        assert scores["sha256"] == stored["sha256"]
        for metric in {"bleu", "bleu_challenge", "chrf", "ter", "exact", "strict"} & scores.keys():
            assert scores[metric] == pytest.approx(stored[metric])
            assert scores["comparison"][metric] == pytest.approx(stored["comparison"][metric])
    assert script["tables"]() in (RESULTS / "webnlg/README.md").read_text(encoding="utf-8")


def test_the_stored_outputs_give_the_comparisons(webnlg, monkeypatch, capsys):
    folder = RESULTS / "comparisons"
    options = ["--data", str(webnlg), "--news", "unused"]
    monkeypatch.setattr(sys, "argv", ["paper_comparisons.py", str(folder), *options])
    runpy.run_path(str(RESULTS.parent / "benchmarks/paper_comparisons.py"))["main"]()
    table = capsys.readouterr().out
    assert len(table.splitlines()) == 14
    assert table in (folder / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["conceptnet/dev", "conceptnet/test", "webnlg/test"])
def test_the_stored_ranks_give_the_completion_figures(name):
    folder = RESULTS / "completion"
    with gzip.open(folder / f"{name}.jsonl.gz") as lines:
        ranks = [json.loads(line)["rank"] for line in lines]
    mrr = 100 * sum(1 / rank for rank in ranks if rank) / len(ranks)
    stored = json.loads((folder / f"{name}.json").read_text())
    assert mrr == pytest.approx(stored["conventional"]["mrr"])
    assert f"{mrr:.2f}" in (folder / "README.md").read_text(encoding="utf-8")


def test_the_stored_outputs_give_the_tables_of_unpaired_data(webnlg, monkeypatch, capsys):
    folder = RESULTS / "unpaired"
    monkeypatch.setattr(sys, "argv", ["unpaired.py", "table", str(folder), "--webnlg", str(webnlg)])
    runpy.run_path(str(RESULTS.parent / "benchmarks/unpaired.py"))["main"]()
    tables = capsys.readouterr().out
    assert "over its pairs alone" in tables
    assert tables in (folder / "README.md").read_text(encoding="utf-8")
