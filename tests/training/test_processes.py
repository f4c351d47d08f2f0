import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import torch

from t5bridge.evaluation.evaluate import evaluate

TORCHRUN = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
TWO = [*TORCHRUN, "--nproc-per-node=2", Path(__file__).with_name("watched_command.py")]


def assert_both_ended_cleanly(status, err):
    assert status == 0, err
    assert err.count("gloo threads at exit: 0;") == 2, err


def assert_same_run(runs, one, other):
    assert runs.log(one, "rate") == runs.log(other, "rate")
    assert runs.log(one, "loss") == [pytest.approx(x, rel=1e-3) for x in runs.log(other, "loss")]
    torch.testing.assert_close(runs.weights(one), runs.weights(other), rtol=0, atol=1e-3)


@pytest.mark.parametrize("hardware", [{"accumulation": 2}, {"fsdp": True}], ids=["ddp", "fsdp"])
def test_two_processes_go_on_from_one_and_end_as_one_does(runs, hardware):
    for name in "one", "two":
        runs.train(name, 20)
    runs.train("one", 100)
    process = runs.start("two", 100, TWO, hardware=hardware)
    out, err = process.communicate()
    assert_both_ended_cleanly(process.returncode, err)
    assert f"2 processes ({'FSDP' if 'fsdp' in hardware else 'DDP'})" in err
    assert out.count("generate-en (dev") == 1
    assert_same_run(runs, "one", "two")
    assert runs.log("two", "dev")[-1]["generate-en"]["entries"] == 5

    for name in "one", "two":
        runs.train(name, 130)
    assert_same_run(runs, "one", "two")


def test_killing_one_of_two_processes_loses_nothing_before_the_checkpoint(runs):
    process = runs.start("two", 300, TWO, **{"hardware.checkpoint_minutes": 0})
    runs.wait_for_checkpoint("two", process)
    psutil.Process(process.pid).children()[-1].kill()
    process.communicate()
    assert process.returncode != 0
    for name in "one", "two":
        runs.train(name, 300)
    assert_same_run(runs, "one", "two")


def test_two_processes_score_each_entry_once(tiny_run):
    command = ["evaluate", tiny_run, "--limit=5", "--task=generate-en", "--json"]
    done = subprocess.run([sys.executable, *TWO, *command], capture_output=True, text=True)
    assert_both_ended_cleanly(done.returncode, done.stderr)
    shared = json.loads(done.stdout)
    assert shared["tasks"]["generate-en"]["entries"] == 5
    assert shared == evaluate(tiny_run, tasks=["generate-en"], limit=5)
