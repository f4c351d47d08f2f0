"""Runs in COMET's own environment: `comet_worker.py MODEL SCORES`, with samples on stdin."""

import json
import sys
from pathlib import Path


def main(model: str, scores: str) -> None:
    import torch
    from comet import download_model, load_from_checkpoint

    scorer = load_from_checkpoint(model if Path(model).is_file() else download_model(model))
    gpus = int(torch.cuda.is_available())
    prediction = scorer.predict(json.load(sys.stdin), gpus=gpus, progress_bar=False)
    Path(scores).write_text(json.dumps(prediction.scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
