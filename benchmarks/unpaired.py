"""WebNLG's English data with its pairing destroyed, and the test scores of a run on it.

python benchmarks/unpaired.py split --webnlg release_v3.0 --pairs 100 --out data/100
python benchmarks/unpaired.py answer runs/dual-100 --webnlg release_v3.0 --out scores/dual-100
python benchmarks/unpaired.py table scores --webnlg release_v3.0
"""

import argparse
import gzip
import json
import shutil
from collections import Counter
from pathlib import Path
from random import Random

import t5bridge
from t5bridge.corpora.corpus import load_corpus
from t5bridge.evaluation.scoring import score_generation, score_parsing
from t5bridge.evaluation.submissions import (
    read_text_submission,
    read_triple_submission,
    write_text_submission,
    write_triple_submission,
)
from t5bridge.metrics.segment_stats import main_figure

# Runs are compared on every third graph of the test set, and on every fifth text.
GRAPH_STEP, TEXT_STEP = 3, 5
FIGURES = {
    "bleu_challenge": "BLEU",
    "chrf": "chrF++",
    "strict": "Strict F1",
    "micro": "Whole triples",
}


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


def read_tests(webnlg):
    found = load_corpus([webnlg / "en"], splits=["test", "parse-test"]).entries
    return found["test"], found["parse-test"]


def answer(args):
    """With the run's default decoding."""
    graphs, texts = read_tests(args.webnlg)
    graphs, texts = graphs[:: 1 if args.all_graphs else GRAPH_STEP], texts[::TEXT_STEP]
    model = t5bridge.load(args.run)
    written = model.answer(model.bundle.task("generate"), [entry.triples for entry in graphs])
    parsed = model.answer(model.bundle.task("parse"), [entry.texts[0] for entry in texts])
    store(args.out / "rdf2text.txt", write_text_submission, written)
    store(args.out / "text2rdf.xml", write_triple_submission, parsed, (e.id for e in texts))
    shutil.copyfile(args.run / "best.json", args.out / "dev-check.json")


def store(file, write, *outputs):
    file.parent.mkdir(parents=True, exist_ok=True)
    write(file, *outputs)
    Path(f"{file}.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))
    file.unlink()


def table(args):
    """A folder `dual-N` is also compared with `alone-N`."""
    graphs, texts = read_tests(args.webnlg)
    outputs = {}
    for file in sorted(args.scores.glob("*/rdf2text.txt.gz")):
        written = read_text_submission(file)
        outputs[file.parent.name] = (
            written[::GRAPH_STEP] if len(written) == len(graphs) else written,
            read_triple_submission(file.with_name("text2rdf.xml.gz")),
        )
    rows = [["Run", *FIGURES.values()]]
    for name, (written, parsed) in outputs.items():
        alone = outputs.get(name.replace("dual", "alone")) if "dual" in name else None
        lines, triples = alone or (None, None)
        metrics = ["bleu_challenge", "chrf"]
        generation = score_generation(written, graphs[::GRAPH_STEP], "en", metrics, against=lines)
        parsing = score_parsing(parsed, texts[::TEXT_STEP], against=triples)
        scores = generation | parsing
        rows.append([f"`{name}`", *(f"{main_figure(scores[key]):.1f}" for key in FIGURES)])
        if alone:
            leads = generation["comparison"] | parsing["comparison"]
            cell = "{difference:+.1f} ({low:+.1f} to {high:+.1f})"
            rows.append(["… over its pairs alone", *(cell.format(**leads[key]) for key in FIGURES)])
    print_rows(rows)

    metrics = ["bleu_challenge", "chrf"]
    rows = [[f"All {len(graphs):,} graphs", *map(FIGURES.get, metrics)]]
    for file in sorted(args.scores.glob("*/*.txt.gz")):
        if len(written := read_text_submission(file)) == len(graphs):
            scores = score_generation(written, graphs, "en", metrics)
            name = file.relative_to(args.scores).as_posix()
            rows.append([f"`{name}`", *(f"{scores[key]:.1f}" for key in metrics)])
    print_rows(rows)


def print_rows(rows):
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    print(header, "|---" * len(rows[0]) + "|", *body, "", sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    parsers = {work: commands.add_parser(work.__name__) for work in (split, answer, table)}
    parsers[split].add_argument("--pairs", type=int, default=0)
    parsers[split].add_argument(
        "--apart", action="store_true", help="texts of half of the subjects, graphs of the others"
    )
    parsers[answer].add_argument("run", type=Path)
    parsers[answer].add_argument("--all-graphs", action="store_true")
    parsers[table].add_argument("scores", type=Path)
    for work, command in parsers.items():
        command.add_argument("--webnlg", type=Path, required=True)
        if work is not table:
            command.add_argument("--out", type=Path, required=True)
        command.set_defaults(work=work)
    args = parser.parse_args()
    args.work(args)


if __name__ == "__main__":
    main()
