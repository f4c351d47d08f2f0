"""Dev BLEU on English generation: against a tuned `Seq2SeqTrainer`, and without the shortcuts.

    python benchmarks/training_quality.py --data webnlg

Each row gives its time as a multiple of t5bridge's, and the paired bootstrap of the difference.
"""

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path

from contenders import drawn, in_own_process, ours, peer

from t5bridge.corpora.corpus import load_corpus
from t5bridge.evaluation.scoring import score_generation
from t5bridge.inference.bridge import Bridge
from t5bridge.models.run_folder import RunFolder
from t5bridge.registry.examples import examples_of, spread

NO_SHORTCUTS = {"share_sources": False, "sample_softmax": False, "freeze_old_rows": False}


def same_examples(run, count, dev, folder):
    """A corpus of just the examples that `run` trained on."""
    train = [replace(e.entry, texts=e.targets) for _, e in drawn(run, count)]
    folder.mkdir()
    for split, entries in {"train": train, "dev": dev}.items():
        lines = (json.dumps({"triples": entry.triples, "text": entry.texts}) for entry in entries)
        (folder / f"{split}.jsonl").write_text("\n".join(lines))
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--examples", type=int, default=1500)
    parser.add_argument("--peers", nargs="*", default=["16:1e-3", "16:3e-3"], metavar="BATCH:RATE")
    parser.add_argument("--entries", type=int, default=500, help="of the dev set")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        run, out = Path(scratch, "run"), Path(scratch, "peer")
        settings = {"mixture": "monolingual", "data": options.data, "dev.entries": 1}
        own = in_own_process(ours, run, options.examples, settings)
        folder = RunFolder.open(run)
        task, corpus = folder.tasks[0], load_corpus([options.data], splits=["dev"])
        exam = spread(examples_of(task, corpus, "dev"), options.entries)
        entries = [example.entry for example in exam]

        def answers(model, owner=folder):
            bridge = Bridge(owner, model, threads=1, decoding={"shortlist": False})
            return bridge.answer(task, [example.source for example in exam])

        def show(name, timing, outputs):
            scores = score_generation(own_outputs, entries, "en", ["bleu"], against=outputs)
            bleu = scores["comparison"]["bleu"]
            print(
                f"{name:38} {timing.examples:8} {timing.seconds:6.0f} "
                f"{timing.seconds / own.seconds:5.2f}x {bleu['other']:6.2f}  "
                f"{bleu['difference']:+.2f} ({bleu['low']:+.2f} to {bleu['high']:+.2f})",
                flush=True,
            )

        own_outputs = answers(folder.model)
        print(f"{'trainer':38} examples  CPU s   time   BLEU  t5bridge leads by (95% interval)")
        show("t5bridge", own, own_outputs)
        # Sharing sources also changes which examples a part of an epoch has: fewer entries.
        same = same_examples(folder, options.examples, entries, Path(scratch, "same"))
        for name, data in {"the same examples": str(same), "drawn singly": options.data}.items():
            plain = Path(scratch, name)
            slow = settings | {"learning": NO_SHORTCUTS, "data": data}
            timing = in_own_process(ours, plain, options.examples, slow)
            show(f"No shortcuts, {name}", timing, answers(plain / "model", RunFolder(plain)))
        for size, rate in (choice.split(":") for choice in options.peers):
            timing = in_own_process(peer, run, options.examples, int(size), float(rate), out)
            show(f"Seq2SeqTrainer, batch {size}, rate {rate}", timing, answers(out))


if __name__ == "__main__":
    main()
