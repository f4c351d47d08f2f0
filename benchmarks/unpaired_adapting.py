"""What `english` gains from a graph and documents in a new field, with no pairs.

The field is one of Text2KGBench's that `english` has not seen. Its training rows are taken apart
into one table of facts and one file of Wikipedia's sentences.

python benchmarks/unpaired_adapting.py --text2kgbench wikidata_tekgen --out runs/nature
"""

import argparse
import csv
import json
import logging
from pathlib import Path

import t5bridge
from t5bridge.corpora.graphs import read_entries
from t5bridge.evaluation.scoring import score_parsing
from t5bridge.system.subsampling import subsample


def write_apart(rows, folder):
    folder.mkdir(parents=True, exist_ok=True)
    facts = {t5bridge.Triple(*map(str.strip, triple)) for row in rows for triple in row.triples}
    with (folder / "graph.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([t5bridge.Triple._fields, *sorted(facts)])
    sentences = sorted({text for row in rows for text in row.texts})
    (folder / "notes.txt").write_text("\n".join(sentences) + "\n", encoding="utf-8")


def measure(name, entries, relations):
    """Parses for the graph's relations, and texts for a few of the graphs, to be read."""
    model, texts = t5bridge.load(name), [entry.texts[0] for entry in entries]
    parses = model.parse(texts, relations=relations)
    scores = score_parsing(parses, entries, metrics=["text2kgbench"])
    graphs = [entry.triples for entry in subsample(entries, 12)]
    return {
        "f1": {key: scores[key]["f1"] for key in ("text2kgbench", "text2kgbench_all")},
        "parses": list(zip(texts, parses, strict=True)),
        "texts": list(zip(graphs, model.generate(graphs), strict=True)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text2kgbench", type=Path, required=True)
    parser.add_argument("--field", default="nature")
    parser.add_argument("--examples", type=int, default=500)
    parser.add_argument("--limit", type=int, default=60, help="test sentences")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    rows, test = (
        list(read_entries(next((args.text2kgbench / split).glob(f"*_{args.field}_*"))))
        for split in ("train", "ground_truth")
    )
    write_apart(rows, args.out)
    t5bridge.finetune(
        base="english",
        data=args.out / "graph.csv",
        documents=args.out / "notes.txt",
        examples=args.examples,
        settings={"unpaired.round": args.examples, "dev.entries": 10},
        out=args.out / "run",
    )
    seen = {text for row in rows for text in row.texts}
    entries = subsample([e for e in test if e.triples and e.texts[0] not in seen], args.limit)
    relations = sorted({triple.predicate.strip() for row in rows for triple in row.triples})
    models = {"before": "english", "after": args.out / "run"}
    results = {when: measure(name, entries, relations) for when, name in models.items()}
    (args.out / "results.json").write_text(json.dumps(results, ensure_ascii=False) + "\n", "utf-8")
    print({when: own["f1"] for when, own in results.items()})


if __name__ == "__main__":
    main()
