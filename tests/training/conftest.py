import json
import subprocess
import sys
import time

import pytest
from safetensors.torch import load_file

from t5bridge.train import finetune


class Runs:
    """Trains the tiny model on the sample, here or in other processes."""

    def __init__(self, folder, settings):
        self.folder, self.settings = folder, settings

    def train(self, name, examples=60, **settings):
        out = self.folder / name
        finetune("bilingual", examples=examples, out=out, settings=self.settings | settings)
        return out

    def start(self, name, examples, launcher=("-m", "t5bridge"), **settings):
        flags = [f"--set={k}={json.dumps(v)}" for k, v in (self.settings | settings).items()]
        command = ["finetune", "--mixture=bilingual", f"--examples={examples}", *flags]
        return subprocess.Popen(
            [sys.executable, *launcher, *command, f"--out={self.folder / name}"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def wait_for_checkpoint(self, name, process):
        while not (self.folder / name / "checkpoint.safetensors").exists():
            assert process.poll() is None, process.communicate()[1]
            time.sleep(0.01)

    def weights(self, name):
        return load_file(self.folder / name / "model/model.safetensors")

    def log(self, name, key):
        lines = (self.folder / name / "log.jsonl").read_text().splitlines()
        return [record[key] for record in map(json.loads, lines) if key in record]


@pytest.fixture
def runs(tmp_path, tiny_settings):
    return Runs(tmp_path, tiny_settings)
