"""Write the triples of WebNLG's English training set as a graph to complete, with no texts.

python scripts/webnlg_graph.py WEBNLG FOLDER
"""

import random
import sys
from pathlib import Path

from t5bridge.corpora.corpus import load_corpus


def main(source: str, folder: Path) -> None:
    entries = load_corpus([source], splits=["train"], kinds=["entries"]).entries["train"]
    triples = sorted({triple for e in entries if e.lang == "en" for triple in e.triples})
    random.Random(0).shuffle(triples)
    folder.mkdir(parents=True, exist_ok=True)
    cut = len(triples) // 10
    for split, own in ("test", triples[:cut]), ("train", triples[cut:]):
        (folder / f"{split}.txt").write_text("".join(f"{t}\n" for t in own), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
