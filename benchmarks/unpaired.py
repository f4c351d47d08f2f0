"""WebNLG's English data with its pairing destroyed, and the test scores of a run on it.

python benchmarks/unpaired.py split --webnlg release_v3.0 --pairs 100 --out data/100
python benchmarks/unpaired.py test runs/dual-100 --webnlg release_v3.0 --out scores/dual-100
"""

import argparse
import gzip
import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import t5bridge
from t5bridge.corpora.corpus import load_corpus
from t5bridge.evaluation.scoring import score_generation, score_parsing
from t5bridge.evaluation.submissions import write_text_submission, write_triple_submission


def topic(entry):
    """The subject that an entry is mainly about."""
    objects = {triple.object for triple in entry.triples}
    counts = Counter(triple.subject for triple in entry.triples)
    return max(sorted(counts), key=lambda subject: (subject not in objects, counts[subject]))


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def split(args):
    """A smaller set of pairs is a part of a larger one. Each pair is an entry's first text."""
    entries = load_corpus([args.webnlg / "en"], splits=["train"]).entries["train"]
    random = Random(0)
    random.shuffle(entries)
    pairs, with_graphs = entries[: args.pairs], entries[args.pairs :]
    with_texts = with_graphs
    if args.apart:
        topics = sorted(set(map(topic, entries)))
        told = set(random.sample(topics, len(topics) // 2))
        with_texts = [entry for entry in with_texts if topic(entry) in told]
        with_graphs = [entry for entry in with_graphs if topic(entry) not in told]
    graphs = [json.dumps({"triples": sorted(entry.triples)}) for entry in with_graphs]
    texts = [" ".join(text.split()) for entry in with_texts for text in entry.texts]
    random.shuffle(graphs)
    random.shuffle(texts)
    args.out.mkdir(parents=True, exist_ok=True)
    write_lines(args.out / "graphs.jsonl", graphs)
    write_lines(args.out / "texts.txt", texts)
    if pairs:
        records = ({"triples": e.triples, "text": e.texts[0], "lang": "en"} for e in pairs)
        write_lines(args.out / "pairs.jsonl", map(json.dumps, records))
    print(f"{len(pairs)} pairs, {len(graphs)} graphs and {len(texts)} texts")


def test(args):
    """Every entry is scored, as in the challenge, with the run's default decoding."""
    found = load_corpus([args.webnlg / "en"], splits=["test", "parse-test"]).entries
    graphs, texts = found["test"], found["parse-test"]
    model = t5bridge.load(args.run)
    written = model.answer(model.bundle.task("generate"), [entry.triples for entry in graphs])
    parsed = model.answer(model.bundle.task("parse"), [entry.texts[0] for entry in texts])
    args.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        write_text_submission(Path(folder, "rdf2text.txt"), written)
        write_triple_submission(Path(folder, "text2rdf.xml"), parsed, (e.id for e in texts))
        for file in Path(folder).iterdir():
            (args.out / f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))
    scores = {
        "generation": score_generation(written, graphs, "en", ["bleu", "bleu_challenge", "chrf"]),
        "parsing": score_parsing(parsed, texts),
    }
    (args.out / "test.json").write_text(json.dumps(scores, indent=1) + "\n")
    shutil.copyfile(args.run / "best.json", args.out / "dev-check.json")
    generation, parsing = scores.values()
    print(
        f"BLEU {generation['bleu']:.2f}, the challenge's {generation['bleu_challenge']:.2f}, "
        f"strict F1 {parsing['strict']['f1']:.2f}, whole triples {parsing['micro']['f1']:.2f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    splitting, testing = commands.add_parser("split"), commands.add_parser("test")
    splitting.add_argument("--pairs", type=int, default=0)
    splitting.add_argument(
        "--apart", action="store_true", help="texts of half of the subjects, graphs of the others"
    )
    testing.add_argument("run", type=Path)
    for command, work in (splitting, split), (testing, test):
        command.add_argument("--webnlg", type=Path, required=True)
        command.add_argument("--out", type=Path, required=True)
        command.set_defaults(work=work)
    args = parser.parse_args()
    args.work(args)


if __name__ == "__main__":
    main()
